import { defineMechanic, estimate, firstPrompt, integer, simulate, text, z } from 'populace';
import { describe, expect, test } from 'vitest';

import { streamOf } from '../engine/minds/generative/streams.js';
import { termsOf } from '../engine/minds/generative/terms.js';
import { modelServer } from './model-server.js';
import { played } from './players.js';
import { range } from './recorded.js';
import { moduleOf, nowOf, resident, rowsOf } from './residents.js';
import { recorded } from './runs.js';
import { workspace } from './workspace.js';

const NOUNS = 'ferry kettle harvest letter garden wagon lantern market bridge orchard'.split(' ');
const chatter = (n) =>
  `Someone said that the ${NOUNS[n % 10]} is by the ${NOUNS[((n / 10) % 10) | 0]}, for ${n} pence.`;

/** A fact, then ten remarks in each of so many hours, then a question. */
const post = defineMechanic({
  name: 'post',
  settings: z.strictObject({ fact: z.string(), question: z.string(), hours: z.number().default(100) }),
  sees: { tick: integer() },
  observe: ({ clock }) => ({ tick: clock.tick }),
  describe: (seen, context) => heard(seen, context).join('\n'),
  percepts: (seen, context) => heard(seen, context).map((text) => ({ text })),
  actions: { answer: { description: 'Answer.', takes: { line: text() }, resolve() {} } },
  rule() {},
});
const heard = ({ tick }, { settings: { fact, question, hours } }) =>
  tick === 0 ? [fact] : tick > hours ? [question] : range(10).map((n) => chatter(10 * tick + n));

const KEY = 'The spare key is under the blue flowerpot.';
const postbag = ({ fact = KEY, question = 'Where are the keys?', hours = 100, ...mind } = {}, more = {}) => ({
  ...{ clock: { step: '1h', run: hours + 2 }, schedule: 'simultaneous', population: { count: 1 } },
  mechanics: { post: { use: post, fact, question, hours } },
  minds: [{ use: 'generative', ...mind }],
  ...more,
});
const decisions = (requests) => requests.filter((request) => request.schema && moduleOf(request) === 'decision');
const QUIET = { reflection: false, planning: false };

async function lastPrompt(scenario, play = resident) {
  const { asked, options } = played(play);
  await simulate(scenario, options);
  return decisions(asked).at(-1).prompt;
}

describe('retrieval', () => {
  test('a fact under 1,000 later memories reaches the prompt when it is relevant, and not otherwise', async () => {
    const server = await modelServer({ answer: resident });
    const run = await recorded(postbag(), server.options);
    expect((await rowsOf(run, 'memories')).filter(({ text }) => text.startsWith('Someone'))).toHaveLength(1_000);
    const prompts = decisions(server.requests).map(({ prompt }) => prompt);
    expect(prompts.at(-1)).toContain(`(day 1, 00:00) ${KEY}`);
    expect(prompts.slice(10, -1).filter((prompt) => prompt.includes(KEY))).toEqual([]);
    expect(await lastPrompt(postbag({ question: 'Is it the time for tea?' }))).not.toContain(KEY);
    expect(await lastPrompt(postbag({ relevance: 0 }))).not.toContain(KEY);
  });

  test.each([
    ['备用钥匙在蓝色花盆下面。', '钥匙在哪里？'],
    ['กุญแจสำรองอยู่ใต้กระถาง', 'กุญแจอยู่ที่ไหน'],
    ['Запасной ключ лежит под горшком.', 'Где КЛЮЧИ?'],
    ['열쇠는 화분 밑에 있다.', '열쇠가 어디 있어?'],
    ['المِفْتَاح تحت الأصيص', 'أين المفتاح؟'],
    ['चाबी गमले के नीचे है।', 'चाबी कहाँ?'],
    ['La clé est sous le pot.', 'Et la cle ?'],
  ])('finds %s', async (fact, question) => {
    expect(await lastPrompt(postbag({ fact, question, hours: 10, ...QUIET }))).toContain(fact);
    expect(await lastPrompt(postbag({ fact, hours: 10, ...QUIET }))).not.toContain(fact);
  });

  test('the index lets go of those who have died', () => {
    const table = {};
    const [ada, bo] = range(2).map((id) => ({ id, last_memory: { agent: {}, number: 1, text: KEY, importance: 1 } }));
    const [hers, his] = [ada, bo].map((me) => streamOf(table, me));
    bo.last_memory.agent = undefined;
    for (let turn = 0; turn < 3; turn++) expect(streamOf(table, ada)).toBe(hers);
    expect(streamOf(table, bo)).not.toBe(his);
  });

  test('punctuation is no term', () => expect([...termsOf('。、！ … "?"')]).toEqual([]));

  test('recency favours the new, and importance what the agent rated highly', async () => {
    const rating = (request) => ({ ...resident(request), importance: nowOf(request).includes(KEY) ? 10 : 1 });
    const only = (weight) => postbag({ hours: 10, recency: 0, importance: 0, relevance: 0, [weight]: 1, ...QUIET });
    expect(await lastPrompt(only('importance'), rating)).toContain(KEY);
    expect(await lastPrompt(only('recency'), rating)).not.toMatch(/day 1, 0[0-5]/);
  });

  test('embeddings find a fact that shares no word with the question', async () => {
    const embed = ({ prompt }) => [+/key|unlock/.test(prompt), +/pence/.test(prompt), 0.1];
    const server = await modelServer({ answer: resident, embed });
    const asking = { question: 'How do I unlock it?', hours: 10, ...QUIET };
    const options = { ...server.options, model: ['test-model', 'embedding=test-embedder'], workers: 0 };
    await simulate(postbag({ ...asking, embeddings: true }), options);
    expect(decisions(server.requests).at(-1).prompt).toContain(KEY);
    const texts = server.requests.filter(({ schema }) => !schema).map(({ prompt }) => prompt);
    expect(new Set(texts).size).toBe(texts.length);
    expect(await lastPrompt(postbag(asking))).not.toContain(KEY);
    await expect(simulate(postbag({ embeddings: true }), server.options)).rejects.toThrow(/embedding/);
  });

  test('prompts do not grow with the length of the run', async () => {
    const { asked, options } = played(resident);
    await simulate(postbag({ hours: 300 }), options);
    for (const module of ['decision', 'planning', 'reflection']) {
      const longest = (from, to) =>
        Math.max(
          ...asked.filter((r) => moduleOf(r) === module && r.tick > from && r.tick < to).map((r) => r.prompt.length),
        );
      expect(longest(200, 300) / longest(20, 100)).toSatisfy((ratio) => ratio > 0.9 && ratio < 1.1);
    }
  });

  test('an overflow halves the memories shown', async () => {
    const count = (prompt) => prompt.split('\n- (').length - 1;
    const play = (request) => (count(request.prompt) > 5 ? { type: 'overflow' } : resident(request));
    expect(count(await lastPrompt(postbag({ hours: 3, ...QUIET }), play))).toBe(4);
  });
});

