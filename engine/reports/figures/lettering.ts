/** About how wide text is in Arial, since there is no browser to ask. */
export const widthOf = (text: string): number =>
  [...text].reduce(
    (sum, letter) =>
      sum +
      (/[ijltfr.,:;'|! ()[\]]/.test(letter)
        ? 3.1
        : /[mwMW%]|[^\0-\u2e7f]/u.test(letter)
          ? 9.6
          : /[A-Z]/.test(letter)
            ? 7
            : 5.6),
    0,
  );

/** On one line, and with its middle cut out if it is too wide, since names often differ only at an end. */
export function fitted(given: string, width: number): string {
  const letters = [...given.replace(/\s+/g, ' ')];
  const cut = (count: number) => `${letters.slice(0, count).join('')}…${letters.slice(-count).join('')}`;
  if (widthOf(letters.join('')) <= width) return letters.join('');
  let count = Math.min(letters.length >> 1, Math.ceil(width / 6));
  while (count > 1 && widthOf(cut(count)) > width) count--;
  return cut(count);
}

/** On one line if it fits, and else on the two that are most alike in width. */
export function wrapped(text: string, width: number): string[] {
  const words = text.split(' ');
  const breaks = words.slice(1).map((_, at) => [words.slice(0, at + 1).join(' '), words.slice(at + 1).join(' ')]);
  const widest = (lines: string[]) => Math.max(...lines.map(widthOf));
  return widthOf(text) <= width ? [text] : breaks.reduce((a, b) => (widest(b) < widest(a) ? b : a), [text]);
}
