import { hasFinishedAlone } from './baseline.js';
import { effectiveSize } from './evidence.js';
import { idleSettings } from './settings.js';
import type { Reader } from './state.js';

type Total = Exclude<keyof Reader['globals'], 'ended' | 'solo'>;

const total = (name: Total) => (context: Reader) => context.globals[name];
const ratio =
  (part: Total, whole: Total) =>
  ({ globals }: Reader) =>
    globals[whole] === 0 ? undefined : globals[part] / globals[whole];
const ofTasks =
  (name: Total) =>
  ({ globals, tables }: Reader) =>
    globals[name] / tables.tasks.size;

export const metrics = {
  open: ({ globals, tables }: Reader) => tables.tasks.size - globals.done - globals.blocked,
  done: ofTasks('done'),
  blocked: ofTasks('blocked'),
  right: ofTasks('right'),
  spent: total('spent'),
  duration: ({ globals }: Reader) => globals.ended,
  baseline_right: ofTasks('solo_right'),
  baseline_spent: total('solo_spent'),
  baseline_duration: (context: Reader) => (hasFinishedAlone(context) ? context.globals.solo_ticks : undefined),
  effective_size: effectiveSize,
  // Who acts next
  queue_delay: ratio('waited', 'awards'),
  longest_wait: total('longest_wait'),
  starved({ agents }: Reader) {
    let workers = 0;
    let starved = 0;
    for (let at = 0; at < agents.size; at++) {
      const { duty, awards } = agents.at(at);
      if (duty !== 'worker') continue;
      workers++;
      if (awards === 0) starved++;
    }
    return workers === 0 ? undefined : starved / workers;
  },
  utilisation: ratio('busy', 'present'),
  // What crosses a boundary
  traffic: total('sent'),
  traffic_lost: ratio('lost', 'sent'),
  delegations: total('delegations'),
  // How state is kept
  stale_reads: total('stale'),
  duplicate_work: total('duplicated'),
  abandoned_work: total('abandoned'),
  recovery_time: ratio('recovering', 'recoveries'),
  // Who accepts the result
  false_acceptance: ratio('bad_accepted', 'bad'),
  false_rejection: ratio('good_refused', 'good'),
  gate_accuracy: ({ globals: { good, bad, good_refused, bad_accepted } }: Reader) =>
    good + bad === 0 ? undefined : 1 - (good_refused + bad_accepted) / (good + bad),
  /** How many independent voters would make the share of right votes vary as much from panel to panel. */
  effective_panel({ globals: { panels, panel_sum, panel_squares } }: Reader) {
    const mean = panel_sum / panels;
    const variance = panel_squares / panels - mean * mean;
    return variance > 1e-12 ? (mean * (1 - mean)) / variance : undefined;
  },
};

/** Why tasks are blocked, whether the run ended before they did, and which settings had no bearing on it. */
export function remarks(context: Reader): string[] {
  const reasons = new Map<string, number>();
  context.tables.tasks.all.forEach(({ reason }) => reason && reasons.set(reason, (reasons.get(reason) ?? 0) + 1));
  const blocked = [...reasons].map(([reason, count]) => `${reason} (${count})`).join(', ');
  const open = metrics.open(context);
  return [
    ...idleSettings(context.settings),
    ...(blocked ? [`Why a task is blocked: ${blocked}.`] : []),
    ...(open > 0 ? [`The run ended with ${open} of ${context.tables.tasks.size} tasks still open.`] : []),
  ];
}
