import type { Standing } from '../../scenario/validation.js';
import { markup, trusted, type Content } from '../markup.js';
import { standing, type Section } from './blocks.js';
import { REPORT_STYLE } from './style.js';

/** What a report is about. Its sections are shown in order, so a new one is one more entry. */
export interface Subject {
  kind: string;
  title: string;
  description?: string;
  standing: Standing;
  overview: Content;
  sections: Section[];
  /** The files that must not be written over. */
  inputs: readonly string[];
}

const anchorOf = (title: string): string => title.toLowerCase().replaceAll(' ', '-');

/** The page runs no script, and can reach nothing outside itself. */
export const pageOf = ({ kind, title, description, overview, sections, ...subject }: Subject): string =>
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
