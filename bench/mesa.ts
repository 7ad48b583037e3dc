import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';

import type { Sample } from './samples.js';

const PYTHON = process.platform === 'win32' ? 'bench/.venv/Scripts/python.exe' : 'bench/.venv/bin/python';

/** Installs Mesa into bench/.venv, with the Python 3.12 that PYTHON names. Tells whether that worked. */
export function installMesa(): boolean {
  try {
    if (!existsSync(PYTHON)) execFileSync(process.env.PYTHON ?? 'python3.12', ['-m', 'venv', 'bench/.venv']);
    execFileSync(PYTHON, [
      '-m',
      'pip',
      'install',
      '--quiet',
      '--disable-pip-version-check',
      '-r',
      'bench/mesa/requirements.txt',
    ]);
    return true;
  } catch {
    console.error('Mesa could not be installed, so its ratios are skipped. Set PYTHON to a Python 3.12.');
    return false;
  }
}

export const runMesa = (model: string, size: object, seeds: number): Sample[] =>
  JSON.parse(
    execFileSync(PYTHON, ['bench/mesa/run.py', model, JSON.stringify(size), String(seeds)], { encoding: 'utf8' }),
  ) as Sample[];

export const runMesaBatch = (...sweep: [size: object, wanted: number[], seeds: number, workers: number]) =>
  JSON.parse(execFileSync(PYTHON, ['bench/mesa/batch.py', JSON.stringify(sweep)], { encoding: 'utf8' })) as {
    seconds: number;
    runs: number;
    content: number[];
  };
