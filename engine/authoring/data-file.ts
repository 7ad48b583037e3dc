import { z } from 'zod';

/** The way to a part of a YAML or JSON document: its keys and indices. */
export type DataPath = readonly (string | number)[];

/** A file that a setting names, as its reader gets it. */
export interface DataSource {
  /** Its name, without the folder. */
  readonly name: string;
  readonly text: string;
  /** Reads it as YAML or JSON, and checks it. With `at`, checks only `value`, which stands there in the file. */
  parse<Schema extends z.ZodType>(schema: Schema, part?: { at: DataPath; value: unknown }): z.output<Schema>;
  /** Reports a fault at a part of the document, or at a line of the text. Reading goes on, and the load then fails. */
  refuse(at: DataPath | number, message: string): void;
}

/** A setting that names a file. Its `value` is what the reader made of it. */
export class DataFile<Value = unknown> {
  /** @internal */
  constructor(
    /** As the scenario wrote it. */
    readonly path: string,
    /** @internal */ readonly read: (source: DataSource) => Value,
    readonly value: Value,
  ) {}
}

/**
 * A setting that names a UTF-8 file, relative to the scenario. The file is read and checked when the scenario is
 * loaded, and kept in the run file. `read` runs again on every worker and in every replay, so it must be pure.
 */
export const dataFile = <Value>(read: (source: DataSource) => Value): z.ZodType<DataFile<Value>, string> =>
  z
    .string()
    .min(1)
    .transform((path) => new DataFile(path, read, undefined as Value));
