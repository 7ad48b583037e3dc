import { listScenarios, listSweeps } from '../scenario/catalogue.js';
import { aligned } from './printing.js';

export function list({ json, sweeps }: { json?: boolean; sweeps?: boolean }): void {
  const scenarios = listScenarios();
  const rows = scenarios.flatMap(({ name, description, params }) => [
    [name, description],
    ['', `params: ${params.join(', ')}`],
  ]);
  if (json) return console.log(JSON.stringify(sweeps ? listSweeps() : scenarios));
  const designs = aligned(listSweeps().map(({ name, description }) => [name, description]));
  console.log(sweeps ? designs : `${aligned(rows)}\n\nFor populace sweep:\n${designs}`);
}
