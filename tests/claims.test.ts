import fc from 'fast-check';
import {
  checkScenario,
  claims,
  defineMechanic,
  defineMind,
  fork,
  integer,
  number,
  scenarioJsonSchema,
  simulate,
  text,
  z,
} from 'populace';
import { describe, expect, test } from 'vitest';

import { pooled, range, recorded } from './recorded.js';
import { opened } from './runs.js';
import { workspace } from './workspace.js';

/** Ana tells Ben, Ben Cy and Cy Di. Ana also tells Flo, who trusts nobody. Eve has no ties. */
const VILLAGE = {
  'people.csv': 'key,name,open\na,Ana Roy,1\nb,Ben Roy,1\nc,Cy Lam,1\nd,Di Oz,1\ne,Eve Um,1\nf,Flo Yu,0\n',
  'ties.csv': 'from,to\na,b\nb,c\nc,d\na,f\nf,d\n',
  'village.yaml': `
clock: { run: 6 }
population: { from: people.csv }
network: { edges: { from: ties.csv, id: key } }
schedule: simultaneous
mechanics:
  claims: { trust: open, talk: 1, acting: 1 }
events:
  - { at: 0, where: name == 'Ana Roy', tell: { claim: closure, text: The mill is closing., truth: false, source: a driver, action: Leave } }
metrics:
  aware: { count: knows('closure') }
  believing: { count: believes('closure') }
`,
};

const village = (options, more = '') =>
  recorded(workspace({ ...VILLAGE, 'more.yaml': `extends: ./village.yaml\n${more}` }).path('more.yaml'), options);
const links = ({ chain }) => chain.map(({ tick, from, agent }) => [tick, from?.name ?? null, agent.name]);

describe.each(['full', 'metrics'])('why, recorded at the level %s', (record) => {
  test('returns the planted chain', async () => {
    const { run, result } = await village({ record });
    const why = await run.why('di', 'closure');
    expect(links(why)).toEqual([
      [0, null, 'Ana Roy'],
      [0, 'Ana Roy', 'Ben Roy'],
      [1, 'Ben Roy', 'Cy Lam'],
      [2, 'Cy Lam', 'Di Oz'],
    ]);
    expect(why).toMatchObject({
      standing: 'believes',
      origin: [{ type: 'intervention' }],
      claim: { truth: false, source: 'a driver' },
    });
    const flo = await run.why('Flo Yu', 'closure');
    expect([flo.standing, flo.chain.at(-1).believed]).toEqual(['heard', null]);
    expect((await run.why('Eve', 'closure')).standing).toBe('unaware');
    expect((await run.why('Di', 'closure', { at: 2 })).standing).toBe('unaware');
    expect(result.metrics).toMatchObject({
      aware: 5,
      believing: 4,
      reach: 5,
      cascade_size: 4,
      cascade_depth: 3,
      cascade_breadth: 1,
    });
  });

  test('leaves out the tellers who were not believed', async () => {
    // Flo believes it from the start and tells Di in every tick, but nobody credits her.
    const more = `mechanics: { claims: { credibility: open } }
events: [{ at: 0, where: name == 'Flo Yu', tell: { claim: closure } }]`;
    const { run, events } = await village({ record }, more);
    const toDi = (await events('claims.heard')).filter(({ agent }) => agent === 3);
    expect(toDi[0]).toMatchObject({ tick: 0, detail: { from: 5 } });
    expect((await run.why('Di Oz', 'closure')).chain.map(({ agent }) => agent.id)).toEqual([0, 1, 2, 3]);
  });

  test('follows any event back and forward, as the table of events has it', async () => {
    const { run } = await recorded('rumour-correction', {
      record,
      set: { agents: 40, corrected: 3, audience: 0.1 },
      ticks: 8,
    });
    const all = await run.table('events');
    for (const { id } of all.filter(({ id }) => id < 10 || id % 23 === 0)) {
      const back = [id];
      while (all[back[0]].cause !== null) back.unshift(all[back[0]].cause);
      expect((await run.causes(id)).map((event) => event.id)).toEqual(back);
      const after = new Set([id]);
      for (const event of all)
        if (after.has(event.cause) || after.has(JSON.parse(event.detail)?.during)) after.add(event.id);
      expect([id, ...(await run.consequences(id)).followed.map((event) => event.id)]).toEqual([...after]);
    }
  });
});

