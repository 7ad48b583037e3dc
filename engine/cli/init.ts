import { initScenario } from '../scenario/init.js';
import { shippedSweep } from '../scenario/shipped.js';
import { typed } from './printing.js';

export function init(from: string | undefined, { mechanic, out }: { mechanic?: string | true; out?: string }): void {
  const files =
    mechanic === true ? initScenario({ mechanic: from ?? 'my-mechanic', out }) : initScenario({ from, mechanic, out });
  console.log(files.join('\n'));
  console.error(`Next: populace ${!mechanic && from && shippedSweep(from) ? 'sweep' : 'run'} ${typed(files[0])}`);
}
