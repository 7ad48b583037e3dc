import type { AnyNode, CallExpression, MemberExpression } from 'acorn';

import { literal } from '../world/generate.js';
import { suggest } from '../world/problems.js';
import { AGGREGATES, overNeighbours, overPopulation } from './aggregates.js';
import { Program, type Code } from './code.js';
import { DRAWS, PURE } from './functions.js';
import { asFlag, asNumber, either, isMissing, operate, type Operand } from './operators.js';
import { parseExpression } from './parse.js';
import { ExpressionError, findField, shortName, type Scalar, type Vocabulary } from './vocabulary.js';

const CLOCK: Readonly<Record<string, string>> = {
  tick: 'tick',
  time: 'time',
  'clock.tick': 'tick',
  'clock.time': 'time',
  'clock.hour': 'hour',
  'clock.day': 'day',
};
const MOST_NESTED_AGGREGATES = 2;

/** What has been read so far inside one aggregate, or outside all of them. */
interface Level {
  me: boolean;
  /** Whether it asks about `kind`, or about a field that people do not have. */
  kind: boolean;
}

/** Turns the allowed part of JavaScript's syntax into code. Whatever is not listed here is refused. */
export class Translator {
  readonly program = new Program();
  readonly levels: Level[] = [{ me: false, kind: false }];
  /** What it reads of the world: `field COLUMN`, `exposure NAME`, `mechanic NAME`, `metric NAME` or `quiet`. */
  readonly sources = new Set<string>();
  private readonly expanding = new Set<string>();

  constructor(
    private readonly vocabulary: Vocabulary,
    /** Names the expression's random stream, on first use. */
    private readonly random: (program: Program) => string,
    private readonly options: { pair?: boolean; noDraws?: boolean },
  ) {}

  translate(node: AnyNode): Operand {
    return { ...this.code(node), offset: node.start };
  }

  private code(node: AnyNode): Code {
    switch (node.type) {
      case 'ParenthesizedExpression':
        return this.code(node.expression);
      case 'Literal':
        if (['string', 'number', 'boolean'].includes(typeof node.value)) return constant(node.value as Scalar);
        throw new ExpressionError('use missing(x) to test for a missing value, and x ?? y to replace one.', node.start);
      case 'Identifier':
      case 'MemberExpression':
        return this.name(dotted(node), node.start);
      case 'UnaryExpression': {
        const operand = this.translate(node.argument);
        if (node.operator === '!') return { type: 'flag', js: `(1 - ${asFlag(operand)})` };
        if (node.operator === '-' || node.operator === '+')
          return { type: 'number', js: `(0 ${node.operator} ${asNumber(operand)})` };
        break;
      }
      case 'BinaryExpression':
      case 'LogicalExpression':
        if (node.operator === 'in') return this.among(node.left, node.right);
        if (/^[<>]/.test(node.operator) && node.left.type === 'BinaryExpression' && /^[<>]/.test(node.left.operator)) {
          throw new ExpressionError('comparisons do not chain. Write a < x && x < b.', node.start);
        }
        return operate(this.program, node.operator, this.translate(node.left), this.translate(node.right));
      case 'ConditionalExpression': {
        const [test, yes, no] = [node.test, node.consequent, node.alternate].map((part) => this.translate(part));
        const t = this.program.temporary();
        const missing = yes.type === 'text' ? 'undefined' : 'NaN';
        return {
          ...either(yes, no),
          js: `((${t} = ${asFlag(test)}) === 1 ? ${yes.js} : ${t} === 0 ? ${no.js} : ${missing})`,
        };
      }
      case 'CallExpression':
        return this.call(node);
      case 'AssignmentExpression':
        throw new ExpressionError('an expression cannot assign. Write == to compare.', node.left.end);
      case 'SequenceExpression':
        throw new ExpressionError(
          'a comma is out of place here. A decimal is written with a point: 0.5.',
          node.expressions[0].end,
        );
    }
    throw new ExpressionError('this is not part of the expression language.', node.start);
  }

  private among(item: AnyNode, list: AnyNode): Code {
    if (list.type !== 'ArrayExpression' || list.elements.length === 0 || list.elements.includes(null)) {
      throw new ExpressionError("`in` needs a list, as in state in ['a', 'b'].", list.start);
    }
    const subject = this.translate(item);
    const t = this.program.temporary();
    const held = { ...subject, js: t, stored: undefined };
    const any = list.elements
      .map((element) => ({ ...operate(this.program, '==', held, this.translate(element!)), offset: item.start }))
      .reduce((left, right) => ({ ...operate(this.program, '||', left, right), offset: item.start }));
    return { type: 'flag', js: `(${t} = ${subject.js}, ${any.js})` };
  }

