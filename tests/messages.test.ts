import { checkScenario, defineMind } from 'populace';
import { describe, expect, test } from 'vitest';

import { recorded } from './recorded.js';

/** Plays a channel among six, where `script` gives the actions of `id@tick`. `read` gives the words that one was shown. */
async function chat(channel, script, events = [], schedule = 'simultaneous') {
  const [shown, told] = [{}, {}];
  const mind = defineMind({
    name: 'scripted',
    decide({ me, clock, situations: [situation] }) {
      const turn = `${me.id}@${clock.tick}`;
      shown[turn] = situation.seen.messages.map(({ words }) => words);
      told[turn] = situation.describe();
      for (const [action, given] of script[turn] ?? []) situation.act(action, given);
    },
  });
  const { run, result } = await recorded({
    clock: { run: 6 },
    population: { count: 6, fields: { house: 'floor(id / 2)', alias: "id == 1 ? 'Ana' : id == 2 ? 'Bo' : 'other'" } },
    schedule,
    mechanics: { channel },
    minds: [{ use: mind }],
    events,
  });
  const lost = await run.table('channel.undelivered');
  const readers = (words, tick) => [0, 1, 2, 3, 4, 5].filter((id) => shown[`${id}@${tick}`]?.includes(words));
  return { shown, told, readers, lost, reasons: lost.map(({ reason }) => reason), metrics: result.metrics };
}

const say = (words) => ['say', { words }];

