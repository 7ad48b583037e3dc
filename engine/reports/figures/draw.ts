/** Draws a chart as SVG. It is the one drawing behind figures, reports and the viewer's sweep page. */
import * as Plot from '@observablehq/plot';

import { distinct } from '../../world/lists.js';
import { InputError } from '../../world/problems.js';
import { markup } from '../markup.js';
import { LINE, plotted, type Canvas, type Drawing } from './canvas.js';
import type { Chart, Point } from './chart.js';
import { legendOf } from './legend.js';
import { fitted, widthOf, wrapped } from './lettering.js';
import { marksOf } from './marks.js';
import { extentOf, formatOf, ticksOf } from './scales.js';

export const panelsOf = ({ points }: Chart): (string | undefined)[] => distinct(points.map(({ panel }) => panel));

export function draw(chart: Chart, canvas: Canvas): Drawing {
  const { form, points } = chart;
  const { width, palette, title } = canvas;
  const series = distinct(points.filter(({ role }) => role === 'estimate').map((point) => point.series));
  const panels = panelsOf(chart);
  const isRows = form === 'rows';
  const names = isRows ? distinct(points.map(({ x }) => x)) : form === 'heat' ? series : [];
  const within = (panel?: string) => points.filter((point) => point.panel === panel);
  const valuesOf = (some: Point[]): [number, number] => {
    const [low, high] = extentOf([...some.flatMap(({ y, low, high }) => [y, low, high]), chart.zero ? 0 : null]);
    return [low > 0 && low < high / 4 ? 0 : low, high];
  };
  const isCounted =
    points.every(({ y, low }) => Number.isInteger(y ?? 0) && low === undefined) && points.some(({ y }) => y! > 1);
  const domains = panels.map((panel) => valuesOf(chart.free ? within(panel) : points));
  const labelsOf = (ticks: number[]) => ticks.map(formatOf(ticks));
  const labels =
    names.length > 0
      ? names.map((name) => fitted(String(name), width * 0.42))
      : domains.flatMap((domain) => labelsOf(ticksOf(domain, 8)));
  const gutter = Math.max(6, ...labels.map(widthOf)) + 8;
  const upright = isRows ? [] : wrapped(chart.y.label, (canvas.height ?? Math.min(240, width * 0.62)) - 10);
  const side = isRows ? 0 : 11 * upright.length + 4;

  const head = title ? LINE + 3 : 0;
  const legend = legendOf(chart, series, isRows ? 4 : side + gutter, head, canvas);
  const fit = Math.max(1, Math.floor((width - side - gutter) / (chart.free ? 170 : 112)));
  const down = Math.ceil(panels.length / Math.min(fit, panels.length > 4 ? 5 : panels.length === 4 ? 2 : 3));
  const across = Math.ceil(panels.length / down);
  const inner = chart.free ? gutter : 9;
  const area = (width - side - gutter - (across - 1) * inner) / across - 10;
  const [above, below] = [panels.some(Boolean) ? LINE + 6 : 5, LINE + 4];
  const usual = isRows ? names.length * Math.max(17, 9 * series.length + 4) : Math.max(75, Math.min(210, area * 0.62));
  const top = head + legend.height;
  const height = canvas.height ?? Math.ceil(top + down * (above + usual + below) + LINE + 2);
  const tall = (height - top - LINE - 2) / down - above - below;
  if (area < 40 || tall < (isRows ? 10 * names.length : 25))
    throw new InputError(
      'the figure does not fit that size. Make it larger, lower --font-size, or show less with --where.',
    );

  const parts = panels.map((panel, index) => {
    const [column, row] = [index % across, Math.floor(index / across)];
    const isLabelled = column === 0 || chart.free === true;
    const margin = isLabelled ? gutter : inner;
    const left = side + gutter + column * (area + 10 + inner);
    const xs = isRows ? domains[index] : extentOf(points.map(({ x }) => x));
    const room = Math.max(34, ...labelsOf(ticksOf(xs, 5)).map((label) => widthOf(label) + 18));
    const xTicks = ticksOf(
      xs,
      Math.min(8, area / room),
      isRows ? {} : chart.x,
      !isRows && points.every(({ x }) => Number.isInteger(x)),
    );
    const every = Math.ceil((11 * names.length) / tall);
    const yTicks =
      names.length > 0
        ? names.map((_, at) => at).filter((at) => isRows || at % every === 0)
        : ticksOf(domains[index], Math.min(6, tall / 26), {}, isCounted);
    const yDomain = isRows ? [names.length - 0.5, -0.5] : form === 'heat' ? [-0.5, names.length - 0.5] : domains[index];
    const axis = { label: null, tickSize: 3, strokeWidth: 0.7, fontVariant: 'normal' };
    const faint = { strokeOpacity: 0.12, strokeWidth: 0.7 };
    const rule = { strokeOpacity: 0.6, strokeWidth: 0.7 };
    const [x, y] = [left - margin, top + row * (above + tall + below)];
    const plot = plotted(x, y, {
      ...{ width: margin + area + 10, height: above + tall + below },
      ...{ marginLeft: margin, marginRight: 10, marginTop: above, marginBottom: below },
      x: { type: 'linear', domain: xs, inset: form === 'lines' || form === 'heat' ? 0 : 7 },
      y: { type: 'linear', domain: yDomain, inset: names.length > 0 ? 0 : 5, ...(!isLabelled && { axis: null }) },
      marks: [
        isRows ? Plot.gridX(xTicks, faint) : form === 'heat' ? null : Plot.gridY(yTicks, faint),
        chart.zero ? (isRows ? Plot.ruleX : Plot.ruleY)([0], rule) : null,
        Plot.ruleX(
          (chart.events ?? []).map((event) => event.x).filter((at) => at <= xs[1]),
          { ...rule, strokeDasharray: '2 2' },
        ),
        ...marksOf(chart, within(panel), series, names, palette),
        Plot.frame({ anchor: 'bottom', strokeWidth: 0.7 }),
        Plot.axisX(xTicks, { ...axis, tickFormat: formatOf(xTicks) }),
        isLabelled
          ? Plot.axisY(yTicks, {
              ...axis,
              tickSize: 0,
              tickPadding: 5,
              tickFormat: names.length > 0 ? (at: number) => labels[at] : formatOf(yTicks),
            })
          : null,
      ],
    });
    return markup`${plot}${panel && markup`<text x="${left}" y="${y + LINE}" text-anchor="start" font-weight="700">${fitted(panel, area + 6)}</text>`}`;
  });
  const bottom = fitted((isRows ? chart.y : chart.x).label, width - 8);
  const centre = Math.min((width + side + gutter - 10) / 2, width - 4 - widthOf(bottom) / 2);
  const lines = upright.map((line) => fitted(line, height - 8));
  const middle = Math.max((top + above + height - below - LINE) / 2, ...lines.map((line) => 4 + widthOf(line) / 2));
  const content = markup`<g color="${palette.ink}" fill="currentColor" font-size="10" text-anchor="middle">${[
    title &&
      markup`<text x="4" y="12" text-anchor="start" font-size="11" font-weight="700">${fitted(title, width / 1.2)}</text>`,
    legend.content,
    parts,
    markup`<text x="${centre}" y="${height - 5}">${bottom}</text>`,
    lines.map((line, at) => markup`<text transform="translate(${10 + 11 * at},${middle}) rotate(-90)">${line}</text>`),
  ]}</g>`;
  return { width, height, content };
}
