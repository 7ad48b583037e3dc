import { createHash } from 'node:crypto';
import { existsSync, mkdirSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { homedir } from 'node:os';
import { join, resolve } from 'node:path';

import { InputError } from '../world/problems.js';
import { bundle, type Bundle } from './modules.js';

type Identity = Pick<Bundle, 'file' | 'hash'>;

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 32);

/** The folder that lists where this user has named a module with this content. */
const registerOf = (hash: string): string =>
  join(process.env.XDG_STATE_HOME || join(homedir(), '.local', 'state'), 'populace', 'modules', digest(hash));

/**
 * Notes that the user has named this module. A path in a run file is never followed, since a stranger's file could
 * point at any script on the disk: only modules that are noted here are run for it.
 */
export function rememberModule({ file, hash }: Identity): void {
  try {
    const entry = join(registerOf(hash), digest(file));
    mkdirSync(registerOf(hash), { recursive: true });
    if (!existsSync(entry)) writeFileSync(entry, file);
  } catch {
    // Without a home to write in, the user says where the module is each time.
  }
}

/** A run's module, unchanged: from the folder that the user gives, or else from where they have named it before. */
export function findModule(wanted: Identity, folder?: string): Bundle | undefined {
  for (const file of folder === undefined ? namedBefore(wanted) : placesIn(folder, wanted)) {
    try {
      const { hash, code, map } = bundle(file);
      if (hash !== wanted.hash) continue;
      rememberModule({ file, hash });
      return { file, hash, code, map };
    } catch (error) {
      if (!(error instanceof InputError)) throw error;
    }
  }
  return undefined;
}

function namedBefore({ file, hash }: Identity): string[] {
  const register = registerOf(hash);
  const files = existsSync(register)
    ? readdirSync(register).map((name) => readFileSync(join(register, name), 'utf8'))
    : [];
  return files.includes(file) ? [file, ...files.filter((other) => other !== file)] : files;
}

/** The folder stands for any of those above the recorded path, which may be from another system. So does its `files`, where `unpack` writes. */
function placesIn(folder: string, { file }: Identity): string[] {
  if (!statSync(folder, { throwIfNoEntry: false })?.isDirectory())
    throw new InputError(`there is no folder ${folder}.`);
  const steps = file.split(/[\\/]/).filter((step) => step !== '' && step !== '..' && !step.endsWith(':'));
  return [folder, join(folder, 'files')]
    .flatMap((top) => steps.map((_, from) => resolve(top, ...steps.slice(from))))
    .filter((place) => existsSync(place));
}
