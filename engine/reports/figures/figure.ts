import { counted, InputError } from '../../world/problems.js';
import { markup } from '../markup.js';
import { captionOf, type Chart } from './chart.js';
import { draw, panelsOf } from './draw.js';
import type { Palette } from './marks.js';

/** How a figure looks on paper. */
export interface PaperOptions {
  /** Such as `90mm`, `8.5cm` or `3.5in`. By default 90mm, a journal's column, and 180mm for several panels. */
  width?: string;
  /** By default, what suits the figure. */
  height?: string;
  /** For PNG. By default 300. */
  dpi?: number;
  /** In points. By default 8. */
  fontSize?: number;
  /** Draws with no colour. */
  grey?: boolean;
  /** A figure has no title unless it is given one, since a paper has captions. */
  title?: string;
  xLabel?: string;
  yLabel?: string;
}

/** After Okabe and Ito, in an order in which neighbours differ in lightness too. */
export const HUES = ['#14558f', '#d98a00', '#00805c', '#cc79a7', '#4a2a72', '#b8440a'];
const COLOUR: Palette = { ink: '#111111', paper: '#ffffff', series: HUES };
const GREY: Palette = { ...COLOUR, series: ['#111111', '#808080', '#404040', '#909090', '#202020', '#606060'] };

const INCHES = { mm: 1 / 25.4, cm: 1 / 2.54, in: 1, pt: 1 / 72 };
const MOST_INCHES = 50;
const MOST_PIXELS = 50_000_000;

function inchesOf(option: string, text: string): number {
  const [, count, unit] = /^(\d*\.?\d+)\s*(mm|cm|in|pt)$/.exec(String(text).trim().toLowerCase()) ?? [];
  if (!count)
    throw new InputError(`--${option} takes a length with its unit, such as 90mm or 3.5in, and not "${text}".`);
  const inches = Number(count) * INCHES[unit as 'mm'];
  if (inches > MOST_INCHES) throw new InputError(`--${option} is at most ${MOST_INCHES}in.`);
  return inches;
}

function bounded(option: string, value: number, least: number, most: number): number {
  if (!(value >= least && value <= most)) throw new InputError(`--${option} takes a number from ${least} to ${most}.`);
  return value;
}

/** A chart as a file's content, with its size in millimetres. */
export async function figureOf(
  chart: Chart,
  format: 'svg' | 'png',
  options: PaperOptions,
): Promise<{ image: Buffer; width: number; height: number }> {
  const { title, xLabel, yLabel, grey } = options;
  if (format === 'svg' && options.dpi !== undefined)
    throw new InputError('--dpi does nothing for SVG. End --out in .png, or leave it out.');
  const dpi = bounded('dpi', options.dpi ?? 300, 30, 2_400);
  const perInch = 720 / bounded('font-size', options.fontSize ?? 8, 3, 72);
  const wide = inchesOf('width', options.width ?? (panelsOf(chart).length > 1 ? '180mm' : '90mm'));
  const [across, up] = chart.form === 'rows' ? [yLabel, xLabel] : [xLabel, yLabel];
  if (chart.form === 'rows' && yLabel !== undefined)
    throw new InputError('--y-label does nothing where each row has its name. Use --x-label.');
  const { width, height, content } = draw(
    { ...chart, x: { ...chart.x, label: across ?? chart.x.label }, y: { ...chart.y, label: up ?? chart.y.label } },
    {
      width: wide * perInch,
      height: options.height === undefined ? undefined : inchesOf('height', options.height) * perInch,
      palette: grey ? GREY : COLOUR,
      title,
    },
  );
  const inches = [wide, height / perInch];
  const size = { width: +(inches[0] * 25.4).toFixed(2), height: +(inches[1] * 25.4).toFixed(2) };
  const svg = ([x, y]: (string | number)[]) =>
    markup`<svg xmlns="http://www.w3.org/2000/svg" width="${x}" height="${y}" viewBox="0 0 ${width} ${height}" font-family="Arial, Helvetica, Arimo, sans-serif" role="img"><title>${chart.title}</title><desc>${captionOf(chart)}</desc><rect width="100%" height="100%" fill="#ffffff"/>${content}</svg>\n`
      .text;
  if (format === 'svg') return { ...size, image: Buffer.from(svg([`${size.width}mm`, `${size.height}mm`])) };

  const pixels = inches.map((length) => Math.round(length * dpi));
  if (pixels[0] * pixels[1] > MOST_PIXELS)
    throw new InputError(
      `the picture would be ${pixels.map(counted).join(' by ')} pixels, past 50 million. Lower --dpi, or write SVG.`,
    );
  const { pngOf, unprintableIn } = await import('./png.js');
  const letter = unprintableIn(content.text);
  if (letter)
    throw new InputError(
      `a PNG's font has Latin, Greek, Cyrillic and Hebrew letters, and no "${letter}". Write SVG, which uses the reader's fonts.`,
    );
  return { ...size, image: await pngOf(svg(pixels), dpi) };
}
