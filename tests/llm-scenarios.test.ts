import { estimate, simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { modelServer } from './model-server.js';
import { realModel, SAMPLED } from './ollama.js';
import { firstOptions, lastOf, played } from './players.js';
import { mean, range } from './recorded.js';
import { workspace } from './workspace.js';

const consensusOf = async (name, set, options = {}, seeds = 8) =>
  mean(
    await Promise.all(
      range(seeds).map(async (seed) => (await simulate(name, { workers: 0, set, seed, ...options })).metrics.consensus),
    ),
  );

/** Of the values that the prompt lists, the first with the highest score. */
function best(request, key, score) {
  const prompt = lastOf(request.messages);
  const values = JSON.parse(`[${new RegExp(`"${key}" is one of (.*)\\.`).exec(prompt)[1]}]`);
  return { ...firstOptions(request), [key]: values.toSorted((a, b) => score(prompt, b) - score(prompt, a))[0] };
}

describe('conventions', () => {
  const copying = (request) => best(request, 'name', (prompt, name) => prompt.split(`partner ${name}`).length);

  test('on rules a shared name emerges, and with no memory none does', async () => {
    expect(await consensusOf('conventions', {})).toBeGreaterThan(0.85);
    expect(await consensusOf('conventions', { memory: 0 })).toBeLessThan(0.3);
  });

  test('with no memory, one pair in ten matches by chance', async () => {
    const { metrics } = await simulate('conventions', { set: { agents: 10_000, memory: 0 }, ticks: 2 });
    expect(Math.abs(metrics.success - 0.1)).toBeLessThan(0.015);
  });

  test('the prompt carries the cause to a stand-in that copies its partners', async () => {
    const options = { ...played(copying).options, mind: 'llm' };
    expect(await consensusOf('conventions', {}, options, 3)).toBeGreaterThan(0.7);
    expect(await consensusOf('conventions', { memory: 0 }, options, 1)).toBeLessThan(0.35);
  });
});

describe('beliefs', () => {
  const conforming = (request) =>
    best(request, 'stance', (prompt, stance) => {
      const now = prompt.slice(prompt.indexOf('Now:'));
      const others = new RegExp(`(\\d+) (?:are )?${stance}`).exec(now)?.[1] ?? 0;
      return +others + (new RegExp(`you (?:are )?${stance}`).test(now) ? 0.5 : 0);
    });

  test.each([
    ['rules', {}],
    ['a stand-in that conforms', { ...played(conforming).options, mind: 'llm' }],
  ])('on %s, ties raise consensus, and without them nobody changes', async (_, options) => {
    const start = await consensusOf('beliefs', {}, { ticks: 0 }, 3);
    expect(await consensusOf('beliefs', {}, options, 3)).toBeGreaterThan(start + 0.2);
    expect(await consensusOf('beliefs', { degree: 0 }, options, 3)).toBe(start);
  });
});

describe('estimate', () => {
  const reason = 'That is what most of the people whom I talk to seem to think.';
  const answer = (request) => ({ ...firstOptions(request), reason });
  /** The server counts words and marks, which is not how the estimate counts. */
  const tokens = (text) => text.match(/\w+|[^\w\s]+/g).length;

  test.each([
    ['beliefs', {}],
    ['beliefs', { rehearsedCalls: 100 }],
    ['conventions', { ticks: 10 }],
  ])('of %s %j comes close to what a run then sends', async (name, { rehearsedCalls, ...length }) => {
    const server = await modelServer({ answer });
    const options = { ...server.options, ...length, mind: 'llm', price: '2,10' };
    const forecast = await estimate(name, { ...options, rehearsedCalls });
    expect(server.requests).toEqual([]);
    expect(forecast.rehearsedTicks).toBe(rehearsedCalls ? 7 : 10);
    await simulate(name, { ...options, workers: 0 });
    const total = (text) => server.requests.reduce((sum, request) => sum + tokens(text(request)), 0);
    const [input, output] = [total(({ prompt }) => prompt), total((request) => JSON.stringify(answer(request)))];
    expect(forecast.calls).toBe(server.requests.length);
    expect(Math.abs(forecast.inputTokens / input - 1)).toBeLessThan(0.15);
    expect(Math.abs(forecast.outputTokens / output - 1)).toBeLessThan(0.2);
    expect(Math.abs(forecast.cost / ((2 * input + 10 * output) / 1e6) - 1)).toBeLessThan(0.2);
  });

  test('gives a large world prompts for a sample, which is larger where few ask', async () => {
    const of = (name, agents, more) => estimate(name, { mind: 'llm', set: { agents }, ticks: 2, ...more });
    const [small, large] = [await of('beliefs', 300), await of('beliefs', 30_000)];
    expect(large.notes.join()).toContain('About 500 agents');
    expect([large.calls, large.mix]).toEqual([60_000, { model: 60_000 }]);
    expect(large.inputTokens / small.inputTokens / 100).toBeCloseTo(1, 1);
    const short = { extends: 'beliefs', minds: ['llm'] };
    expect((await estimate(short, { set: { agents: 3_000 }, ticks: 1 })).calls).toBe(3_000);
    // A `where` on the mind rules out a sample.
    const whole = await of({ extends: 'rumour', minds: [{ use: 'llm', where: 'id >= 0' }] }, 5_000);
    expect(whole.calls).toBeGreaterThan(0);
    expect((await of('rumour', 5_000)).calls).toBe(whole.calls);
  });

  test.each([
    ['small batches', { heartbeat: { every: '24h' } }, 200],
    ['one turn at a time', 'shuffled', 1],
    ['a large batch and some turns alone', ['simultaneous', 'simultaneous', { 'random-picks': { picks: 300 } }], 4],
  ])('takes a sample to about the time of the whole world, with %s', async (_, schedule, ticks) => {
    const clock = { start: '2027-01-01T00:00', step: '2m', run: ticks };
    const world = { clock, population: 3_000, network: 'small-world', schedule, mechanics: { opinion: {} } };
    const sampled = await estimate({ ...world, minds: ['llm'] });
    const whole = await estimate({ ...world, minds: [{ use: 'llm', where: 'id >= 0' }] });
    expect(Math.abs(sampled.seconds / whole.seconds - 1)).toBeLessThan(0.15);
  });

  test('counts a wait for each turn that is taken alone, and one for all that are in flight together', async () => {
    const secondsOf = async (name, more) =>
      (await estimate(name, { mind: 'llm', ticks: 2, latency: 3, ...more })).seconds;
    expect(await secondsOf('tipping', { set: { agents: 20 } })).toBe(2 * 20 * 3);
    expect(await secondsOf('beliefs')).toBe(2 * 3);
    expect(await secondsOf('beliefs', { concurrency: 10 })).toBe(2 * 5 * 3);
    expect(await secondsOf('beliefs', { set: { agents: 600 }, concurrency: 600 })).toBe(2 * 3);
    expect(await secondsOf('beliefs', { requestsPerMinute: 48 })).toBe(120);
  });

  test('says what it does not know, and what a run that never settles would take', () => {
    const { populace } = workspace();
    const { stdout, stderr } = populace('estimate', 'segregation', '--mind', 'llm', '--set', 'size=10');
    expect(stdout).toMatch(/calls +[\d,]+ +18,000\n[^]*cost +unknown/);
    expect(stderr).toContain('With a model it may go its full length');
    expect(populace('estimate', 'segregation')).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('--mind llm'),
    });
  });
});

test.for([
  ['conventions', { agents: 4 }, 2],
  ['segregation', { size: 3 }, 1],
])('the real small model plays %s', SAMPLED, async ([name, set, ticks], context) => {
  const scenario = { extends: name, llm: { maxOutputTokens: 150 } };
  const { status, replies, model } = await simulate(scenario, { ...realModel(context), mind: 'llm', set, ticks });
  expect([status, replies.questions]).toEqual(['done', 8]);
  expect(replies.failures).toBeLessThan(4);
  expect(model.inputTokens).toBeGreaterThan(8 * 100);
});
