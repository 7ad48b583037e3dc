/**
 * An instant OpenAI-compatible server in a process of its own, which posts (10%), comments (20%), likes (40%) or does
 * nothing: by a tool call if the request has tools, as OASIS's do, and else by JSON. It is no language model.
 * A message from the parent gets the size of each request since the last, in characters of messages, tools and schema.
 */
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';

interface Request {
  messages: { content: string | null }[];
  tools?: unknown[];
  response_format?: unknown;
}

const MIX = ['post', 'comment', 'like', 'nothing', 'like', 'comment', 'like', 'nothing', 'like', 'nothing'] as const;
const SENTENCE = 'I have thought about this for a while, and I doubt that the plan will do what its backers promise.';

let count = 0;
let sizes: number[] = [];

function answer({ messages, tools }: Request): object {
  const action = MIX[count++ % MIX.length];
  const text = `${SENTENCE} ${SENTENCE} (${count})`;
  const screen = messages.at(-1)?.content ?? '';
  if (!tools) {
    const post = `post ${1 + (count % 5)}`;
    const topic = /"topic" is one of "(\w+)"/.exec(screen)?.[1];
    return {
      role: 'assistant',
      content: JSON.stringify({ reason: 'It suits me.', action, text, stance: 0, topic, post }),
    };
  }
  const ids = [...screen.matchAll(/"post_id": (\d+)/g)].map(([, id]) => +id);
  const post_id = ids[count % ids.length] ?? 1;
  const [name, given] = {
    post: ['create_post', { content: text }],
    comment: ['create_comment', { post_id, content: text }],
    like: ['like_post', { post_id }],
    nothing: ['do_nothing', {}],
  }[action];
  const call = { id: `call_${count}`, type: 'function', function: { name, arguments: JSON.stringify(given) } };
  return { role: 'assistant', content: null, tool_calls: [call] };
}

const server = createServer((request, response) => {
  const chunks: Buffer[] = [];
  request.on('data', (chunk: Buffer) => chunks.push(chunk));
  request.on('end', () => {
    const body = JSON.parse(Buffer.concat(chunks).toString()) as Request;
    sizes.push(JSON.stringify([body.messages, body.tools, body.response_format]).length);
    const choices = [{ index: 0, message: answer(body), finish_reason: body.tools ? 'tool_calls' : 'stop' }];
    const usage = { prompt_tokens: 1, completion_tokens: 1, total_tokens: 2 };
    const reply = { id: 'bench', object: 'chat.completion', created: 0, model: 'bench', choices, usage };
    response.writeHead(200, { 'content-type': 'application/json' }).end(JSON.stringify(reply));
  });
});
server.listen(0, '127.0.0.1', 4_096, () => process.send!((server.address() as AddressInfo).port));
process.on('message', () => {
  process.send!(sizes);
  sizes = [];
});
process.on('disconnect', () => process.exit());
