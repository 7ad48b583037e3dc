import type { Frame } from '../../../engine/server/protocol.js';
import { centred, type Marks, type Surface } from './marks.js';

export function gridMarks(frame: Frame, grid: { width: number; height: number }, surface: Surface): Marks {
  const fit = Math.min(surface.width / grid.width, surface.height / grid.height);
  // Whole pixels keep cells even. Below four, rounding down would give up too much of the picture.
  const side = fit >= 4 ? Math.floor(fit) : fit;
  const ground = centred(surface, grid.width * side, grid.height * side);
  return {
    shape: 'cell',
    x: new Float64Array(frame.x ?? []).map((column) => ground.left + (column + 0.5) * side),
    y: new Float64Array(frame.y ?? []).map((row) => ground.top + (row + 0.5) * side),
    radius: side / 2,
    ground,
  };
}
