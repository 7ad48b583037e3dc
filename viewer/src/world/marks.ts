export interface Size {
  width: number;
  height: number;
}

export interface Point {
  x: number;
  y: number;
}

export type Box = Point & Size;

/** From a drawing's own units to CSS pixels: multiply by `k`, then add `x` and `y`. */
export interface View extends Point, Size {
  k: number;
}

/** Where each agent of a frame is, in the drawing's own units. Each drawing makes these; one painter paints them. */
export interface Marks {
  shape: 'cell' | 'dot';
  ids: Int32Array;
  /** NaN is not drawn. */
  x: Float32Array;
  y: Float32Array;
  radius: number;
  /** The bounds of a dot's radius on screen, in CSS pixels. */
  least?: number;
  most?: number;
  /** Agents glide to these positions, unless that is farther than this. Without it they jump. */
  glide?: number;
}

export const radiusOf = ({ shape, radius, least = 0, most = 11 }: Marks, { k }: View): number =>
  shape === 'cell' ? radius * k : Math.max(least, Math.min(most, radius * k));

/** An agent's place on screen, if it has one. */
export function pointOf({ x, y }: Marks, view: View, index: number | undefined): Point | undefined {
  if (index === undefined || Number.isNaN(x[index] + y[index])) return undefined;
  return { x: x[index] * view.k + view.x, y: y[index] * view.k + view.y };
}

export const inSight = ({ x, y }: Point, { width, height }: Size): boolean =>
  x >= 0 && y >= 0 && x <= width && y <= height;

export const boxOn = ({ x, y, width, height }: Box, view: View): Box => ({
  x: x * view.k + view.x,
  y: y * view.k + view.y,
  width: width * view.k,
  height: height * view.k,
});

export const overlap = (a: Box, b: Box): boolean =>
  a.x < b.x + b.width && b.x < a.x + a.width && a.y < b.y + b.height && b.y < a.y + a.height;

/** The smallest box around some points, if there are any. */
export function boxAround(x: ArrayLike<number>, y: ArrayLike<number>): Box | undefined {
  let [left, top, right, bottom] = [Infinity, Infinity, -Infinity, -Infinity];
  for (let index = 0; index < x.length; index++) {
    if (x[index] < left) left = x[index];
    if (x[index] > right) right = x[index];
    if (y[index] < top) top = y[index];
    if (y[index] > bottom) bottom = y[index];
  }
  return left <= right && top <= bottom ? { x: left, y: top, width: right - left, height: bottom - top } : undefined;
}

/** The index of the agent at a point on screen. A dot is also found from a little way off. */
export function markAt(marks: Marks, view: View, point: Point): number | undefined {
  const cells = marks.shape === 'cell';
  const [x, y] = [(point.x - view.x) / view.k, (point.y - view.y) / view.k];
  let nearest = cells ? marks.radius : ((radiusOf(marks, view) + 8) / view.k) ** 2;
  let found: number | undefined;
  for (let index = 0; index < marks.x.length; index++) {
    const dx = marks.x[index] - x;
    const dy = marks.y[index] - y;
    const distance = cells ? Math.max(Math.abs(dx), Math.abs(dy)) : dx * dx + dy * dy;
    // Of equals, the one painted last is on top.
    if (distance <= nearest) [nearest, found] = [distance, index];
  }
  return found;
}

/** A radius at which `count` dots leave most of `area` free. */
export const dotRadius = (count: number, area: number): number => 0.24 * Math.sqrt(area / Math.max(count, 1));

export const GOLDEN_ANGLE = Math.PI * (3 - Math.sqrt(5));
