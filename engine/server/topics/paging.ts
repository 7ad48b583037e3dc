import type { Page } from '../protocol.js';

/** The page at `offset`, or the last page if that is past the end. */
export function pageAt(total: number, offset = 0, size = 30): Omit<Page<unknown>, 'items'> {
  return { offset: offset < total ? offset : size * Math.max(0, Math.ceil(total / size) - 1), size, total };
}

/** That page of some rows, of which no others are read. */
export function paged<Row, Item>(
  rows: ArrayLike<Row>,
  offset: number | undefined,
  read: (row: Row) => Item,
  size?: number,
): Page<Item> {
  const page = pageAt(rows.length, offset, size);
  const length = Math.min(page.size, page.total - page.offset);
  return { ...page, items: Array.from({ length }, (_, at) => read(rows[page.offset + at])) };
}
