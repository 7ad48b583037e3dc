import { Random } from './random.js';

export interface OpinionSize {
  agents: number;
  /** The mean number of neighbours. */
  degree: number;
  confidence: number;
  steps: number;
}

/** Compressed sparse rows: the neighbours of i run from `starts[i]` up to `starts[i + 1]`. */
interface Network {
  starts: Int32Array;
  neighbours: Int32Array;
}

/** Simultaneous Hegselmann–Krause on a G(n, m) network. `spread` is the population standard deviation. */
export function opinion(
  size: OpinionSize,
  seed: number,
): { turns: number; end: { mean: number; spread: number }; setupSeconds: number; simulateSeconds: number } {
  const { agents, degree, confidence, steps } = size;
  const started = performance.now();
  const random = new Random(seed);
  const network = randomNetwork(agents, Math.round((agents * degree) / 2), random);
  let opinions = new Float64Array(agents);
  let revised = new Float64Array(agents);
  for (let agent = 0; agent < agents; agent++) opinions[agent] = random.fraction();
  let end = summarise(opinions);

  const ready = performance.now();
  for (let step = 0; step < steps; step++) {
    revise(network, confidence, opinions, revised);
    [opinions, revised] = [revised, opinions];
    end = summarise(opinions);
  }
  const finished = performance.now();

  return {
    turns: agents * steps,
    end,
    setupSeconds: (ready - started) / 1000,
    simulateSeconds: (finished - ready) / 1000,
  };
}

function revise({ starts, neighbours }: Network, confidence: number, opinions: Float64Array, into: Float64Array): void {
  for (let agent = 0; agent < opinions.length; agent++) {
    const own = opinions[agent];
    let sum = own;
    let count = 1;
    for (let tie = starts[agent], stop = starts[agent + 1]; tie < stop; tie++) {
      const heard = opinions[neighbours[tie]];
      // A weight of 0 or 1 stands in for a branch that the processor cannot predict.
      const within = +(Math.abs(heard - own) <= confidence);
      sum += within * heard;
      count += within;
    }
    into[agent] = sum / count;
  }
}

function summarise(opinions: Float64Array): { mean: number; spread: number } {
  let sum = 0;
  for (let agent = 0; agent < opinions.length; agent++) sum += opinions[agent];
  const mean = sum / opinions.length;
  let squares = 0;
  for (let agent = 0; agent < opinions.length; agent++) {
    const deviation = opinions[agent] - mean;
    squares += deviation * deviation;
  }
  return { mean, spread: Math.sqrt(squares / opinions.length) };
}

/** Exactly `edges` distinct undirected edges, with no loops. */
function randomNetwork(agents: number, edges: number, random: Random): Network {
  if (edges > (agents * (agents - 1)) / 2) {
    throw new RangeError(`${agents} agents cannot have ${edges} distinct ties. Lower the degree.`);
  }
  const ends = new Int32Array(2 * edges);
  const starts = new Int32Array(agents + 1);

  // An open-addressed set of the pairs drawn so far, at most half full. No pair has the key 0.
  const shift = Math.clz32(2 * edges + 1);
  const drawn = new Float64Array(2 ** (32 - shift));
  for (let filled = 0; filled < ends.length;) {
    const one = random.below(agents);
    const other = random.below(agents);
    if (one === other) continue;
    const low = Math.min(one, other);
    const high = Math.max(one, other);
    const key = low * agents + high;
    let slot = Math.imul(key | 0, 0x9e3779b1) >>> shift;
    while (drawn[slot] !== 0 && drawn[slot] !== key) slot = (slot + 1) & (drawn.length - 1);
    if (drawn[slot] === key) continue;
    drawn[slot] = key;
    ends[filled++] = low;
    ends[filled++] = high;
  }

  // Rows fill from the back, which leaves each running total at the start of its row.
  for (let end = 0; end < ends.length; end++) starts[ends[end]]++;
  for (let agent = 1; agent <= agents; agent++) starts[agent] += starts[agent - 1];
  const neighbours = new Int32Array(ends.length);
  for (let end = 0; end < ends.length; end++) neighbours[--starts[ends[end]]] = ends[end ^ 1];
  return { starts, neighbours };
}
