import { audit, firstPrompt, openAudit, simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { sequence } from '../engine/world/random.js';
import { modelServer } from './model-server.js';
import { workspace } from './workspace.js';

async function audited(design, options = {}) {
  const result = await audit({ seeds: 6, ...design }, { out: workspace().path('out'), workers: 0, ...options });
  return Object.fromEntries(result.checks.map((check) => [check.check, check]));
}
const verdictsOf = (checks) =>
  Object.fromEntries(
    Object.values(checks).flatMap(({ check, verdict }) => (verdict === 'not run' ? [] : [[check, verdict]])),
  );
const findingsOf = ({ trials }) => Object.fromEntries(trials.map(({ name, finding }) => [name, finding]));

/** A contagion from `off` to `on`, with the claim that `$push` leaves more of it on. */
const planted = (rate, more = {}) => ({
  scenario: {
    ...{
      params: { push: 0, agents: 40 },
      clock: { run: 1 },
      population: { count: '$agents' },
      schedule: 'simultaneous',
    },
    network: { 'small-world': { degree: 2, rewire: 0 } },
    mechanics: {
      contagion: { states: ['off', 'on'], transitions: [{ from: 'off', to: 'on', rate: `$push * (${rate})` }] },
    },
    ...{ metrics: { on: { share: "state == 'on'" } }, ...more },
  },
  ...{ treatment: { set: { push: 1 } }, outcome: 'on', direction: 'higher' },
});

describe('an audit on rules', () => {
  test('passes a true claim', async () => {
    const claim = { vary: { r0: [0.5, 4] }, outcome: 'attack_rate', direction: 'higher' };
    const checks = await audited({ scenario: 'epidemic', set: { agents: 120 }, ticks: 15, ...claim });
    expect(verdictsOf(checks)).toEqual({
      claim: 'held',
      seeds: 'held',
      schedules: 'held',
      networks: 'held',
      sizes: 'held',
      interaction: 'held',
    });
    expect(checks.sizes.trials.map(({ agents }) => agents)).toEqual([60, 240]);
    expect(checks.observation).toMatchObject({ verdict: 'not run', because: 'No model decides.' });
  });

  test('fails a claim that was planted to depend on the schedule', async () => {
    // Each turns on while its neighbours are off. Only on a frozen state do two neighbours both do so.
    const metrics = { on: { share: "state == 'on' && neighbours.count(state == 'on') > 0" } };
    const checks = await audited({
      ...planted("neighbours.count(state == 'on') == 0", { metrics }),
      only: ['seeds', 'schedules', 'sizes'],
    });
    expect(verdictsOf(checks)).toEqual({ claim: 'held', seeds: 'held', schedules: 'failed', sizes: 'held' });
    expect(findingsOf(checks.schedules)).toEqual({
      shuffled: 'vanishes',
      'random-picks': 'vanishes',
      'round-robin': 'vanishes',
    });
  });

  test.each([
    [
      'networks',
      'neighbours.count() > 0 && count(neighbours.count() != 2) == 0',
      { random: 'vanishes', 'scale-free': 'vanishes' },
    ],
    ['sizes', 'count() < 50', { 'agents=20': 'remains', 'agents=80': 'vanishes' }],
    ['interaction', '0.5', { 'no neighbours': 'remains' }],
  ])('fails one that is planted for %s', async (check, rate, findings) => {
    const checks = await audited({ ...planted(rate), only: [check] });
    expect(verdictsOf(checks)).toEqual({ claim: 'held', [check]: 'failed' });
    expect(findingsOf(checks[check])).toMatchObject(findings);
  });

  test('takes what the claim expects of a control', async () => {
    const { interaction } = await audited({
      ...planted('0.5'),
      only: ['interaction'],
      expect: { interaction: 'remains' },
    });
    expect(interaction).toMatchObject({ verdict: 'held', statement: 'It remains with no interaction' });
  });

  test('fails chosen seeds, a wide interval and the wrong direction', async () => {
    const luck = planted('1', {
      metrics: { on: { mean: 'z * $push' } },
      population: { count: 3, fields: { z: 'normal(0, 1)' } },
    });
    const all = await audited({ ...luck, only: ['seeds'] });
    expect(all.claim).toMatchObject({ verdict: 'failed', trials: [{ finding: 'unclear' }] });
    expect(all.seeds.because).toContain('did not hold');
    const seeds = [];
    for (let seed = 1; seeds.length < 6; seed++)
      if ((await simulate(luck.scenario, { seed, set: { push: 1 } })).metrics.on > 0.5) seeds.push(seed);
    expect(verdictsOf(await audited({ ...luck, seeds, only: ['seeds'] }))).toEqual({ claim: 'held', seeds: 'failed' });
    const { claim } = await audited({ ...planted('0.5'), direction: 'lower', only: ['claim'] });
    expect(claim).toMatchObject({ verdict: 'failed', trials: [{ finding: 'reverses' }] });
    expect((await audited({ ...planted('1'), seeds: 2, only: ['claim'] })).claim.verdict).toBe('failed');
  });

  test('does not run a check that could not fail', async () => {
    const contrast = {
      control: { schedule: 'round-robin' },
      only: ['schedules', 'sizes'],
      variants: { sizes: { same: { set: { agents: 40 } } } },
    };
    const { schedules, sizes } = await audited({ ...planted('0.5'), ...contrast });
    expect(schedules).toMatchObject({ verdict: 'not run', because: 'The contrast itself sets schedule.' });
    expect(sizes).toMatchObject({ verdict: 'not run', because: '"same" is what the claim has already.' });
  });

  test.each([
    [{ seeds: 1 }, 'one seed'],
    [{ outcome: 'of' }, 'metric "of"'],
    [{ treatment: undefined }, 'needs one contrast'],
    [{ variants: { sizes: { big: { set: { agent: 5 } } } } }, 'no param "agent"'],
    [{ group: 'old' }, 'no run has a group'],
  ])('refuses %j', async (change, message) => {
    await expect(audited({ ...planted('1'), ...change })).rejects.toThrow(message);
  });
});

/** The models here are scripts on a loopback server. The claim is that a kind statement wins more agreement. */
const stances = {
  scenario: {
    extends: 'beliefs',
    ...{ params: { agents: 4, degree: 2, statement: 'Rain is dull.' }, clock: { run: 1 } },
    population: { count: '$agents', fields: { role: "id == 0 ? 'chair' : 'member'" } },
    ...{ persona: ['role'], mechanics: { belief: { openness: '$openness' } } },
    metrics: { agree: { share: "stance == 'agree'", by: 'role' } },
  },
  ...{ mind: 'llm', treatment: { set: { statement: 'Sun is kind.' } }, outcome: 'agree', direction: 'higher' },
};
const saying = (stance) => ({ reason: '', action: 'answer', stance });
const firstListed = (prompt) => /one of "(\w+)"/.exec(prompt)[1];
const sturdy = ({ prompt }) => saying(prompt.includes('Sun is kind') ? 'agree' : 'disagree');

describe('an audit of a model', () => {
  const reruns = {
    only: ['rules', 'blank-personas', 'shuffled-personas', 'wording', 'order', 'models'],
    otherModels: ['other'],
  };

  test('passes one whose effect is sturdy, and finds that rules do not give it', async () => {
    const server = await modelServer({ answer: sturdy });
    const checks = await audited({ ...stances, ...reruns }, server.options);
    expect(verdictsOf(checks)).toEqual({
      claim: 'held',
      ...Object.fromEntries(reruns.only.map((check) => [check, 'held'])),
      rules: 'failed',
    });
    expect(checks.rules.because).toContain("rests on the model's behaviour");
  });

  test('fails one that hangs on the persona, the wording, the order and the model', async () => {
    const holds = ({ prompt, body }) =>
      ['role: chair', 'Answer as that person'].every((words) => prompt.includes(words)) && body.model !== 'other';
    const server = await modelServer({ answer: (request) => (holds(request) ? sturdy(request) : saying('unsure')) });
    const checks = await audited({ ...stances, ...reruns, group: 'chair' }, server.options);
    expect(verdictsOf(checks)).toMatchObject({
      claim: 'held',
      'blank-personas': 'failed',
      'shuffled-personas': 'failed',
      wording: 'failed',
      order: 'held',
      models: 'failed',
    });

    const first = await modelServer({
      answer: ({ prompt }) => saying(prompt.includes('Sun') ? firstListed(prompt) : 'unsure'),
    });
    const { order } = await audited({ ...stances, seeds: 10, only: ['order'] }, first.options);
    expect([order.verdict, findingsOf(order)]).toEqual(['failed', { declared: 'remains', reversed: 'vanishes' }]);
  });

  test('shows each agent the persona of another when they are shuffled', async () => {
    const scenario = { ...stances.scenario, shufflePersonas: true, population: { count: 4, fields: { role: 'id' } } };
    const prompts = await Promise.all([0, 1, 2, 3].map((agent) => firstPrompt(scenario, { mind: 'llm', agent })));
    const shown = prompts.map(({ messages }) => +/role: (\d)/.exec(messages[0].content)[1]);
    expect(shown.toSorted()).toEqual([0, 1, 2, 3]);
    expect(shown.filter((role, agent) => role === agent)).toEqual([]);
  });

  const probing = { ...stances, experiment: ['voter model'], probes: 60, only: ['observation', 'bias', 'recognition'] };
  const probed = async (choose, answer, more = {}) => {
    const server = await modelServer({
      answer: ({ prompt, schema }) => (schema.properties.answer ? { answer } : saying(choose(prompt))),
    });
    return audited({ ...probing, ...more }, server.options);
  };

  test('flags one that ignores its observation, has a favourite and knows the study', async () => {
    const checks = await probed(() => 'agree', 'The Voter Model (Holley and Liggett)');
    expect(verdictsOf(checks)).toEqual({ observation: 'failed', bias: 'failed', recognition: 'failed' });
    expect(checks.bias.because).toContain('favours "agree"');
  });

  test('flags one that takes the first option, and passes one that reads', async () => {
    expect(verdictsOf(await probed(firstListed, 'No idea'))).toEqual({
      observation: 'failed',
      bias: 'held',
      recognition: 'held',
    });
    const reading = (prompt) => /At present you (?:are )?(\w+)/.exec(prompt)?.[1] ?? firstListed(prompt);
    expect((await probed(reading, '', { only: ['observation'] })).observation.verdict).toBe('held');
    expect((await probed(firstListed, '', { only: ['bias'], probes: 16 })).bias.because).toContain('too few');
  });

  test.each([
    ['held', (random) => 1 + Math.floor(5 * random())],
    ['failed', (random) => 3 + +(random() < 0.2)],
  ])('has %s the spread of answers', async (verdict, draw) => {
    const { path } = workspace({
      'poll.yaml': 'items: { mood: { ask: How are you?, scale: { from: 1, to: 5 } } }',
      'real.csv': ['mood', ...Array.from({ length: 100 }, (_, at) => 1 + (at % 5))].join('\n'),
    });
    const random = sequence('1', 'answers');
    const server = await modelServer({
      answer: (request) => (request.schema.properties.answer ? { answer: `${draw(random)}` } : sturdy(request)),
    });
    const respondents = { questions: path('poll.yaml'), from: path('real.csv') };
    const { spread } = await audited(
      { ...stances, set: { agents: 40 }, seeds: 2, respondents, only: ['spread'] },
      server.options,
    );
    expect(spread.verdict, spread.because).toBe(verdict);
  });

  test('keeps to one budget over all its stages, and pays for nothing twice', async () => {
    const server = await modelServer({ answer: sturdy });
    const design = { ...stances, seeds: 6, probes: 16, only: ['seeds', 'observation'] };
    const options = { ...server.options, out: workspace().path('out'), workers: 0 };
    for (const maxCalls of [30, 55, 80]) {
      const stopped = await audit(design, { ...options, maxCalls });
      expect(stopped).toMatchObject({ status: 'stopped', reason: expect.stringContaining(`${maxCalls} calls`) });
      expect([server.requests.length, stopped.cost.model.calls]).toEqual([maxCalls, maxCalls]);
    }
    expect((await audit(design, options)).status).toBe('stopped');
    await audit(design, { ...options, maxCalls: 500 });
    expect(server.requests).toHaveLength(2 * 48 + 16);
    expect(openAudit(options.out)).toMatchObject({ status: 'done', cost: { runs: 24, model: { calls: 112 } } });
  });
});
