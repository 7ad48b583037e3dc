import { readdirSync, readFileSync, renameSync, rmSync } from 'node:fs';

import { fork, growTrunk, InputError, listScenarios, loadScenario, resume, simulate, verify } from 'populace';
import { describe, expect, test } from 'vitest';

import { historyOf, inFile } from './files.js';
import { moduleOf, pooled, smallIn } from './recorded.js';
import { opened } from './runs.js';
import { workspace } from './workspace.js';

function stoppingAfter(last) {
  const stop = new AbortController();
  return { signal: stop.signal, onTick: ({ tick }) => void (tick === last && stop.abort('the test said so')) };
}

const verdictOf = async (file, options?) => (await verify(file, options)).verdict;

describe.each(listScenarios())('$name', ({ name }) => {
  const set = smallIn(name);

  test('resumes, forks and verifies, at both levels', async () => {
    const { path } = workspace();
    const options = { set, ticks: 6, seed: 7, workers: 0 };
    const whole = await simulate(name, { ...options, out: path('whole.sqlite') });
    const middle = Math.floor(whole.ticks / 2);
    const stopped = await simulate(name, {
      ...options,
      ...stoppingAfter(middle),
      record: 'metrics',
      out: path('stopped.sqlite'),
    });
    expect(stopped).toMatchObject({ status: 'stopped', ticks: middle });

    const { hash, ticks, turns, agents, metrics } = whole;
    const history = await historyOf(whole.run);
    for (const result of [await resume(stopped.run), await fork(whole.run, { at: middle, out: path('fork.sqlite') })]) {
      expect(result).toMatchObject({ status: 'done', hash, ticks, turns, agents, metrics });
      expect(await historyOf(result.run)).toEqual(history);
      expect(await verify(result.run)).toMatchObject({ verdict: 'identical', hash, ticks });
    }
  });
});

const talk = {
  params: { agents: 40, confidence: 0.1 },
  clock: { start: '2027-02-13T06:00', step: '1h', run: 12 },
  population: { count: '$agents' },
  network: { random: { degree: 4 } },
  schedule: 'shuffled',
  mechanics: { opinion: { confidence: '$confidence' } },
  events: [{ every: 3, count: 1, remove: true }],
  metrics: { spread: { spread: 'opinion.opinion' } },
};
const sparse = {
  ...talk,
  clock: { step: '1m', run: '7h' },
  schedule: { 'event-time': { delay: '2h', random: false } },
  events: [],
};

/** Runs into a folder of the test's own. */
function runner() {
  const place = workspace();
  let count = 0;
  const out = () => place.path(`${count++}.sqlite`);
  return { ...place, out, run: (scenario, options = {}) => simulate(scenario, { workers: 0, out: out(), ...options }) };
}

