import { literal } from '../world/generate.js';
import { suggest } from '../world/problems.js';
import type { Code, Program } from './code.js';
import { finite, PURE } from './functions.js';
import { ExpressionError } from './vocabulary.js';

/** Code, and where its source starts. */
export type Operand = Code & { offset: number };

export function asNumber({ type, js, offset, constant }: Operand): string {
  if (typeof constant === 'string' && /^-?[\d.]+$/.test(constant))
    throw new ExpressionError(`"${constant}" is text, but a number is needed. Leave its quotes out.`, offset);
  if (type === 'text')
    throw new ExpressionError("this is text, but a number is needed. Compare it: state == 'x'.", offset);
  return js;
}

export function asFlag({ type, js, offset }: Operand): string {
  if (type === 'flag') return js;
  const example = type === 'text' ? "== 'x'" : '> 0';
  throw new ExpressionError(
    `this is ${type === 'text' ? 'text' : 'a number'}, but true or false is needed. Compare it, as with ${example}.`,
    offset,
  );
}

export const isMissing = (program: Program, { type, js }: Code): string => {
  const t = program.temporary();
  return type === 'text' ? `+(${js} === undefined)` : `+((${t} = ${js}) !== ${t})`;
};

/** The type of a value that can come from either of two operands. */
export function either(a: Operand, b: Operand): Omit<Code, 'js'> {
  if ((a.type === 'text') !== (b.type === 'text')) {
    throw new ExpressionError('one side is text and the other is not. Make them alike.', b.offset);
  }
  const labels = a.labels && b.labels && [...new Set([...a.labels, ...b.labels])];
  return { type: a.type === b.type ? a.type : 'number', labels };
}

/** Whatever touches a missing value is missing, except where the other side of && or || settles it. */
export function operate(program: Program, operator: string, left: Operand, right: Operand): Code {
  const [a, b] = [program.temporary(), program.temporary()];
  const flag = (js: string): Code => ({ type: 'flag', js });
  const number = (js: string): Code => ({ type: 'number', js });
  const compare = (how: string): Code =>
    flag(
      `(${a} = ${asNumber(left)}, ${b} = ${asNumber(right)}, ${a} === ${a} && ${b} === ${b} ? +(${a} ${how} ${b}) : NaN)`,
    );
  switch (operator) {
    case '+':
    case '-':
    case '*':
    case '%':
      return number(`(${asNumber(left)} ${operator} ${asNumber(right)})`);
    case '/':
      return number(`${program.use(finite)}(${asNumber(left)} / ${asNumber(right)})`);
    case '**':
      return number(`${program.use(PURE.pow.run)}(${asNumber(left)}, ${asNumber(right)})`);
    case '&&':
      return flag(`((${a} = ${asFlag(left)}) === 0 || (${b} = ${asFlag(right)}) === 0 ? 0 : ${a} * ${b})`);
    case '||':
      return flag(`((${a} = ${asFlag(left)}) === 1 || (${b} = ${asFlag(right)}) === 1 ? 1 : ${a} * ${b})`);
    case '??': {
      const known = left.type === 'text' ? `(${a} = ${left.js}) !== undefined` : `(${a} = ${left.js}) === ${a}`;
      return { ...either(left, right), js: `(${known} ? ${a} : ${right.js})` };
    }
    case '==':
    case '===':
    case '!=':
    case '!==':
      if (left.type === 'text' || right.type === 'text') return compareText(program, operator[0] === '=', left, right);
      return compare(`${operator[0]}==`);
    case '<':
    case '<=':
    case '>':
    case '>=':
      return compare(operator);
    default: {
      const instead = { '&': '&&', '|': '||', '^': 'pow(a, b)' }[operator];
      throw new ExpressionError(
        `"${operator}" is not part of the expression language.${instead ? ` Write ${instead}.` : ''}`,
        left.offset,
      );
    }
  }
}

function compareText(program: Program, equal: boolean, left: Operand, right: Operand): Code {
  if (left.type !== right.type) {
    const { offset } = left.type === 'text' ? right : left;
    throw new ExpressionError(
      'text is compared with a number. Put the number in quotes, or leave the quotes out.',
      offset,
    );
  }
  if (left.constant !== undefined) [left, right] = [right, left];
  const [a, b] = [program.temporary(), program.temporary()];
  const operator = equal ? '===' : '!==';
  if (typeof right.constant === 'string' && left.labels && left.constant === undefined) {
    const code = left.labels.indexOf(right.constant) + 1;
    if (code === 0) {
      throw new ExpressionError(
        `this is never "${right.constant}". ${suggest(right.constant, left.labels)}`,
        right.offset,
      );
    }
    if (left.stored) {
      const match = equal && left.stored.js.endsWith('[row]') ? { column: left.stored.column, code } : undefined;
      return {
        type: 'flag',
        js: `((${a} = ${left.stored.js}) === 0 ? NaN : +(${a} ${operator} ${literal(code)}))`,
        match,
      };
    }
  }
  const known = `${a} !== undefined && ${b} !== undefined`;
  return { type: 'flag', js: `(${a} = ${left.js}, ${b} = ${right.js}, ${known} ? +(${a} ${operator} ${b}) : NaN)` };
}
