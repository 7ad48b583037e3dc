import { tableOptions, type DataTable, type TableOptions } from '../files/table.js';
import { InputError } from '../world/problems.js';
import { cast } from './cast.js';
import { genagents } from './genagents.js';
import { generativeAgents } from './generative-agents.js';
import { graphNodes } from './graph-nodes.js';
import { COLUMN_SETTINGS, type FileImporter, type Folder, type FolderImporter, type Setting } from './importer.js';
import { oasis } from './oasis.js';
import { PeopleFile } from './people-file.js';
import { plainTable } from './plain-table.js';
import { tinyTroupeFile, tinyTroupeFolder } from './tinytroupe.js';

/** The first that recognises a file reads it. Those that go by its ending come before those that parse it as a table. */
const fileImporters: FileImporter[] = [cast, graphNodes, tinyTroupeFile, oasis, plainTable];

const folderImporters: FolderImporter[] = [generativeAgents, genagents, tinyTroupeFolder];

/** Reads a table, a cast or another simulator's personas. `name` is the file's name in messages. Throws an InputError. */
export function readPeople(bytes: Uint8Array, name: string, options: TableOptions = {}): DataTable {
  const file = new PeopleFile(bytes, name, options);
  const importer = fileImporters.find((each) => each.recognises(file))!;
  refuseIdleSettings(name, options, importer.settings ?? file.settings);
  return importer.read(file);
}

/** Reads a folder of personas, and lists the files that it took to do so. */
export function readPeopleFolder(folder: Folder, options: TableOptions = {}): DataTable & { files: string[] } {
  const importer = folderImporters.find(({ persona }) => folder.files.some((file) => persona.test(file)));
  if (!importer) {
    const expected = folderImporters.map(({ expects }) => expects).join(', ');
    throw new InputError({
      where: folder.name,
      message: `This folder holds no personas. Name a file, or a folder with one of: ${expected}.`,
    });
  }
  refuseIdleSettings(folder.name, options, ['encoding', ...COLUMN_SETTINGS]);
  const read = new Set<string>();
  const bytesOf = (file: string) => {
    read.add(file);
    return folder.bytesOf(file);
  };
  const personas = folder.files.filter((file) => importer.persona.test(file));
  const table = importer.read({ ...folder, bytesOf }, personas, options);
  return { ...table, files: folder.files.filter((file) => read.has(file)) };
}

function refuseIdleSettings(where: string, options: TableOptions, used: Setting[]): void {
  const idle = (Object.keys(tableOptions) as Setting[]).find(
    (key) => options[key] !== undefined && !used.includes(key),
  );
  if (idle) throw new InputError({ where, message: `\`${idle}\` does nothing for this kind of source. Remove it.` });
}
