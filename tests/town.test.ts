import { defineMind, interviewPrompt, loadScenario, simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { mean, pooled, range, recorded } from './recorded.js';

const HOST = 0;
const outcome = async (name, set, options = {}) => (await simulate(name, { set, workers: 0, ...options })).metrics;
const rows = async (run, where) =>
  (await run.query(`select * from events where ${where} order by id`)).map((event) => ({
    ...event,
    detail: JSON.parse(event.detail),
  }));

describe('town', () => {
  test('over 20 seeds, the party is heard of only in recorded talk, and guests come because they heard', async () => {
    // A longer step keeps the test short. The conversations are the same, with several lines in a tick.
    const scenario = loadScenario({ extends: 'town', clock: { step: '30m', run: '40h' }, metrics: { activity: null } });
    const attendance = [];
    for (const seed of range(20)) {
      const { result, run } = await recorded(scenario, { seed: seed + 1 });
      const all = await rows(run, "type like 'talk.%' or type like 'claims.%' or type = 'town.came'");
      const byId = new Map(all.map((event) => [event.id, event]));
      const hearings = all.filter(({ type, detail }) => type === 'claims.heard' && detail.claim === 'party');
      const [first, ...later] = hearings;
      expect(first.agent).toBe(HOST);
      const knowers = new Set([HOST]);
      for (const { agent, detail } of later) {
        const line = byId.get(detail.during);
        expect(line).toMatchObject({ type: expect.stringMatching(/^talk\./), agent: detail.from, rejected: null });
        expect(line.detail.words).toContain('lantern party');
        expect(knowers).toContain(line.agent);
        knowers.add(agent);
      }
      expect(result.metrics.party_aware).toBe(knowers.size);

      const guests = all.filter(({ type, agent }) => type === 'town.came' && agent !== HOST);
      expect(guests).toHaveLength(result.metrics.party_attendance);
      for (const { agent, cause } of guests) {
        const promise = byId.get(cause);
        expect(promise).toMatchObject({ type: 'claims.acted', agent, detail: { claim: 'party' } });
        expect(byId.get(promise.detail.during)).toMatchObject({ type: 'talk.accept', agent });
      }
      attendance.push(guests.length);
    }
    expect(mean(attendance)).toBeGreaterThan(1);
  }, 120_000);

  test('with talk off, only the host knows, nobody comes and no tie is made, in any of 20 seeds', async () => {
    const scenario = loadScenario({ extends: 'town', clock: { step: '1h' } }, { set: { talk: false } });
    const { tie_density } = (await simulate(scenario, { ticks: 0 })).metrics;
    for (const seed of range(20)) {
      const { metrics } = await simulate(scenario, { seed: seed + 1, workers: 0 });
      expect(metrics).toMatchObject({ party_aware: 1, candidacy_aware: 1, party_attendance: 0, tie_density });
    }
  });

  test('people sleep at night and work by day, speakers share a room, and few turns are taken', async () => {
    const { result, run } = await recorded('town');
    const at = async (hours) => run.table('agents', { at: 30 * (hours - 5) });
    const doing = async (hours, what) => (await at(hours)).filter(({ activity }) => activity === what).length;
    expect(await doing(27, 'sleep')).toBe(25);
    expect(await doing(11, 'sleep')).toBe(0);
    expect(await doing(11, 'work')).toBeGreaterThan(15);
    for (const { tick, agent, detail } of (await rows(run, "type = 'talk.talk' and rejected is null")).slice(0, 15)) {
      const people = await run.table('agents', { at: tick });
      expect(people[agent].place_id).toBe(people[detail.to].place_id);
    }
    expect(result.turns / 25 / 48).toBeLessThan(2.5);
    expect(result.metrics.tie_density).toBeGreaterThan(run.metric('tie_density')[0]);
    const [before, after] = [await at(5), await at(53)];
    expect(after.some(({ bridge }, id) => bridge !== before[id].bridge)).toBe(true);
  });

  test('strangers do not speak of a shared past, and an interview recalls meetings and the party', async () => {
    const { run } = await recorded({ extends: 'town', clock: { step: '10m' } });
    const lines = await rows(run, "type like 'talk.%' and rejected is null");
    const meeting = new Set();
    const firstWords = lines.flatMap(({ type, agent, detail: { to, words } }) => {
      const isFirst = /only ever nod|never spoken|Mind if I say hello/.test(words);
      if (type === 'talk.talk') for (const each of [agent, to]) meeting[isFirst ? 'add' : 'delete'](each);
      return meeting.has(agent) ? words : [];
    });
    expect(firstWords.length).toBeGreaterThan(100);
    expect(firstWords.filter((words) => /book of yours|your cat|last time|last month/.test(words))).toEqual([]);

    const people = await run.table('agents');
    const recalled = async (agent) =>
      (await interviewPrompt(run, { agent, question: 'How was your week?' })).messages.at(-1).content;
    const guests = (await rows(run, "type = 'town.came'")).map(({ agent }) => agent);
    const went = 'You went to "the lantern party", at "The Boathouse", yesterday at 18:00.';
    expect(await recalled(guests.find((id) => id !== HOST))).toContain(went);
    expect(await recalled(people.find(({ id }) => !guests.includes(id)).id)).not.toContain(went);
    const { agent, detail } = lines.findLast(({ type }) => type === 'talk.talk');
    const partners = lines.flatMap((line) =>
      line.agent === agent ? line.detail.to : line.detail.to === agent ? line.agent : [],
    );
    const words = await recalled(agent);
    expect(words).toContain(`You last talked with "${people[detail.to].name}"`);
    expect(words).toContain(`You live at "${people[agent].address}`);
    for (const { id, name } of people) if (!partners.includes(id)) expect(words).not.toContain(`with "${name}"`);
  });

  test('another schedule is refused, with the one to use', () => {
    expect(() => loadScenario({ extends: 'city', schedule: 'shuffled' })).toThrow('Set schedule: when-free.');
  });

  test('workers do not change it', async () => {
    const scenario = loadScenario({ extends: 'town', clock: { step: '15m' } });
    const [inline, spread] = [{ workers: 0 }, pooled(2)].map((options) =>
      simulate(scenario, { ticks: 40, ...options }),
    );
    expect((await spread).hash).toBe((await inline).hash);
  });
});

describe('a mind of its own in the town', () => {
  /** Ann and Bo share a house. `script` decides for both, and they otherwise rest at home for hours. */
  async function played(script, more = {}) {
    const seen = [];
    const scripted = defineMind({
      name: 'scripted',
      decide({ situations, persona }) {
        for (const situation of situations) {
          const turn = { ...situation, name: persona().name, text: situation.describe().replaceAll('"', '') };
          seen.push(turn);
          if (script(turn) === undefined && turn.mechanic === 'routine')
            turn.act('go', { place: 'home', activity: 'rest', minutes: 600 });
        }
      },
    });
    const scenario = {
      clock: { start: '2027-03-01T09:00', step: '5m', run: '5h' },
      population: { count: 3, fields: { name: "id == 0 ? 'Ann' : id == 1 ? 'Bo' : 'Cy'" } },
      network: { random: { degree: 0 }, weight: 1 },
      schedule: 'when-free',
      mechanics: {
        town: { map: 'larkhaven', employed: false },
        ...{ needs: {}, feelings: {}, routine: {}, objects: {} },
        claims: { gossip: false, claims: { secret: { text: 'The well is dry.' } } },
        talk: { earshot: 100 },
        ...more,
      },
      events: [{ at: 0, where: 'id == 0', tell: { claim: 'secret' } }],
      minds: [{ use: scripted }],
      metrics: { knowing: { count: "knows('secret')" }, ...(!more.town && { reading: { count: "at('Library')" } }) },
    };
    const { run, result } = await recorded(scenario);
    const refusals = (await rows(run, 'rejected is not null')).map(({ rejected }) => rejected);
    return { run, result, seen, refusals };
  }

  const opening = (words, claim) => (turn) => {
    if (turn.mechanic !== 'talk' || turn.name !== 'Ann' || turn.seen.lines.length > 0 || turn.seen.hour > 9.5) return;
    turn.act('talk', { to: turn.seen.people.find(({ name }) => name === 'Bo').person, words, claim });
    return true;
  };

  test('a place that does not exist or is shut is a rejection that says what would do', async () => {
    const places = { Ann: 'The Coper Kettle', Bo: 'the drowned bell', Cy: 'work' };
    const { refusals } = await played((turn) => {
      if (turn.mechanic !== 'routine' || turn.seen.hour > 9) return;
      turn.act('go', { place: places[turn.name], activity: 'eat', minutes: 30 });
      return true;
    });
    expect(refusals).toHaveLength(3);
    expect(refusals).toContain('you know of no place "The Coper Kettle". Did you mean "The Copper Kettle"?');
    expect(refusals).toContain('The Drowned Bell, dining room is open only from 12:00 to 23:00');
  });

  test('an accepted invitation is shown to the guest, and wakes it in time', async () => {
    const { run, seen, refusals } = await played((turn) => {
      const { mechanic, name, act, seen } = turn;
      if (mechanic === 'routine' && seen.appointments[0]?.leaveIn <= 0) {
        act('go', { place: seen.appointments[0].place, activity: 'leisure', minutes: 600 });
        return true;
      }
      if (mechanic !== 'talk' || seen.lines.length === 0) return opening('Hello.')(turn);
      if (name === 'Bo') act(seen.invitation.length > 0 ? 'accept' : 'say', { words: 'Yes.' });
      else if (seen.lines.length > 2) act('leave', { words: 'Good.' });
      else act('invite', { words: 'Come and read.', what: 'a reading', place: 'Library', time: '12:00' });
    });
    expect(refusals).toEqual([]);
    expect(seen.findLast(({ name, mechanic }) => name === 'Bo' && mechanic === 'routine').text).toContain(
      'You have agreed to go to a reading, at Library, today at 12:00. It is time to be there.',
    );
    expect([run.metric('reading')[30], run.metric('reading')[36]]).toEqual([0, 2]);
    expect((await rows(run, "type = 'town.came'")).map(({ agent }) => agent)).toEqual([0, 1]);
  });

  test('a bystander overhears only within earshot and attention, and nobody is shown news before hearing it', async () => {
    const tell = opening('The well is dry.', 0);
    const near = await played(tell);
    expect(near.result.metrics.knowing).toBe(3);
    expect(near.seen.some(({ name, text }) => name === 'Cy' && text.includes('You overheard Ann say to Bo'))).toBe(
      true,
    );

    const far = await played(tell, { talk: { earshot: 0 } });
    expect(far.result.metrics.knowing).toBe(2);
    expect(far.seen.filter(({ name, text }) => name === 'Cy' && text.includes('well'))).toEqual([]);

    const { seen } = await played(() => undefined, { town: { map: 'larkhaven', attention: 1 } });
    expect(new Set(seen.map((turn) => turn.seen.people?.length))).toEqual(new Set([1]));
  });

  test('news that the speaker does not know is refused', async () => {
    expect((await played(opening('Listen.', 7))).refusals).toEqual(['you know of no news with the number 7']);
  });

  test('an object keeps a lasting state for the next person to see', async () => {
    const { seen } = await played(({ mechanic, name, act, seen }) => {
      if (mechanic === 'objects' && name === 'Ann') act('use', { object: 'Armchair', state: 'torn', lasting: true });
      if (mechanic !== 'routine' || seen.hour > 12) return;
      const visits = seen.hour >= (name === 'Ann' ? 10 : 11) && seen.hour < (name === 'Ann' ? 10.5 : 12);
      act('go', { place: visits ? 'Library' : 'home', activity: 'leisure', minutes: 30 });
      return true;
    });
    const views = seen.filter(({ mechanic }) => mechanic === 'objects');
    expect(views[0].text).toBe('At Library you can see: armchair (empty).');
    expect(views.find(({ name }) => name === 'Bo').text).toBe('At Library you can see: armchair (torn).');
  });

  test('what an agent reads does not grow with the town', async () => {
    const longest = async (size) =>
      Math.max(...(await played(() => undefined, { town: { size } })).seen.map(({ text }) => text.length));
    expect(await longest(30_000)).toBeLessThan(1.2 * (await longest(3_000)));
  });
});

describe('city', () => {
  test('people go out for pleasure if they are outgoing, and otherwise only for work and meals', async () => {
    const outings = async (outgoing) => {
      let total = 0;
      const onTick = ({ metrics }) => void (total += metrics['activity.shop'] + metrics['activity.socialise']);
      await outcome('city', { agents: 300, outgoing }, { onTick });
      return total;
    };
    expect(await outings(0)).toBe(0);
    expect(await outings(0.8)).toBeGreaterThan(1.2 * (await outings(0.2)));
  });

  test('nobody works through the day on an empty stomach', async () => {
    const metrics = {
      starving: { count: "activity == 'work' && hunger() == 0" },
      working: { count: "activity == 'work'" },
    };
    const total = { starving: 0, working: 0 };
    const onTick = (tick) => Object.keys(total).forEach((name) => (total[name] += tick.metrics[name]));
    await outcome({ extends: 'city', metrics }, { agents: 300 }, { onTick });
    expect(total.starving / total.working).toBeLessThan(0.02);
  });

  test('the tallied histogram agrees with one that reads every agent', async () => {
    const metrics = { read: { histogram: 'activity', where: 'id >= 0' } };
    const end = await outcome({ extends: 'city', metrics }, { agents: 200 }, { ticks: 36 });
    const bins = (name) => Object.entries(end).flatMap(([key, count]) => (key.startsWith(`${name}.`) ? count : []));
    expect(bins('activity')).toEqual(bins('read'));
    expect(bins('activity').filter((count) => count > 0).length).toBeGreaterThan(2);
  });

  test('a storm cuts visits on its day alone, and with no storm they hold', async () => {
    const daily = async (weather) => {
      const totals = [];
      const onTick = ({ tick, metrics }) => void (tick % 48 === 0 && totals.push(metrics.visits));
      await outcome('city-storm', { agents: 600, weather }, { onTick });
      return [1, 2, 3].map((day) => (totals[day] - totals[day - 1]) / totals[1]);
    };
    const [clear, rain, storm] = [await daily('clear'), await daily('rain'), await daily('storm')];
    for (const share of [clear[1], clear[2], storm[2]]) expect(Math.abs(share - 1)).toBeLessThan(0.1);
    expect(rain[1]).toBeLessThan(clear[1]);
    expect(storm[1]).toBeLessThan(0.7 * rain[1]);
  });

  test('needs fall at their stated rates', async () => {
    const { metrics } = await simulate({
      clock: { step: '30m', run: '2h' },
      population: 1,
      schedule: 'when-free',
      mechanics: { needs: { start: { fed: 1, rested: 1, safe: 1, social: 1 } } },
      metrics: Object.fromEntries(
        ['hunger', 'energy', 'safety', 'company'].map((need) => [need, { mean: `${need}()` }]),
      ),
    });
    expect(Object.values(metrics).map((level) => +level.toFixed(9))).toEqual([0.7, 0.84, 0.9, 0.8]);
  });
});

test('settlements: roles come of learning, and sayings travel only with travellers', async () => {
  const after = (set) => outcome('settlements', { agents: 45, ...set }, { ticks: 300 });
  const [usual, without] = [await after({ roaming: 0.3 }), await after({ learning: 0, roaming: 0 })];
  expect(usual.role_entropy).toBeGreaterThan(2);
  expect(usual.specialists).toBeGreaterThan(0.5);
  expect(usual.memes_abroad).toBeGreaterThan(0);
  expect(without).toMatchObject({ role_entropy: 0, specialists: 0, memes_abroad: 0 });
  expect(without.memes).toBeGreaterThan(3 / 45);
});
