import { rgb } from 'd3';
import type { Marks, Surface } from '../marks.js';
import type { Graph } from './graph.js';

const SLICE_MS = 8;

/**
 * Draws ties by adding up the lines through each pixel, in slices that leave the page responsive. A canvas's own
 * strokes cannot be interrupted, and turn a dense community into a solid blot.
 */
export async function tieImage({ ids, pairs }: Graph, { x, y }: Marks, surface: Surface, colour: string) {
  const { width, height, ratio } = surface;
  const indexOf = new Map(ids.map((id, index) => [id, index]));
  const density = new Float32Array(width * height);
  let deadline = performance.now() + SLICE_MS;
  for (let at = 0; at < pairs.length; at += 2) {
    const from = indexOf.get(pairs[at]);
    const to = indexOf.get(pairs[at + 1]);
    if (from === undefined || to === undefined) continue;
    if (Math.abs(x[to] - x[from]) >= Math.abs(y[to] - y[from]))
      addLine(density, x[from], y[from], x[to], y[to], 1, width);
    else addLine(density, y[from], x[from], y[to], x[to], width, 1);
    if (at % 512 === 0 && performance.now() > deadline) {
      await new Promise((resolve) => setTimeout(resolve));
      deadline = performance.now() + SLICE_MS;
    }
  }

  // The more ties there are, the fainter each one is.
  const weight = ratio * Math.max(0.04, Math.min(1.2, 40 / Math.sqrt(pairs.length)));
  const { r, g, b } = rgb(colour);
  const image = new ImageData(width, height);
  const { data } = image;
  for (let pixel = 0; pixel < density.length; pixel++) {
    const ink = weight * density[pixel];
    if (ink === 0) continue;
    data[4 * pixel] = r;
    data[4 * pixel + 1] = g;
    data[4 * pixel + 2] = b;
    data[4 * pixel + 3] = (150 * ink) / (1 + ink);
  }
  return image;
}

/** Wu's smooth line. It steps along `u`, the longer axis, and shares each step between two pixels along `v`. */
function addLine(
  density: Float32Array,
  u0: number,
  v0: number,
  u1: number,
  v1: number,
  uStride: number,
  vStride: number,
) {
  if (u0 === u1) return;
  const slope = (v1 - v0) / (u1 - u0);
  const end = Math.max(u0, u1) - 0.5;
  for (let u = Math.round(Math.min(u0, u1)); u < end; u++) {
    const v = v0 + slope * (u + 0.5 - u0) - 0.5;
    const near = Math.floor(v);
    const pixel = u * uStride + near * vStride;
    density[pixel] += 1 - (v - near);
    density[pixel + vStride] += v - near;
  }
}
