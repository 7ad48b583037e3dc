/** The canvas, in device pixels; `ratio` of them make one CSS pixel. */
export interface Surface {
  width: number;
  height: number;
  ratio: number;
}

export interface Box {
  left: number;
  top: number;
  width: number;
  height: number;
}

/** Where each agent of a frame is drawn, in device pixels. Each kind of space makes these; one painter draws them. */
export interface Marks {
  shape: 'cell' | 'dot';
  x: Float64Array;
  y: Float64Array;
  radius: number;
  /** The extent of a bounded space. */
  ground?: Box;
  axis?: { y: number; labels: { x: number; text: string }[] };
}

export function centred(surface: Surface, width: number, height: number): Box {
  return {
    left: Math.floor((surface.width - width) / 2),
    top: Math.floor((surface.height - height) / 2),
    width,
    height,
  };
}

/** The index of the agent at a point. A dot is also found from `reach` away; of equals, the one painted last wins. */
export function markAt(marks: Marks, x: number, y: number, reach: number): number | undefined {
  const cells = marks.shape === 'cell';
  let nearest = cells ? Math.max(marks.radius, 1) : (marks.radius + reach) ** 2;
  let found: number | undefined;
  for (let index = 0; index < marks.x.length; index++) {
    const dx = marks.x[index] - x;
    const dy = marks.y[index] - y;
    const distance = cells ? Math.max(Math.abs(dx), Math.abs(dy)) : dx * dx + dy * dy;
    if (distance <= nearest) {
      nearest = distance;
      found = index;
    }
  }
  return found;
}

/** A radius at which `count` dots leave most of `area` free. */
export function dotRadius(count: number, area: number, ratio: number): number {
  return Math.max(0.5, Math.min(6 * ratio, 0.24 * Math.sqrt(area / Math.max(count, 1))));
}
