import { limits } from '../world/limits.js';
import { counted, InputError } from '../world/problems.js';

const EXCEL_ENCODINGS =
  'Excel writes windows-1252 for "CSV" in Western Europe and the Americas, and utf-16le for "Unicode Text"';

/** Each byte as the character of its number. No standard name means that: `latin1` is read as windows-1252. */
export const BYTE_FOR_BYTE = 'byte-for-byte';

/** A file's bytes as text. An encoding of `null` is UTF-8 with no choice of another. */
export function decode(bytes: Uint8Array, file: string, chosen?: string | null): string {
  const encoding = chosen ?? 'utf-8';
  if (encoding === BYTE_FOR_BYTE) return Buffer.from(bytes).toString('latin1');
  const refuse = (message: string) => new InputError({ where: file, message });
  try {
    const decoder = new TextDecoder(encoding, { fatal: true });
    // Unless it streams, Node 20 reads windows-1252 as Latin-1, which has no € and no curly quotes.
    const text = decoder.decode(bytes, { stream: decoder.encoding === 'windows-1252' });
    if (!text.includes('\0')) return text;
  } catch (error) {
    if (error instanceof RangeError)
      throw refuse(
        `"${encoding}" is not a known \`encoding\`. Usual ones are utf-8, windows-1252, utf-16le and shift_jis.`,
      );
  }
  if (chosen === null) throw refuse('The file is not UTF-8 text. Save it again as UTF-8.');
  const binary = bytes.includes(0) ? ' If it is a workbook, save it as .xlsx. If it is an archive, unpack it.' : '';
  throw refuse(
    `The file is not ${encoding} text.${binary} Save text as UTF-8, or set \`encoding\`: ${EXCEL_ENCODINGS}.`,
  );
}

/** The text of a data file, which must have some. */
export function readFilled(bytes: Uint8Array, file: string, encoding?: string | null): string {
  const refuse = (message: string) => new InputError({ where: file, message });
  if (bytes.length > limits.dataFileBytes)
    throw refuse(`The file has ${counted(bytes.length)} bytes. The limit is ${counted(limits.dataFileBytes)}.`);
  const text = decode(bytes, file, encoding);
  if (!/\S/.test(text)) throw refuse('The file is empty.');
  // Old DOS programs end a file with Ctrl-Z.
  return text.endsWith('\x1a') ? text.slice(0, -1) : text;
}

/** The same, with every line ended by `\n`. */
export function readText(bytes: Uint8Array, file: string, encoding?: string | null): string {
  let text = readFilled(bytes, file, encoding);
  if (text.includes('\r')) {
    // Nearly all are \r\n, and one character is taken out several times as fast as two are replaced.
    // The others are a Mac's \r, or the \r\r\n that Python's csv module writes on Windows.
    text = /\r(?!\n)/.test(text) ? text.replace(/\r{1,2}\n|\r/g, '\n') : text.replace(/\r/g, '');
  }
  return text.endsWith('\n') ? text : `${text}\n`;
}

/** What is wrong on one line of a file. */
export const lineError = (file: string, line: number, message: string): InputError =>
  new InputError({ where: `${file}, line ${line}`, message });

/** A value as a message shows it: quoted, on one line, and cut if it is long. */
export function quoted(value: string | number): string {
  const text = String(value);
  return JSON.stringify(text.length > 60 ? `${text.slice(0, 57)}…` : text);
}

/** Such as `1 row` or `2,348 rows`. */
export const countOf = (count: number, noun: string): string => `${counted(count)} ${noun}${count === 1 ? '' : 's'}`;

/** A name or label without the differences that nobody can see. */
export function tidy(cell: string): string {
  const trimmed = cell.trim();
  if (!/[^ -~]/.test(trimmed)) return trimmed;
  return trimmed
    .replace(/[\u200b\ufeff]/g, '')
    .replace(/[\u00a0\u202f]/g, ' ')
    .trim()
    .normalize('NFC');
}
