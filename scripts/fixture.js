// Writes the committed run of the current format, and beside it what a reader must get from it ever after.
import { execFileSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';

import { parse } from 'yaml';

execFileSync(process.execPath, ['scripts/build.js'], { stdio: 'inherit' });
const { openRun, simulate } = await import('../dist/engine/index.js');
const { FORMAT_VERSION } = await import('../dist/engine/record/format.js');

const stem = `tests/fixtures/format-${FORMAT_VERSION}`;
// Given as an object, so that the file holds no path of this machine.
const scenario = parse(readFileSync('tests/fixtures/small.yaml', 'utf8'));
const { hash, ticks } = await simulate(scenario, { out: `${stem}.sqlite`, overwrite: true, workers: 0 });
const run = openRun(`${stem}.sqlite`);
const tables = {};
for (const name of ['metrics', 'agents', 'ties', 'events']) tables[name] = await run.table(name);
run.close();
writeFileSync(`${stem}.json`, `${JSON.stringify({ hash, ticks, tables })}\n`);
console.log(`${stem}.sqlite`);
