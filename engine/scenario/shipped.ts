import { existsSync, readdirSync, statSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { fileURLToPath } from 'node:url';

import { InputError, suggest } from '../world/problems.js';

/** The folder that holds package.json, whether this runs from `engine/` or from `dist/engine/`. */
const above = fileURLToPath(new URL('../..', import.meta.url));
export const packageRoot = existsSync(join(above, 'package.json')) ? above : dirname(above);

const folder = join(packageRoot, 'scenarios');

export const shippedNames = (): string[] =>
  readdirSync(folder)
    .filter((file) => file.endsWith('.yaml'))
    .map((file) => basename(file, '.yaml'))
    .sort();

export const shippedFile = (name: string): string => join(folder, `${name}.yaml`);

/** The file that a path or a shipped scenario's name means. A file of exactly that name comes first. */
export function findScenario(name: string, from: string): string {
  const file = resolve(from, name);
  if (statSync(file, { throwIfNoEntry: false })?.isFile()) return file;
  const shipped = shippedNames();
  if (shipped.includes(name)) return shippedFile(name);
  const beside = statSync(dirname(file), { throwIfNoEntry: false })?.isDirectory() ? readdirSync(dirname(file)) : [];
  const own = beside.filter((each) => /\.(ya?ml|json)$/i.test(each)).map((each) => join(dirname(name), each));
  const meant = own.find((each) => each.startsWith(`${name}.`));
  const advice = meant ? `Did you mean "${meant}"?` : suggest(name, [...own, ...shipped]);
  throw new InputError(`there is no scenario "${name}". ${advice}`);
}
