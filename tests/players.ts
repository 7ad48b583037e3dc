/** Stand-ins for a language model, which read only the prompt and the schema that they are sent. */
import { createHash } from 'node:crypto';

export const lastOf = (messages) =>
  messages.findLast(({ content }) => /Your options|"answer" is/.test(content)).content;

/** A number that depends only on the text. */
export const luckOf = (text) => createHash('sha1').update(text).digest().readUInt32LE();

/** Takes the first option that is listed for each action, with the first value that is listed for each argument. */
export function firstOptions({ messages, schema }) {
  const prompt = lastOf(messages);
  const valueOf = (key, { type, anyOf, enum: values }) => {
    const [, action, listed] =
      new RegExp(`options for "${key}":\\n- "([^"]+)"|"${key}" is one of ("(?:[^"\\\\]|\\\\.)*")`).exec(prompt) ?? [];
    if (action ?? listed) return action ?? JSON.parse(listed);
    if (anyOf) return valueOf(key, anyOf[0]);
    const example = new RegExp(`"${key}" is text\\. [^"\\n]*"([^"]+)"(?! is)`).exec(prompt)?.[1];
    const least = +(new RegExp(`"${key}" is a [\\w ]+ (?:from|at least) ([\\d.]+)`).exec(prompt)?.[1] ?? 1);
    return values?.[0] ?? { string: example ?? 'It suits me.', number: least, integer: least, boolean: true }[type];
  };
  return Object.fromEntries(Object.entries(schema.properties).map(([key, inner]) => [key, valueOf(key, inner)]));
}

/** Options for `simulate` that answer with `play`, which gives a reply's object or text, or a whole `{ type }`. */
export function played(play = firstOptions) {
  const asked = [];
  const answer = ({ content, agent, tick }) => {
    const request = { ...content, agent, tick, prompt: content.messages.map(({ content }) => content).join('\n') };
    asked.push(request);
    const reply = play(request);
    return reply.type ? reply : { type: 'text', text: typeof reply === 'string' ? reply : JSON.stringify(reply) };
  };
  return { asked, options: { workers: 0, answer } };
}
