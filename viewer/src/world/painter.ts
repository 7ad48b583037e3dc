import { rgb } from 'd3';
import { radiusOf, type Marks, type View } from './marks.js';

/** Beyond this many dots in sight, and for all cells, pixels are written directly: a canvas call for each is too slow. */
const MOST_SMOOTH_DOTS = 4000;
const FADED = 0.16;

export interface Paint {
  colours: string[];
  /** Each agent's entry in `colours`. */
  shades: Int32Array;
  /** Where it is given, the agents with a 0 in it fade, and lie under the others. */
  lit?: Uint8Array;
  /** Sets a large dot off from what lies under it. */
  outline: string;
}

/**
 * Paints every agent, however many. Writing pixels costs a few nanoseconds an agent and needs no GPU, so it works the
 * same on a laptop, a remote desktop and a test machine. The buffers are kept from frame to frame.
 */
export class Painter {
  readonly #context: CanvasRenderingContext2D;
  #image: ImageData | undefined;
  #order = new Int32Array();

  constructor(canvas: HTMLCanvasElement) {
    this.#context = canvas.getContext('2d')!;
  }

  paint(marks: Marks, paint: Paint, view: View, ratio: number) {
    const context = this.#context;
    const order = this.#inSight(marks, view, paint.lit);
    if (marks.shape === 'dot' && order.length <= MOST_SMOOTH_DOTS) {
      drawDots(cleared(context, view, ratio), marks, paint, view, order);
      return;
    }
    const { width, height } = sized(context.canvas, view, ratio);
    if (this.#image?.width !== width || this.#image.height !== height) this.#image = new ImageData(width, height);
    stamp(this.#image, marks, paint, view, ratio, order);
    context.putImageData(this.#image, 0, 0);
  }

  /** The agents in sight, in the order to paint them. */
  #inSight(marks: Marks, view: View, lit?: Uint8Array): Int32Array {
    const { x, y } = marks;
    if (this.#order.length < x.length) this.#order = new Int32Array(x.length);
    const order = this.#order;
    const reach = radiusOf(marks, view);
    const [left, right] = [-reach, view.width + reach].map((edge) => (edge - view.x) / view.k);
    const [top, bottom] = [-reach, view.height + reach].map((edge) => (edge - view.y) / view.k);
    let count = 0;
    for (let layer = lit ? 0 : 1; layer <= 1; layer++) {
      for (let index = 0; index < x.length; index++) {
        if (lit && lit[index] !== layer) continue;
        if (x[index] >= left && x[index] <= right && y[index] >= top && y[index] <= bottom) order[count++] = index;
      }
    }
    return order.subarray(0, count);
  }
}

function sized(canvas: HTMLCanvasElement, view: View, ratio: number): HTMLCanvasElement {
  const [width, height] = [view.width, view.height].map((length) => Math.max(1, Math.round(length * ratio)));
  return canvas.width === width && canvas.height === height ? canvas : Object.assign(canvas, { width, height });
}

/** Makes a canvas blank, the size of the view, and drawn on in CSS pixels. */
export function cleared(context: CanvasRenderingContext2D, view: View, ratio: number): CanvasRenderingContext2D {
  sized(context.canvas, view, ratio);
  context.reset();
  context.scale(ratio, ratio);
  return context;
}

function packed(colour: string, opacity: number): number {
  const { r, g, b } = rgb(colour);
  return new Int32Array(Uint8ClampedArray.of(r, g, b, 255 * opacity).buffer)[0];
}

/** Without the nudge, neighbours can round a shared edge at half a pixel apart, which leaves a seam. */
const snap = (edge: number) => Math.floor(edge + 0.5001);

function stamp(image: ImageData, marks: Marks, paint: Paint, view: View, ratio: number, order: Int32Array) {
  const { width, height } = image;
  const { x, y } = marks;
  const { shades, lit, colours } = paint;
  const pixels = new Int32Array(image.data.buffer).fill(0);
  const [faded, full] = [FADED, 1].map((opacity) => Int32Array.from(colours, (colour) => packed(colour, opacity)));
  const [k, originX, originY, radius] = [view.k, view.x, view.y, radiusOf(marks, view)].map((css) => css * ratio);
  const cells = marks.shape === 'cell';
  const gap = cells && radius >= 3.5 ? Math.round(ratio) : 0;
  const dot = cells ? undefined : dotOffsets(radius, width);
  for (let at = 0; at < order.length; at++) {
    const index = order[at];
    const pixel = lit && lit[index] === 0 ? faded[shades[index]] : full[shades[index]];
    const centreX = x[index] * k + originX;
    const centreY = y[index] * k + originY;
    if (dot) {
      if (centreX < radius || centreY < radius || centreX >= width - radius || centreY >= height - radius) continue;
      const centre = (centreY | 0) * width + (centreX | 0);
      for (let part = 0; part < dot.length; part++) pixels[centre + dot[part]] = pixel;
      continue;
    }
    const left = snap(centreX - radius);
    const top = snap(centreY - radius);
    const right = Math.min(width, Math.max(left + 1, snap(centreX + radius) - gap));
    const bottom = Math.min(height, Math.max(top + 1, snap(centreY + radius) - gap));
    for (let row = Math.max(0, top); row < bottom; row++)
      for (let column = Math.max(0, left); column < right; column++) pixels[row * width + column] = pixel;
  }
}

/** The pixels of a dot, as distances from its centre in an image of this width. */
function dotOffsets(radius: number, width: number): Int32Array {
  if (radius >= 0.6 && radius < 1.4) return Int32Array.of(0, -1, -width, -width - 1);
  const offsets = [];
  for (let row = -Math.floor(radius); row <= radius; row++)
    for (let column = -Math.floor(radius); column <= radius; column++)
      if (row * row + column * column <= radius * radius) offsets.push(row * width + column);
  return Int32Array.from(offsets);
}

function drawDots(context: CanvasRenderingContext2D, marks: Marks, paint: Paint, view: View, order: Int32Array) {
  const radius = radiusOf(marks, view);
  const outlined = radius >= 3.5;
  Object.assign(context, { strokeStyle: paint.outline, lineWidth: 1.2 });
  for (const index of order) {
    context.globalAlpha = paint.lit?.[index] === 0 ? FADED : 1;
    context.fillStyle = paint.colours[paint.shades[index]];
    context.beginPath();
    context.arc(marks.x[index] * view.k + view.x, marks.y[index] * view.k + view.y, radius, 0, 2 * Math.PI);
    if (outlined) context.stroke();
    context.fill();
  }
}
