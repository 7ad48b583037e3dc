import type { Palette } from '../../palette.js';
import { boxAround, type Box, type Marks, type Point, type View } from '../marks.js';

/** Words over the picture, placed in CSS pixels. */
export interface Label extends Point {
  text: string;
  anchor: 'start' | 'middle' | 'end';
  style: 'axis' | 'place' | 'room';
  /** The room that it takes, where agents' names should keep out of it. */
  box?: Box;
}

/** What lies under the agents. It is painted again only when it or the view changes, and not at each tick. */
export interface Backdrop {
  /** All of it, in the drawing's own units. */
  box: Box;
  paint(context: CanvasRenderingContext2D, view: View, palette: Palette): void;
  labels?(view: View): Label[];
}

/** The whole backdrop, unless the agents keep to a small part of it: then that part, with some room around it. */
export function framing(marks: Marks, whole: Box): Box {
  const agents = boxAround(marks.x, marks.y);
  if (!agents || agents.width > whole.width / 3 || agents.height > whole.height / 3) return whole;
  const room = Math.max(
    agents.width / 4,
    agents.height / 4,
    Math.min(whole.width, whole.height) / 12,
    4 * marks.radius,
  );
  return { x: agents.x - room, y: agents.y - room, width: agents.width + 2 * room, height: agents.height + 2 * room };
}