describe('a message on a channel', () => {
  test('by name follows a change of name, and finds nobody who is gone', async () => {
    const to = (name, words) => [['write_to', { name, words }]];
    const { readers, reasons } = await chat(
      { names: 'alias' },
      { '0@0': to('Ana', 'first'), '0@2': to('Ana', 'second'), '3@2': to('Bo', 'third') },
      [
        { at: 2, where: 'id == 1 || id == 5', set: { alias: "id == 5 ? 'Ana' : 'other'" } },
        { at: 2, where: 'id == 2', remove: true },
      ],
    );
    expect([readers('first', 1), readers('second', 3), reasons]).toEqual([[0, 1], [0, 5], ['unknown name']]);
  });

  test('by name reaches only its recipient, though the channel is public', async () => {
    const { readers, told } = await chat(
      { names: 'alias' },
      { '2@0': [['write_to', { name: ' ana', words: 'psst' }]] },
    );
    expect(readers('psst', 1)).toEqual([1, 2]);
    expect(told['1@1']).toContain('Bo, to you alone: psst');
  });

  test('to the family reaches only those of the same one, in order among those to all', async () => {
    const script = { '4@0': [say('one'), ['tell_family', { words: 'two' }], say('three')] };
    const { shown } = await chat({ family: 'house' }, script);
    expect(shown['5@1']).toEqual(['one', 'two', 'three']);
    expect(shown['3@1']).toEqual(['one', 'three']);
  });

  test('on a topic reaches those who subscribe at the time', async () => {
    const news = (words) => [['announce', { topic: 'rain', words }]];
    const [subscribe, unsubscribe] = ['subscribe', 'unsubscribe'].map((action) => [[action, { topic: 'rain' }]]);
    const script = { '0@0': news('early'), '3@1': subscribe, '4@1': unsubscribe, '0@2': news('late') };
    const { readers } = await chat({ topics: { wind: true, rain: 'id >= 4' } }, script);
    expect(readers('early', 1)).toEqual([0, 4, 5]);
    expect(readers('late', 3)).toEqual([0, 3, 5]);
  });

  test('on a topic follows those who come and go between two in one tick', async () => {
    const on = (action, words) => [action, { topic: 'rain', words }];
    const steps = [on('announce', 'early'), on('subscribe')];
    const script = { '0@0': steps, '4@0': [on('unsubscribe')], '5@0': [on('announce', 'late')] };
    const { readers } = await chat({ topics: { rain: 'id >= 3' } }, script, [], 'round-robin');
    expect(readers('early', 1)).toEqual([0, 3, 4, 5]);
    expect(readers('late', 1)).toEqual([0, 3, 5]);
  });

  test('to all draws the same reactions whether everyone is a member by default or by a condition', async () => {
    const writers = async (members) => {
      const mechanics = { channel: { members, reactions: 3 } };
      const { run } = await recorded({ population: 20, schedule: 'shuffled', mechanics }, { ticks: 3 });
      return run.table('channel.messages');
    };
    expect(await writers(true)).toEqual(await writers('id >= 0'));
  });

  test('that has nobody to go to is kept, with the reason', async () => {
    const to = (name) => ['write_to', { name, words: `for ${name}` }];
    const channel = { names: 'alias', family: 'house', access: 'private', members: 'id != 2' };
    const script = { '0@1': [to('Ana'), to('Bo'), ['tell_family', { words: 'home?' }]] };
    const { lost, metrics } = await chat(channel, script, [{ at: 1, where: 'id == 1', remove: true }]);
    expect(lost).toMatchObject([
      { written: 1, from: 0, way: 'name', address: 'Ana', words: 'for Ana', reason: 'unknown name' },
      { address: 'Bo', reason: 'not a member' },
      { way: 'family', reason: 'no recipients' },
    ]);
    expect(metrics).toMatchObject({ undelivered: 3, messages: 0 });
  });

  test('over the rate is kept, and the next period starts afresh', async () => {
    const script = { '0@0': [say('a')], '0@1': [say('b'), say('c')], '0@2': [say('d')], '0@3': [say('e')] };
    const { lost, metrics } = await chat({ rate: 2, per: 3 }, script);
    expect(lost.map(({ words, reason }) => `${words} ${reason}`)).toEqual(['c over the rate', 'd over the rate']);
    expect(metrics.messages).toBe(3);
  });

  test('to a full queue is kept, and the queue empties as messages age', async () => {
    const script = { '0@0': [say('a'), say('b'), say('c')], '0@1': [say('d')], '0@2': [say('e')] };
    const { shown, lost } = await chat({ queue: 'id == 1 ? 2 : 9', lasts: 2 }, script);
    expect(lost).toMatchObject(['c', 'd'].map((words) => ({ words, to: 1, reason: 'queue full' })));
    expect([shown['1@2'], shown['1@3'], shown['2@2']]).toEqual([['a', 'b'], ['e'], ['a', 'b', 'c', 'd']]);
  });

  test('that is delayed is shown from its arrival, and one dropped or to someone gone is kept', async () => {
    const events = [
      { at: 0, fault: { delay: 1, by: 2, to: 'id == 1 || id == 2', for: 1 } },
      { at: 0, fault: { drop: 1, to: 'id == 3', for: 1 } },
      { at: 1, where: 'id == 2', remove: true },
    ];
    const { readers, shown, lost } = await chat({}, { '0@0': [say('hello')], '4@2': [say('newer')] }, events);
    expect([1, 2, 3, 4].map((tick) => readers('hello', tick))).toEqual([[0, 4, 5], [], [1], []]);
    expect(shown['1@3']).toEqual(['newer', 'hello']);
    expect(lost).toMatchObject([
      { to: 3, reason: 'dropped' },
      { written: 0, reason: 'gone' },
    ]);
  });

  test('that is repeated or delayed never reaches an outsider of a private channel', async () => {
    const events = [
      { at: 0, fault: { repeat: 1 } },
      { at: 0, fault: { delay: 0.5 } },
    ];
    const { readers, told } = await chat({ access: 'private', members: 'id < 3' }, { '0@0': [say('secret')] }, events);
    expect(new Set([1, 2, 3, 4].flatMap((tick) => readers('secret', tick)))).toEqual(new Set([0, 1, 2]));
    expect(told['4@1']).toContain('saw who wrote there');
  });

  test('can be planted', async () => {
    const { readers } = await chat({}, {}, [{ at: 2, where: 'id == 0', plant: { text: 'Sell!' } }]);
    expect(readers('Sell!', 2)).toHaveLength(6);
  });
});

const room = (channel) => ({ clock: { run: 8 }, population: 8, schedule: 'shuffled', mechanics: { channel } });

test('rules write in every way that a channel offers, and in no other', async () => {
  const { run } = await recorded(room({ broadcast: false, names: 'id', family: 'id % 2', topics: { news: true } }));
  expect(new Set((await run.table('channel.addresses')).map(({ way }) => way))).toEqual(
    new Set(['name', 'family', 'topic']),
  );
});

test.each([
  [{ broadcast: false }, /nobody could write/],
  [{ per: 3 }, /without a `rate`/],
  [{ contact: 1 }, /needs `names`/],
  [{ topics: {} }, /name a topic/],
])('`check` refuses the channel %j', (channel, message) => {
  expect(() => checkScenario(room(channel))).toThrow(message);
});
