const ITEM = /\s*(?:'([^'\\]*(?:\\.[^'\\]*)*)'|"([^"\\]*(?:\\.[^"\\]*)*)"|(-?\d+(?:\.\d+)?)|None|nan)\s*(?:,|$)/sy;
const ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(00(?:0[\da-fA-F]|10)[\da-fA-F]{4})|(.))/gs;
const LETTERS: Partial<Record<string, string>> = { n: '\n', r: '\r', t: '\t', '\\': '\\', "'": "'", '"': '"' };

const unescaped = (text: string): string =>
  text.replace(ESCAPE, (all, byte?: string, unit?: string, point?: string, letter?: string) =>
    letter === undefined ? String.fromCodePoint(parseInt((byte ?? unit ?? point)!, 16)) : (LETTERS[letter] ?? all),
  );

/** The strings and numbers of a list as Python prints it, as text and without its `None`s. Undefined if it is no list. */
export function readPythonList(written: string): string[] | undefined {
  const inner = /^\[(.*)\]$/s.exec(written.trim())?.[1].trim();
  if (inner === undefined) return undefined;
  const items: string[] = [];
  for (ITEM.lastIndex = 0; ITEM.lastIndex < inner.length;) {
    const match = ITEM.exec(inner);
    if (!match) return undefined;
    const item = (match[1] ?? match[2] ?? match[3]) as string | undefined;
    if (item !== undefined) items.push(unescaped(item));
  }
  return items;
}
