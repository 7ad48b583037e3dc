// Runs a demo and opens its replay. Arguments go to `populace view`, as in: npm start -- --no-open
import { spawnSync } from 'node:child_process';

const populace = (...args) =>
  spawnSync(process.execPath, ['dist/engine/cli/main.js', ...args], { stdio: 'inherit' }).status ?? 0;
const file = 'runs/demo.sqlite';

process.exitCode =
  populace('run', 'town', '--out', file, '--force') || populace('view', file, ...process.argv.slice(2));
