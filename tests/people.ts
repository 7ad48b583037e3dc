import { readPeople, readPeopleFolder } from '../engine/importers/index.js';

const encoded = (content) =>
  content instanceof Uint8Array
    ? content
    : Buffer.from(typeof content === 'string' ? content : JSON.stringify(content));

/** A table as plain lists, with null for missing text. */
function plain({ columns, notes, ties, files = undefined }) {
  const listOf = ({ type, codes, labels, values }) =>
    type === 'text' ? [...codes].map((code) => labels[code] ?? null) : [...values];
  return {
    values: Object.fromEntries(columns.map((column) => [column.name, listOf(column)])),
    free: columns.filter(({ free }) => free).map(({ name }) => name),
    notes: notes.join('\n'),
    ties: ties && [...ties.from].map((from, at) => `${from}${ties.directed ? '>' : '-'}${ties.to[at]}`),
    files,
  };
}

/** Reads a file with this content: bytes, text, or a value to write as JSON. */
export const peopleIn = (name, content, options = {}) => plain(readPeople(encoded(content), name, options));

export const peopleInFolder = (files, options = {}) =>
  plain(
    readPeopleFolder({ name: 'bank', files: Object.keys(files), bytesOf: (file) => encoded(files[file]) }, options),
  );
