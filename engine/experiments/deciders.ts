import type { RunResult, TickReport } from '../conduct/options.js';
import { latestOf, type FidelityReport } from '../record/fidelity.js';
import { summed, type Mix } from '../record/mix.js';
import { grouped } from '../world/lists.js';
import type { Sweep, SweepCell } from './reader.js';

/** Who decided one run of a sweep. Each stand-in has its last report, which is `past` if any check was. */
export interface Decided {
  mix: Mix;
  fidelity: FidelityReport[];
}

export function decidedIn({ mix }: RunResult, ticks: readonly TickReport[]): Decided {
  const reports = ticks.flatMap(({ fidelity = [] }) => fidelity);
  const hasFailed = (mind: string) => reports.some((report) => report.mind === mind && report.past);
  const fidelity = latestOf(reports).map(({ mind, tolerance, run }) => ({
    mind,
    tolerance,
    run,
    past: hasFailed(mind),
  }));
  return { mix, fidelity };
}

/** A sweep from before this was kept cannot say who decided the runs whose minds ask. */
export function decidedOf(sweep: Sweep, { id, condition, turns }: SweepCell): Decided {
  const asks = sweep.layout.conditions[condition].models !== undefined;
  const kept = asks && turns ? sweep.trace(id)?.decided : undefined;
  return kept ?? { mix: summed([{ decidedBy: asks ? 'unknown' : 'rule', turns: turns ?? 0 }]), fidelity: [] };
}

/** `worst` is the largest gap of any run, and `failed` counts the runs in which a check was past its tolerance. */
export function decidedByArm(sweep: Sweep) {
  const cells = sweep.cells.filter(({ status }) => status === 'done');
  return Array.from(
    grouped(cells, ({ condition }) => sweep.layout.conditions[condition].arm),
    ([arm, own]) => {
      const runs = own.map((cell) => decidedOf(sweep, cell));
      const counts = runs.flatMap(({ mix }) => Object.entries(mix) as [keyof Mix, number][]);
      const gaps = runs.flatMap(({ fidelity }) => fidelity.map(({ run }) => run[0].gap));
      return {
        ...{ arm, runs: runs.length, mix: summed(counts.map(([decidedBy, turns]) => ({ decidedBy, turns }))) },
        worst: gaps.sort((a, b) => b.value - a.value).at(0),
        failed: runs.filter(({ fidelity }) => fidelity.some(({ past }) => past)).length,
      };
    },
  );
}
