import type { Drawing, Frame } from '../../../../engine/server/protocol.js';
import { boxOn, dotRadius, type Marks } from '../marks.js';
import type { Backdrop } from './drawing.js';

type Space = Extract<Drawing, { width: number }>;

export function spaceMarks({ ids, x, y }: Frame, { type, width, height }: Space): Marks {
  const placed = { ids, x: x!, y: y! };
  if (type === 'grid') return { ...placed, shape: 'cell', radius: 0.5 };
  // A longer step is a wrap around the edge.
  const glide = Math.min(width, height) / 2;
  return { ...placed, shape: 'dot', radius: dotRadius(ids.length, width * height), most: 7, glide };
}

export function spaceBackdrop({ type, width, height }: Space): Backdrop {
  // A cell's coordinates are those of its centre.
  const corner = type === 'grid' ? -0.5 : 0;
  const box = { x: corner, y: corner, width, height };
  return {
    box,
    paint(context, view, palette) {
      const ground = boxOn(box, view);
      context.fillStyle = palette.ground;
      context.fillRect(ground.x, ground.y, ground.width, ground.height);
    },
  };
}
