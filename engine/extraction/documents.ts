import { existsSync, realpathSync } from 'node:fs';
import { basename, extname } from 'node:path';

import { readText } from '../files/text.js';
import { displayed, readInput } from '../scenario/source.js';
import { limits } from '../world/limits.js';
import { counted, InputError, messageOf } from '../world/problems.js';
import { passagesOf, type Passage } from './passages.js';

const ADVICE = 'Give plain text, Markdown or PDF.';
const OTHER_FORMATS = /^\.(docx?|odt|rtf|pages|pptx?|xlsx?|epub|html?|png|jpe?g|tiff?|gif|webp|heic)$/i;
/** A scan often has a page number or a stamp as text. A page with fewer letters than this counts as a picture. */
const FEWEST_LETTERS = 20;

const lettersIn = (text: string): number => text.match(/\p{L}/gu)?.length ?? 0;

function checkLength(file: string, characters: number): void {
  if (characters <= limits.documentCharacters) return;
  const message = `with this file, the documents pass the limit of ${counted(limits.documentCharacters)} characters. Give only the parts that bear on the question.`;
  throw new InputError({ where: file, message });
}

/** The text of each page. `before` counts the characters of earlier documents. */
async function pagesOf(bytes: Uint8Array, file: string, before: number): Promise<string[]> {
  const refuse = (message: string) => new InputError({ where: file, message });
  const { getDocumentProxy } = await import('unpdf');
  const pages: string[] = [];
  try {
    const pdf = await getDocumentProxy(new Uint8Array(bytes), { verbosity: 0 });
    try {
      if (pdf.numPages > limits.documentPages)
        throw refuse(
          `this PDF has ${counted(pdf.numPages)} pages, over the limit of ${counted(limits.documentPages)}. Give only those that bear on the question.`,
        );
      for (let page = 1, characters = before; page <= pdf.numPages; page++) {
        const { items } = await (await pdf.getPage(page)).getTextContent();
        pages.push(linesOf(items.filter((item) => 'str' in item)));
        checkLength(file, (characters += pages[page - 1].length));
      }
    } finally {
      await pdf.loadingTask.destroy();
    }
  } catch (error) {
    if (error instanceof InputError) throw error;
    throw refuse(
      (error as Error).name === 'PasswordException'
        ? 'this PDF needs a password. Save a copy without one.'
        : `this PDF cannot be read (${messageOf(error).replace(/\.$/, '')}). Save it again, or give its text.`,
    );
  }
  if (pages.every((page) => lettersIn(page) < FEWEST_LETTERS))
    throw refuse(
      'this PDF has no text that can be read, so it is probably a scan. Run it through OCR, such as ocrmypdf, or give its text.',
    );
  return pages;
}

/** A PDF has no paragraphs. A gap of more than this many lines' heights is taken for the end of one. */
const PARAGRAPH_GAP = 1.8;

function linesOf(items: { str: string; hasEOL: boolean; height: number; transform: unknown[] }[]): string {
  let [text, above] = ['', NaN];
  for (const { str, hasEOL, height, transform } of items) {
    if (str.trim() !== '') {
      const baseline = transform[5] as number;
      if (above - baseline > PARAGRAPH_GAP * height) text += '\n\n';
      above = baseline;
    }
    text += hasEOL ? `${str}\n` : str;
  }
  return text;
}

/** Reads text, Markdown and PDF files into passages. A file that is given twice is read once. */
export async function readDocuments(files: readonly string[]): Promise<{ passages: Passage[]; notes: string[] }> {
  if (files.length === 0) throw new InputError(`name at least one document. ${ADVICE}`);
  const distinct = [...new Map(files.map((file) => [existsSync(file) ? realpathSync(file) : file, file])).values()];
  const [passages, notes]: [Passage[][], string[]] = [[], []];
  let characters = 0;
  for (const path of distinct) {
    const file = displayed(path);
    const bytes = readInput(path, limits.documentBytes);
    const isPdf = bytes.subarray(0, 5).toString() === '%PDF-' || extname(path).toLowerCase() === '.pdf';
    if (!isPdf && OTHER_FORMATS.test(extname(path)))
      throw new InputError({ where: file, message: `a ${extname(path)} file cannot be read. ${ADVICE}` });
    const texts = isPdf ? await pagesOf(bytes, file, characters) : [readText(bytes, file, null)];
    checkLength(file, (characters += texts.reduce((sum, text) => sum + text.length, 0)));
    const blank = isPdf ? texts.flatMap((text, at) => (lettersIn(text) < FEWEST_LETTERS ? at + 1 : [])) : [];
    if (blank.length > 0)
      notes.push(
        `${file}: little or no text on ${counted(blank.length)} of ${counted(texts.length)} pages, the first being page ${blank[0]}. Pictures and scans are not read.`,
      );
    const isUnique = distinct.filter((other) => basename(other) === basename(path)).length === 1;
    const document = isUnique ? basename(path) : file;
    const own = texts.flatMap((text, page) =>
      passagesOf(text).map(({ text, line }) => ({
        document,
        place: isPdf ? `page ${page + 1}` : `line ${line}`,
        text,
      })),
    );
    if (own.length === 0) throw new InputError({ where: file, message: 'this file holds no words.' });
    passages.push(own);
  }
  return { passages: passages.flat(), notes };
}
