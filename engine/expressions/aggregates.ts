import type { Code, Program } from './code.js';
import type { ExposureRef } from './vocabulary.js';

/** What each aggregate takes, and whether it divides by the count of those who have a value. */
export const AGGREGATES: Readonly<Record<string, { of: 'flag' | 'number'; divides: boolean; weighted?: boolean }>> = {
  count: { of: 'flag', divides: false },
  share: { of: 'flag', divides: true },
  sum: { of: 'number', divides: false },
  mean: { of: 'number', divides: true },
  weightedShare: { of: 'flag', divides: true, weighted: true },
  weightedSum: { of: 'number', divides: false, weighted: true },
  weightedMean: { of: 'number', divides: true, weighted: true },
};

export interface Aggregate {
  name: string;
  /** What is added up, for the other agent at `row`. */
  inner: Code;
  /** Whether `inner` reads `me`. If not, a total over everyone serves all who ask. */
  personal: boolean;
}

const result = ({ name }: Aggregate, sum: string, known: string): string =>
  AGGREGATES[name].divides ? `(${known} > 0 ? ${sum} / ${known} : NaN)` : sum;

function loop(program: Program, { inner }: Aggregate, weighted: boolean): string {
  return `${program.locals} let sum = 0, known = 0;
    for (let at = start; at < start + size; at++) {
      const row = rows[at], value = ${inner.js}, weight = ${weighted ? 'weights === undefined ? 1 : weights[at]' : '1'};
      if (value === value) { sum += weight * value; known += weight; }
    }`;
}

/** A function that gives the sum and the count over everyone of some kinds. */
function totals(program: Program, aggregate: Aggregate, kinds: readonly string[]): string {
  const members = program.need((scene) => scene.members(kinds));
  const body = `const { rows, size } = ${members}, start = 0; ${loop(program, aggregate, false)} return [sum, known];`;
  if (aggregate.personal) return program.define(`(me) => { ${body} }`);
  return program.define(`${program.need(({ world }) => world)}.derived(() => { ${body} })`);
}

/** An aggregate over everyone of some kinds, the agent itself included. */
export function overPopulation(program: Program, aggregate: Aggregate, kinds: readonly string[]): Code {
  const { match } = aggregate.inner;
  if (!match) {
    const t = program.temporary();
    const js = `(${t} = ${totals(program, aggregate, kinds)}(row), ${result(aggregate, `${t}[0]`, `${t}[1]`)})`;
    return { type: 'number', js };
  }
  const members = program.need((scene) => scene.members(kinds));
  const column = program.column(match.column);
  const known = `(${members}.size - ${members}.holding(${column}, 0))`;
  return { type: 'number', js: result(aggregate, `${members}.holding(${column}, ${match.code})`, known) };
}

/** An aggregate over those whom the agent is exposed to. */
export function overNeighbours(program: Program, aggregate: Aggregate, ref: ExposureRef): Code {
  const { inner, personal, name } = aggregate;
  const weighted = !!AGGREGATES[name].weighted && 'name' in ref;
  const group = `${program.need((scene) => scene.exposure(ref))}.around(me, ${program.need(({ bare }) => bare)})`;
  let body: string;
  if (inner.match && !weighted) {
    const column = program.column(inner.match.column);
    const known = AGGREGATES[name].divides ? `group.size - group.countCode(${column}, 0)` : '0';
    body = `const group = ${group}, sum = group.countCode(${column}, ${inner.match.code}), known = ${known};`;
  } else if ('everyone' in ref && !personal) {
    const members = program.need((scene) => scene.members(ref.everyone));
    body = `${program.locals} let [sum, known] = ${totals(program, aggregate, ref.everyone)}();
      const row = me, own = ${inner.js};
      if (!${members}.has(me)) sum = known = 0;
      else if (own === own) { sum -= own; known--; }`;
  } else {
    body = `const { rows, start, size, weights } = ${group}; ${loop(program, aggregate, weighted)}`;
  }
  return {
    type: 'number',
    js: `${program.define(`(me) => { ${body} return ${result(aggregate, 'sum', 'known')}; }`)}(row)`,
  };
}
