import { select, zoom, zoomIdentity, type D3ZoomEvent, type Selection } from 'd3';
import { prefersReducedMotion } from 'svelte/motion';
import type { Box, Point, Size, View } from './marks.js';

const TURN_MS = 220;

/** Frames a box, and lets the user zoom and pan from there. */
export class Camera {
  #transform = $state.raw(zoomIdentity);
  #stage: Selection<HTMLElement, unknown, null, undefined> | undefined;
  readonly #behaviour = zoom<HTMLElement, unknown>()
    .scaleExtent([0.1, 500])
    .clickDistance(4)
    .on('zoom', ({ transform }: D3ZoomEvent<HTMLElement, unknown>) => (this.#transform = transform));

  /** For `{@attach}`: listens to the wheel, drags and pinches. */
  readonly attach = (element: HTMLElement) => void (this.#stage = select(element).call(this.#behaviour));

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
    this.#behaviour.transform(this.#turning(), zoomIdentity);
  }

  zoomBy(factor: number) {
    this.#behaviour.scaleBy(this.#turning(), factor);
  }

  /** In CSS pixels. */
  panBy(x: number, y: number) {
    this.#behaviour.translateBy(this.#stage!, x / this.#transform.k, y / this.#transform.k);
  }

  /** Brings a point on screen to the middle, and zooms by a factor. */
  centre(point: Point, { width, height }: Size, factor = 1) {
    const [x, y] = this.#transform.invert([point.x, point.y]);
    const k = this.#transform.k * factor;
    this.#behaviour.transform(this.#turning(), zoomIdentity.translate(width / 2 - k * x, height / 2 - k * y).scale(k));
  }

  #turning() {
    return this.#stage!.transition().duration(prefersReducedMotion.current ? 0 : TURN_MS);
  }
}