test('every adoption points at a hearing, and the tree, the chains and the metrics agree', async () => {
  const { run, result, events, column } = await recorded('rumour', { set: { agents: 1_000, forget: 0.2 }, ticks: 25 });
  const heard = new Map((await events('claims.heard')).map((event) => [event.id, event]));
  const adoptions = await events('claims.believed');
  expect(adoptions.filter(({ agent, cause }) => heard.get(cause)?.agent !== agent)).toEqual([]);
  const { nodes, complete } = await run.familyTree('closure');
  expect([complete, nodes.length]).toEqual([true, adoptions.length]);
  const [roots, sizes, widths] = [new Map(), {}, {}];
  for (const { event, parent, depth } of nodes) {
    const root = roots.set(event, roots.get(parent) ?? event).get(event);
    sizes[root] = (sizes[root] ?? 0) + 1;
    widths[`${root} ${depth}`] = (widths[`${root} ${depth}`] ?? 0) + 1;
  }
  expect(result.metrics).toMatchObject({
    cascade_size: Math.max(...Object.values(sizes)),
    cascade_breadth: Math.max(...Object.values(widths)),
    cascade_depth: Math.max(...nodes.map(({ depth }) => depth)),
  });
  const beliefs = await column('belief');
  const standings = new Set();
  for (const agent of range(40)) {
    const { standing, chain } = await run.why(agent, 'closure');
    standings.add(standing);
    expect(standing === 'believes').toBe(beliefs[agent] === 'believes');
    const node = nodes.findLast((each) => each.agent === agent);
    if (node) expect([chain.length - 1, chain.at(-1).believed]).toEqual([node.depth, node.event]);
  }
  expect(standings).toContain('dropped');
  expect(await run.familyTree('closure', { limit: 7 })).toMatchObject({ nodes: nodes.slice(0, 7), complete: false });
});

test('witnesses are independent sources, and those who read one paper are not', async () => {
  const sources = async (tell) => {
    const more = `events: [{ at: 0, where: name == 'Cy Lam', tell: { claim: closure${tell} } }]
metrics: { behind: { mean: sources('closure'), where: name == 'Ben Roy' } }`;
    return (await village({}, more)).result.metrics.behind;
  };
  expect([await sources(''), await sources(', firsthand: true'), await sources(', source: the paper')]).toEqual([
    1, 2, 2,
  ]);
});

test('acting is recorded once for each believer, and follows from the belief', async () => {
  const { events } = await village();
  const acted = await events('claims.acted');
  expect(acted.map(({ cause }) => cause)).toEqual((await events('claims.believed')).map(({ id }) => id));
});

test('on a directed network a claim reaches followers, and not those followed', async () => {
  const reach = async (name) => {
    const more = `network: { edges: { from: ties.csv, id: key }, directed: true }
events: [{ at: 0, where: name == '${name}', tell: { claim: other, text: Other. } }]
metrics: { other: { count: knows('other') } }`;
    return (await village({}, more)).result.metrics.other;
  };
  expect([await reach('Ana Roy'), await reach('Cy Lam')]).toEqual([1, 3]);
});

test('workers change nothing', async () => {
  const hash = async (options) =>
    (await simulate('rumour-correction', { set: { agents: 300 }, ticks: 20, ...options })).hash;
  expect(await hash(pooled(2))).toBe(await hash({ workers: 0 }));
});

