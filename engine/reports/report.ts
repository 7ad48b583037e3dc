import { writeFileSync } from 'node:fs';

import { writeOutput } from '../analysis/output.js';
import { InputError } from '../world/problems.js';
import { markup, trusted } from './markup.js';
import { standing } from './pages/blocks.js';
import { runSubject } from './pages/run-report.js';
import { REPORT_STYLE } from './pages/style.js';
import type { Subject } from './pages/subject.js';
import { sweepSubject } from './pages/sweep-report.js';
import { reading, type Results } from './results.js';

export interface ReportOptions {
  /** A file that ends in .html. Without it, nothing is written. */
  out?: string;
}

const anchorOf = (title: string): string => title.toLowerCase().replaceAll(' ', '-');

/** The page runs no script, and can reach nothing outside itself. */
const pageOf = ({ kind, title, description, overview, sections, ...subject }: Subject): string =>
  markup`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'">
<title>${title} · ${kind}</title>
<style>${trusted(REPORT_STYLE)}</style>
</head>
<body>
<main class="document">
<p class="remark">Populace · ${kind}</p>
<h1>${title}</h1>
${description && markup`<p class="lede">${description}</p>`}
${standing(subject.standing)}
${overview}
<nav>${sections.map((section) => markup`<a href="#${anchorOf(section.title)}">${section.title}</a>`)}</nav>
${sections.map((section) => markup`<section id="${anchorOf(section.title)}"><h2>${section.title}</h2>${section.content}</section>\n`)}
</main>
</body>
</html>
`.text;

/** Makes one self-contained page of a run's or a sweep's results and methods, and returns its HTML. */
export async function report(results: Results, { out }: ReportOptions = {}): Promise<string> {
  if (out !== undefined && !/\.html?$/i.test(out))
    throw new InputError('a report is a web page, so end its name in .html. For PDF, print it from a browser.');
  const subject = await reading(results, runSubject, sweepSubject);
  const page = pageOf(subject);
  if (out !== undefined) await writeOutput(out, subject.inputs, (file) => writeFileSync(file, page));
  return page;
}