  private name(name: string, offset: number): Code {
    const { program, vocabulary, levels } = this;
    if (name.startsWith('$')) return this.param(name.slice(1), offset);
    if (Object.hasOwn(CLOCK, name))
      return { type: 'number', js: `${program.need(({ world }) => world.clock)}.${CLOCK[name]}` };
    if (vocabulary.metrics && levels.length === 1) return this.worldName(name, offset, vocabulary.metrics);
    let row = 'row';
    if (name.startsWith('me.')) {
      if (vocabulary.metrics && levels.length === 2)
        throw new ExpressionError('there is no "me" here: this is about the whole world.', offset);
      name = name.slice(3);
      if (levels.length > 1 || this.options.pair) [row, levels.at(-1)!.me] = ['me', true];
    }
    if (name === 'id') return program.read({ column: name, name, field: { type: 'integer' } }, row, offset);
    if (name === 'kind') {
      levels.at(-1)!.kind = true;
      return program.read({ column: name, name, field: { type: 'category', labels: vocabulary.kinds } }, row, offset);
    }
    const field = findField(vocabulary, name, offset);
    if (!field)
      throw this.unknown('field', name, offset, [...this.fieldNames(name), 'id', 'kind', ...Object.keys(CLOCK)]);
    vocabulary.reads.add(field.column);
    this.sources.add(`field ${field.column}`);
    if (!field.kinds.some((kind) => vocabulary.people.includes(kind))) levels.at(-1)!.kind = true;
    return program.read(field, row, offset);
  }

  private worldName(name: string, offset: number, metrics: readonly string[]): Code {
    this.sources.add(metrics.includes(name) ? `metric ${name}` : name);
    if (metrics.includes(name))
      return { type: 'number', js: `${this.program.need((scene) => scene)}.metric(${literal(name)})` };
    if (name === 'quiet') return { type: 'number', js: `${this.program.need((scene) => scene)}.quiet` };
    if (this.vocabulary.fields.some((field) => field.name === name || field.column === name)) {
      throw new ExpressionError(
        `each agent has its own "${name}". Put it inside count(…), share(…), sum(…) or mean(…).`,
        offset,
      );
    }
    throw this.unknown('metric', name, offset, [...metrics, 'quiet', ...Object.keys(CLOCK)]);
  }

  private param(name: string, offset: number): Code {
    const { params, numeric } = this.vocabulary;
    if (!Object.hasOwn(params, name))
      throw new ExpressionError(`unknown param "$${name}". ${suggest(name, Object.keys(params))}`, offset);
    const value = params[name];
    if (typeof value !== 'string' || !numeric.has(name)) return constant(value);
    if (this.expanding.size > 0)
      throw new ExpressionError(`$${name} is an expression, and cannot be used in another param.`, offset);
    this.expanding.add(name);
    try {
      return this.code(parseExpression(value));
    } catch (error) {
      if (!(error instanceof ExpressionError)) throw error;
      throw new ExpressionError(
        `$${name} is "${value}", which is not a number: ${error.message}`,
        offset,
        error.unknownName,
      );
    } finally {
      this.expanding.delete(name);
    }
  }

  private call(node: CallExpression): Code {
    const { program, vocabulary } = this;
    const name = dotted(node.callee);
    const takes = (least: number, most: number): Operand[] => {
      if (node.arguments.length < least || node.arguments.length > most) {
        throw new ExpressionError(
          `${name}(…) takes ${least}${most > least ? ' or more' : ''} argument${least === 1 ? '' : 's'}.`,
          node.start,
        );
      }
      return node.arguments.map((argument) => this.translate(argument));
    };
    if (!vocabulary.functions.has(name) && (name.includes('.') || Object.hasOwn(AGGREGATES, name)))
      return this.aggregate(name, node);
    if (name === 'category') return { ...takes(1, 1)[0], nominal: true };
    if (name === 'missing') return { type: 'flag', js: isMissing(program, takes(1, 1)[0]) };
    if (Object.hasOwn(PURE, name)) {
      const { least, most, run } = PURE[name];
      return { type: 'number', js: `${program.use(run)}(${takes(least, most).map(asNumber).join(', ')})` };
    }
    if (Object.hasOwn(DRAWS, name)) {
      if (this.levels.length > 1)
        throw new ExpressionError(`${name}(…) cannot be drawn inside an aggregate. Make it a field.`, node.start);
      if (this.options.noDraws && this.expanding.size === 0) {
        const advice =
          'For a chance in each turn, write the number itself. For a lasting trait, draw it as a field of the population.';
        throw new ExpressionError(`${name}(…) cannot be drawn here. ${advice}`, node.start);
      }
      const { least, most, run, flag } = DRAWS[name];
      const given = [this.random(program), ...takes(least, most).map(asNumber)];
      return { type: flag ? 'flag' : 'number', js: `${program.use(run)}(${given.join(', ')})` };
    }
    const owner = vocabulary.functions.get(name);
    if (owner === undefined) {
      const known = [AGGREGATES, PURE, DRAWS].flatMap((table) => Object.keys(table));
      throw this.unknown('function', name, node.start, [
        ...vocabulary.functions.keys(),
        ...known,
        'missing',
        'category',
      ]);
    }
    if (vocabulary.metrics && this.levels.length === 1) {
      throw new ExpressionError(`${name}(…) is about one agent. Put it inside count(…) or share(…).`, node.start);
    }
    this.sources.add(`mechanic ${owner}`);
    const operands = takes(0, 16);
    const own = name.split('.').at(-1)!;
    const offset = operands.at(0)?.offset ?? node.start;
    vocabulary.onCall?.({ owner, name: own, given: operands.map(({ constant }) => constant), offset });
    const slot = program.need((scene) => scene.function(owner, own));
    const given = operands.map((_, at) => `, given${at}`).join('');
    const call = program.define(`(row${given}) => {
      const { run, context, members, view } = ${slot}.held;
      return members.has(row) ? +(run(context(), view.at(row)${given}) ?? NaN) : NaN;
    }`);
    // Its type is its mechanic's affair, and a flag serves as either.
    return { type: 'flag', js: `${call}(${['row', ...operands.map(({ js }) => js)].join(', ')})` };
  }

