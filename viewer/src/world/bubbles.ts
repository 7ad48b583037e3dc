import { cross, least, range, sum } from 'd3';

import { overlap, type Box, type Point, type Size } from './marks.js';

/** The spots that a bubble is tried in: so many pixels from its speaker, in each of some directions, from above on. */
const SPOTS = cross([12, 28, 50, 80, 115, 155, 200], range(0, 2 * Math.PI, Math.PI / 8));

/** Something to keep in sight, and what it costs to hide. */
export type Obstacle = Box & { cost: number };

export interface Bubble {
  box: Box;
  spot: number;
}

/**
 * The nearest spot that hides no obstacle, or else the one that costs least. It is always in sight, and off
 * the bubbles that are `taken`. The spot that it had `before` is tried first, so that it holds still during play.
 */
export function placeBubble(
  speaker: Point,
  { width, height }: Size,
  { view, obstacles, taken }: { view: Size; obstacles: Obstacle[]; taken: Box[] },
  before = 0,
): Bubble | undefined {
  const within = (position: number, most: number) => Math.max(2, Math.min(most - 2, position));
  const tried = [before, ...SPOTS.keys()].map((spot) => {
    const [gap, angle] = SPOTS[spot];
    const [dx, dy] = [Math.sin(angle), -Math.cos(angle)];
    const reach = Math.max(Math.abs(dx), Math.abs(dy));
    const x = within(speaker.x + dx * gap + ((dx / reach - 1) * width) / 2, view.width - width);
    const y = within(speaker.y + dy * gap + ((dy / reach - 1) * height) / 2, view.height - height);
    return { spot, box: { x, y, width, height } };
  });
  const barred = [...taken, { x: speaker.x - 6, y: speaker.y - 6, width: 12, height: 12 }];
  return least(
    tried.filter(({ box }) => !barred.some((other) => overlap(other, box))),
    ({ box }) => sum(obstacles, (obstacle) => (overlap(obstacle, box) ? obstacle.cost : 0)),
  );
}
