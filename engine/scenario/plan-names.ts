import { ExpressionError, findField, shortName, type NamedField, type Vocabulary } from '../expressions/vocabulary.js';
import { accepted, boundsOf, shown } from '../world/fields.js';
import { suggest } from '../world/problems.js';
import type { Assignment, Planning } from './plan.js';
import { IDENTIFIER } from './schema.js';
import type { Path } from './source.js';

/** Names that expressions and exported tables have for themselves. */
export const BUILT_IN_NAMES = ['id', 'kind', 'tick', 'time'];

/** The kinds that an entry names, or `usual` if it names none. */
export function planKinds(
  { report, vocabulary }: Planning,
  given: string | readonly string[] | undefined,
  path: Path,
  usual: readonly string[],
): readonly string[] {
  const kinds = given === undefined ? usual : [given].flat();
  for (const kind of kinds.filter((each) => !vocabulary.kinds.includes(each) && !report.namesLost)) {
    report.add([...path, 'kind'], `the population has no kind "${kind}". ${suggest(kind, vocabulary.kinds)}`);
  }
  return kinds;
}

/** The field that the scenario names. */
export function planField(
  { report }: Planning,
  vocabulary: Vocabulary,
  name: string,
  path: Path,
): NamedField | undefined {
  return report.attempt(path, () => {
    const found = findField(vocabulary, name);
    if (found) return found;
    const known = vocabulary.fields.map((field) => shortName(field, vocabulary.fields));
    throw new ExpressionError(`unknown field "${name}". ${suggest(name, known)}`, 0, true);
  });
}

/** A value for a field: one of its labels as it stands, or an expression of the right type. */
export function planAssignment(
  { report }: Planning,
  vocabulary: Vocabulary,
  named: NamedField,
  given: string | number | boolean | null,
  path: Path,
  stream: string,
): Assignment | undefined {
  const { field, name } = named;
  const refuse = (why: string) => report.add(path, `"${name}" takes ${accepted(field)}, ${why}`);
  if (named.owner === 'grid' || named.owner === 'plane')
    return report.add(path, 'only a mechanic can move an agent.', 'key');
  if (named.derived) return report.add(path, `"${name}" follows from the ties, and cannot be set.`, 'key');
  if (given === null)
    return field.optional || field.type === 'reference' ? { field: named } : refuse('and cannot be missing.');
  if (field.type === 'reference' || field.type === 'vector') return refuse('which only a mechanic can give it.');

  const text = String(given);
  const isField = vocabulary.fields.some((each) => each.name === text || each.column === text);
  const isWords = text.split(/[ -]/).every((word) => IDENTIFIER.test(word)) && !isField;
  const isLabel = field.labels?.includes(text) ?? (field.type === 'text' && !isField && !/^['"]|['"]\s*:/.test(text));
  if (field.labels && !isLabel && isWords)
    return report.add(path, `"${name}" has no label "${text}". ${suggest(text, field.labels)}`);
  const value = report.expression<number | string>(path, isLabel ? JSON.stringify(text) : text, vocabulary, {
    stream,
    eachTick: true,
  });
  if (!value) return undefined;

  const wanted = field.type === 'category' ? 'text' : field.type === 'integer' ? 'number' : field.type;
  if (value.type !== wanted && !(wanted === 'number' && value.type === 'flag')) {
    return refuse(`but this gives ${{ text: 'text', number: 'a number', flag: 'true or false' }[value.type]}.`);
  }
  const stray = field.labels && value.labels?.find((label) => !field.labels!.includes(label));
  if (stray !== undefined)
    return report.add(path, `"${name}" has no label "${stray}". ${suggest(stray, field.labels!)}`);
  if (wanted === 'number' && !value.worldly) {
    const constant = value.bind(undefined as never)(-1) as number;
    const [min, max] = boundsOf(field);
    if (constant < min || constant > max || (field.type === 'integer' && constant % 1 !== 0))
      return refuse(`not ${shown(constant)}.`);
  }
  return { field: named, value };
}
