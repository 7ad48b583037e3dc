/** Who decided a run's turns, and how far its stand-ins were from the model. */
import { FIDELITY_MEANING, rangeInWords } from '../../analysis/fidelity.js';
import { mixInWords, shareInWords } from '../../analysis/mix-words.js';
import type { MixRow } from '../../analysis/mix.js';
import { decidedByArm } from '../../experiments/deciders.js';
import type { Sweep } from '../../experiments/reader.js';
import { latestOf, type FidelityReport } from '../../record/fidelity.js';
import { summed, type Mix } from '../../record/mix.js';
import type { RunReader } from '../../record/reader.js';
import { grouped, sum } from '../../world/lists.js';
import { counted } from '../../world/problems.js';
import type { Chart } from '../figures/chart.js';
import { axisOfRun } from '../figures/run-charts.js';
import type { Content } from '../markup.js';
import { aside, charted, gallery, paragraphs, table, under, type Section } from './blocks.js';

type Report = FidelityReport & { tick: number };

const MOST_POINTS = 150;

const isMixed = (mix: Mix): boolean => Object.keys(mix).some((decider) => decider !== 'rule');

function mixChart(reader: RunReader, rows: readonly MixRow[]): Chart {
  const { axis, at } = axisOfRun(reader);
  const deciders = Object.keys(summed(rows)) as (keyof Mix)[];
  const stride = Math.ceil(reader.lastTick / MOST_POINTS);
  const points = [...grouped(rows, ({ tick }) => Math.floor(tick / stride)).values()].flatMap((span) => {
    const [mix, x] = [summed(span), at(reader.tick(span.at(-1)!.tick + 1).time)];
    const all = sum(Object.values(mix));
    return deciders.map((series) => ({ role: 'estimate' as const, series, x, y: (mix[series] ?? 0) / all }));
  });
  const caption = [`Each decider's share of the turns${stride > 1 ? `, over ${stride} ticks at a time` : ''}.`];
  const y = { name: 'share', label: 'Share' };
  return { form: 'lines', title: 'Who decided', caption, x: axis, y, points, zero: true };
}

function gapChart(reader: RunReader, reports: readonly Report[]): Chart {
  const { axis, at } = axisOfRun(reader);
  const points = reports.map(({ mind, tick, check }) => {
    const { value: y, low, high } = check![0].gap;
    return { role: 'estimate' as const, series: mind, x: at(reader.tick(tick + 1).time), y, low, high };
  });
  const caption = ['The gap in each check, with its 95% interval.'];
  const y = { name: 'gap', label: 'Gap' };
  return { form: 'scatter', title: 'Gap from the model', caption, x: axis, y, points, zero: true };
}

function fidelityOf({ mind, tolerance, run }: Report, checks: readonly Report[]): Content {
  const own = checks.filter((check) => check.mind === mind);
  return under(
    3,
    `Fidelity of the ${mind}`,
    paragraphs(
      `${own.filter(({ past }) => past).length} of ${own.length} checks were past the tolerance of ${tolerance}.`,
    ),
    table(
      ['Agents', '#Checked turns', '#Gap', '#Shift', 'Shift in', '#Disagrees', '#Model with itself'],
      run.map(({ by, group, turns, gap, shift, disagreement, selfDisagreement }) => [
        ...[by === null ? 'All' : `${by} ${group}`, counted(turns), rangeInWords(gap), rangeInWords(shift), shift.of],
        ...[disagreement, selfDisagreement].map(shareInWords),
      ]),
    ),
  );
}

/** For the methods: the same in sentences. Nothing, where rules decided all. */
export function decidersInWords(mix: Mix, reports: readonly FidelityReport[]): string[] {
  if (!isMixed(mix)) return [];
  const sentences = latestOf(reports).map(
    ({ mind, tolerance, run: [{ turns, gap, shift }] }) =>
      `In ${counted(turns)} turns that were put to the model too, the gap of the ${mind} was ${rangeInWords(gap)} and its largest shift ${rangeInWords(shift)}, against a tolerance of ${tolerance}.`,
  );
  const unchecked = (['archetype', 'surrogate'] as const).filter((kind) => mix[kind] && reports.length === 0);
  return [
    `The turns were decided by: ${mixInWords(mix)}.`,
    ...unchecked.map((kind) => `No turn of the ${kind} was checked against the model, so its fidelity is not known.`),
    ...(sentences.length > 0 ? [[...sentences, FIDELITY_MEANING].join(' ')] : []),
  ];
}

export function decidersOfRun(reader: RunReader, rows: readonly MixRow[], reports: readonly Report[]): Section[] {
  const mix = summed(rows);
  if (!isMixed(mix)) return [];
  const all = sum(Object.values(mix));
  const checks = reports.filter(({ check }) => check);
  const charts = [
    Object.keys(mix).length > 1 && reader.lastTick > 1 && (() => mixChart(reader, rows)),
    checks.length > 1 && (() => gapChart(reader, checks)),
  ];
  const content = [
    table(
      ['Decided by', '#Turns', '#Share', '#With reused text'],
      [...grouped(rows, ({ decidedBy }) => decidedBy)].map(([decider, own]) => {
        const reused = sum(own.map((row) => row.reused));
        return [decider, counted(mix[decider]!), shareInWords(mix[decider]! / all), reused > 0 && counted(reused)];
      }),
    ),
    gallery(charts.flatMap((make) => (make ? [charted(make, false)] : []))),
    latestOf(reports).map((report) => fidelityOf(report, checks)),
    aside(reports.length > 0 && FIDELITY_MEANING),
  ];
  return [{ title: 'Who decided', content }];
}

export function decidersOfSweep(sweep: Sweep): Section[] {
  const arms = decidedByArm(sweep);
  if (!arms.some(({ mix }) => isMixed(mix))) return [];
  const content = [
    table(
      ['Arm', 'Turns decided by', '#Largest gap in a run', '#Runs with a failed check'],
      arms.map(({ arm, mix, runs, worst, failed }) => [
        ...[arm, mixInWords(mix)],
        ...(worst ? [rangeInWords(worst), `${counted(failed)} of ${counted(runs)}`] : []),
      ]),
    ),
    aside(arms.some(({ worst }) => worst) && FIDELITY_MEANING),
  ];
  return [{ title: 'Who decided', content }];
}