describe('resume', () => {
  test.each([
    ['ticks', talk, 15],
    ['event time, whose last tick was cut short', sparse, 7],
  ])('extends a run that is done, under %s', async (_, scenario, ticks) => {
    const { run } = runner();
    const short = await run(scenario);
    expect(await resume(short.run, { ticks, ...pooled(2) })).toMatchObject({ ticks, status: 'done' });
    expect(await historyOf(short.run)).toEqual(await historyOf((await run(scenario, { ticks })).run));
    expect(await verdictOf(short.run)).toBe('identical');
  });

  test('leaves alone a run that is done, or whose stop condition held, and refuses a shorter total', async () => {
    const { run: file, hash } = await runner().run({ ...talk, stop: 'tick >= 4' });
    const bytes = readFileSync(file);
    expect(await resume(file, { ticks: 9 })).toMatchObject({ hash, notes: [expect.stringContaining('done already')] });
    await expect(resume(file, { ticks: 3 })).rejects.toThrow(/4 ticks already/);
    expect(readFileSync(file).equals(bytes)).toBe(true);
  });

  test('finds a checkpoint where a run was stopped between ticks', async () => {
    const { run: file } = await runner().run(talk, { record: 'metrics', ...stoppingAfter(5) });
    const last = 'SELECT max(tick) FROM ticks WHERE progress NOT NULL';
    expect(inFile(file, (database) => database.prepare(last).pluck().get())).toBe(5);
  });

  test('goes on after a nearly full disk, a failure, and a size cap', async () => {
    const { run, out } = runner();
    const history = await historyOf((await run(talk)).run);
    const full = await run(talk, { minFreeBytes: Infinity });
    const failed = out();
    const onTick = ({ tick }) => expect(tick).toBeLessThan(4);
    await expect(simulate(talk, { out: failed, onTick })).rejects.toThrow();
    const capped = await run(talk, { maxBytes: 1, ...stoppingAfter(5) });
    const files = [full.run, failed, capped.run];
    expect(files.map((file) => opened(file).status)).toEqual(['stopped', 'failed', 'stopped']);
    for (const file of files) {
      await resume(file);
      expect(await historyOf(file)).toEqual(history);
      expect(await verdictOf(file)).toBe('identical');
    }
  });

  test('and fork need none of the original files, even to draw newcomers from one', async () => {
    const { path, folder } = workspace({
      'study/people.csv': 'age\n20\n35\n50\n65\n',
      'study/s.yaml': JSON.stringify({
        ...talk,
        population: { from: 'people.csv', count: '$agents' },
        events: [{ at: 8, add: 5 }],
      }),
    });
    const { hash } = await simulate(path('study/s.yaml'));
    await simulate(path('study/s.yaml'), { out: path('a.sqlite'), ...stoppingAfter(3) });
    rmSync(path('study'), { recursive: true });
    expect((await fork(path('a.sqlite'), { at: 2, out: path('b.sqlite') })).hash).toBe(hash);
    expect((await resume(path('a.sqlite'))).hash).toBe(hash);
    expect(readdirSync(folder)).toEqual(['a.sqlite', 'b.sqlite']);
    rmSync(path('a.sqlite'));
    expect(await verdictOf(path('b.sqlite'))).toBe('identical');
  });
});

describe('recorded answers', () => {
  const polling = {
    clock: { run: 6 },
    population: { count: 5 },
    schedule: 'simultaneous',
    mechanics: { poll: { use: moduleOf('asking#poll') } },
    minds: [{ use: moduleOf('asking#deliberate') }],
  };
  /** Gives answers that differ at every call, until its budget is spent. */
  const answerer = (budget = Infinity, asked = []) => ({
    asked,
    answer({ key, content }) {
      if (asked.length >= budget) throw new Error('the budget is spent');
      return content.thought ? asked.push(key) % 2 === 0 : `${asked.push(key)}`;
    },
  });

  test('are never asked for again, also those of a tick that was dropped', async () => {
    const { asked, answer } = answerer(23);
    const { run: file, status } = await runner().run(polling, { answer });
    expect(status).toBe('stopped');
    const { model } = await resume(file, { answer: answerer(Infinity, asked).answer });
    expect([asked.length, new Set(asked).size, model.calls]).toEqual([60, 60, 60]);
    expect(await verdictOf(file)).toBe('identical');
  });

  test('serve a fork wherever the same question comes up, also after it is resumed', async () => {
    const { run, out } = runner();
    const parent = await run(polling, { answer: answerer().answer });
    const same = await fork(parent.run, { at: 2, out: out(), ...stoppingAfter(3) });
    expect(await resume(same.run)).toMatchObject({ status: 'done', hash: parent.hash });

    const { asked, answer } = answerer();
    const changed = await fork(parent.run, { at: 4, events: [{ add: 1 }], out: out(), answer });
    // In tick 4 only the newcomer's two questions are new. In tick 5 everybody sees another count of votes.
    expect(asked).toHaveLength(2 + 12);
    rmSync(parent.run);
    expect(await opened(changed.run).table('calls')).toHaveLength(4 * 10 + 2 * 12);
    expect([await verdictOf(same.run), await verdictOf(changed.run)]).toEqual(['identical', 'identical']);
  });

  test('are missed by verify if one is taken out', async () => {
    const { run: file } = await runner().run(polling, { answer: answerer().answer });
    inFile(file, 'DELETE FROM calls WHERE tick = 2 AND agent = 1');
    expect(await verify(file)).toMatchObject({ verdict: 'different', tick: 3, field: 'calls' });
  });
});

