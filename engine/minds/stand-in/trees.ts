import { firstWhere } from '../../authoring/index.js';

/** What the trees explain: for each answer, a few of `width` columns with their amounts. */
export interface Targets {
  width: number;
  /** Where each answer's entries start, and where the last one's end. */
  starts: Int32Array;
  columns: Int32Array;
  amounts: Float64Array;
}

/** One feature of all the answers, in bins. Bin 0 holds the missing values. */
export interface Binned {
  feature: number;
  /** For a number: the values from this on lie beyond each bin. A category has none. */
  edges?: number[];
  count: number;
  bins: Uint8Array;
}

export interface Growth {
  trees: number;
  /** The fewest answers in a leaf. */
  fewest: number;
  /** Features by which answers are always parted, whether or not it explains anything. */
  forced: readonly number[];
  /** The first this many features are the persona's. */
  traits: number;
}

/** The answers that a turn draws from. */
export interface Leaf {
  size: number;
  /** One of them. */
  member: number;
  /** The mean of each column of the targets. */
  means: Float64Array;
  /** The squared standard error of those, summed. */
  error: number;
}

/** A split must explain this many times one answer's variance, unless it is one of a few. */
const WORTH_SPLITTING = 5;
/** The features that a split in a forest chooses among. */
const TRIED_FEATURES = 16;
const DEEPEST = 200;

/** Puts a category's codes in a bin each, and a number's values in at most `most` bins of about equal size. */
export function binned(feature: number, values: Float64Array, labels: number | undefined, most: number): Binned {
  if (labels !== undefined)
    return { feature, count: labels + 1, bins: binsOf(values, (code) => (code === code ? code + 1 : 0)) };
  const sorted = values.filter((value) => value === value).sort();
  const steps = [];
  for (let at = 1; at < sorted.length; at++) if (sorted[at] > sorted[at - 1]) steps.push(at);
  const edges = [-Infinity];
  let last = 0;
  for (const at of steps) {
    if (steps.length >= most && at - last < (sorted.length - last) / (most - edges.length + 1)) continue;
    const middle = sorted[at - 1] / 2 + sorted[at] / 2;
    edges.push(middle > sorted[at - 1] ? middle : sorted[at]);
    last = at;
  }
  return { feature, edges, count: edges.length + 1, bins: binsOf(values, (value) => binOf(edges, value)) };
}

function binsOf(values: Float64Array, bin: (value: number) => number): Uint8Array {
  const bins = new Uint8Array(values.length);
  for (let at = 0; at < values.length; at++) bins[at] = bin(values[at]);
  return bins;
}

export const binOf = (edges: readonly number[], value: number): number =>
  firstWhere(edges.length, (at) => !(value >= edges[at]));

/**
 * What a split by each feature must explain, in units of one answer's variance. Among many possible splits, one does well
 * by luck, and a number has many. Holding a few categories to the same bar would blur their effects, and bias their
 * groups' metrics. So a category's bar rises with the splits of its sort: the persona's, or the observation's.
 * With few answers all bars are lower: a split on noise then widens the spread a little, but a missed one biases every run.
 */
function barsOf(features: readonly Binned[], traits: number, answers: number): Map<Binned, number> {
  const splitsOf = ({ edges, count }: Binned) => (count <= 3 ? 1 : edges ? 0 : count - 1);
  const [persona, seen] = [true, false].map((isTrait) =>
    features.reduce((sum, by) => sum + (by.feature < traits === isTrait ? splitsOf(by) : 0), 0),
  );
  const barOf = (splits: number) =>
    Math.min(WORTH_SPLITTING, 1 + Math.log(splits)) * Math.min(1, 0.4 + answers / 4_000);
  return new Map(
    features.map((by) => [by, barOf(splitsOf(by) === 0 ? Infinity : by.feature < traits ? persona : seen)]),
  );
}