test('a fork can tell a new claim, and keeps the chains of its parent', async () => {
  const { run } = await village();
  const { path } = workspace({
    'news.yaml': "- { where: name == 'Di Oz', tell: { claim: denial, text: It stays., corrects: closure } }",
  });
  const child = opened(
    (await fork(run.file, { at: 3, events: path('news.yaml'), out: path('fork.sqlite'), workers: 0 })).run,
  );
  expect((await child.why('Ana', 'denial')).chain.map(({ agent }) => agent.id)).toEqual([3, 2, 1, 0]);
  const old = await child.why('Cy', 'closure');
  expect(old).toMatchObject({
    standing: 'dropped',
    dropped: { type: 'claims.doubted' },
    chain: (await run.why('Cy', 'closure')).chain,
  });
});

test('a mind reads the claim in words, without its truth, and can believe what trust did not', async () => {
  const read = [];
  const credulous = defineMind({
    name: 'credulous',
    decide({ situations: [situation] }) {
      if (!situation) return;
      read.push(situation.describe());
      situation.act('believe', { claim: 0 });
      situation.act('pass_on', { claim: 0 });
    },
  });
  const { run, result } = await recorded({
    clock: { run: 3 },
    population: 2,
    schedule: 'simultaneous',
    mechanics: { claims: { trust: 0 } },
    minds: [{ use: credulous }],
    events: [{ at: 0, where: 'id == 0', tell: { claim: 'fire', text: 'A fire!', truth: false } }],
  });
  expect(result.metrics.cascade_size).toBe(2);
  expect(read).toContainEqual(expect.stringMatching(/"A fire!".*someone you know.*not convinced.*\n.*one person/));
  expect(read.join()).not.toContain('false');
  expect((await run.why(1, 'fire')).chain.map(({ from }) => from?.id)).toEqual([undefined, 0]);
});

test('another mechanic can make dozens of claims in mid-run and carry them, with no network', async () => {
  const relay = defineMechanic({
    name: 'relay',
    uses: { claims },
    advance({ agents, claims, clock, random }) {
      claims.seed(agents.at(0), claims.add(`news${clock.tick}`, { text: `News ${clock.tick}.` }).id);
      for (const at of [1, 0])
        for (const { id } of claims.believed(agents.at(at)))
          claims.tell(agents.at(at), [agents.at(at + 1)], id, random);
    },
  });
  const unsaid = { population: 4, schedule: 'simultaneous', mechanics: { claims: {}, relay } };
  await expect(recorded(unsaid)).rejects.toThrow(/"relay" carries claims. Add gossip: false/);
  const mechanics = { claims: { gossip: false, trust: 1 }, relay };
  const { run } = await recorded({ clock: { run: 40 }, population: 4, schedule: 'simultaneous', mechanics });
  expect(await run.claims()).toHaveLength(40);
  expect((await run.why(2, 'news30')).chain.map(({ tick, agent }) => [tick, agent.id])).toEqual([
    [30, 0],
    [30, 1],
    [31, 2],
  ]);
  expect((await run.why(3, 'news0')).standing).toBe('unaware');
});

test('declared notes read back as they were made', async () => {
  const optional = (values) => fc.option(values, { nil: undefined });
  const detail = fc.record({ count: optional(fc.maxSafeNat()), words: optional(fc.string({ unit: 'grapheme' })) });
  const details = fc.sample(detail, { seed: 1, numRuns: 20_000 });
  const noting = defineMechanic({
    name: 'noting',
    notes: { seen: { detail: { count: integer(), words: text() } } },
    setup: ({ note }) => details.forEach((detail) => note('seen', { detail })),
  });
  const { events, run } = await recorded({
    clock: { run: 1 },
    population: 1,
    schedule: 'simultaneous',
    mechanics: { noting },
  });
  expect((await events('noting.seen')).map(({ detail }) => JSON.stringify(detail))).toEqual(
    details.map((each) => JSON.stringify(each)),
  );
  expect(await run.query('SELECT (SELECT count(*) FROM note_packs) > 1 AS split, count(*) AS n FROM notes')).toEqual([
    { split: 1, n: 20_000 },
  ]);
});

