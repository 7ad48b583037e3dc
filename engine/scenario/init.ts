import { existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, extname, join, parse } from 'node:path';
import { pathToFileURL } from 'node:url';

import { InputError, suggest } from '../world/problems.js';
import { packageRoot, shippedFile, shippedNames, shippedSweep, sweepNames } from './shipped.js';

export interface InitOptions {
  /** The shipped scenario to copy. By default, `opinion`. */
  from?: string;
  /** Starts a typed module of this name, with a scenario that uses it, in place of a copy. */
  mechanic?: string;
  /** The scenario file to write. */
  out?: string;
}

const template = (name: string): string => readFileSync(join(packageRoot, 'scenarios/starter', name), 'utf8');

/** Writes a scenario to start from, and returns the files written, the scenario first. It replaces nothing. */
export function initScenario({ from, mechanic, out }: InitOptions = {}): string[] {
  if (from !== undefined && mechanic !== undefined)
    throw new InputError('start either from a shipped scenario or with a mechanic of your own, not both.');
  const name = mechanic === undefined ? (from ?? 'opinion') : parse(mechanic).name;
  const given = out ?? join(dirname(mechanic ?? '.'), mechanic === undefined ? `my-${name}` : name);
  const scenario = ['.yaml', '.yml'].includes(extname(given)) ? given : `${given}.yaml`;
  const files = new Map<string, string>();
  const design = mechanic === undefined ? shippedSweep(name) : undefined;
  const schema = pathToFileURL(join(packageRoot, `dist/${design ? 'design' : 'scenario'}.schema.json`));
  const hint = `# yaml-language-server: $schema=${schema.href}\n`;
  if (design) files.set(scenario, hint + readFileSync(design, 'utf8'));
  else if (mechanic === undefined) {
    if (!shippedNames().includes(name))
      throw new InputError(
        `there is no shipped scenario "${name}". ${suggest(name, [...shippedNames(), ...sweepNames()])} To name your own file, use --out.`,
      );
    files.set(scenario, hint + readFileSync(shippedFile(name), 'utf8'));
  } else {
    if (!/^\p{L}[\p{L}\p{N}_-]*$/u.test(name))
      throw new InputError(`"${name}" cannot name a mechanic. Use letters, digits, - and _.`);
    files.set(scenario, hint + template('starter.yaml').replaceAll('starter', name));
    files.set(join(dirname(scenario), `${name}.ts`), template('starter.ts').replaceAll('starter', name));
    const config = join(dirname(scenario), 'tsconfig.json');
    // Lets an editor find the types where Populace is not installed beside the module.
    const paths = { populace: [join(packageRoot, 'dist/engine/index.d.ts')] };
    const compilerOptions = {
      strict: true,
      noEmit: true,
      skipLibCheck: true,
      target: 'ES2023',
      module: 'preserve',
      allowImportingTsExtensions: true,
      paths,
    };
    if (!existsSync(config)) files.set(config, `${JSON.stringify({ compilerOptions }, null, 2)}\n`);
  }
  const taken = [...files.keys()].find((file) => existsSync(file));
  if (taken)
    throw new InputError(
      `${taken} exists already. Choose another name with ${taken === scenario ? '--out' : '--mechanic'}.`,
    );
  mkdirSync(dirname(scenario), { recursive: true });
  for (const [file, text] of files) writeFileSync(file, text, { flag: 'wx' });
  return [...files.keys()];
}