/**
 * Trees that sort answers into leaves of like ones. One tree is grown on all the answers. Each of several is grown on
 * its own half, and then holds all. So a draw from a random tree's leaf is a draw from the whole forest's distribution.
 */
export class Forest {
  readonly leaves: Leaf[] = [];
  readonly roots: number[] = [];
  /**
   * Four for each node: its feature, the least and the greatest value that go right, and its left child. A leaf has
   * -1, where its members start, their count, and its index.
   */
  private readonly nodes: Float64Array;
  /** Of all leaves in one array, since a draw's time goes on waiting for memory. */
  private readonly members: Uint16Array;
  private placed = 0;
  private readonly grown: number[] = [];
  private state = 1;
  private readonly counts = new Int32Array(256);
  private readonly sums: Float64Array;
  private readonly bars: Map<Binned, number>;
  private readonly forced: Binned[];

  constructor(
    private readonly features: readonly Binned[],
    private readonly targets: Targets,
    private readonly growth: Growth,
  ) {
    this.sums = new Float64Array(256 * targets.width);
    this.bars = barsOf(features, growth.traits, targets.starts.length - 1);
    this.forced = features.filter(({ feature }) => growth.forced.includes(feature));
    const all = Int32Array.from({ length: targets.starts.length - 1 }, (_, at) => at);
    this.members = new Uint16Array(growth.trees * all.length);
    for (let tree = 0; tree < growth.trees; tree++) {
      const root = this.grown.push(0, 0, 0, 0) - 4;
      this.roots.push(root);
      this.grow(root, growth.trees === 1 ? all : all.filter(() => this.draw() < 0.5), all, 0);
    }
    this.nodes = Float64Array.from(this.grown.splice(0));
  }

  /** The index of the leaf to which a tree leads. */
  leafOf(tree: number, values: Float64Array): number {
    return this.nodes[this.endOf(tree, values) + 3] | 0;
  }

  /** One of the answers that are like these values. One draw from 0 to 1 picks both the tree and the member. */
  memberOf(values: Float64Array, luck: number): number {
    const scaled = luck * this.roots.length;
    const tree = scaled | 0;
    const at = this.endOf(tree, values);
    return this.members[(this.nodes[at + 1] + (scaled - tree) * this.nodes[at + 2]) | 0];
  }

  /** A missing value goes left. */
  private endOf(tree: number, values: Float64Array): number {
    const { nodes } = this;
    let at = this.roots[tree];
    for (let feature = nodes[at] | 0; feature >= 0; feature = nodes[at] | 0) {
      const value = values[feature];
      at = (nodes[at + 3] | 0) + 4 * (+(value >= nodes[at + 1]) & +(value <= nodes[at + 2]));
    }
    return at;
  }

  /** Training is sequential and the same for any seed, so it has a plain generator of its own (Park and Miller's). */
  private draw(): number {
    return (this.state = (this.state * 48_271) % 2_147_483_647) / 2_147_483_647;
  }

  private grow(node: number, sample: Int32Array, members: Int32Array, depth: number): void {
    const split = depth < DEEPEST ? this.splitOf(sample) : undefined;
    if (!split) {
      this.grown.splice(node, 4, -1, this.placed, members.length, this.leaves.push(this.leaf(members)) - 1);
      this.members.set(members, this.placed);
      this.placed += members.length;
      return;
    }
    const { bin, by } = split;
    const { feature, edges, bins } = by;
    const child = this.grown.push(0, 0, 0, 0, 0, 0, 0, 0) - 8;
    this.grown.splice(node, 4, feature, edges ? edges[bin - 1] : bin - 1, edges ? Infinity : bin - 1, child);
    const [low, high] = [bin, edges ? 255 : bin];
    const [samples, sides] = [sample, members].map((answers) => parted(answers, bins, low, high));
    for (const side of [0, 1]) this.grow(child + 4 * side, samples[side], sides[side], depth + 1);
  }

