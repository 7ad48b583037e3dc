/** The JSON object in a reply, which may follow a `<think>` block and lie in a code fence or in prose. The last counts. */
export function jsonIn(reply: string): object | undefined {
  const text = reply.trim();
  const whole = objectOf(text);
  if (whole) return whole;
  // Some servers leave out the opening tag.
  const close = /<\/think(?:ing)?>/i.exec(text);
  if (!close && /^<think(?:ing)?>/i.test(text)) return undefined;
  const answer = close ? text.slice(close.index) : text;
  let found: object | undefined;
  const starts: number[] = [];
  for (const { 0: token, index } of answer.matchAll(/"(?:[^"\\\n]|\\.)*"|[{}]/g)) {
    if (token === '{') starts.push(index);
    else if (token === '}' && starts.length > 0) {
      const start = starts.pop()!;
      if (starts.length === 0) found = objectOf(answer.slice(start, index + 1)) ?? found;
    }
  }
  return found;
}

function objectOf(text: string): object | undefined {
  try {
    return text.startsWith('{') ? (JSON.parse(text) as object) : undefined;
  } catch {
    return undefined;
  }
}
