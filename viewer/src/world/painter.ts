import { rgb } from 'd3';
import type { Frame } from '../../../engine/server/protocol.js';
import type { Palette } from '../palette.js';
import type { Colouring } from './colouring.js';
import type { Marks, Surface } from './marks.js';

/** Beyond this many dots, and for all cells, pixels are written directly: a canvas call for each is too slow. */
const MOST_SMOOTH_DOTS = 6000;

/** Draws marks on one canvas, and keeps its pixel buffer from frame to frame. */
export class Painter {
  readonly #context: CanvasRenderingContext2D;
  #image: ImageData | undefined;

  constructor(canvas: HTMLCanvasElement) {
    this.#context = canvas.getContext('2d')!;
  }

  paint(marks: Marks, values: Frame['values'], colouring: Colouring, palette: Palette, surface: Surface) {
    const context = this.#context;
    const { width, height } = surface;
    if (this.#image?.width !== width || this.#image.height !== height) {
      Object.assign(context.canvas, { width, height });
      this.#image = new ImageData(width, height);
    }

    const colourAt = (index: number) => colouring.indexOf(values[index] ?? null);
    if (marks.shape === 'cell' || marks.x.length > MOST_SMOOTH_DOTS) {
      const pixels = colouring.colours.map(packed);
      stamp(this.#image, marks, (index) => pixels[colourAt(index)]);
      context.putImageData(this.#image, 0, 0);
    } else {
      context.clearRect(0, 0, width, height);
      drawDots(context, marks, (index) => colouring.colours[colourAt(index)]);
    }

    if (marks.ground) {
      context.globalCompositeOperation = 'destination-over';
      context.fillStyle = palette.ground;
      context.fillRect(marks.ground.left, marks.ground.top, marks.ground.width, marks.ground.height);
      context.globalCompositeOperation = 'source-over';
    }
    if (marks.axis) drawAxis(context, marks.axis, palette, surface);
  }
}

function packed(colour: string): number {
  const { r, g, b } = rgb(colour);
  return new Uint32Array(Uint8ClampedArray.of(r, g, b, 255).buffer)[0];
}

/** Without the nudge, neighbours can round a shared edge at half a pixel apart, which leaves a seam. */
const snap = (edge: number) => Math.round(edge + 1e-6);

function stamp({ data, width, height }: ImageData, { shape, x, y, radius }: Marks, pixelAt: (index: number) => number) {
  const pixels = new Uint32Array(data.buffer).fill(0);
  const gap = shape === 'cell' && radius >= 3.5 ? 1 : 0;
  const round = shape === 'dot' && radius >= 1.5;
  for (let index = 0; index < x.length; index++) {
    const pixel = pixelAt(index);
    const left = snap(x[index] - radius);
    const top = snap(y[index] - radius);
    const right = Math.min(width, Math.max(left + 1, snap(x[index] + radius) - gap));
    const bottom = Math.min(height, Math.max(top + 1, snap(y[index] + radius) - gap));
    for (let row = Math.max(0, top); row < bottom; row++) {
      for (let column = Math.max(0, left); column < right; column++) {
        if (round && (column + 0.5 - x[index]) ** 2 + (row + 0.5 - y[index]) ** 2 > radius ** 2) continue;
        pixels[row * width + column] = pixel;
      }
    }
  }
}

function drawDots(context: CanvasRenderingContext2D, { x, y, radius }: Marks, colourAt: (index: number) => string) {
  for (let index = 0; index < x.length; index++) {
    context.fillStyle = colourAt(index);
    context.beginPath();
    context.arc(x[index], y[index], radius, 0, 2 * Math.PI);
    context.fill();
  }
}

function drawAxis(
  context: CanvasRenderingContext2D,
  axis: NonNullable<Marks['axis']>,
  palette: Palette,
  { width, ratio }: Surface,
) {
  context.fillStyle = palette.missing;
  context.fillRect(0, axis.y, width, ratio);
  context.fillStyle = palette.label;
  context.font = `${11 * ratio}px system-ui, sans-serif`;
  context.textAlign = 'center';
  for (const { x, text } of axis.labels) {
    context.fillRect(Math.round(x), axis.y, ratio, 4 * ratio);
    context.fillText(text, x, axis.y + 17 * ratio);
  }
}
