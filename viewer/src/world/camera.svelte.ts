import { select, selectAll, zoom, zoomIdentity, type D3ZoomEvent } from 'd3';
import { untrack } from 'svelte';
import { prefersReducedMotion } from 'svelte/motion';
import type { Box, Point, Size, View } from './marks.js';

const TURN_MS = 220;

/** Frames a box, and lets the user zoom and pan from there. Stages that share a camera move as one. */
export class Camera {
  #transform = $state.raw(zoomIdentity);
  /** Counts the times that the agents were to be framed afresh. */
  framings = $state(0);
  #stages: HTMLElement[] = [];
  readonly #behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([0.1, 500])
    .clickDistance(4)
    .on('zoom', ({ transform }: D3ZoomEvent<HTMLElement, unknown>) => {
      this.#transform = transform;
      this.#share();
    });

  /** For `{@attach}`: listens to the wheel, drags and pinches. */
  readonly attach = (element: HTMLElement) =>
    untrack(() => {
      this.#stages.push(element);
      select(element).call(this.#behaviour);
      this.#share();
      this.framings++;
      return () => (this.#stages = this.#stages.filter((stage) => stage !== element));
    });

  viewOf(framed: Box, { width, height }: Size, margin: number): View {
    const fit = Math.max(1e-9, Math.min((width - 2 * margin) / framed.width, (height - 2 * margin) / framed.height));
    const { k, x, y } = this.#transform;
    return {
      ...{ width, height, k: k * fit },
      x: x + k * (width / 2 - fit * (framed.x + framed.width / 2)),
      y: y + k * (height / 2 - fit * (framed.y + framed.height / 2)),
    };
  }

  reset() {
    this.framings++;
    this.#behaviour.transform(this.#turning(), zoomIdentity);
  }

  zoomBy(factor: number) {
    this.#behaviour.scaleBy(this.#turning(), factor);
  }

  /** In CSS pixels. */
  panBy(x: number, y: number) {
    this.#behaviour.translateBy(select(this.#stages[0]), x / this.#transform.k, y / this.#transform.k);
  }

  /** Brings a point on screen to the middle, and zooms by a factor. */
  centre(point: Point, { width, height }: Size, factor = 1) {
    const [x, y] = this.#transform.invert([point.x, point.y]);
    const k = this.#transform.k * factor;
    this.#behaviour.transform(this.#turning(), zoomIdentity.translate(width / 2 - k * x, height / 2 - k * y).scale(k));
  }

  /** d3 starts each gesture from the transform that it keeps on the element. */
  #share() {
    selectAll(this.#stages).property('__zoom', this.#transform);
  }

  #turning() {
    return select(this.#stages[0])
      .transition()
      .duration(prefersReducedMotion.current ? 0 : TURN_MS);
  }
}