describe('what the author wrote', () => {
  test('first memories and a long transcript are retrieved; goals, secrets and relationships are always shown', async () => {
    const { path } = workspace({
      'cast.yaml': JSON.stringify({
        cast: [
          { name: 'Ann', goals: ['Sail.'], secrets: ['I cannot swim.'], relationships: { Ben: 'My brother.' } },
          { name: 'Ben' },
        ].map((member) => ({ ...member, memories: [KEY, ...range(50).map(chatter)] })),
      }),
      'talks/Ann.txt': ['Q: What locks up?\nA: My keys hang on a nail.', ...range(99).map((n) => chatter(n + 50))].join(
        '\n\n',
      ),
    });
    const population = { from: path('cast.yaml'), grounding: { transcripts: path('talks'), by: 'name' } };
    const { messages } = await firstPrompt(postbag({ fact: 'Where are the keys?' }, { population }), { agent: 0 });
    expect(messages[0].content).toMatch(/Sail\.[^]*I cannot swim\.[^]*Ben: My brother\.$/);
    expect(messages[1].content).toContain(`(earlier in life) ${KEY}`);
    expect(messages[1].content).toContain('Q: What locks up? A: My keys hang on a nail.');
    expect(messages[1].content.split('pence')).toHaveLength(7);
  });
});

describe('reflection', () => {
  const citing = (evidence) => (request) =>
    request.schema.properties.insights ? { insights: [{ insight: 'Prices rise.', evidence }] } : resident(request);

  test('cites the very memories that were shown under those numbers', async () => {
    const server = await modelServer({ answer: citing([2, 5, 2]) });
    const memories = await rowsOf(await recorded(postbag({ hours: 12 }), server.options), 'memories');
    const prompts = server.requests.filter(({ schema }) => schema.properties.insights).map(({ prompt }) => prompt);
    const reflections = memories.filter(({ type }) => type === 'reflection');
    expect([reflections.length, prompts.length]).toEqual([2, 2]);
    reflections.forEach(({ evidence, number }, at) => {
      const cited = evidence.split(', ').map((n) => memories.find((memory) => memory.number === +n && +n < number));
      expect(cited).toHaveLength(2);
      [2, 5].forEach((n, which) =>
        expect(prompts[at]).toContain(`\n${n}. (${cited[which].when}) ${cited[which].text}`),
      );
    });
  });

  test.each([[[1, 99]], [[0]], [[1.5]], [[]]])('citing %j is sent back, and then is a failure', async (evidence) => {
    const { asked, options } = played(citing(evidence));
    const out = workspace().path('run.sqlite');
    const { replies } = await simulate(postbag({ hours: 6 }), { ...options, out });
    expect(replies).toMatchObject({ failures: 1, repairs: 1 });
    expect(asked.find(({ messages }) => messages.length > 2).prompt).toMatch(/memories numbered 1 to \d+/);
    expect((await rowsOf(out, 'memories')).map(({ type }) => type)).not.toContain('reflection');
  });
});

test('what the agent did not expect is remembered, and its aims are revised', async () => {
  const { asked, options } = played((request) => ({
    ...resident(request),
    ...(request.tick === 7 && { surprise: 'Nobody wrote back.' }),
  }));
  await simulate(postbag({ hours: 12, reflection: false }), options);
  const plans = asked.filter((request) => moduleOf(request) === 'planning');
  expect(plans.map(({ tick }) => tick)).toEqual([0, 8]);
  expect(plans[1].prompt).toContain('needs another look. You did not expect this: Nobody wrote back.');
  expect(decisions(asked).at(-1).prompt).toMatch(/Your plan:\n- Get along[^]*You expected: a chat/);
});

test.each([
  ['segregation', { size: 5 }],
  ['tipping', { agents: 10 }],
  ['conventions', { agents: 10 }],
  ['beliefs', {}],
  ['rumour', { agents: 30 }],
  ['opinion', { agents: 20 }],
])('it plays %s, and estimate counts its calls', async (name, set) => {
  const { asked, options } = played(resident);
  const common = { mind: 'generative', set, ticks: 1 };
  const { replies } = await simulate(name, { ...options, ...common, ticks: 3 });
  expect([replies.failures, asked.at(-1).prompt]).toEqual([0, expect.stringContaining('Your plan:')]);
  const calls = asked.filter(({ tick }) => tick === 0).length;
  expect(Math.abs((await estimate(name, common)).calls - calls)).toBeLessThanOrEqual(0.3 * calls);
});