  private aggregate(full: string, node: CallExpression): Code {
    const { program, vocabulary, levels } = this;
    const name = full.slice(full.lastIndexOf('.') + 1);
    const over = full.slice(0, Math.max(0, full.lastIndexOf('.')));
    if (over === 'Math') throw new ExpressionError(`write ${name}(…) without "Math."`, node.start);
    if (!Object.hasOwn(AGGREGATES, name)) throw this.unknown('function', name, node.start, Object.keys(AGGREGATES));
    const ref = vocabulary.exposures.get(over);
    if (over && !ref) throw this.unknown('exposure', over, node.start, vocabulary.exposures.keys());
    if (ref && vocabulary.metrics && levels.length === 1) {
      throw new ExpressionError(`each agent has its own ${over}. Put this inside mean(…) or share(…).`, node.start);
    }
    if (!ref && AGGREGATES[name].weighted)
      throw new ExpressionError(`weights belong to ties. Write neighbours.${name}(…).`, node.start);
    if (levels.length > MOST_NESTED_AGGREGATES + (vocabulary.metrics ? 1 : 0)) {
      throw new ExpressionError('aggregates nest only two deep.', node.start);
    }
    if (node.arguments.length > 1 || (node.arguments.length === 0 && name !== 'count')) {
      throw new ExpressionError(`${full}(…) takes one argument.`, node.start);
    }
    if (ref && 'name' in ref) this.sources.add(`exposure ${ref.name}`);
    levels.push({ me: false, kind: false });
    const inner = node.arguments.length === 0 ? { ...constant(true), offset: 0 } : this.translate(node.arguments[0]);
    const level = levels.pop()!;
    (AGGREGATES[name].of === 'flag' ? asFlag : asNumber)(inner);
    const aggregate = { name, inner, personal: level.me };
    return ref
      ? overNeighbours(program, aggregate, ref)
      : overPopulation(program, aggregate, level.kind ? vocabulary.kinds : vocabulary.people);
  }

  private fieldNames(near: string): string[] {
    const { fields } = this.vocabulary;
    return fields.map((field) => (near.includes('.') ? field.column : shortName(field, fields)));
  }

  private unknown(what: string, name: string, offset: number, known: Iterable<string>): ExpressionError {
    const { params, fields } = this.vocabulary;
    let advice = suggest(name, known);
    if (fields.some(({ field }) => field.labels?.includes(name))) advice = `A label goes in quotes: '${name}'.`;
    if (Object.hasOwn(params, name)) advice = `Did you mean "$${name}"?`;
    return new ExpressionError(`unknown ${what} "${name}". ${advice}`, offset, true);
  }
}

function constant(value: Scalar): Code {
  if (typeof value === 'string') return { type: 'text', js: literal(value), constant: value, labels: [value] };
  return { type: typeof value === 'number' ? 'number' : 'flag', js: literal(+value), constant: +value };
}

/** A name such as `flu.state`. */
function dotted(node: AnyNode): string {
  if (node.type === 'Identifier') return node.name;
  const { type, computed, object, property } = node as MemberExpression;
  if (type === 'MemberExpression' && !computed) return `${dotted(object)}.${dotted(property)}`;
  throw new ExpressionError('this is not part of the expression language.', node.start);
}
