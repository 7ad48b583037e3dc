import { z } from 'zod';
import { limits } from '../world/limits.js';
import { counted, InputError } from '../world/problems.js';

export const encodingOption = z
  .string()
  .min(1)
  .optional()
  .describe('How the text is encoded, such as windows-1252, utf-16le or shift_jis. The default is utf-8.');

/** The text of a data file, with every line ended by `\n`. An encoding of `null` is UTF-8 with no choice of another. */
export function readText(bytes: Uint8Array, file: string, chosen?: string | null): string {
  const [encoding, advice] = [chosen ?? 'utf-8', chosen === null ? 'Save it again as UTF-8.' : ENCODING_ADVICE];
  const refuse = (message: string) => new InputError({ where: file, message });
  if (bytes.length > limits.dataFileBytes) {
    throw refuse(`The file has ${counted(bytes.length)} bytes. The limit is ${counted(limits.dataFileBytes)}.`);
  }
  const container = containers.find(([, start]) => start.every((byte, index) => bytes[index] === byte));
  if (container) throw refuse(`This is ${container[0]}, not a text file. ${container[2]}`);

  let text: string;
  try {
    text = new TextDecoder(encoding, { fatal: true }).decode(bytes);
  } catch (error) {
    throw refuse(
      error instanceof RangeError
        ? `"${encoding}" is not a known \`encoding\`. Usual ones are utf-8, windows-1252, utf-16le and shift_jis.`
        : `The file is not ${encoding} text. ${advice}`,
    );
  }
  if (text.includes('\0')) throw refuse(`The file has zero bytes: it is binary, or not ${encoding}. ${advice}`);
  if (!/\S/.test(text)) throw refuse('The file is empty.');
  // Python's csv module writes \r\r\n on Windows unless the file is opened with newline=''.
  if (text.includes('\r')) text = text.replace(/\r\r\n|\r\n?/g, '\n');
  // Old DOS programs end a file with Ctrl-Z.
  if (text.endsWith('\x1a')) text = text.slice(0, -1);
  return text.endsWith('\n') ? text : `${text}\n`;
}

const ENCODING_ADVICE =
  'Save it as UTF-8 text, or set `encoding`: Excel writes windows-1252 for "CSV" in Western Europe and the Americas, ' +
  'and utf-16le for "Unicode Text".';

const containers: [what: string, firstBytes: number[], advice: string][] = [
  [
    'an Excel workbook or a zip archive',
    [0x50, 0x4b, 3, 4],
    'Give a workbook the ending .xlsx, or unpack the archive.',
  ],
  ['an old Excel workbook', [0xd0, 0xcf, 0x11, 0xe0], 'Save it as .xlsx or as "CSV UTF-8".'],
  ['a gzip archive', [0x1f, 0x8b], 'Unpack it first.'],
];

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
