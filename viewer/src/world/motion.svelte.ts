import { easeCubicOut, easeLinear } from 'd3';
import { prefersReducedMotion } from 'svelte/motion';
import type { Marks } from './marks.js';

const MOST_GLIDING = 100_000;
const STEP_MS = 240;
/** A glide shorter than a few frames would not be seen. */
const LEAST_MS = 50;

/** Carries agents smoothly from where they are on screen to where they are next. */
export class Motion {
  marks = $state.raw<Marks>();
  moving = $state(false);

  #animation = 0;

  /** `pace` is the ticks a second of a playing timeline: agents then arrive just as the next tick does. */
  moveTo(target: Marks | undefined, pace: number | undefined) {
    this.stop();
    const from = this.marks;
    const duration = pace ? 1000 / pace : STEP_MS;
    const glides = !prefersReducedMotion.current && duration >= LEAST_MS && from?.glide !== undefined;
    const start = glides && target?.glide && target.ids.length <= MOST_GLIDING && startOf(from, target);
    if (!start) {
      this.marks = target;
      return;
    }
    const [x, y] = [start.x.slice(), start.y.slice()];
    const began = performance.now();
    const advance = () => {
      const share = (pace ? easeLinear : easeCubicOut)(Math.min(1, (performance.now() - began) / duration));
      for (let index = 0; index < x.length; index++) {
        x[index] = start.x[index] + share * (target.x[index] - start.x[index]);
        y[index] = start.y[index] + share * (target.y[index] - start.y[index]);
      }
      this.moving = share < 1;
      this.marks = this.moving
        ? { ...target, x, y, radius: from.radius + share * (target.radius - from.radius) }
        : target;
      if (this.moving) this.#animation = requestAnimationFrame(advance);
    };
    advance();
  }

  stop() {
    cancelAnimationFrame(this.#animation);
    this.moving = false;
  }
}

/** Where each of the target's agents sets out from, unless none moves. Newcomers and leapers start where they end. */
function startOf(from: Marks, target: Marks) {
  const [x, y] = [target.x.slice(), target.y.slice()];
  let any = false;
  for (let index = 0, old = 0; index < x.length; index++) {
    while (from.ids[old] < target.ids[index]) old++;
    if (from.ids[old] !== target.ids[index]) continue;
    const distance = Math.max(Math.abs(from.x[old] - x[index]), Math.abs(from.y[old] - y[index]));
    if (!(distance > 0 && distance <= target.glide!)) continue;
    [x[index], y[index], any] = [from.x[old], from.y[old], true];
  }
  return any && { x, y };
}
