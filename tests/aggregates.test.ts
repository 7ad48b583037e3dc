import { expect, test } from 'vitest';

import { recorded } from './runs.js';

const total = (values) => values.reduce((sum, value) => sum + value, 0);
const mean = (values) => (values.length === 0 ? null : total(values) / values.length);
const having = (agents, field) => agents.filter((agent) => agent[field] !== null);
const pays = (agents) => having(agents, 'pay').map(({ pay }) => pay);
const lefts = (agents) => having(agents, 'side').map(({ side }) => +(side === 'left'));

/** Each expression, and the same worked out by brute force from the exported tables. */
const AGGREGATES = {
  'neighbours.count()': (near) => near.length,
  'neighbours.sum(pay)': (near) => total(pays(near)),
  'neighbours.mean(pay)': (near) => mean(pays(near)),
  "neighbours.count(side == 'left')": (near) => total(lefts(near)),
  "neighbours.share(side == 'left')": (near) => mean(lefts(near)),
  "neighbours.share(side != 'right')": (near) => mean(lefts(near)),
  'neighbours.share(pay > me.pay)': (near, me) => (me.pay === null ? null : mean(pays(near).map((p) => +(p > me.pay)))),
  'neighbours.weightedSum(pay)': (near) => total(near.map(({ pay, weight }) => pay * weight)),
  'neighbours.mean(pay - mean(pay))': (near, _, all) => mean(pays(near).map((pay) => pay - mean(pays(all)))),
  "share(side == 'left')": (_, __, all) => mean(lefts(all)),
  'count(id < me.id)': (_, me) => me.id,
};

test.each([
  ['a sparse weighted network', { random: { degree: 2 }, weight: '1 + id + me.id' }],
  ['everyone', 'everyone'],
])('aggregates over %s leave out missing values, as brute force does', async (_, network) => {
  const sources = Object.keys(AGGREGATES);
  const run = await recorded({
    clock: { run: 1 },
    population: [
      { count: 30, fields: { pay: 'integer(1, 9)', side: ['left', 'right'] } },
      { count: 10, fields: Object.fromEntries(sources.map((_, at) => [`found${at}`, -1])) },
    ],
    network,
    schedule: 'simultaneous',
    mechanics: { opinion: {} },
    events: [{ at: 0, set: Object.fromEntries(sources.map((source, at) => [`found${at}`, source])) }],
  });
  const [agents, ties] = [await run.table('agents'), await run.table('ties')];
  const around = ({ id }) =>
    network === 'everyone'
      ? agents.filter((other) => other.id !== id).map((other) => ({ ...other, weight: 1 }))
      : ties
          .filter(({ source, target }) => source === id || target === id)
          .map(({ source, target, weight }) => ({ ...agents[source + target - id], weight }));
  expect(agents).toHaveLength(40);
  for (const me of agents) {
    sources.forEach((source, at) => {
      const value = AGGREGATES[source](around(me), me, agents);
      expect(me[`found${at}`], `${source} of agent ${me.id}`).toEqual(value === null ? null : expect.closeTo(value, 9));
    });
  }
});
