import { typeSheet } from '../files/table.js';
import { quoted } from '../files/text.js';
import { InputError } from '../world/problems.js';
import type { FileImporter } from './importer.js';

const PAIR = /^\d+[ \t]+\d+([ \t]|$)/;

/** Any table, with a person in each row. */
export const plainTable: FileImporter = {
  recognises: () => true,
  read({ sheet, options }) {
    const lists = sheet.columns.filter(({ holds }) => holds === 'free').map(({ header }) => quoted(header));
    if (lists.length > 0)
      sheet.notes.push(`${sheet.file}: read the lists in ${lists.join(', ')} as text, with an item on each line.`);
    const table = typeSheet(sheet, options);
    const [only, ...others] = table.columns;
    const pairs =
      others.length === 0 && only.type === 'text' ? only.labels.filter((label) => PAIR.test(label)).length : 0;
    if (pairs <= table.rows / 2 || options.text) return table;
    const message =
      'This looks like an edge list, with a tie on each line. Use it as network: { edges: { from: … } }. If the lines are people, set `separator: space`.';
    throw new InputError({ where: sheet.file, message });
  },
};
