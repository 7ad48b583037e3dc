// Builds what is out of date: the engine, the scenario files' JSON Schema and the viewer.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readdirSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';

const newest = (path) =>
  Math.max(
    statSync(path).mtimeMs,
    ...(statSync(path).isDirectory()
      ? readdirSync(path)
          .filter((name) => name !== 'node_modules')
          .map((name) => newest(join(path, name)))
      : []),
  );
const isStale = (output, ...inputs) =>
  !existsSync(output) || inputs.some((input) => newest(input) > statSync(output).mtimeMs);
const node = (...args) => execFileSync(process.execPath, args, { stdio: ['ignore', process.stderr, 'inherit'] });

try {
  if (isStale('dist/scenario.schema.json', 'engine', 'package.json', 'tsconfig.json')) {
    node('node_modules/typescript/bin/tsc');
    chmodSync('dist/engine/cli/main.js', 0o755);
    const { scenarioJsonSchema } = await import('../dist/engine/index.js');
    writeFileSync('dist/scenario.schema.json', JSON.stringify(scenarioJsonSchema()));
  }
  if (isStale('dist/viewer/index.html', 'viewer', 'package.json'))
    node('node_modules/vite/bin/vite.js', 'build', 'viewer', '--logLevel', 'warn');
} catch (error) {
  // A tool that failed has said why already.
  if (!('status' in error)) throw error;
  process.exit(1);
}
