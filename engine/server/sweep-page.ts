import { withSweep, type Sweep } from '../experiments/reader.js';
import { partsOf } from '../experiments/trace.js';
import { captionOf, tableOf, type ChartOptions } from '../reports/figures/chart.js';
import { axesOf, sweepChart } from '../reports/figures/sweep-charts.js';
import { markup } from '../reports/markup.js';
import { picture, standing } from '../reports/pages/blocks.js';
import { DOCUMENT_STYLE } from '../reports/pages/style.js';
import { failedRunsOf, outcomesOf, overviewOf, standingOfSweep } from '../reports/pages/sweep-results.js';
import { plot } from '../reports/plot.js';
import { report } from '../reports/report.js';
import { distinct } from '../world/lists.js';
import { csvFileOf } from './csv.js';
import type { SweepDetail, SweepFigure } from './protocol.js';
import { sweepListing } from './sweep-shelf.js';

export function detailOf(id: string, sweep: Sweep): SweepDetail {
  const { layout } = sweep;
  const summaries = sweep.summaries();
  const series = sweep.metrics().map(partsOf);
  const levels = (name: string) => distinct(layout.conditions.map(({ values }) => String(values[name])));
  return {
    ...sweepListing(id, sweep),
    description: layout.description ?? null,
    outcomes: layout.outcomes.map(({ name }) => {
      const own = summaries.filter(({ outcome }) => outcome === name);
      return { name, parts: distinct(own.map(({ part }) => part)), split: own.some(({ group }) => group !== null) };
    }),
    metrics: distinct(series.map(({ metric }) => metric)).map((name) => {
      return { name, split: series.some(({ metric, group }) => metric === name && group !== null) };
    }),
    arms: layout.arms.map(({ name }) => name),
    factors: layout.factors.map((name) => ({ name, values: levels(name) })),
    axes: axesOf(layout),
    sobol: layout.sample?.type === 'sobol',
    style: DOCUMENT_STYLE,
    overview: markup`${overviewOf(sweep)}${standing(standingOfSweep(sweep))}`.text,
    tables: markup`${outcomesOf(sweep)}${failedRunsOf(sweep)}`.text,
  };
}

export function figureOf(sweep: Sweep, options: ChartOptions, pixels: number): SweepFigure {
  const chart = sweepChart(sweep, options);
  return { svg: picture(chart, pixels).text, caption: captionOf(chart) };
}

/** The report, or the figure or its data as `plot` writes them. */
export async function fileOf(
  file: string,
  format: 'html' | 'svg' | 'png' | 'csv',
  options: ChartOptions,
): Promise<Uint8Array<ArrayBuffer>> {
  if (format === 'html') return Buffer.from(await report(file));
  if (format !== 'csv') return Buffer.from((await plot(file, { ...options, format })).image);
  return withSweep(file, (sweep) => csvFileOf(tableOf(sweepChart(sweep, options))));
}
