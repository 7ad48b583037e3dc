import type { plot as drawFigure } from './plot.js';
import type { report as writeReport, reportWithAccount as writeAccount } from './report.js';

export type { AccountOptions } from './account/writing.js';
export type { Observed } from './figures/observed.js';
export type { PlotOptions, Plotted } from './plot.js';
export type { ReportOptions } from './report.js';

/** Draws a figure for a paper from a run or a sweep. The chart library loads on first use. */
export const plot: typeof drawFigure = async (...given) => (await import('./plot.js')).plot(...given);

/** Makes one self-contained page of a run, a sweep, a calibration or an audit, and returns its HTML. */
export const report: typeof writeReport = async (...given) => (await import('./report.js')).report(...given);

/** A run's report that opens with a model-written account, whose quotes and figures code fills in. */
export const reportWithAccount: typeof writeAccount = async (...given) =>
  (await import('./report.js')).reportWithAccount(...given);
