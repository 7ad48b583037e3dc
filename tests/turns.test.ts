import { expect, test } from 'vitest';

import { modelServer } from './model-server.js';
import { recorded } from './runs.js';

const small = { set: { agents: 30, degree: 4 }, ticks: 6 };

test.each(['full', 'metrics'])(
  'what a rule saw is rebuilt from a %s file, and explains what it did',
  async (record) => {
    const run = await recorded('opinion', { ...small, record });
    const ties = await run.table('ties');
    for (const [id, at] of [
      [7, 3],
      [2, 0],
      [7, 4],
    ]) {
      const [before, after] = [await run.table('agents', { at }), await run.table('agents', { at: at + 1 })];
      const { turns, unseen } = await run.turns(id, at);
      expect([turns.length, turns[0].mind, unseen]).toEqual([1, 'rule', null]);
      const { seen, words } = turns[0].saw[0];
      const heard = ties.filter(({ source, target }) => source === id || target === id).length;
      expect(seen).toMatchObject({ mine: before[id].opinion, heard, closeMean: after[id].opinion });
      expect(words).toContain(`People you hear: ${heard}.`);
      const moved = seen.closeMean === seen.mine ? [] : [{ agent: id, detail: { opinion: seen.closeMean } }];
      expect(turns[0].events).toMatchObject(moved);
    }
    await expect(run.turns(7, 6)).rejects.toThrow('a tick before 6');
  },
);

test("a model's turn has its own prompt, reply and reason, and replaying it calls no model", async () => {
  const server = await modelServer({ answer: ({ index }) => ({ reason: `Reason ${index}.`, action: 'nothing' }) });
  const run = await recorded('opinion', { set: { agents: 4, degree: 2 }, ticks: 2, mind: 'llm', ...server.options });
  const [turn] = (await run.turns(2, 1)).turns;
  expect(server.requests).toHaveLength(8);
  expect(turn.calls).toHaveLength(1);
  expect(turn.calls[0].messages).toEqual(server.requests[/\d+/.exec(turn.reason)[0]].messages);
  expect(turn.calls[0].messages.at(-1).content).toContain(turn.saw[0].words);
  expect(JSON.parse(turn.calls[0].reply).reason).toBe(turn.reason);
});

test('a run on course to pass its size cap gives up events, and so keeps every frame', async () => {
  const options = { set: { agents: 2_000 }, ticks: 40 };
  const [whole, capped] = [
    await recorded('opinion', options),
    await recorded('opinion', { ...options, maxBytes: 9e5 }),
  ];
  expect(await capped.query('SELECT tick FROM ticks WHERE extents IS NULL')).toEqual([]);
  expect((await capped.query('SELECT tick FROM event_chunks')).length).toBeLessThan(20);
  const late = 'SELECT * FROM events WHERE tick = 35';
  expect(await capped.query(late)).toEqual(await whole.query(late));
});