describe('a fork has the history of a fresh run with its change scheduled', () => {
  const change = { confidence: 0.6 };
  const set = { 'opinion.opinion': 'random()' };
  test.each([
    ['a param', talk, { at: 5, set: { confidence: '0.6' } }, [{ at: 5, change }]],
    [
      'a setting',
      talk,
      { at: '5h', set: { 'opinion.confidence': '0.6' } },
      [{ at: 5, change: { 'opinion.confidence': 0.6 } }],
    ],
    ['at a date between ticks', talk, { at: '2027-02-13T10:30', set: change }, [{ at: '270m', change }]],
    ['at the start', talk, { at: 0, events: [{ count: 5, set }] }, [{ at: 0, count: 5, set }]],
    ['at tick 1', talk, { at: 1, events: [{ add: 3 }] }, [{ at: 1, add: 3 }]],
    ['later, and again', talk, { at: 4, events: [{ at: 6, every: 2, add: 1 }] }, [{ at: 6, every: 2, add: 1 }]],
    ['on a condition', talk, { at: 6, events: [{ when: 'tick > 2', add: 1 }] }, [{ at: 6, when: 'tick > 2', add: 1 }]],
    ['between two timers', sparse, { at: '3h', events: [{ add: 2 }] }, [{ at: '3h', add: 2 }]],
  ])('%s', async (_, scenario, options, events) => {
    const { run, out } = runner();
    const parent = await run(scenario);
    const fresh = await run({ ...scenario, events: [...scenario.events, ...events] });
    const forked = await fork(parent.run, { ...options, out: out() });
    expect(forked.hash).not.toBe(parent.hash);
    expect(await historyOf(forked.run)).toEqual(await historyOf(fresh.run));
    expect(await verdictOf(forked.run)).toBe('identical');
  });

  test('also a fork of a fork, from before or after the first change, and a fork that was stopped', async () => {
    const { run, out } = runner();
    const first = await fork((await run(talk, { record: 'metrics' })).run, { at: 4, set: change, out: out() });
    for (const at of [2, 8]) {
      const second = await fork(first.run, { at, events: [{ add: 2 }], out: out(), ...stoppingAfter(9) });
      await resume(second.run);
      const fresh = await run({ ...talk, events: [...talk.events, { at: 4, change }, { at, add: 2 }] });
      expect(await historyOf(second.run)).toEqual(await historyOf(fresh.run));
      expect(await verdictOf(second.run)).toBe('identical');
    }
  });

  test('and so has each branch of a trunk in memory', async () => {
    const trunk = await growTrunk(loadScenario(talk), { at: 5, seed: 3 });
    for (const confidence of [0.6, 0.3]) {
      const ticks = [];
      const branch = await trunk.branch({ set: { confidence }, onTick: ({ tick }) => ticks.push(tick) });
      const fresh = await simulate(
        { ...talk, events: [...talk.events, { at: 5, change: { confidence } }] },
        { seed: 3 },
      );
      expect([branch.run, branch.hash, ticks[0]]).toEqual([null, fresh.hash, 4]);
    }
  });
});

test('a fork refuses, by name and before it writes, what it cannot do', async () => {
  const { run, populace, write, path, folder } = runner();
  await run(talk);
  write('e.yaml', 'events:\n  - { at: 2, add: 1 }\n');
  const { status, stderr } = populace('fork', '0.sqlite', '--at', '5', '--set', 'agents=9');
  expect([status, stderr]).toEqual([2, expect.stringContaining('--set agents  "agents" cannot change in mid-run')]);
  for (const [options, message] of [
    [{ set: { confidnce: '1' } }, 'Did you mean "confidence"?'],
    [{ set: { confidence: '-1' } }, '`confidence` must be'],
    [{ at: '13' }, 'It has ticks 0 to 12'],
    [{ at: '2d' }, 'to 2027-02-13T18:00:00'],
    [{ events: path('e.yaml') }, 'e.yaml:2:11  this is before the fork'],
    [{ out: path('0.sqlite'), overwrite: true }, 'would be lost'],
    [{ at: 12, set: { confidence: 0.5 } }, 'before its changes could happen'],
    [{ ticks: 5, set: { confidence: 0.5 } }, 'before its changes could happen'],
  ]) {
    const error = await fork(path('0.sqlite'), { at: 5, out: path('f.sqlite'), ...options }).catch((thrown) => thrown);
    expect([error instanceof InputError, error.message]).toEqual([true, expect.stringContaining(message)]);
  }
  expect(readdirSync(folder)).toEqual(['0.sqlite', 'e.yaml']);
});

