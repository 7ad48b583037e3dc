import type { Frame } from '../../../engine/server/protocol.js';
import { centred, dotRadius, type Marks, type Surface } from './marks.js';

export function planeMarks(frame: Frame, plane: { width: number; height: number }, surface: Surface): Marks {
  const margin = 12 * surface.ratio;
  const scale = Math.min((surface.width - margin) / plane.width, (surface.height - margin) / plane.height);
  const ground = centred(surface, plane.width * scale, plane.height * scale);
  return {
    shape: 'dot',
    x: new Float64Array(frame.x ?? []).map((x) => ground.left + x * scale),
    y: new Float64Array(frame.y ?? []).map((y) => ground.top + y * scale),
    radius: dotRadius(frame.ids.length, ground.width * ground.height, surface.ratio),
    ground,
  };
}
