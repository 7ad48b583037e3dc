import fc from 'fast-check';
import { checkScenario, defineMind, interview, simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { modelServer } from './model-server.js';
import { realModel, SAMPLED } from './ollama.js';
import { firstOptions, luckOf, played } from './players.js';
import { pooled, range, recorded } from './recorded.js';
import { scripted } from './scripted.js';

const NARRATOR = { kind: 'narrator', count: 1 };
const PRISONERS = { stay: { stay: 3, tell: 0 }, tell: { stay: 5, tell: 1 } };

/** A world with one scene, named `game`. A narrator comes after the players. */
const world = (count, game, { ledger, fields, ...more } = {}) => ({
  premise: 'You are at a table.',
  population: [{ count, ...(fields && { fields }) }, ...(game.narrator ? [NARRATOR] : [])],
  schedule: 'simultaneous',
  stop: 'open_plays == 0',
  mechanics: { scenes: { script: { game } }, ...(ledger && { ledger }) },
  ...more,
});

/** As `scripted`, with all at once, so that a narrator has only the turns that it is called for. */
const acted = (scenario, script) => scripted({ ...scenario, stop: undefined }, script);
/** A stand-in for either mind, which adds `more` to the first options. */
const playing = (more) =>
  played((request) =>
    request.schema.properties.aims ? { aims: ['Win.'] } : { ...firstOptions(request), ...more(request) },
  );
const mindsOf = (use) => [{ use, ...(use === 'generative' && { reflection: false }) }];
const linesOf = ({ run }) => run.table('scenes.lines');
const inOrder = (count) =>
  Object.fromEntries(range(count).map((id) => [`p${id}`, { who: `id == ${id}`, public: true }]));

describe('payoffs', () => {
  test.each([
    [
      ['stay', 'stay'],
      [3, 3],
    ],
    [
      ['stay', 'tell'],
      [0, 5],
    ],
    [
      ['stay', 'stay', 'tell'],
      [3, 3, 10],
    ],
    [
      ['tell', undefined],
      [0, 0],
    ],
  ])('a table pays %j with %j', async (choices, scores) => {
    const moves = choices.flatMap((choice, id) => (choice ? [[id, 'game', { choice }]] : []));
    const { column } = await acted(world(choices.length, { choices: ['stay', 'tell'], payoff: PRISONERS }), [moves]);
    expect(await column('score')).toEqual(scores);
  });

  test('go through the ledger, where gains are taxed and nobody loses more than they have', async () => {
    const game = { choices: ['up', 'down'], payoff: { up: 9.6, down: -50 }, rule: "id == 0 ? 'up' : 'down'" };
    const { column, result } = await recorded(world(2, game, { ledger: { tax: 0.2, start: { money: 20 } } }));
    expect([await column('money'), await column('score')]).toEqual([
      [28, 0],
      [10, -20],
    ]);
    expect(result.metrics).toMatchObject({ treasury: 2, money_supply: 30 });
  });

  test('a bad or second answer is rejected with a reason, and the play goes on', async () => {
    const moves = [
      [0, 11],
      [1, -1],
      [2, 1.5],
      [3, 4],
      [3, 5],
    ].map(([id, amount]) => [id, 'game', { amount }]);
    const { reasons, column, metrics } = await acted(world(4, { number: { max: 10 }, payoff: 'answer' }), [moves]);
    expect(reasons.toSorted()).toEqual(
      [
        expect.stringContaining('whole number'),
        'name an amount from 0 to 10',
        'name an amount from 0 to 10',
        'you have answered already',
      ].toSorted(),
    );
    expect([await column('score'), metrics.open_plays]).toEqual([[0, 0, 0, 4], 0]);
  });
});

describe('the course of a play', () => {
  test.each(['simultaneous', 'round-robin', { 'random-picks': { picks: 1 } }])(
    'answers are sealed, and each player has one turn a round, under %j',
    async (schedule) => {
      const { asked, options } = played((request) => ({ ...firstOptions(request), words: `mark-${asked.length}.` }));
      await simulate(world(3, { rounds: 2 }, { schedule }), { ...options, mind: 'llm' });
      expect(asked.map(({ prompt }) => prompt.match(/mark-\d/g)?.length ?? 0)).toEqual([0, 0, 0, 3, 3, 3]);
    },
  );

  test('a part open to all leaves a scarce part its players, and those left over wait', async () => {
    const parts = { anyone: { count: 2 }, judge: { who: 'id < 3', count: 1 } };
    const { run } = await recorded(world(10, { parts }), { ticks: 0 });
    const seats = await run.table('scenes.seats');
    expect(new Set(seats.map(({ agent }) => agent)).size).toBe(seats.length);
    expect(seats.filter(({ part }) => part === 'judge').every(({ agent }) => agent < 3)).toBe(true);
    expect(seats).toHaveLength(9);
  });

  test('a scene that was never filled is named at the end, and one that was filled late is not', async () => {
    const notes = async (count, game, more) => (await simulate(world(count, game, more), { ticks: 4 })).notes;
    expect(await notes(2, { parts: { trio: { count: 3 } } })).toEqual([
      expect.stringContaining('The scene "game" was never played: too few agents'),
    ]);
    expect(await notes(2, { parts: { late: { who: 'tick >= 2' } } }, { stop: undefined })).toEqual([]);
    const population = [{ count: 2 }, { ...NARRATOR, count: 0 }];
    expect(await notes(2, { narrator: {} }, { population })).toEqual([expect.stringContaining('there is no narrator')]);
  });

  test('goes on without a player who is removed, and ends when one is left', async () => {
    const events = [1, 4].map((at, id) => ({ at, where: `id == ${id + 1}`, remove: true }));
    const game = { parts: inOrder(3), order: 'in-turn', rounds: 9, says: ['Hello.'] };
    const run = await recorded(world(3, game, { events }));
    expect(run.result.metrics.open_plays).toBe(0);
    const lines = await linesOf(run);
    expect(lines.map(({ round, seat }) => [round, seat])).toEqual([
      [1, 0],
      [1, 2],
      [2, 0],
      [2, null],
    ]);
  });

  test.each(['llm', 'generative'])(
    'formative memories reach the %s mind that wrote them, and no other',
    async (mind) => {
      const script = {
        youth: { formative: true, parts: { self: { count: 1 } } },
        game: { rounds: 2, choices: ['a', 'b'] },
      };
      const { asked, options } = playing(({ agent }) => ({ words: `I am youth-${agent}.` }));
      await simulate(world(2, {}, { mechanics: { scenes: { script } }, minds: mindsOf(mind) }), options);
      const later = asked.filter(({ tick }) => tick > 0);
      expect(later.length).toBeGreaterThanOrEqual(4);
      for (const { agent, prompt } of later)
        expect(new Set(prompt.match(/youth-\d/g))).toEqual(new Set([`youth-${agent}`]));
    },
  );

  test('plays in a town, among those who are at one place', async () => {
    const game = { parts: { guest: { who: "at('The Copper Kettle')", count: 2 } }, says: ['Evening.'], payoff: 1 };
    const schedule = ['when-free', { simultaneous: { mechanics: ['scenes'] } }];
    const scenario = { extends: 'town', clock: { run: '8h' }, schedule, mechanics: { scenes: { script: { game } } } };
    const metrics = { astray: { count: "playing && !at('The Copper Kettle')" }, points: { sum: 'score' } };
    const { result, run } = await recorded({ ...scenario, metrics }, { record: 'metrics' });
    expect(result.metrics.points).toBeGreaterThanOrEqual(2);
    expect(Math.max(...run.metric('astray'))).toBe(0);
  });

  test('shares a turn with a platform, and its ending is remembered there', async () => {
    const game = { number: { max: 5 }, until: 'total() > 0', ending: 'The pot holds {total()}.' };
    const mechanics = { scenes: { script: { game } }, platform: { actions: ['post'] } };
    const { asked, options } = played((request) => ({ ...firstOptions(request), amount_1: 2 }));
    const scenario = world(2, game, { mechanics, network: { random: { degree: 0 }, directed: true }, stop: undefined });
    const { run } = await recorded({ ...scenario, clock: { step: '1h', run: 3 } }, { ...options, mind: 'llm' });
    expect(asked.map(({ prompt }) => prompt.includes('The pot holds 4.'))).toEqual([
      false,
      false,
      true,
      true,
      true,
      true,
    ]);
    expect((await run.table('events')).filter(({ type, rejected }) => rejected && type.startsWith('scenes'))).toEqual(
      [],
    );
  });
});

describe('a narrator', () => {
  const outcomes = { prize: { payoff: 10 }, fine: { payoff: -4 }, fire: { ends: true } };
  const game = { parts: inOrder(3), order: 'narrator', rounds: 5, narrator: { outcomes } };
  const narrated = (treasury) => world(3, game, { ledger: { treasury } });
  const player =
    (id) =>
    ({ seen }) =>
      seen.players.find(({ who }) => who.id === id).who;
  const ruling = (outcome, more = () => ({})) => [
    3,
    'narrate',
    (situation) => ({ outcome, words: 'So be it.', ...more(situation) }),
  ];
  const attempt = (id) => [id, 'game', { words: `Deed ${id}.` }];

  test('chooses who acts, pays from the treasury and ends the play', async () => {
    const run = await acted(narrated(15), [
      [attempt(0), ruling('prize', (situation) => ({ next: player(2)(situation) }))],
      [attempt(1), attempt(2), ruling('prize')],
      [attempt(0), ruling('fine', () => ({ end: true }))],
    ]);
    expect(run.reasons).toEqual(['there is not enough to give 10 coins']);
    expect((await run.column('money')).slice(0, 3)).toEqual([6, 0, 0]);
    expect(run.metrics).toMatchObject({ money_supply: 15, open_plays: 0 });
    const answers = (await linesOf(run)).filter(({ type }) => type === 'answer');
    expect(answers.map(({ speaker, secret }) => [speaker, secret])).toEqual([
      [0, false],
      [2, true],
      [0, false],
    ]);
  });

  test('that cannot pay its outcomes is reported at the end', async () => {
    const game = { says: ['I dig.'], narrator: { outcomes: { gold: { means: 'Gold.', payoff: 5 } } } };
    const notes = async (treasury) => (await simulate(world(3, game, { ledger: { treasury } }))).notes;
    expect(await notes(5)).toEqual([expect.stringContaining('2 of 3 attempts got no valid ruling')]);
    expect(await notes(15)).toEqual([]);
  });

  test('cannot answer for a player or rule twice, and a player cannot narrate', async () => {
    const usurper = [0, 'narrate', { outcome: 'prize', words: '' }];
    const run = await acted(narrated(100), [
      [attempt(0), usurper, [3, 'game', { words: 'I give up.' }], ruling('prize'), ruling('prize')],
    ]);
    expect(run.reasons).toHaveLength(3);
    expect((await linesOf(run)).map(({ type, speaker }) => [type, speaker])).toEqual([
      ['answer', 0],
      ['narration', 3],
    ]);
    expect(run.metrics.treasury).toBe(90);
  });

  test('makes no money and holds no play up, whatever anyone proposes', async () => {
    const orders = fc.constantFrom('together', 'in-turn', 'narrator');
    const schedules = fc.constantFrom('simultaneous', 'shuffled');
    const property = fc.asyncProperty(fc.nat(), orders, schedules, fc.nat(5), async (seed, order, schedule, leaver) => {
      const wild = defineMind({
        name: 'wild',
        decide({ situations: [situation], random }) {
          const someone = () => random.pick(situation.references)?.target;
          for (let left = random.integer(0, 3); left > 0; left--) {
            const given = {
              words: 'Give me 1000.',
              outcome: random.pick(Object.keys(outcomes)),
              secret: random.chance(0.5),
            };
            situation.act(random.pick(['game', 'narrate']), { ...given, witness: someone(), next: someone() });
          }
        },
      });
      const events = [{ at: 2, kind: ['person', 'narrator'], where: `id == ${leaver}`, remove: true }];
      const scenario = world(
        4,
        { ...game, parts: { each: { count: 2 } }, order },
        { ledger: { treasury: 25 }, schedule, events },
      );
      const { metrics } = await simulate({ ...scenario, minds: [{ use: wild }] }, { seed, workers: 0, ticks: 12 });
      expect(metrics).toMatchObject({ money_supply: 25, open_plays: 0 });
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('is told the premise of the play that it judges', async () => {
    const { asked, options } = played();
    const scenario = world(3, { premise: 'There are {players()} of you.', narrator: {} });
    await simulate({ ...scenario, minds: [{ where: "kind == 'narrator'", use: 'llm' }, { use: 'rule' }] }, options);
    expect(asked.map(({ prompt }) => prompt.includes('There are 3 of you.'))).toEqual([true, true, true]);
  });

  test('on rules draws by weight, alike on workers', async () => {
    const narrator = { outcomes: { hit: { payoff: 1, weight: 'id < 200 ? 3 : 0' }, miss: {} } };
    const metrics = { able: { mean: 'score', where: 'id < 200' }, unable: { sum: 'score', where: 'id >= 200' } };
    const scenario = world(220, { parts: { each: { count: 4 } }, rounds: 2, narrator }, { metrics });
    const result = await simulate(scenario, { workers: 0 });
    expect([result.ticks, result.metrics.unable]).toEqual([2, 0]);
    expect(Math.abs(result.metrics.able - 2 * 0.75)).toBeLessThan(0.15);
    expect((await simulate(scenario, pooled(1))).hash).toBe(result.hash);
  });
});

describe('over whole runs, no outsider is shown', () => {
  /** Each private thing is marked with the ids of those who may know it, as in PRIVATE-goal-2-5. */
  const leaksIn = (shown) =>
    shown.flatMap(({ agent, text }) =>
      [...text.matchAll(/PRIVATE-([a-z]+)((?:-\d+)+)/g)].flatMap(([, what, ids]) =>
        ids.split('-').includes(`${agent}`) ? [] : what,
      ),
    );
  const [PLAYERS, ITS_NARRATOR] = [6, 6];
  const scenario = ({ omniscient = false, premise = 'You are in an inn.' } = {}) => {
    const brief = { premise: 'You hid PRIVATE-premise-{id}.', goal: 'You want PRIVATE-goal-{id}.' };
    const parts = { spy: { count: 1, ...brief }, guest: { count: 2, ...brief } };
    const narrator = { omniscient, premise: `Mind PRIVATE-plot-${ITS_NARRATOR}.` };
    const script = {
      plot: { premise, parts, order: 'narrator', rounds: 3, narrator },
      ballot: { parts, number: { max: 1e6 }, reveal: 'total', rounds: 2 },
    };
    const people = range(PLAYERS).map((id) => ({ count: 1, fields: { secrets: [`PRIVATE-secret-${id}`] } }));
    return world(0, {}, { population: [...people, NARRATOR], mechanics: { scenes: { script } } });
  };

  /** Players mark their attempts. A discreet narrator keeps the marked ones secret. */
  async function promptsOf(given, mind, isDiscreet = true) {
    const { asked, options } = playing(({ agent, prompt }) => {
      const reply = { witness: null, end: false, amount: 770_000 + agent };
      if (agent !== ITS_NARRATOR)
        return {
          ...reply,
          words: luckOf(prompt) % 2 ? `I take PRIVATE-deed-${agent}-${ITS_NARRATOR}.` : 'I wave openly.',
        };
      return {
        ...reply,
        words: 'It is done.',
        secret: isDiscreet && /Judge this attempt.*PRIVATE/.test(prompt.split('Now:').at(-1)),
      };
    });
    const { metrics } = await simulate({ ...given, minds: mindsOf(mind) }, options);
    expect(metrics.open_plays).toBe(0);
    return asked.map(({ agent, prompt }) => ({ agent, text: prompt.replace(/\b77000(\d)\b/g, 'PRIVATE-ballot-$1') }));
  }

  test.each(['llm', 'generative'])('a premise, goal, secret, hidden deed or ballot in a prompt of %s', async (mind) => {
    const prompts = await promptsOf(scenario(), mind);
    const all = prompts.map(({ text }) => text).join();
    for (const what of ['premise', 'goal', 'secret', 'plot', 'deed', 'ballot'])
      expect(all).toContain(`PRIVATE-${what}`);
    expect(all).toMatch(/player \d: "I wave openly/);
    expect(leaksIn(prompts)).toEqual([]);
  });

  test('any of those, or the part of another, in an observation', async () => {
    const shown = [];
    const watching = defineMind({
      name: 'watching',
      decide({ me, situations: [situation] }) {
        const { seen } = situation;
        const data = JSON.stringify(seen, (key, value) => (key === 'who' ? value?.id : value));
        const text = [data, situation.describe(), JSON.stringify(situation.percepts())].join();
        shown.push({ agent: me.id, data, text: text.replace(/\b77000(\d)\b/g, 'PRIVATE-ballot-$1') });
        if (seen.task === 'judge') situation.act('narrate', { outcome: 'success', words: 'Done.', secret: true });
        if (seen.task === 'answer')
          situation.act(seen.scene, { words: `PRIVATE-deed-${me.id}-${ITS_NARRATOR}`, amount: 770_000 + me.id });
      },
    });
    await simulate({ ...scenario(), minds: [{ use: watching }] }, { workers: 0 });
    expect(shown).toHaveLength(2 * 18 + 12);
    expect(leaksIn(shown)).toEqual([]);
    expect(shown.map(({ data }) => data).join()).not.toMatch(/spy|guest/);
  });

  test('and the search finds each that does leak', async () => {
    const found = async (...given) => new Set(leaksIn(await promptsOf(...given)));
    expect(await found(scenario({ omniscient: true }), 'llm')).toEqual(new Set(['premise', 'goal']));
    expect(await found(scenario(), 'llm', false)).toEqual(new Set(['deed']));
    expect(await found(scenario({ premise: 'All know PRIVATE-secret-0.' }), 'llm')).toEqual(new Set(['secret']));
    const open = scenario();
    open.mechanics.scenes.script.ballot.reveal = 'answers';
    expect(await found(open, 'llm')).toEqual(new Set(['ballot']));
  });

  test('a secret deed, though its witness is', async () => {
    const { asked, options } = played((request) =>
      request.agent === 3
        ? { action: 'narrate', outcome: 'success', words: 'Done.', secret: true, witness: 'p2' }
        : { action: 'game', words: `Deed ${request.agent}.` },
    );
    await simulate(world(3, { parts: inOrder(3), order: 'in-turn', rounds: 2, narrator: {} }), {
      ...options,
      mind: 'llm',
    });
    const knowing = asked.filter(({ prompt }) => prompt.includes('Deed 0.')).map(({ agent }) => agent);
    expect(new Set(knowing)).toEqual(new Set([0, 2, 3]));
  });

  test('a hidden part by its seat', async () => {
    const { run } = await recorded(world(600, { parts: { spy: { count: 1 }, guest: { count: 2 } } }), { ticks: 0 });
    const spies = (await run.table('scenes.seats')).filter(({ part }) => part === 'spy');
    for (const seat of [1, 2, 3])
      expect(Math.abs(spies.filter(({ title }) => title === `player ${seat}`).length - 67)).toBeLessThan(22);
  });
});

test.for(
  [2, 10, 40].flatMap((players) => [
    [players, 'rule', 1],
    [players, 'llm', 2],
  ]),
)(
  'with %i players and a narrator on %s, an action costs %i calls and under 6,000 characters',
  async ([count, mind, calls], { annotate }) => {
    const sentence = 'The ferry is to be cut next spring, and the council meets tonight to decide what can be done. ';
    const brief = { premise: sentence, goal: 'Keep the ferry running, at no cost to yourself.' };
    const game = {
      premise: sentence.repeat(2),
      parts: { member: brief },
      order: 'narrator',
      rounds: Math.ceil(30 / count),
      narrator: {},
    };
    const minds = [{ where: "kind == 'narrator'", use: mind }, { use: 'llm' }];
    const { asked, options } = played((request) => ({
      ...firstOptions(request),
      words: sentence.repeat(2),
      secret: false,
      end: false,
    }));
    const { result, events } = await recorded(
      world(count, game, { minds, fields: { name: { names: 'any' } } }),
      options,
    );
    const actions = (await events('scenes.game')).length;
    expect([actions, asked.length, result.replies.repairs]).toEqual([count * game.rounds, calls * actions, 0]);
    const sizes = range(actions).map(
      (at) =>
        asked
          .filter(({ tick }) => tick === at)
          .map(({ prompt }) => prompt)
          .join('').length,
    );
    const most = Math.max(...sizes);
    expect(most).toBeLessThan(6_000);
    await annotate(`at most ${most} characters`);
  },
);

test.each([
  [{ choices: ['stay', 'tell'], payoff: { stay: 1 } }, 'the payoff for "tell" is missing'],
  [{ choices: ['stay', 'tell'], payoff: { ...PRISONERS, tell: { stay: 1, tel: 2 } } }, 'Did you mean "tell"'],
  [{ payoff: PRISONERS }, 'needs `choices`'],
  [{ choices: ['a', 'b'], number: { max: 1 } }, 'Keep one'],
  [{ order: 'narrator' }, 'needs a `narrator`'],
  [{ premise: 'You have {mony}.' }, 'unknown field "mony"'],
  [{ number: { max: 1 }, payoff: "answerOf('playr')" }, 'Did you mean "player"'],
  [{ number: { max: 1 }, says: ['Hi.'] }, 'talk: true'],
])('the scene %j is refused', (game, message) => {
  expect(() => checkScenario(world(2, game))).toThrow(message);
});

describe('negotiation', () => {
  test('pairs share the gap between their limits, and with no gap none deals', async () => {
    const { result, column } = await recorded('negotiation', { set: { pairs: 30 } });
    const gap = (await column('limit')).reduce((sum, limit, id) => sum + (id < 30 ? -limit : limit), 0);
    expect(result.metrics).toMatchObject({ deals: 1, gains: gap, money_supply: 60_000 + gap });
    expect((await simulate('negotiation', { set: { pairs: 30, worth: 45 } })).metrics).toMatchObject({
      deals: 0,
      gains: 0,
    });
  });

  test("no prompt holds the other's limit", async () => {
    const { asked, options } = played((request) => ({ ...firstOptions(request), amount: request.agent ? 2 : 900 }));
    const { column } = await recorded('negotiation', { ...options, mind: 'llm', set: { cost: 333, worth: 777 } });
    const limits = await column('limit');
    expect(asked).toHaveLength(12);
    for (const { agent, prompt } of asked)
      expect(limits.map((limit) => prompt.includes(`${limit}`))).toEqual([agent === 0, agent === 1]);
  });

  test('a buyer who is interviewed afterwards knows the deal, and only its own limit', async () => {
    const { result, column } = await recorded('negotiation');
    const server = await modelServer({ answer: () => 'It went well.' });
    await interview(result.run, { agent: 1, question: 'How did it go?', ...server.options });
    const [{ prompt }] = server.requests;
    expect(prompt).toContain(`sold for ${result.metrics.price} coins`);
    expect(prompt).toContain(`worth ${(await column('limit'))[1]} coins`);
    expect(prompt).not.toContain('boatyard');
  });

  test('the real small model plays it through', SAMPLED, async (context) => {
    const scenario = { extends: 'negotiation', llm: { temperature: 0, maxOutputTokens: 150 } };
    const run = await recorded(scenario, { ...realModel(context), mind: 'llm', set: { rounds: 2 } });
    expect(run.result).toMatchObject({ status: 'done', metrics: { open_plays: 0 } });
    const lines = await linesOf(run);
    expect(new Set(lines.filter(({ type }) => type === 'answer').map(({ speaker }) => speaker))).toEqual(
      new Set([0, 1]),
    );
    expect(lines.at(-1).type).toBe('ending');
  });
});

test('in public-goods free riders wear contributions down, and without them none fall', async () => {
  const path = async (set) =>
    (await recorded('public-goods', { set: { agents: 80, ...set } })).run.metric('contribution').slice(1);
  const falling = await path({});
  falling.slice(1).forEach((mean, at) => expect(mean).toBeLessThanOrEqual(falling[at]));
  expect(falling.at(-1)).toBeLessThan(0.6 * falling[0]);
  expect(await path({ free_riders: 0 })).toEqual(Array(10).fill(15));
  const { metrics } = await simulate('public-goods', { set: { free_riders: 0 } });
  expect(metrics.earnings).toBe(10 * (20 - 15 + 1.6 * 15));
});
