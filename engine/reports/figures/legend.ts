import * as Plot from '@observablehq/plot';

import { figure } from '../../world/problems.js';
import { markup } from '../markup.js';
import { LINE, plotted, type Canvas, type Drawing } from './canvas.js';
import type { Chart } from './chart.js';
import { fitted, widthOf } from './lettering.js';
import { lookOf, mostOf, observedLook } from './marks.js';

export function legendOf(
  chart: Chart,
  series: string[],
  left: number,
  top: number,
  { width, palette }: Canvas,
): Drawing {
  const { form, points } = chart;
  const isObserved = points.some(({ role }) => role === 'observed');
  type Entry = [text: string, marks: (x: number, y: number) => Plot.Markish];
  const keys = series.flatMap((name): Entry[] => {
    if (form === 'heat' || (name === '' && !isObserved)) return [];
    const { colour, dash, symbol } = lookOf(chart, series, name, palette);
    const line = {
      stroke: colour,
      strokeWidth: 1.4,
      strokeDasharray: form === 'lines' || form === 'curve' ? dash : undefined,
    };
    const marks: Entry[1] = (x, y) => [
      Plot.line(
        [
          [x, y],
          [x + 20, y],
        ],
        { ...line, strokeLinecap: 'butt' },
      ),
      form === 'lines' ? null : Plot.dot([[x + 10, y]], { symbol, r: 2.9, fill: colour }),
    ];
    return [[name || 'simulated', marks]];
  });
  if (isObserved) keys.push(['observed', (x, y) => Plot.dot([[x + 15, y]], observedLook(palette.ink))]);
  for (const share of form === 'heat' ? [0.1, 0.5, 1] : [])
    keys.push([
      figure(+(share * mostOf(chart)).toPrecision(2)),
      (x, y) => Plot.dot([[x + 15, y]], { symbol: 'square', r: 5, fill: palette.series[0], fillOpacity: share }),
    ]);
  let [x, y] = [left, LINE / 2];
  const marks = keys.map(([name, key]): Plot.Markish => {
    const text = fitted(name, width - left - 28);
    if (x > left && x + 24 + widthOf(text) > width) [x, y] = [left, y + LINE];
    const entry = [key(x, y), Plot.text([[x + 24, y]], { text: () => text, textAnchor: 'start' })];
    x += 36 + widthOf(text);
    return entry;
  });
  const height = keys.length > 0 ? y + LINE / 2 + 2 : 0;
  const identity = { type: 'identity', axis: null } as const;
  return {
    width,
    height,
    content: height ? plotted(0, top, { width, height, x: identity, y: identity, marks }) : markup``,
  };
}
