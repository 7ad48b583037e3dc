import type { DataTable, TableOptions } from '../files/table.js';
import type { PeopleFile } from './people-file.js';

export type Setting = keyof TableOptions;

/** The settings that bear on what a column holds, whatever it was read from. */
export const COLUMN_SETTINGS: Setting[] = ['decimal', 'missing', 'text'];

/** Reads people from one file. */
export interface FileImporter {
  /** The settings that do something here. By default, those of the file's table format. */
  settings?: Setting[];
  recognises(file: PeopleFile): boolean;
  read(file: PeopleFile): DataTable;
}

export interface Folder {
  /** Its name in messages. */
  name: string;
  /** Paths from the folder, with `/` between their parts. */
  files: string[];
  bytesOf(file: string): Uint8Array;
}

/** Reads people from a folder. A replay lists only the files that were read, and must come to the same table. */
export interface FolderImporter {
  /** What it looks for, as a message names it. */
  expects: string;
  /** Matches the one file that each persona has. */
  persona: RegExp;
  read(folder: Folder, personas: string[], options: TableOptions): DataTable;
}
