/** A number of agents, and their ties as pairs of indices, one pair after another. */
export interface Graph {
  count: number;
  pairs: Int32Array;
}

export interface Positions {
  x: Float32Array;
  y: Float32Array;
}

/** Gives each agent's neighbours. Direction does not matter to a layout. */
export function neighboursOf({ count, pairs }: Graph): (index: number) => Int32Array {
  const starts = new Int32Array(count + 1);
  for (let at = 0; at < pairs.length; at++) starts[pairs[at] + 1]++;
  for (let index = 0; index < count; index++) starts[index + 1] += starts[index];
  const [next, others] = [starts.slice(), new Int32Array(pairs.length)];
  for (let at = 0; at < pairs.length; at++) others[next[pairs[at]]++] = pairs[at ^ 1];
  return (index) => others.subarray(starts[index], starts[index + 1]);
}
