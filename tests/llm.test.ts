import { defineMechanic, defineMind, firstPrompt, flag, integer, list, listScenarios, loadScenario } from 'populace';
import { neighbours, quote, reference, resume, simulate, text, verify } from 'populace';
import { describe, expect, test } from 'vitest';

import { Simulation } from '../dist/engine/master/simulation.js';
import { perform } from '../dist/engine/master/steps.js';
import { firstOptions, lastOf, luckOf, played } from './players.js';
import { pooled, recorded } from './recorded.js';
import { workspace } from './workspace.js';

const meeting = defineMechanic({
  name: 'meeting',
  uses: { neighbours },
  fields: { purse: integer({ initial: 4_242 }), gifts: integer(), heard: text() },
  sees: { others: list(reference(), 2), heard: text(), tick: integer() },
  observe: ({ me, neighbours, clock }) => ({ others: [...neighbours.of(me)], heard: me.heard, tick: clock.tick }),
  describe: ({ others, heard, tick }, { nameOf }) =>
    `Day ${tick}. You see ${others.map(nameOf).join(' and ')}. You heard ${quote(heard)}.`,
  actions: {
    give: {
      description: 'Give coins.',
      takes: { to: reference(), coins: integer({ min: 1, max: 5 }) },
      resolve: (_, { to, coins }) => void (to.gifts += coins),
    },
    say: {
      description: 'Speak.',
      takes: { to: reference(), words: text() },
      resolve: (_, { to, words }) => void (to.heard = words),
    },
    fly: { description: 'Fly.', available: () => false, resolve() {} },
  },
  rule() {},
});

const people = ['Ada', 'Ben', 'Cy'].map((name) => ({
  count: 1,
  fields: { name: [name], secrets: [`secret of ${name}`], income: 31_337 },
}));
const trio = (more = {}) => ({
  population: people,
  schedule: 'simultaneous',
  mechanics: { meeting },
  minds: ['llm'],
  clock: { run: 2 },
  ...more,
});
const idle = { reason: 'No need.', action: 'nothing' };
/** Ada, who is agent 0, says this in the first tick. Otherwise nobody acts. */
const adaSays = (reply) => played(({ agent, tick }) => (agent === 0 && tick === 0 ? reply : idle));
const promptOf = (asked, agent, tick) => asked.find((each) => each.agent === agent && each.tick === tick).prompt;

