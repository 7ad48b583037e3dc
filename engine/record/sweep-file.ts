import { closeSync, openSync, readSync, statSync } from 'node:fs';

/** "Ppls", in the header of a sweep's file. */
export const SWEEP_APPLICATION_ID = 0x50706c73;

/** Whether a path holds the results of a sweep. It reads only the file's first bytes. */
export function isSweepFile(file: string): boolean {
  const header = Buffer.alloc(72);
  try {
    if (!statSync(file).isFile()) return false;
    const descriptor = openSync(file, 'r');
    readSync(descriptor, header);
    closeSync(descriptor);
  } catch {
    // Whoever opens it next says why it cannot be read.
    return false;
  }
  return header.toString('latin1', 0, 6) === 'SQLite' && header.readUInt32BE(68) === SWEEP_APPLICATION_ID;
}
