import { typeSheet } from '../files/table.js';
import { quoted } from '../files/text.js';
import type { FileImporter } from './importer.js';

/** Any table, with a person in each row. */
export const plainTable: FileImporter = {
  recognises: () => true,
  read({ sheet, options }) {
    const lists = sheet.columns.filter(({ holds }) => holds === 'free').map(({ header }) => quoted(header));
    if (lists.length > 0)
      sheet.notes.push(`${sheet.file}: read the lists in ${lists.join(', ')} as text, with an item on each line.`);
    return typeSheet(sheet, options);
  },
};