describe('interventions that a mechanic declares', () => {
  const weather = defineMechanic({
    name: 'weather',
    globals: { rain: number() },
    metrics: { rain: ({ globals }) => globals.rain },
    interventions: {
      storm: {
        description: 'Rain falls.',
        to: 'world',
        takes: z.strictObject({ rain: z.number() }),
        apply: ({ globals }, { rain }) => void (globals.rain = rain),
      },
    },
  });
  const world = (event) => ({
    clock: { run: 3 },
    population: 2,
    schedule: 'simultaneous',
    mechanics: { weather },
    events: [event],
  });

  test('one can be done to the world, and then chooses nobody', async () => {
    expect((await recorded(world({ at: 1, storm: { rain: 7 } }))).run.metric('rain')).toEqual([0, 0, 7, 7]);
    await expect(simulate(world({ at: 1, count: 1, storm: { rain: 7 } }))).rejects.toThrow('`count` chooses agents');
  });

  test('the built-in ones are in the JSON Schema', () => {
    expect(JSON.stringify(scenarioJsonSchema().properties.events)).toContain('firsthand');
  });

  test.each([
    ["metrics: { a: { share: knows('clsoure') } }", /:2:30 +unknown claim "clsoure". Did you mean "closure"/],
    ['metrics: { a: { share: knows(3) } }', /:2:\d+ +knows\(…\) takes the name of one claim/],
    ['events: [{ at: 1, tel: { claim: closure } }]', /:2:19 +unknown key "tel". Did you mean "tell"/],
    ['events: [{ at: 1, tell: { claim: closur } }]', /:2:34 +unknown claim "closur"/],
    ['events: [{ at: 1, tell: { claim: closure, txet: a } }]', /unknown key "txet". Did you mean "text"/],
    ['events: [{ at: 1, tell: { claim: closure, text: Other. } }]', /"closure" is defined already/],
    ['events: [{ at: 1, set: { belief: believes } }]', /:2:\d+ +"belief" follows from .* tell/],
    ['mechanics: { claims: { start: { belief: believes } } }', /:2:\d+ +"belief" follows from .* tell/],
    ['events: [{ at: 1, tell: { claim: b, text: B., corrects: c } }]', /unknown claim "c"/],
    ['events: [{ at: 2, tell: { claim: b, text: B. } }, { at: 1, tell: { claim: b } }]', /may come before/],
    [
      'events: [{ at: 2, tell: { claim: b, text: B. } }, { at: 1, tell: { claim: c, text: C., corrects: b } }]',
      /may come before/,
    ],
  ])('%s is refused at its place', async (line, message) => {
    const file = workspace({ ...VILLAGE, 'bad.yaml': `extends: ./village.yaml\n${line}\n` }).path('bad.yaml');
    await expect((async () => checkScenario(file))()).rejects.toThrow(message);
  });
});

test('the command prints chains as text and JSON, and refuses what the run does not have', async () => {
  const { run } = await village();
  const why = (...given) => workspace().populace('why', run.file, ...given);
  expect(why('--agent', 'Di Oz', '--claim', 'closure').stdout).toMatch(/tick 2 +Cy Lam \(2\) told Di Oz \(3\)/);
  expect(why('--claim', 'closure').stdout).toContain('\n      Di Oz (3), tick 2');
  expect(
    JSON.parse(why('--agent', '2', '--claim', 'closure', '--forward', '--json').stdout).counts['claims.believed'],
  ).toBe(1);
  expect(why('--event', '99999')).toMatchObject({ status: 2, stderr: expect.stringContaining('no event 99999') });
  await expect(run.why('Roy', 'closure')).rejects.toThrow('fits 2 agents. Give an id: 0 (Ana Roy), 1 (Ben Roy).');
  await expect(run.why('Ana Rot', 'closure')).rejects.toThrow('Did you mean "Ana Roy"?');
  await expect(run.why(6, 'closure')).rejects.toThrow('The ids run from 0 to 5.');
  await expect(run.why(0, 'closer')).rejects.toThrow('Did you mean "closure"?');
});