test('a fork refuses a param that only past events read, and takes it while one is to come', async () => {
  const { run, out } = runner();
  const params = { ...talk.params, newcomers: 1 };
  const { run: file } = await run({ ...talk, params, events: [{ name: 'arrival', at: 4, add: '$newcomers' }] });
  const forkAt = (at) => fork(file, { at, set: { newcomers: 5 }, out: out() });
  expect((await forkAt(3)).agents).toBe(45);
  for (const at of [4, 5]) await expect(forkAt(at)).rejects.toThrow(/"newcomers" cannot change .* event "arrival"/);
});

test('a fork says what it changed, and keeps each state of a file of events that was edited between forks', async () => {
  const { run, out, write, path, populace } = runner();
  write('e.yaml', '- { add: 1 }');
  const first = await fork((await run(talk)).run, { at: 3, events: path('e.yaml'), out: out() });
  write('e.yaml', '- { add: 2 }');
  const args = ['--at', '12', '--ticks', '13', '--events', 'e.yaml', '--set', 'confidence=0.5', '--out', 'f.sqlite'];
  expect(populace('fork', first.run, ...args).stdout).toContain('From tick 11 on:');
  expect(populace('info', 'f.sqlite').stdout).toMatch(
    /fork added +\{"at":12,"add":2\}[^]*at tick 12: confidence = 0.5/,
  );
  const { files } = await opened(path('f.sqlite')).unpack(path('study'));
  expect(files.slice(1).map((file) => readFileSync(file, 'utf8'))).toEqual(['- { add: 1 }', '- { add: 2 }']);
});

test("a run's module runs only unchanged, and only from where the user has named it", async () => {
  // The comment makes it a module that no earlier test has run.
  const code = `import { defineMechanic, integer } from 'populace';
    import { appendFileSync } from 'node:fs';
    appendFileSync('loaded', 'x'); // ${crypto.randomUUID()}
    export default defineMechanic({ name: 'm', globals: { n: integer() }, advance: ({ globals }) => void globals.n++ });`;
  const scenario = 'population: { count: 2 }\nschedule: simultaneous\nclock: { run: 3 }\nmechanics: { ./lib/m.ts: {} }';
  const { path, write, populace, folder } = workspace({ 'old/lib/m.ts': code, 'old/s.yaml': scenario });
  const outcome = (...args) => {
    const { status, stdout, stderr } = populace(...args);
    return `${status} ${stdout}${stderr}`;
  };
  expect(outcome('run', 'old/s.yaml', '--out', 'r.sqlite', '--record', 'metrics')).toMatch(/^0/);
  expect(outcome('verify', 'r.sqlite')).toMatch(/^0 identical/);

  // To another user the recorded path is a stranger's word, though the file is there.
  rmSync(path('loaded'));
  const own = process.env.XDG_STATE_HOME;
  process.env.XDG_STATE_HOME = path('colleague');
  try {
    expect(outcome('verify', 'r.sqlite')).toMatch(/^1 cannot check.*lib.m\.ts/);
    expect(readdirSync(folder)).not.toContain('loaded');
    renameSync(path('old'), path('new'));
    expect(outcome('resume', 'r.sqlite', '--ticks', '5', '--modules', 'new')).toMatch(/^0/);
    expect(outcome('export', 'r.sqlite', '--table', 'agents', '--at', '1')).toMatch(/^0/);
    write('new/lib/m.ts', code.replace('n++', 'n--'));
    expect(outcome('fork', 'r.sqlite', '--at', '1', '--modules', 'new')).toMatch(/^2 .*no unchanged m\.ts/);
  } finally {
    process.env.XDG_STATE_HOME = own;
  }
});