  /** The sum of each column over some answers, and the sum of the squares of their distances from the mean. */
  private totals(answers: Int32Array): { totals: Float64Array; spread: number } {
    const { width, starts, columns, amounts } = this.targets;
    const totals = new Float64Array(width);
    let spread = 0;
    for (let index = 0; index < answers.length; index++) {
      for (let at = starts[answers[index]]; at < starts[answers[index] + 1]; at++) {
        totals[columns[at]] += amounts[at];
        spread += amounts[at] * amounts[at];
      }
    }
    for (const total of totals) spread -= (total * total) / answers.length;
    return { totals, spread };
  }

  private leaf(members: Int32Array): Leaf {
    const { totals, spread } = this.totals(members);
    const count = members.length;
    // The 1 stands for an answer that differs, so that a few which happen to agree give no certainty.
    return {
      size: count,
      member: members[0],
      means: totals.map((total) => total / count),
      error: (spread + 1) / (count * count),
    };
  }

  private splitOf(sample: Int32Array): { by: Binned; bin: number } | undefined {
    const { features, growth } = this;
    const { totals, spread } = this.totals(sample);
    const best = (among: readonly Binned[], fewest = growth.fewest, least = 0) => {
      let found;
      for (const by of among) {
        const { bin, gain } = this.bestBin(by, sample, totals, fewest);
        const beyond = gain - (this.bars.get(by)! * spread) / sample.length;
        if (bin > 0 && beyond > least) [found, least] = [{ by, bin }, beyond];
      }
      return found;
    };
    const forced = best(this.forced, 1, -Infinity);
    if (forced || sample.length < 2 * growth.fewest || spread < 1e-9) return forced;
    const share = growth.trees === 1 ? 1 : TRIED_FEATURES / features.length;
    const tried = share >= 1 ? features : features.filter(() => this.draw() < share);
    // Where most features are noise, a large node must not end because none of those that were tried mattered.
    const retries = tried !== features && sample.length > 16 * growth.fewest;
    return best(tried) ?? (retries ? best(features) : undefined);
  }

  /** What goes right is this bin of a category, or this bin of a number and those above it. */
  private bestBin({ bins, count, edges }: Binned, sample: Int32Array, totals: Float64Array, fewest: number) {
    const { counts, sums } = this;
    const { width, starts, columns, amounts } = this.targets;
    for (let index = 0; index < sample.length; index++) {
      const answer = sample[index];
      const bin = bins[answer];
      counts[bin]++;
      for (let at = starts[answer]; at < starts[answer + 1]; at++) sums[bin * width + columns[at]] += amounts[at];
    }
    const right = sums.subarray(255 * width);
    let [best, gain, size] = [0, -1, 0];
    for (let bin = count - 1; bin >= 0; bin--) {
      if (counts[bin] === 0) continue;
      size = counts[bin] + (edges ? size : 0);
      counts[bin] = 0;
      let squares = 0;
      for (let column = 0; column < width; column++) {
        right[column] = sums[bin * width + column] + (edges ? right[column] : 0);
        sums[bin * width + column] = 0;
        const excess = right[column] - (totals[column] * size) / sample.length;
        squares += excess * excess;
      }
      const rest = sample.length - size;
      const explained = (squares * sample.length) / (size * rest);
      if (bin === 0 || size < fewest || rest < fewest || explained <= gain) continue;
      best = bin;
      gain = explained;
    }
    right.fill(0);
    return { bin: best, gain };
  }
}

function parted(answers: Int32Array, bins: Uint8Array, low: number, high: number): Int32Array[] {
  let [left, right] = [0, answers.length];
  const sorted = new Int32Array(answers.length);
  for (let at = 0; at < answers.length; at++) {
    const bin = bins[answers[at]];
    sorted[bin >= low && bin <= high ? --right : left++] = answers[at];
  }
  return [sorted.subarray(0, left), sorted.subarray(left)];
}
