import type { ClaimTree } from '../../../../engine/server/protocol.js';

/** Each adoption's height in a drawing of the tree, from 0 to 1: in the middle of a band as wide as its leaves. */
export function heightsOf({ parents }: ClaimTree): Float64Array {
  const leaves = new Float64Array(parents.length);
  let total = 0;
  // A parent comes before its children.
  for (let at = parents.length - 1; at >= 0; at--) {
    leaves[at] ||= 1;
    if (parents[at] < 0) total += leaves[at];
    else leaves[parents[at]] += leaves[at];
  }
  // Where the next child's band begins. The first entry is for the roots.
  const free = new Float64Array(parents.length + 1);
  return leaves.map((width, at) => {
    const top = (free[at + 1] = free[parents[at] + 1]);
    free[parents[at] + 1] += width;
    return (top + width / 2) / total;
  });
}

/** The adoptions from the origin down to one. */
export function descentOf({ parents }: ClaimTree, index: number): number[] {
  const path = [];
  for (let at = index; at >= 0; at = parents[at]) path.push(at);
  return path.reverse();
}
