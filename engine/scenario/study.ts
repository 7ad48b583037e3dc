import type { Scalar } from '../expressions/vocabulary.js';
import type { EdgeListOptions } from '../files/edge-list.js';
import type { TableOptions } from '../files/table.js';
import type { Fields } from '../world/fields.js';
import type { Bundle } from './modules.js';
import type { Mapping, Path } from './source.js';

export interface TableSummary {
  file: string;
  options: TableOptions;
  /** If `file` is a folder: the files that were read, as paths from it. */
  files?: string[];
  rows: number;
  /** In the order of the file's columns. */
  fields: Fields;
  /** The ties that the source lists among its own rows. */
  ties?: { count: number; directed: boolean; weighted: boolean };
}

export interface EdgeSummary {
  file: string;
  options: EdgeListOptions;
  nodes: number;
  ties: number;
  directed: boolean;
  weighted: boolean;
  /** For contacts: whether their times are dates, and the earliest, in seconds. */
  times?: { dated: boolean; first: number };
}

export interface TranscriptSummary {
  folder: string;
  files: string[];
}

/** A file that a mechanic's setting names. */
export interface TextFile {
  file: string;
  text: string;
}

/**
 * A scenario as plain data, with what it needs to know of its files. Workers and replays compile it to the same plan
 * as the main thread, and read no file to do so. Files and modules are listed by where the scenario names them.
 */
export interface Study {
  name: string;
  /** The scenario file's name without its ending, which run files are named after. */
  stem: string;
  /** With its parents and recipes merged in, and before params are put in. */
  document: Mapping;
  /** The params that were set from outside, or by an intervention. */
  params: Record<string, Scalar>;
  /** The settings that an intervention changed, as `mechanic.setting`. */
  changes: Mapping;
  tables: Record<string, TableSummary>;
  edges: Record<string, EdgeSummary>;
  transcripts: Record<string, TranscriptSummary>;
  files: Record<string, TextFile>;
  modules: Record<string, Bundle>;
}

/** Reads what a study does not know yet. */
export interface Inputs {
  table(path: Path, file: string, options: TableOptions): TableSummary;
  edges(path: Path, file: string, options: EdgeSummary['options']): EdgeSummary;
  transcripts(path: Path, folder: string): TranscriptSummary;
  file(path: Path, file: string): TextFile;
  module(path: Path, file: string): Bundle;
}

export const placeOf = (path: Path): string => path.join('/');
