import { basename, dirname, resolve } from 'node:path';

import { FolderJson } from './folder-json.js';
import type { FolderImporter } from './importer.js';
import { personaTable } from './persona.js';

/** A folder for each agent. Names repeat in the published bank, so the folder's name is the id. */
export const genagents: FolderImporter = {
  expects: 'ID/scratch.json (genagents)',
  persona: /(?:^|\/)scratch\.json$/,
  read(folder, personas, options) {
    const json = new FolderJson(folder, options);
    const records = personas.map((file) => {
      const scratch = json.object(file);
      return {
        name: [scratch.first_name, scratch.last_name].filter((part) => typeof part === 'string').join(' '),
        ...scratch,
        id: basename(dirname(resolve(json.nameOf(file)))),
        memories: json.memories(file.replace(/scratch\.json$/, 'memory_stream/nodes.json'), 'content'),
      };
    });
    const notes = records.some(({ memories }) => memories.length > 0)
      ? [`${folder.name}: kept the text of each memory, without its importance, type and time.`]
      : [];
    return personaTable(json.sheet(records, personas, notes), options);
  },
};
