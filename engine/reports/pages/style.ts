import { HUES } from '../figures/figure.js';

const DARK_HUES = ['#5aa9e6', '#f0ad24', '#2fc39a', '#e59cc4', '#a592f0', '#f07a3c'];

/** For what `blocks.ts` makes, inside `.document`. It takes the page's colours from the variables of the viewer's theme. */
export const DOCUMENT_STYLE = `
.document { ${HUES.map((hue, at) => `--series-${at}: light-dark(${hue}, ${DARK_HUES[at]});`).join(' ')} overflow-wrap: break-word; }
.document h2 { margin: 2.2em 0 .6em; padding-top: .9em; border-top: 1px solid var(--rule); font-size: 1.4em; font-weight: 650; letter-spacing: -.015em; }
.document h3 { margin: 1.9em 0 .5em; font-size: 1.1em; font-weight: 650; }
.document h4 { margin: 1.5em 0 .3em; font-size: 1em; font-weight: 650; }
.document p { margin: .55em 0; }
.document code { font: .88em ui-monospace, Menlo, Consolas, monospace; }
.document .remark, .document figcaption { font-size: .87em; color: var(--muted); }
.document blockquote { margin: .6em 0; padding-left: 1em; border-left: 2px solid var(--edge); white-space: pre-wrap; }
.document .standing { margin: 1.3em 0; padding: .7em 1em .4em; border-left: 3px solid var(--mark); background: var(--well); }
.document .standing p { margin: .25em 0; }
.document dl { display: grid; grid-template-columns: minmax(6em, 10em) minmax(0, 1fr); gap: .3em 1em; margin: .8em 0; }
.document dt { color: var(--muted); }
.document dd { margin: 0; }
.document .table { margin: .7em 0; overflow-x: auto; }
.document table { width: 100%; border-collapse: collapse; font-size: .9em; }
.document th, .document td { padding: .35em 1em .35em 0; border-bottom: 1px solid var(--rule); text-align: left; vertical-align: baseline; }
.document th:last-child, .document td:last-child { padding-right: 0; }
.document th { border-color: var(--edge); font-weight: 600; color: var(--muted); }
.document td:not(:first-child) code { overflow-wrap: anywhere; }
.document td:not(.number) { min-width: 6.5em; }
.document .number { text-align: right; font-variant-numeric: tabular-nums; }
.document td.number { white-space: nowrap; }
.document sup { color: var(--mark); line-height: 0; }
.document .gallery { display: grid; grid-template-columns: 1fr 1fr; gap: 0 24px; }
.document .gallery > .whole, .document .gallery > p { grid-column: 1 / -1; }
.document figure { margin: 1em 0; min-width: 0; }
.document figcaption { margin-top: .4em; }
.document .chart { display: block; width: 100%; }
.document .for-narrow { display: none; }
@media screen and (width < 600px) {
  .document .gallery { grid-template-columns: 1fr; }
  .document .prose :is(thead, td:empty) { display: none; }
  .document .prose tr { display: block; padding: .4em 0; border-top: 1px solid var(--rule); }
  .document .prose td { display: block; padding: 0; border: 0; }
  .document .prose td:first-child { font-weight: 650; }
  .document .prose td[data-label]::before { content: attr(data-label) ': '; color: var(--muted); }
  .document .for-wide { display: none; }
  .document .for-narrow { display: block; }
  .document dl { grid-template-columns: 7em minmax(0, 1fr); }
}`;

export const REPORT_STYLE = `
:root {
  color-scheme: light dark;
  --panel: light-dark(#ffffff, #101317); --well: light-dark(#f6f5f0, #1b2026); --ink: light-dark(#1b2026, #e6e9ec);
  --muted: light-dark(#5d6570, #9aa3ae); --rule: light-dark(#e4e4df, #272d35); --edge: light-dark(#b9bab5, #4a535e);
  --accent: light-dark(#1a66a3, #6fb9ed); --mark: light-dark(#8f5a00, #f0b440);
  font: 15px/1.5 system-ui, Arial, sans-serif; color: var(--ink); background: var(--panel);
}
body { max-width: 720px; margin: 0 auto; padding: 48px 16px 64px; }
h1 { margin: .1em 0; font-size: 2.1em; line-height: 1.15; letter-spacing: -.025em; }
.lede { font-size: 1.15em; }
.chart { font-family: Arial, Helvetica, Arimo, sans-serif; }
nav { display: flex; flex-wrap: wrap; gap: .3em 1.3em; }
a { color: var(--accent); }
${DOCUMENT_STYLE}
@page { margin: 18mm; @bottom-center { content: counter(page); font: 8pt Arial, sans-serif; } }
@media print {
  :root { color-scheme: light; font-size: 10pt; }
  body { max-width: none; padding: 0; }
  nav { display: none; }
  h2, h3, h4 { break-after: avoid; }
  figure, tr, dl, .standing { break-inside: avoid; }
  .document .table { overflow: visible; }
}`;
