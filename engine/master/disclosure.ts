import type { Sees } from '../authoring/definition.js';
import type { Percept, Referent } from '../authoring/mind.js';
import { inert, withQuotes } from '../authoring/prompts/quotation.js';
import type { Field, Fields, List } from '../world/fields.js';
import { bareView, makeView, type Handle, type Row, type View } from '../world/view.js';
import type { Part } from './part.js';

type Shape = Field | List | Fields | Sees;

/** Where a value lies in an observation: its key, its number in a list, and the record that holds it. */
interface Spot {
  key: string;
  number: string;
  record?: Record<string, unknown>;
}

/** Whether a value of this shape is shown as it is. */
const isPlain = ({ type }: Shape): boolean =>
  typeof type === 'string' && type !== 'list' && type !== 'text' && type !== 'reference';

/** Copies observations for minds: only what `sees` declares, and references that show nothing but who is meant. */
export class Disclosure {
  private readonly views = new Map<string, View>();

  constructor(
    private readonly part: Part,
    /** Whether those who see an agent know its name. */
    private readonly named: boolean,
  ) {}

  of(seen: object): { seen: Record<string, unknown>; references: Referent[] } {
    const references: Referent[] = [];
    const copy = this.copy(seen, (text) => text, references);
    return { seen: copy, references };
  }

  /** The observation in words. `describe` is given a copy too, in which no text can pass for a part of the prompt. */
  describe(seen: object, references: readonly Referent[], by: 'name' | 'place' = 'name'): string {
    const { instance } = this.part;
    const context = this.contextOf(references, by);
    const { copy, texts } = this.inertCopy(seen, references);
    const { describe } = instance.definition;
    if (describe) return withQuotes(describe(copy, context), texts);
    const plain = (value: unknown): unknown => {
      if (typeof value !== 'object' || value === null) return value;
      if (Array.isArray(value)) return value.map(plain);
      if ('$' in value) return context.nameOf(value as Handle);
      return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, plain(inner)]));
    };
    return Object.entries(copy)
      .flatMap(([key, value]) => (value === undefined ? [] : `${key}: ${JSON.stringify(plain(value))}`))
      .join('\n');
  }

  percepts(seen: object, references: readonly Referent[]): readonly Percept[] | undefined {
    const { percepts } = this.part.instance.definition;
    if (!percepts) return undefined;
    const { copy, texts } = this.inertCopy(seen, references);
    return percepts(copy, this.contextOf(references, 'name')).map((each) => ({
      ...each,
      text: withQuotes(each.text, texts),
    }));
  }

  /** With the texts in it that another agent may have written. An agent's name is the scenario's, but a row's is not. */
  private inertCopy(seen: object, references: readonly Referent[]) {
    const texts: string[] = [];
    const copy = this.copy(seen, (text) => texts[texts.push(inert(text)) - 1]);
    const namesOf = (ofAgents: boolean) =>
      references.flatMap(({ table, name, place }) => ((table === 'agents') === ofAgents && name !== place ? name : []));
    const people = namesOf(true);
    return { copy, texts: [...texts.filter((text) => !people.includes(text)), ...namesOf(false)] };
  }

  private contextOf(references: readonly Referent[], by: 'name' | 'place') {
    const nameOf = (row: Row): string => {
      const found = references.find(({ target }) => target.is(row));
      if (!found) throw new Error('nameOf() takes a reference from the observation.');
      return found[by];
    };
    return { me: this.part.me, settings: this.part.settings, nameOf };
  }

  private copy(seen: object, reword: (text: string) => string, references?: Referent[]): Record<string, unknown> {
    const { name: owner, definition } = this.part.instance;
    const visit = (value: unknown, shape: Shape, spot: Spot): unknown => {
      if (value === undefined) return value;
      if (typeof shape.type !== 'string') {
        const record = value as Record<string, unknown>;
        const copy: Record<string, unknown> = {};
        const beside = spot.number && (shape as Sees).name?.type === 'text' ? record : undefined;
        for (const key in shape) {
          const inner = (shape as Sees)[key];
          copy[key] = isPlain(inner)
            ? record[key]
            : visit(record[key], inner, { key, number: spot.number, record: beside });
        }
        return copy;
      }
      if (shape.type === 'list') {
        const { of, most } = shape;
        const items = value as unknown[];
        if (items.length > most)
          throw new Error(`"${owner}" showed ${items.length} items in "${spot.key}", but declares at most ${most}.`);
        return items.map((item, at) => visit(item, of, { key: spot.key, number: `${spot.number} ${at + 1}` }));
      }
      if (shape.type === 'text') return reword(value as string);
      if (shape.type !== 'reference') return value;
      const target = this.viewOf(shape.table!, value as Handle).at((value as Handle).row);
      if (references && !references.some((other) => other.target.is(target)))
        references.push(referentOf(target, shape.table!, spot, references));
      return target;
    };
    return visit(seen, definition.sees, { key: '', number: '' }) as Record<string, unknown>;
  }

  private viewOf(name: string, { $: { world, table } }: Handle): View {
    if (!this.views.has(name)) {
      const { tables } = this.part.instance.definition;
      const column =
        name === 'agents' ? this.named && table.column('persona.name') : tables[name].name && table.column('name');
      const field = column && { ...column.layout.field!, optional: true };
      const shows = field && (field.type === 'text' || field.type === 'category');
      this.views.set(
        name,
        shows
          ? makeView(world, table, [{ name: 'name', field, column, readOnly: true }], column.layout.field!)
          : bareView(world, table),
      );
    }
    return this.views.get(name)!;
  }
}

function referentOf(
  target: Handle,
  table: string,
  { key, number, record }: Spot,
  others: readonly Referent[],
): Referent {
  const distinct = (by: 'name' | 'place', wanted: string): string => {
    let word = wanted;
    for (let n = 2; others.some((other) => other.table === table && other[by] === word); n++) word = `${wanted} (${n})`;
    return word;
  };
  const place = distinct('place', key + number);
  const name = (target.$.properties.has('name') ? target.name : record?.name) as string | undefined;
  return { target, table, place, name: distinct('name', name ? inert(name) : place) };
}
