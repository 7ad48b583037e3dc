import type { Sweep } from '../experiments/reader.js';
import { CAVEATS, type Caveat, type Interval } from '../experiments/statistics/intervals.js';
import {
  blockOf,
  designInWords,
  failuresOf,
  grouped,
  howToRead,
  inWords,
  placeOf,
  titleOf,
  verdictOf,
} from '../experiments/wording.js';
import { counted } from '../world/problems.js';
import { aligned, figure, typed } from './printing.js';
import { spendInWords } from './spend.js';

const MOST_BLOCKS = 12;
const MOST_ROWS = 40;
const MOST_REASONS = 5;

const several = (count: number, noun: string): string => `${counted(count)} ${noun}${count === 1 ? '' : 's'}`;

export const objectOf = (sweep: Sweep) => ({
  ...{ sweep: sweep.file, status: sweep.status, reason: sweep.reason, scenario: sweep.layout.scenario },
  ...{ runs: sweep.cells.length, failed: sweep.cells.filter(({ status }) => status === 'failed').length },
  ...{ seeds: sweep.seeds, summaries: sweep.summaries(), effects: sweep.effects(), sobol: sweep.sensitivities() },
  model: sweep.spend,
});

/** Rows under their headings, without the columns that are empty. */
export function tableOf(headings: string[], rows: string[][]): string {
  const shown = rows.slice(0, MOST_ROWS);
  const used = (_: string, at: number) => shown.some((row) => row[at] !== '');
  const more = rows.length > shown.length ? `\n  … and ${counted(rows.length - shown.length)} more` : '';
  return aligned([headings, ...shown].map((row) => ['', ...row.filter(used)])) + more;
}

export function summaryOf(sweep: Sweep, { provenance = false } = {}): string {
  const { layout, cells, seeds, spend } = sweep;
  const file = typed(sweep.file!);
  const effects = grouped(sweep.effects(), blockOf);
  const sobol = grouped(sweep.sensitivities(), blockOf);
  const blocks = [...grouped(seeds.length > 0 ? sweep.summaries() : [], blockOf)];
  const marks: Caveat[] = [];
  const marked = (interval: Interval, signed?: boolean): string => {
    marks.push(...interval.caveats.filter((caveat) => !marks.includes(caveat)));
    return (
      inWords(interval, signed) +
      interval.caveats.map((caveat, at) => `${at === 0 ? ' ' : ''}[${marks.indexOf(caveat) + 1}]`).join('')
    );
  };
  const tables = blocks.slice(0, MOST_BLOCKS).map(([key, summaries]) => {
    const byPlace = grouped(effects.get(key) ?? [], placeOf);
    const rows = summaries.map((summary, at) => {
      if (at >= MOST_ROWS) return [];
      const [effect] = byPlace.get(placeOf(summary)) ?? [];
      const range = (effect ?? summary).range?.map(figure).join(' to ') ?? '';
      const counts = [...new Set([summary.seeds, effect?.seeds ?? summary.seeds])];
      return [
        ...[placeOf(summary), marked(summary), summary.observed === undefined ? '' : figure(summary.observed)],
        ...[effect ? marked(effect, true) : '', effect ? verdictOf(effect) : '', range],
        counts.every((count) => count === seeds.length) ? '' : counts.join(', paired '),
      ];
    });
    const headings = [
      '',
      summaries[0].part === 'chance' ? 'chance' : 'mean',
      'observed',
      `change from ${layout.baseline}`,
      '',
      'range over rows',
      'seeds',
    ];
    const indices = (sobol.get(key) ?? []).map((row) => [
      ...[layout.arms.length > 1 || layout.factors.length > 0 ? placeOf(row) : '', row.factor],
      ...[row.first, row.total].map(
        ({ estimate, low, high }) => `${estimate.toFixed(2)} (${low.toFixed(2)} to ${high.toFixed(2)})`,
      ),
      row.points * (layout.sample!.factors.length + 2) < layout.sample!.rows
        ? `only ${row.points} points have all their values`
        : '',
    ]);
    return [
      titleOf(
        layout.outcomes.find(({ name }) => name === summaries[0].outcome)!,
        summaries[0],
      ),
      tableOf(headings, rows),
      ...(indices.length > 0 ? [tableOf(['', 'Sobol index', 'by itself', 'with interactions', ''], indices)] : []),
    ].join('\n');
  });

  const failures = failuresOf(sweep);
  const compared = [...effects.values()].flat().length;
  const invalid = cells.reduce((sum, { failures }) => sum + (failures ?? 0), 0);
  const runs = layout.conditions.length * layout.seeds.length;
  const head = [
    `${sweep.file}: ${layout.scenario}, ${cells.length < runs ? `${counted(cells.length)} of ` : ''}${designInWords(layout)}`,
    layout.description?.trim(),
    provenance && `Made with Populace ${layout.versions.populace} and Node ${layout.versions.node}.`,
    layout.branch !== undefined && `The arms share their past up to step ${layout.branch}.`,
    spend.calls > 0 && `Models (${[...new Set(Object.values(layout.roles))].join(', ')}): ${spendInWords(spend)}`,
    invalid > 0 && `${several(invalid, 'turn')} got no valid reply, and did nothing.`,
    ...failures
      .slice(0, MOST_REASONS)
      .map(
        (same) =>
          `${several(same.length, 'run')} failed, such as cell ${same[0].id} (${layout.conditions[same[0].condition].arm}, seed ${same[0].seed}): ${same[0].reason}`,
      ),
    failures.length > MOST_REASONS && `Others failed too. See: populace export ${file} --table runs`,
  ];
  const foot = [
    blocks.length > MOST_BLOCKS &&
      `… and ${counted(blocks.length - MOST_BLOCKS)} more. See: populace export ${file} --table summary`,
    seeds.length === 0 && 'No seed has all its runs yet, so there is nothing to compare.',
    ...howToRead(sweep, compared),
    ...marks.map((caveat, at) => `[${at + 1}] ${CAVEATS[caveat]}`),
  ];
  return [head.filter(Boolean).join('\n'), ...tables, foot.filter(Boolean).join('\n')].join('\n\n').trimEnd();
}
