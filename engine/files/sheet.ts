import type { ColumnCells } from './column-cells.js';

/** The cells of a table of any format, sorted into columns whose types are not yet decided. */
export interface Sheet {
  /** Its name in messages. */
  file: string;
  rows: number;
  columns: ColumnCells[];
  notes: string[];
  /** What lay between the cells, which hints at the decimal mark. */
  separator?: string;
  /** The format tells numbers from text, so reading text as a number is worth a note. */
  declaresNumbers?: boolean;
  /** Where a cell was written, if a row and a column do not say it. */
  locate?: (row: number, header: string) => string;
}
