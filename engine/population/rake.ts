import type { Margin } from '../scenario/plan.js';
import { InputError, suggest } from '../world/problems.js';
import type { World } from '../world/world.js';
import { shownValues } from './batch.js';

const ROUNDS = 1_000;
/** Fitting stops once every share is this near its target, and is refused if it ends beyond the second. */
const [SETTLED, TOLERATED] = [1e-9, 1e-3];

/** A margin's targets, and the index of each respondent's value among them. A missing value has -1. */
interface Coded {
  margin: Margin;
  targets: number[];
  codes: Int32Array;
}

/**
 * Iterative proportional fitting. Targets are shares of those who answered, and those who did not keep their weight.
 * Gives the respondents in an order that keeps alike ones together, with their weights in that order.
 */
export function rake(
  respondents: World,
  margins: readonly Margin[],
  start: Float64Array,
): { order: Int32Array; weights: Float64Array } {
  const weights = start.slice();
  const coded = margins.map((margin) => code(respondents, margin, weights));
  let gaps: number[] = [];
  for (let round = 0; round < ROUNDS; round++) {
    gaps = coded.map((each) => fit(each, weights));
    if (gaps.every((gap) => gap < SETTLED)) break;
  }
  const missed = margins.filter((_, index) => !(gaps[index] < TOLERATED));
  if (missed.length > 0) {
    const names = missed.map(({ field }) => `"${field.name}"`).join(' and ');
    const message = `no weights can meet the targets for ${names} along with the rest, because the file lacks respondents with the combinations that they need. Merge some values, or rake fewer fields.`;
    throw new InputError({ where: missed[0].where(), message });
  }
  const order = Int32Array.from(weights.keys()).sort((a, b) => {
    for (const { codes } of coded) if (codes[a] !== codes[b]) return codes[a] - codes[b];
    return a - b;
  });
  return { order, weights: Float64Array.from(order, (row) => weights[row]) };
}

function code(respondents: World, margin: Margin, weights: Float64Array): Coded {
  const { field, shares } = margin;
  const refusal = (message: string) => new InputError({ where: margin.where(), message });
  const valueOf = shownValues(respondents, field);
  const values = Array.from(weights, (weight, row) => (weight > 0 ? valueOf(row)?.toString() : undefined));
  const found = new Set(values.filter((value) => value !== undefined));
  for (const [value, share] of shares) {
    if (share > 0 && !found.has(value))
      throw refusal(
        `no respondent has "${value}" as "${field.name}", so no weights can give it a share. ${suggest(value, found)}`,
      );
  }
  const stray = [...found].find((value) => !shares.has(value));
  if (stray !== undefined)
    throw refusal(
      `some respondents have "${stray}" as "${field.name}", which has no share. Give it one; 0 leaves them out.`,
    );
  const indices = new Map<unknown, number>([...shares.keys()].map((value, index) => [value, index]));
  return { margin, targets: [...shares.values()], codes: Int32Array.from(values, (value) => indices.get(value) ?? -1) };
}

/** Scales the weights to one margin, and returns how far they were from it. */
function fit({ targets, codes }: Coded, weights: Float64Array): number {
  const sums = new Float64Array(targets.length);
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) sums[codes[row]] += weights[row];
  const total = sums.reduce((sum, each) => sum + each, 0);
  const factors = sums.map((sum, index) => (sum > 0 ? (targets[index] * total) / sum : 0));
  for (let row = 0; row < codes.length; row++) if (codes[row] >= 0) weights[row] *= factors[codes[row]];
  return sums.reduce((gap, sum, index) => Math.max(gap, Math.abs(sum / total - targets[index])), 0);
}
