/** What pages are made of. The report and the viewer's sweep page share these, and `style.ts`. */
import { win32 } from 'node:path';

import { displayed } from '../../scenario/source.js';
import { counted, InputError } from '../../world/problems.js';
import type { Chart } from '../figures/chart.js';
import { draw } from '../figures/draw.js';
import { HUES } from '../figures/figure.js';
import { markup, type Content, type Markup } from '../markup.js';

export interface Section {
  title: string;
  content: Content;
}

const MOST_TABLE_ROWS = 200;
/** Text in a page's charts is 12 pixels high. */
const PIXELS_PER_UNIT = 1.2;
const PALETTE = { ink: 'var(--ink)', paper: 'var(--panel)', series: HUES.map((_, at) => `var(--series-${at})`) };

/** The widths at which a report's charts are drawn, in pixels. */
const [WIDE, NARROW] = [720, 348];

/** A file may come from a system with the other kind of slash. */
export const nameOfFile = (path: string): string => win32.basename(path);

const WHOLE_PATH = /^(\/|~\/|[A-Za-z]:[\\/])[^\n]*[\\/][^\\/\n]+$/;
const FOLDERS = /(?<=^|[\s"'(=])(?:~?\/|(?:\.\.\/)+|[A-Za-z]:[\\/])(?:[^\s\\/"']+[\\/])+(?=\S)/g;

/** A path says where its user keeps things, so a page shows only the file's name. One with spaces must be among `files`. */
export function withoutFolders(text: string, files: readonly string[] = []): string {
  const paths = files.flatMap((file) => [displayed(file), file]).sort((a, b) => b.length - a.length);
  const plain = paths.reduce((rest, path) => rest.replaceAll(path, () => nameOfFile(path)), text);
  return WHOLE_PATH.test(plain) ? nameOfFile(plain) : plain.replace(FOLDERS, '');
}

const isShown = (content: Content): boolean =>
  Array.isArray(content) ? content.some(isShown) : !!content || content === 0;

export const code = (text: string): Markup => markup`<code>${text}</code>`;
/** A declaration's description, in which backticks mark names. */
export const described = (text?: string): Content =>
  text?.split(/`([^`]+)`/).map((part, at) => (at % 2 ? code(part) : part));
export const aside = (content: Content): Content => isShown(content) && markup`<p class="remark">${content}</p>`;
export const paragraphs = (...texts: Content[]): Content => texts.filter(isShown).map((text) => markup`<p>${text}</p>`);
export const listed = (items: readonly Content[]): Content => items.map((item, at) => [at > 0 && ', ', item]);

/** A heading, unless there is nothing under it. */
export const under = (level: 3 | 4, title: Content, ...contents: Content[]): Content =>
  isShown(contents) && markup`<h${level}>${title}</h${level}>${contents}`;

export const facts = (entries: Record<string, Content>): Markup =>
  markup`<dl>${Object.entries(entries).map(([name, value]) => isShown(value) && markup`<dt>${name}</dt><dd>${value}</dd>`)}</dl>`;

/** Rows under their headings, without the columns that are empty. A heading that begins with # is of numbers. */
export function table(headings: string[], rows: readonly Content[][]): Content {
  const shown = rows.slice(0, MOST_TABLE_ROWS);
  const used = headings.map((_, at) => at).filter((at) => shown.some((row) => isShown(row[at])));
  // On a narrow screen, each row of a table of words becomes a list.
  const isProse = used.length > 2 && !headings.some((heading) => heading.startsWith('#'));
  const kind = (at: number) => headings[at].startsWith('#') && markup` class="number"`;
  return (
    used.length > 0 && [
      markup`<div class="table ${isProse && 'prose'}" tabindex="0"><table><thead><tr>${used.map((at) => markup`<th${kind(at)}>${headings[at].replace(/^#/, '')}</th>`)}</tr></thead><tbody>${shown.map(
        (row) =>
          markup`<tr>${used.map((at) => markup`<td${kind(at)}${at !== used[0] && isProse && markup` data-label="${headings[at]}"`}>${row[at]}</td>`)}</tr>`,
      )}</tbody></table></div>`,
      rows.length > shown.length && aside(`And ${counted(rows.length - shown.length)} more rows.`),
    ]
  );
}

/** A chart in the page's own colours, for a width in pixels. */
export function picture(chart: Chart, pixels: number, kind = ''): Markup {
  const { width, height, content } = draw(chart, { width: pixels / PIXELS_PER_UNIT, palette: PALETTE });
  return markup`<svg class="chart ${kind}" role="img" aria-label="${chart.title}" viewBox="0 0 ${width} ${height}">${content}</svg>`;
}

/** A chart with its caption, or why it cannot be drawn. A wide one is drawn again for narrow screens. */
export function charted(make: () => Chart, isWide: boolean | ((chart: Chart) => boolean)): Content {
  try {
    const chart = make();
    const wide = typeof isWide === 'boolean' ? isWide : isWide(chart);
    const pictures = wide
      ? [picture(chart, WIDE, 'for-wide'), picture(chart, NARROW, 'for-narrow')]
      : picture(chart, NARROW);
    return markup`<figure class="${wide && 'whole'}">${pictures}<figcaption>${chart.caption.join(' ')}</figcaption></figure>`;
  } catch (error) {
    if (!(error instanceof InputError)) throw error;
    return aside(['A figure is left out. ', code('populace plot'), ` says: ${error.message}`]);
  }
}

export const gallery = (figures: Content[]): Content =>
  figures.length > 0 && markup`<div class="gallery">${figures}</div>`;

export const standing = ({ validated, statement }: { validated: boolean; statement: string[] }): Markup =>
  markup`<div class="standing"><strong>${validated ? 'Validation, as the scenario states it' : 'Not validated'}</strong>${paragraphs(...statement)}</div>`;
