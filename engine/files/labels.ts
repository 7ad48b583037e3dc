import { limits } from '../world/limits.js';
import type { Cell } from './column-cells.js';

/** Beyond this many labels a column is free text, whose order and letter case hardly matter. */
export const MOST_CATEGORIES = limits.groups;

/**
 * The different texts among the cells, and each cell's index into them, or -1 if it is not filled.
 * An open-addressed table of a known size finds them: a Map, which must grow, costs more than parsing the file.
 */
export function distinctLabels(
  cells: Cell[],
  isFilled: (index: number) => boolean,
): { labels: string[]; codes: Int32Array } {
  const labels: string[] = [];
  const codes = new Int32Array(cells.length).fill(-1);
  const hashes = new Int32Array(cells.length);
  const shift = Math.clz32(cells.length | 1) - 1;
  const slots = new Int32Array(1 << (32 - shift)).fill(-1);
  for (let index = 0; index < cells.length; index++) {
    if (!isFilled(index)) continue;
    const label = String(cells[index]);
    const hash = hashOf(label);
    let slot = hash >>> shift;
    while (slots[slot] >= 0 && (hashes[slots[slot]] !== hash || labels[slots[slot]] !== label))
      slot = (slot + 1) & (slots.length - 1);
    if (slots[slot] < 0) {
      hashes[labels.length] = hash;
      slots[slot] = labels.push(label) - 1;
    }
    codes[index] = slots[slot];
  }
  if (labels.length > MOST_CATEGORIES) return { labels, codes };
  const sorted = labels.toSorted();
  const ranks = new Map(sorted.map((label, rank) => [label, rank]));
  const recoded = labels.map((label) => ranks.get(label)!);
  return { labels: sorted, codes: codes.map((code) => (code < 0 ? -1 : recoded[code])) };
}

/** FNV-1a, with a last multiplication that carries the last letters into the high bits. */
function hashOf(text: string): number {
  let hash = 0x811c9dc5 | 0;
  for (let at = 0; at < text.length; at++) hash = Math.imul(hash ^ text.charCodeAt(at), 0x01000193);
  return Math.imul(hash ^ (hash >>> 15), 0x9e3779b1);
}
