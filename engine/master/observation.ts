import type { Sees } from '../authoring/definition.js';
import type { Field, Fields, List } from '../world/fields.js';
import { suggest } from '../world/problems.js';
import { bareView, type Handle, type View } from '../world/view.js';

type Shape = Field | List | Fields;

/** What is wrong with the keys of an observation, if anything. */
export function misfitOf(seen: object, sees: Sees): string | undefined {
  const declared = Object.keys(sees);
  const extra = Object.keys(seen).find((key) => !declared.includes(key));
  if (extra !== undefined)
    return `returns "${extra}", which \`sees\` does not declare. ${declared.length > 0 ? suggest(extra, declared) : 'Add it there.'}`;
  const absent = declared.find((key) => !(key in seen) && !(sees[key] as Field).optional);
  return absent && `does not return "${absent}", which \`sees\` declares.`;
}

/** Copies observations for minds: only what `sees` declares, and references that show nothing but who is meant. */
export class Disclosure {
  private readonly views = new Map<string, View>();

  constructor(private readonly owner: string) {}

  of(value: unknown, shape: Shape | Sees, name: string): unknown {
    if (value === undefined) return value;
    if (typeof shape.type !== 'string') {
      const record = value as Record<string, unknown>;
      return Object.fromEntries(
        Object.entries(shape as Sees).map(([key, inner]) => [key, this.of(record[key], inner, key)]),
      );
    }
    if (shape.type === 'list') {
      const { of, most } = shape;
      const items = value as unknown[];
      if (items.length > most)
        throw new Error(`"${this.owner}" showed ${items.length} items in "${name}", but declares at most ${most}.`);
      return items.map((item) => this.of(item, of, name));
    }
    if (shape.type !== 'reference') return value;
    const {
      $: { world, table },
      row,
    } = value as Handle;
    if (!this.views.has(table.name)) this.views.set(table.name, bareView(world, table));
    return this.views.get(table.name)!.at(row);
  }
}
