import { checkScenario } from '../conduct/check.js';
import { readableSize } from '../record/destination.js';
import type { LoadOptions } from '../scenario/load.js';
import { counted } from '../world/problems.js';
import { aligned, printable, say } from './printing.js';

export async function check(
  scenario: string,
  { prompt, ...options }: LoadOptions & { seed: string; json?: boolean; prompt?: number | true },
): Promise<void> {
  if (prompt !== undefined) return (await import('./prompts.js')).prompt(scenario, { ...options, prompt });
  const summary = checkScenario(scenario, options);
  if (options.json) return console.log(JSON.stringify(summary));
  const { full, metrics } = summary.projectedBytes;
  const rows: [string, string[]][] = [
    ['params', summary.params.map(({ name, value }) => `${name}=${value}`)],
    ['agents', Object.entries(summary.agents).map(([kind, count]) => `${counted(count)} ${kind}`)],
    ['fields', summary.fields],
    ['exposure', summary.exposures.length > 0 ? summary.exposures : ['everyone']],
    ['mechanics', summary.mechanics],
    ['schedule', summary.schedule],
    ['minds', summary.minds],
    ['events', summary.interventions],
    ['metrics', summary.metrics],
    ['length', [`${counted(summary.ticks)} ticks${summary.stop ? `, or until ${summary.stop}` : ''}`]],
    ['file size', [`up to about ${readableSize(full)}`, `or ${readableSize(metrics)} with --record metrics`]],
    ['fields that nothing reads', summary.unreadFields],
    ['params that nothing uses', summary.unusedParams],
  ];
  const table = aligned(
    rows.filter(([, items]) => items.length > 0).map(([name, items]) => [`  ${name}`, items.join(', ')]),
  );
  say(...summary.notes);
  console.log(printable(`${summary.name} is ready to run.\n${table}`));
}
