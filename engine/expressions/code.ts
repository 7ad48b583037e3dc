import { MISSING_INTEGER } from '../world/fields.js';
import { generate, literal } from '../world/generate.js';
import { ExpressionError, type NamedField, type Scene } from './vocabulary.js';

/** A piece of generated source, with its type. A missing number or flag is NaN, and missing text is `undefined`. */
export interface Code {
  type: 'number' | 'flag' | 'text';
  js: string;
  /** All that a text can be, where that is known. */
  labels?: readonly string[];
  /** The value of a literal. */
  constant?: string | number;
  /** For a flag or a category that is read straight from a column: the column, and the source of its stored code. */
  stored?: { column: string; js: string };
  /** The column, where this is just a number field. */
  column?: string;
  /** For a number that is a code: two agents are alike in it only if it is the same. */
  nominal?: boolean;
  /** For a test that holds just where a column has one code. Groups count those faster. */
  match?: { column: string; code: number };
}

/** The source of one expression's function, and the values from the scene that it closes over. */
export class Program {
  private readonly needs: ((scene: Scene) => unknown)[] = [];
  private readonly definitions: string[] = [];
  private temporaries = 0;
  /** Whether it reads anything of a world. If not, it can be worked out at once. */
  worldly = false;

  /** Names a value that is looked up when the expression is bound to a scene. */
  need(find: (scene: Scene) => unknown): string {
    this.worldly = true;
    return `need${this.needs.push(find) - 1}`;
  }

  use(value: unknown): string {
    return `need${this.needs.push(() => value) - 1}`;
  }

  temporary(): string {
    return `t${this.temporaries++}`;
  }

  define(source: string): string {
    const name = `part${this.definitions.length}`;
    this.definitions.push(`const ${name} = ${source};`);
    return name;
  }

  /** A function body's opening, which declares every temporary so far. */
  get locals(): string {
    return Array.from({ length: this.temporaries }, (_, n) => `let t${n};`).join(' ');
  }

  link<Result>(body: string): (scene: Scene) => (row: number, me?: number) => Result {
    const { needs } = this;
    const source = `return (${needs.map((_, n) => `need${n}`).join(', ')}) => {
      ${this.definitions.join('\n')}
      return (row, me = -1) => { ${this.locals} ${body} };
    };`;
    const make = generate<(...values: unknown[]) => (row: number, me?: number) => Result>(source);
    return (scene) => make(...needs.map((find) => find(scene)));
  }

  column(name: string): string {
    return this.need(({ world }) => world.agents.column(name));
  }

  read({ column, name, field }: Pick<NamedField, 'column' | 'name' | 'field'>, row: string, offset: number): Code {
    const slot = this.column(column);
    const js = `${slot}.values[${row}]`;
    const t = this.temporary();
    switch (field.type) {
      case 'number':
        return { type: 'number', js, column, nominal: field.nominal ?? !!field.valueLabels };
      case 'integer':
        return { type: 'number', js: `((${t} = ${js}) === ${literal(MISSING_INTEGER)} ? NaN : ${t})` };
      case 'flag': {
        const match = row === 'row' ? { column, code: 2 } : undefined;
        return { type: 'flag', js: `((${t} = ${js}) === 0 ? NaN : ${t} - 1)`, match };
      }
      case 'category':
        return { type: 'text', js: `${slot}.decoded[${js}]`, labels: field.labels, stored: { column, js } };
      case 'text':
        return { type: 'text', js: `${this.need(({ world }) => world.texts)}.read(${js})` };
      case 'reference':
        return { type: 'number', js: `${this.need((scene) => referent(scene, column, field.table!))}(${row})` };
      case 'vector':
        throw new ExpressionError(`"${name}" is a vector, which an expression cannot read.`, offset);
    }
  }
}

/** A reference reads as its target's id. */
function referent({ world }: Scene, name: string, table: string): (row: number) => number {
  const column = world.agents.column(name);
  const target = world.table(table === 'agents' ? table : `${name.split('.')[0]}.${table}`);
  return (row) => {
    const at = column.values[2 * row];
    const id = column.values[2 * row + 1] - 1;
    return target.ids.values[at] === id && target.kinds.values[at] !== 0 ? id : NaN;
  };
}
