import * as Plot from '@observablehq/plot';
import { parseHTML } from 'linkedom';

import { markup, trusted, type Markup } from '../markup.js';
import type { Palette } from './marks.js';

/** Lengths are in units of a tenth of the text's size. Without a height, the chart takes what it needs. */
export interface Canvas {
  width: number;
  height?: number;
  palette: Palette;
  title?: string;
}

export interface Drawing {
  width: number;
  height: number;
  content: Markup;
}

interface Node {
  outerHTML: string;
  tagName: string;
  children: Iterable<Node>;
  querySelectorAll(selector: string): Iterable<Node>;
  removeAttribute(name: string): void;
}

/** The height of a line of text. */
export const LINE = 14;
const { document } = parseHTML('<html></html>') as unknown as { document: never };

/** What the chart library draws, as a group at a place. */
export function plotted(left: number, top: number, options: Plot.PlotOptions): Markup {
  const svg = Plot.plot({ ...options, document }) as unknown as Node;
  // The whole figure is one image to a screen reader.
  for (const node of svg.querySelectorAll('[aria-label]')) node.removeAttribute('aria-label');
  const marks = [...svg.children].filter(({ tagName }) => tagName.toLowerCase() !== 'style');
  return markup`<g transform="translate(${left},${top})">${marks.map(({ outerHTML }) => trusted(outerHTML))}</g>`;
}
