import { eachRow, firstRows } from './rows.js';
import { separatorOf, takeSeparatorLine } from './separator.js';
import type { Sheet } from './sheet.js';
import { collectCells } from './table-cells.js';
import { chooseHeader, findSeparator, lacksRowNameCell } from './table-layout.js';
import type { TableOptions } from './table.js';
import { readText } from './text.js';

/** The cells of a CSV or TSV file. */
export function readCsv(bytes: Uint8Array, file: string, options: TableOptions): Sheet {
  const { text, declared } = takeSeparatorLine(readText(bytes, file, options.encoding));
  const notes: string[] = [];
  const above = (options.header ?? 1) - 1;
  const separator = separatorOf(options.separator) ?? declared ?? findSeparator(text, file, above);
  const opening = firstRows(text, separator, above);
  const header = lacksRowNameCell(text, opening)
    ? { ...opening[0], cells: ['', ...opening[0].cells] }
    : chooseHeader(opening, file, options, notes);
  const cells = collectCells((visit) => eachRow(text, separator, visit), file, separator, header, notes);
  return { file, separator, notes, ...cells };
}
