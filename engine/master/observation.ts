import type { Sees } from '../authoring/definition.js';
import type { Field } from '../world/fields.js';
import { suggest } from '../world/problems.js';

/** What is wrong with the keys of an observation, if anything. */
export function misfitOf(seen: object, sees: Sees): string | undefined {
  const declared = Object.keys(sees);
  const extra = Object.keys(seen).find((key) => !declared.includes(key));
  if (extra !== undefined)
    return `returns "${extra}", which \`sees\` does not declare. ${declared.length > 0 ? suggest(extra, declared) : 'Add it there.'}`;
  const absent = declared.find((key) => !(key in seen) && !(sees[key] as Field).optional);
  return absent && `does not return "${absent}", which \`sees\` declares.`;
}
