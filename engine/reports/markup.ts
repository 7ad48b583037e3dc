/** HTML and SVG that is safe to send. Text becomes markup only through `markup`, which escapes it. */
export class Markup {
  /** @internal */
  constructor(readonly text: string) {}
}

export type Content = Markup | string | number | false | null | undefined | readonly Content[];

/** For what Populace or its chart library wrote, and never for a user's text. XML allows no control characters. */
export const trusted = (text: string): Markup => new Markup(text.replace(/[^\P{Cc}\n\t]|[\uFFFE\uFFFF]/gu, ' '));

function textOf(content: Content): string {
  if (content instanceof Markup) return content.text;
  if (typeof content === 'number') return String(+content.toFixed(3));
  if (typeof content === 'string')
    return trusted(content).text.replace(/[&<>"']/g, (sign) => `&#${sign.charCodeAt(0)};`);
  return content ? content.map(textOf).join('') : '';
}

export const markup = (parts: TemplateStringsArray, ...contents: Content[]): Markup =>
  new Markup(parts.reduce((text, part, at) => text + textOf(contents[at - 1]) + part));