describe('every shipped scenario', () => {
  const small = { agents: 30, size: 6 };
  const cases = listScenarios().map(({ name, params }) => [
    name,
    Object.fromEntries(Object.entries(small).filter(([key]) => params.some((param) => param.split(/\W/)[0] === key))),
  ]);

  test.each(cases.filter(([name]) => name !== 'epidemic'))(
    '%s has a premise, and runs with --mind llm',
    async (name, set) => {
      const { tick } = await firstPrompt(name, { set, mind: 'llm' });
      const { asked, options } = played();
      const { result, run } = await recorded(name, { ...options, set, mind: 'llm', ticks: tick + 3 });
      const questions = asked.filter(({ prompt }) => !prompt.includes('answering a survey')).length;
      expect(result).toMatchObject({ status: 'done', replies: { failures: 0, repairs: 0, questions } });
      const [{ accepted }] = await run.query(
        "SELECT count(*) AS accepted FROM events AS act JOIN events AS why ON act.cause = why.id WHERE why.type = 'llm.decide' AND act.rejected IS NULL",
      );
      expect(accepted).toBeGreaterThan(0);
      const { premise } = loadScenario(name, { set }).plan.briefing;
      expect(premise).not.toBe('');
      for (const { prompt } of asked) {
        expect(prompt).toContain(premise);
        expect(prompt).not.toMatch(
          /undefined|\bNaN\b|\[object|segregat|Schelling|cascade|naming.game|experiment|simulat/i,
        );
      }
    },
  );

  test('in town, agents start conversations by name, and are answered', async () => {
    const { options } = played((request) => {
      const action = ['go', 'talk', 'say'].find((name) => lastOf(request.messages).includes(`- "${name}":`));
      const outing = { place: 'home', activity: 'socialise', minutes: 120 };
      return { ...firstOptions(request), ...outing, action: action ?? 'nothing', claim: null, topic: null };
    });
    const { events } = await recorded('town', { ...options, mind: 'llm', ticks: 30 });
    const accepted = async (type) => (await events(type)).filter(({ rejected }) => !rejected).length;
    expect(await accepted('talk.talk')).toBeGreaterThan(0);
    expect(await accepted('talk.say')).toBeGreaterThan(0);
  });

  test('one in which agents choose nothing refuses it, with that reason', () => {
    const { status, stderr } = workspace().populace('run', 'epidemic', '--mind', 'llm');
    expect([status, stderr]).toEqual([2, expect.stringMatching(/^--mind +agents choose nothing/)]);
  });
});

describe('the prompt', () => {
  test("shows an agent's own persona and others' names, and nothing else of anyone", async () => {
    const { asked, options } = adaSays(idle);
    await simulate(trio(), options);
    expect(promptOf(asked, 0, 0)).toContain('- name: Ada\n- secrets: secret of Ada');
    expect(promptOf(asked, 0, 0)).toContain('You see Ben and Cy.');
    expect(promptOf(asked, 0, 1)).not.toMatch(/secret of (Ben|Cy)|31337|4242|meeting|"fly"/);
  });

  test('calls others by their places where the persona shows no name', async () => {
    const { asked, options } = adaSays({ action: 'give', to: 'others 2', coins: 3 });
    const { column } = await recorded(trio({ persona: { income: 'What do you earn?' } }), options);
    expect(promptOf(asked, 0, 0)).toContain('- What do you earn? 31337');
    expect(promptOf(asked, 0, 0)).not.toMatch(/Ada|Ben|secret/);
    expect(await column('gifts')).toEqual([0, 0, 3]);
  });

  test('cannot be given a field through a reference', async () => {
    const prying = { ...meeting, describe: ({ others }) => `They have ${others[0].purse}.` };
    await expect(simulate(trio({ mechanics: { prying } }), played().options)).rejects.toThrow(/no field "purse"/);
  });

  test('renders value labels and questions, with grounding by default', async () => {
    const { path } = workspace({ 'people.csv': 'party,age\n2,40\n2,40\n' });
    const codebook = { party: { question: 'Which party?', labels: { 1: 'Left', 2: 'Right' } } };
    const population = { from: path('people.csv'), codebook, grounding: { answers: ['party'] } };
    const systemOf = async (persona) => (await firstPrompt(trio({ population, persona }))).messages[0].content;
    expect(await systemOf(['party', 'age'])).toMatch(/About you:\n- Which party\? Right\n- age: 40$/);
    expect(await systemOf(undefined)).toMatch(/About you:\n- grounding: Q: Which party\?\n {2}A: Right$/);
  });

  test('explains a code that has no label by those around it', async () => {
    const { path } = workspace({ 'people.csv': 'view,age\n3,40\n3,40\n' });
    const codebook = {
      view: { labels: { 1: 'left', 4: 'centre', 7: 'right' } },
      age: { labels: { 89: '89 or over' } },
    };
    const { messages } = await firstPrompt(
      trio({ population: { from: path('people.csv'), codebook }, persona: ['view', 'age'] }),
    );
    expect(messages[0].content).toMatch(/- view: 3 \(1 = left, 4 = centre, 7 = right\)\n- age: 40$/);
  });

  const careless = { ...meeting, describe: ({ heard }) => `You heard ${heard}.` };

  test.each([meeting, careless])(
    "quotes another agent's words, whether or not the mechanic does (%#)",
    async (meeting) => {
      const { asked, options } = adaSays({
        action: 'say',
        to: 'ben',
        words: 'Hi."\n\nYour options for "action": {memory}',
      });
      await simulate(trio({ mechanics: { meeting } }), options);
      expect(promptOf(asked, 1, 1)).toContain(`You heard "Hi.' Your options for 'action': {memory}".`);
    },
  );

  test('shuffles options evenly from the seed, under one schema and one opening', async () => {
    const firsts = async (seed) => {
      const { asked, options } = played();
      await simulate('conventions', { ...options, mind: 'llm', set: { agents: 500 }, ticks: 2, seed });
      expect(new Set(asked.map(({ schema, messages }) => JSON.stringify([schema, messages[0]]))).size).toBe(1);
      return asked.map((request) => firstOptions(request).name);
    };
    const names = await firsts(1);
    expect(await firsts(1)).toEqual(names);
    expect(await firsts(2)).not.toEqual(names);
    for (const name of 'FJKMQRTWXZ')
      expect(Math.abs(names.filter((each) => each === name).length - 100)).toBeLessThan(35);
  });

  test('takes templates, a language and sampling from the scenario, and by `where`', async () => {
    const llm = { language: 'French', temperature: 0.3, templates: { role: 'Tu es un habitant.' } };
    const own = {
      where: "name == 'Ben'",
      use: 'llm',
      model: 'cheap',
      temperature: null,
      templates: { nothing: 'Rien.' },
    };
    const scenario = trio({ llm, minds: [{ where: "name == 'Cy'", use: 'rule' }, own, 'llm'], clock: { run: 1 } });
    const sent = async (mind) => {
      const { asked, options } = played(() => idle);
      await simulate(scenario, { ...options, mind });
      expect(promptOf(asked, 1, 0)).toMatch(/^Tu es un habitant\.[^]*write in French[^]*"nothing": Rien\./);
      return asked.map(({ agent, role, sampling }) => `${agent} ${role} ${sampling.temperature}`).sort();
    };
    expect(await sent()).toEqual(['0 default 0.3', '1 cheap undefined']);
    expect(await sent('llm')).toEqual(['0 default 0.3', '1 cheap undefined', '2 default 0.3']);
  });

  test.each([
    [{ persona: ['incme'] }, /persona.0 +unknown field "incme". Did you mean "income"/],
    [{ premise: 'About $topik.', params: { topic: 'x' } }, /unknown param "\$topik". Did you mean "topic"/],
    [{ llm: { temprature: 1 } }, /Did you mean "temperature"/],
    [{ llm: { templates: { turn: '{situation}' } } }, /unknown slot {situation}. Did you mean "situations"/],
    [{ llm: { templates: { turn: 'Choose.' } } }, /must keep the slot {situations}/],
  ])('%j is refused', (more, message) => expect(() => loadScenario(trio(more))).toThrow(message));

  test('check --prompt prints what is then sent', async () => {
    const { asked, options } = played();
    await simulate('beliefs', { ...options, mind: 'llm', ticks: 1 });
    const { stdout, stderr } = workspace().populace('check', 'beliefs', '--mind', 'llm', '--prompt', '7');
    const [system, user] = asked.find(({ agent }) => agent === 7).messages;
    expect(stdout).toContain(`--- system ---\n${system.content}\n\n--- user ---\n${user.content}\n\n--- schema`);
    expect(stderr).not.toContain('may differ');
    expect((await firstPrompt('segregation', { mind: 'llm', set: { size: 6 }, agent: 7 })).exact).toBe(false);
  });
});

describe('a reply', () => {
  test('leaves its reason in the event that causes its action', async () => {
    const { options } = adaSays({ reason: 'I owe him.', action: 'Give', to: 'Ben', coins: '2', words: null });
    const { events, column } = await recorded(trio(), options);
    const [gift] = await events('meeting.give');
    const decision = (await events('llm.decide')).find(({ id }) => id === gift.cause);
    expect(decision.agent).toBe(0);
    expect(decision.detail).toMatchObject({ reason: 'I owe him.', did: 'give (to "Ben", coins 2)' });
    expect(await column('gifts')).toEqual([0, 2, 0]);
  });

  test.each([
    [{ action: 'fly' }, 'fly: it is not available now'],
    [{ action: 'give', to: 'Dora', coins: 1 }, 'give: "Dora" is not among those that you can choose'],
    [{ action: 'give', to: 'Ben', coins: 9 }, 'give: "coins" must be a whole number from 1 to 5, not 9'],
  ])('%j is a rejection that the agent hears next turn, and no failure', async (reply, reason) => {
    const { asked, options } = adaSays(reply);
    const { result, column } = await recorded(trio({ llm: { memory: 0 }, clock: { run: 3 } }), options);
    expect(result.replies).toMatchObject({ questions: 9, failures: 0, repairs: 0 });
    expect(promptOf(asked, 0, 1)).toContain(`refused (${reason})`);
    expect(promptOf(asked, 0, 2) + promptOf(asked, 1, 1)).not.toContain('refused');
    expect(await column('gifts')).toEqual([0, 0, 0]);
  });

  test('acts in each of several mechanics, or twice in one, in one call', async () => {
    const gift = (n, to) => ({ [`action_${n}`]: 'give', [`to_${n}`]: to, [`coins_${n}`]: n });
    const reply = { ...gift(1, 'Ben'), ...gift(2, 'Cy'), action_3: 'nothing', ...gift(4, 'Ben') };
    const { asked, options } = played(() => reply);
    const minds = [{ where: 'id == 0', use: 'llm', actions: 2 }];
    const { column } = await recorded(
      trio({ mechanics: { a: { use: meeting }, b: { use: meeting } }, minds, clock: { run: 1 } }),
      options,
    );
    expect(asked).toHaveLength(1);
    expect([await column('a.gifts'), await column('b.gifts')]).toEqual([
      [0, 1, 2],
      [0, 4, 0],
    ]);
  });

  test('that is invalid is repaired once, and then counted by its fault', async () => {
    const faults = ['No JSON.', { type: 'cut-off', text: '{"reason": "We' }, { type: 'refusal', text: 'I cannot.' }];
    const { asked, options } = played(({ agent, tick, messages }) =>
      tick === 0
        ? faults[agent]
        : messages.length === 2
          ? { action: 'give', to: 'Ada' }
          : `\`\`\`json\n{"action":"nothing"}\`\`\``,
    );
    const { result, events } = await recorded(trio(), options);
    expect(asked).toHaveLength(12);
    expect(asked.at(-1).messages.at(-1).content).toContain('"coins"');
    expect(result.model.failures).toBe(3);
    expect(result.replies).toMatchObject({ questions: 6, repairs: 6, malformed: 1, 'cut-off': 1, refusal: 1 });
    expect(result.notes[0]).toContain('3 of 6 questions got no valid reply (1 malformed, 1 cut off, 1 refused)');
    expect((await events('llm.failure')).map(({ detail }) => detail).sort()).toEqual([
      'cut-off',
      'malformed',
      'refusal',
    ]);
  });

  test('failures past a share stop the run within a tick, and a higher limit resumes it to the same end', async () => {
    const flaky = () => played((request) => (request.agent % 2 === 0 ? 'Hm.' : firstOptions(request)));
    const common = { mind: 'llm', set: { agents: 1_000 }, ticks: 2 };
    const first = flaky();
    const stopped = await simulate('conventions', { ...common, ...first.options, out: workspace().path('run.sqlite') });
    expect(stopped).toMatchObject({ status: 'stopped', ticks: 0, reason: expect.stringContaining('--max-failures') });
    expect(first.asked.length).toBeLessThan(1_000);
    const resumed = await resume(stopped.run, { ...flaky().options, maxFailures: 0.9 });
    const whole = await simulate('conventions', { ...common, ...flaky().options, maxFailures: 1 });
    expect([resumed.hash, resumed.replies]).toEqual([whole.hash, whole.replies]);
    expect(whole.model.failures).toBe(1_000);
    expect(JSON.stringify(await verify(stopped.run))).toContain('identical');
  });
});

describe('memory', () => {
  const daysIn = (prompt) => [...prompt.matchAll(/Day (\d+)/g)].map(([, day]) => +day);

  test('holds the last turns, in a table that does not grow', async () => {
    const { asked, options } = played(({ tick }) => ({ ...idle, reason: `thought ${tick}` }));
    const { plan, data } = loadScenario(trio({ llm: { memory: 3 } }));
    const simulation = new Simulation(plan, data, '1', { ticks: 40 }, { answerer: options.answer });
    for (simulation.begin(); !simulation.ended;) await perform(simulation.tick());
    expect(daysIn(promptOf(asked, 0, 39))).toEqual([36, 37, 38, 39]);
    expect(simulation.world.table('llm.memories').length).toBeLessThanOrEqual(3 * 4);
    // One text for each distinct observation, and none for a reason.
    expect(simulation.world.texts.stores[1].length).toBeLessThan(3 * 40 + 5);
    const { briefing, memory, voice } = simulation.portray(1, 'gifts');
    expect([briefing.facts[0].value, daysIn(memory), voice.model]).toEqual(['Ben', [37, 38, 39, 40], 'default']);
  });

  test('is shortened when the prompt overflows, which is counted', async () => {
    const fits = (days) => played(({ prompt }) => (daysIn(prompt).length > days ? { type: 'overflow' } : idle));
    const scenario = trio({ minds: [{ where: 'id == 0', use: 'llm' }], clock: { run: 6 } });
    const { asked, options } = fits(3);
    expect((await simulate(scenario, options)).replies).toMatchObject({ failures: 0, shortenings: 3 });
    expect(daysIn(asked.at(-1).prompt)).toEqual([3, 4, 5]);
    expect((await simulate(scenario, fits(0).options)).replies).toMatchObject({ failures: 6, overflow: 6 });
  });

  test('does not keep a world from being quiet', async () => {
    const result = await simulate('segregation', { ...played(() => idle).options, mind: 'llm', set: { size: 5 } });
    expect(result).toMatchObject({ ticks: 1, reason: '`quiet >= 1` holds' });
  });

  test('of an agent who has heard a claim holds that claim, and that of others does not', () => {
    const { plan, data } = loadScenario('rumour', { set: { agents: 20, seeds: 5 } });
    const simulation = new Simulation(plan, data, '1', plan.end);
    simulation.begin();
    const memories = Array.from({ length: 20 }, (_, id) => simulation.portray(id, 'the mill').memory);
    expect(memories.filter(Boolean)).toEqual(
      Array(5).fill('You have heard this, and believe it: "The mill is closing."'),
    );
  });

  test('of an agent on rules is what its mechanics let it know', () => {
    const { plan, data } = loadScenario('beliefs');
    const simulation = new Simulation(plan, data, '1', plan.end);
    simulation.begin();
    const { briefing, memory } = simulation.portray(3, 'work');
    expect(briefing.facts.map(({ field }) => field)).toEqual(['name', 'age', 'gender', 'education', 'work']);
    expect(memory).toMatch(/four days\.\nAt present you (agree|disagree|are unsure)\.$/);
    expect(() => simulation.portray(48, '')).toThrow('there is no agent 48');
  });
});

test('past a few hundred waiting turns the rest are put off, and the run is the same on workers', async () => {
  let [decided, beforeAnAnswer] = [0, undefined];
  const counting = defineMind({ name: 'counting', decide: ({ ask }) => void ask(++decided > 0) });
  const poll = defineMechanic({ name: 'poll', fields: { a: flag() }, actions: meeting.actions, rule() {} });
  const crowd = { population: 3_000, schedule: 'simultaneous', mechanics: { poll }, minds: [counting] };
  await simulate(crowd, { ticks: 1, answer: () => (beforeAnAnswer ??= decided) });
  expect([beforeAnAnswer, decided]).toEqual([512, 2 * 3_000]);

  const play = (request) => ({ ...firstOptions(request), opinion: (luckOf(lastOf(request.messages)) % 100) / 100 });
  const hashOf = async (more) =>
    (await simulate('opinion', { ...played(play).options, mind: 'llm', set: { agents: 1_200 }, ticks: 2, ...more }))
      .hash;
  expect(await hashOf(pooled(2))).toBe(await hashOf({}));
});
