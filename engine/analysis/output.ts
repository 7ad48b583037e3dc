import {
  closeSync,
  existsSync,
  mkdirSync,
  openSync,
  readSync,
  realpathSync,
  renameSync,
  rmSync,
  statSync,
  writeFileSync,
} from 'node:fs';
import { dirname, extname } from 'node:path';
import type { Writable } from 'node:stream';

import { InputError, messageOf, suggest } from '../world/problems.js';
import { FORMATS, writeTable, type Format } from './formats.js';
import type { TidyTable } from './tidy.js';

export interface Output {
  /** A file or a stream. A file is replaced, unless it is a run file or one of this run's inputs. */
  out: string | Writable;
  /** By default, what the file's name ends in, or else CSV. */
  format?: Format;
}

const BY_ENDING: Readonly<Record<string, Format>> = {
  '.jsonl': 'jsonl',
  '.ndjson': 'jsonl',
  '.parquet': 'parquet',
  '.gexf': 'gexf',
};
const OTHER_FORMATS = ['.json', '.xlsx', '.xls', '.tsv', '.graphml', '.gml'];

export function formatOf({ out, format }: Output): Format {
  if (format !== undefined && !FORMATS.includes(format))
    throw new InputError(`unknown format "${format}". ${suggest(format, FORMATS)}`);
  const ending = typeof out === 'string' ? extname(out).toLowerCase() : '';
  if (!format && OTHER_FORMATS.includes(ending))
    throw new InputError(
      `a ${ending} file cannot be written. End the name in .csv, .jsonl or .parquet, or .gexf for ties.`,
    );
  return format ?? BY_ENDING[ending] ?? 'csv';
}

function isDatabase(file: string): boolean {
  const [descriptor, start] = [openSync(file, 'r'), Buffer.alloc(15)];
  readSync(descriptor, start);
  closeSync(descriptor);
  return start.toString() === 'SQLite format 3';
}

export async function deliver(table: TidyTable, output: Output, source: { files: readonly string[] }): Promise<void> {
  const { out } = output;
  const format = formatOf(output);
  if (typeof out !== 'string') return writeTable(table, format, out);
  return writeOutput(out, source.files, (file) => writeTable(table, format, file));
}

/** Writes a file that is no run file, and so must not replace one. A device or a pipe is written in place. */
export async function writeOutput(
  out: string,
  inputs: readonly string[],
  write: (file: string) => unknown,
): Promise<void> {
  const stats = existsSync(out) ? statSync(out) : undefined;
  if (stats && !stats.isFile() && !stats.isDirectory()) return void (await write(out));
  if (stats?.isFile() && isDatabase(out)) throw wouldBeLost(out);
  return replacing(out, inputs, write);
}

const wouldBeLost = (out: string): InputError =>
  new InputError(`${out} is a run file or an input of this run, and would be lost. Choose another name.`);

/** A file is written beside its place and then moved in, so that a failure leaves the old one as it was. */
export async function replacing(
  out: string,
  inputs: readonly string[],
  write: (partial: string) => unknown,
): Promise<void> {
  if (existsSync(out) && statSync(out).isDirectory()) throw new InputError(`${out} is a folder. Give a file's name.`);
  if (existsSync(out) && inputs.some((file) => existsSync(file) && realpathSync(file) === realpathSync(out)))
    throw wouldBeLost(out);
  const partial = `${out}.${process.pid}.partial`;
  try {
    mkdirSync(dirname(out), { recursive: true });
    writeFileSync(partial, '');
  } catch (error) {
    throw new InputError(`${out} cannot be written: ${messageOf(error)}. Choose another place with --out.`);
  }
  try {
    await write(partial);
    renameSync(partial, out);
  } finally {
    rmSync(partial, { force: true });
  }
}
