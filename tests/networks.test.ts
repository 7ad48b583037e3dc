import { readFileSync } from 'node:fs';

import Graph from 'graphology';
import louvain from 'graphology-communities-louvain';
import { parse } from 'graphology-gexf';
import { centrality, graph as whole } from 'graphology-metrics';
import { checkScenario, simulate } from 'populace';
import { expect, test } from 'vitest';

import { mean, pooled, range, recorded } from './recorded.js';
import { workspace } from './workspace.js';

const schedule = 'simultaneous';
const MEASURES = ['degree', 'in_degree', 'betweenness', 'closeness', 'eigenvector', 'pagerank', 'community'];
const metricsOf = (...names) => Object.fromEntries(names.map((name) => [name, { ties: name }]));
const fileOf = (text, name = 'ties.txt') => workspace().write(name, text);
const pairs = async (run, at) => (await run.table('ties', { at })).map(({ source, target }) => `${source}-${target}`);

/** Runs tick 0, and copies its agents and ties into graphology. */
async function surveyed(scenario) {
  const { run, result } = await recorded({ schedule, ...scenario }, { ticks: 0 });
  const agents = await run.table('agents');
  const graph = new Graph({ type: scenario.network.directed ? 'directed' : 'undirected' });
  for (const agent of agents) graph.addNode(agent.id, agent);
  for (const { source, target, weight } of await run.table('ties'))
    graph.addEdge(source, target, { weight: weight ?? 1 });
  return { ...result, agents, graph };
}

test.each([false, true])('centralities agree with graphology (directed: %s)', async (directed) => {
  const ties = range(40).flatMap((node) => [`${node} ${(node + 1) % 40}`, `${node} ${(node * node + 3) % 40}`]);
  const { agents, graph, metrics } = await surveyed({
    population: 40,
    network: { edges: { from: fileOf(ties.join('\n')) }, directed, weight: '1 + id % 3', measures: MEASURES },
    metrics: metricsOf('density', 'count'),
  });
  const precise = { tolerance: 1e-12, maxIterations: 5000 };
  const expected = {
    betweenness: centrality.betweenness(graph, { getEdgeWeight: null }),
    closeness: centrality.closeness(graph, { wassermanFaust: true }),
    eigenvector: centrality.eigenvector(graph, { ...precise, getEdgeWeight: 'weight' }),
    pagerank: centrality.pagerank(graph, { ...precise, getEdgeWeight: 'weight' }),
  };
  for (const agent of agents) {
    expect(agent.degree).toBe(graph.outboundDegree(agent.id));
    expect(agent.in_degree).toBe(graph.inboundDegree(agent.id));
    for (const name in expected) expect(agent[name], name).toBeCloseTo(expected[name][agent.id], 6);
  }
  expect(metrics).toEqual({ density: whole.density(graph), count: graph.size });
});

test('communities are as good as those of graphology, and their modularity is the same', async () => {
  const { graph, metrics } = await surveyed({
    population: { count: 300, fields: { block: 'id % 5' } },
    network: { blocks: { by: 'block', within: 8, between: 1 }, measures: ['community'] },
    metrics: { ...metricsOf('communities', 'modularity'), planted: { ties: 'modularity', on: 'block' } },
  });
  expect(metrics.communities).toBe(5);
  expect(metrics.modularity).toBeCloseTo(whole.modularity(graph, { getNodeCommunity: 'community' }), 10);
  expect(metrics.planted).toBeCloseTo(whole.modularity(graph, { getNodeCommunity: 'block' }), 10);
  expect(metrics.modularity).toBeGreaterThan(louvain.detailed(graph, { randomWalk: false }).modularity - 0.01);
});

test('a ring has the clustering of Watts and Strogatz, and a star is wholly disassortative', async () => {
  const metrics = metricsOf('clustering', 'transitivity', 'components', 'largest_component', 'assortativity');
  const ring = await simulate(
    { schedule, population: 50, network: { 'small-world': { degree: 6, rewire: 0 } }, metrics },
    { ticks: 0 },
  );
  expect(ring.metrics.clustering).toBeCloseTo((3 * (6 - 2)) / (4 * (6 - 1)), 12);
  expect(ring.metrics).toMatchObject({ transitivity: 0.6, components: 1, assortativity: null });
  const network = { edges: { from: fileOf('0 1\n0 2\n0 3\n'), id: 'place' } };
  const star = await simulate(
    { schedule, population: { count: 5, fields: { place: 'id' } }, network, metrics },
    { ticks: 0 },
  );
  expect(star.metrics).toEqual({
    clustering: 0,
    transitivity: 0,
    components: 2,
    largest_component: 0.8,
    assortativity: -1,
  });
});

test('sampled paths estimate the exact values, and say so', async () => {
  const network = { 'scale-free': { links: 2 }, measures: ['betweenness', 'closeness'] };
  const exact = await surveyed({ population: 400, network });
  const sampled = await surveyed({ population: 400, network: { ...network, samples: 100 } });
  for (const name of network.measures) {
    const [a, b] = [exact, sampled].map(({ agents }) => mean(agents.map((agent) => agent[name])));
    expect(b / a).toBeCloseTo(1, 1);
  }
  expect([exact.notes.length, sampled.notes[0]]).toEqual([0, expect.stringContaining('100 of 400')]);
});

test("a field's share of the ties is its assortativity", async () => {
  const { metrics } = await simulate(
    {
      schedule,
      population: {
        count: 4000,
        fields: { party: { choice: { red: 3, blue: 1 } }, age: 'normal(40, 12)', luck: 'uniform(0, 1)' },
      },
      network: { homophily: { degree: 10, by: { party: 0.5, age: 0.3 } } },
      metrics: {
        ...metricsOf('count'),
        ...Object.fromEntries(['party', 'age', 'luck'].map((on) => [`by_${on}`, { ties: 'assortativity', on }])),
      },
    },
    { ticks: 0 },
  );
  expect(metrics.count / 20_000).toBeCloseTo(1, 2);
  for (const [name, share] of Object.entries({ by_party: 0.5, by_age: 0.3, by_luck: 0 }))
    expect(Math.abs(metrics[name] - share)).toBeLessThan(0.03);
});

test('fields and metrics follow the ties when an event removes the hub', async () => {
  const { run, column } = await recorded({
    schedule,
    population: 4,
    clock: { run: 3 },
    network: { edges: { from: fileOf('0 1\n0 2\n0 3\n1 2\n') }, measures: ['degree', 'betweenness'] },
    events: [{ at: 1, top: 'betweenness', count: 1, remove: true }],
    metrics: { parts: { ties: 'components' }, among: { ties: 'count', by: 'id < 3' } },
  });
  expect(await column('degree', 0)).toEqual([3, 2, 2, 1]);
  expect(await column('degree', 3)).toEqual([1, 1, 0]);
  expect(run.metric('parts')).toEqual([1, 1, 2, 2]);
  expect(run.metric('among', { group: 'true' })).toEqual([3, 3, 1, 1]);
});

test('contacts are ties during the steps that they touch', async () => {
  const from = fileOf(
    'start,end,a,b\n2027-01-01 08:10,2027-01-01 10:00,x,y\n2027-01-01 09:00,2027-01-01 09:00,y,z\n2027-01-01 11:59,2027-01-01 12:01,z,x\n',
  );
  const { run } = await recorded({
    schedule,
    population: 3,
    clock: { start: '2027-01-01T08:00', step: '1h', run: 5 },
    network: { contacts: { from } },
  });
  expect(await Promise.all(range(6).map((at) => pairs(run, at)))).toEqual([
    ['0-1'],
    ['0-1', '1-2'],
    [],
    ['0-2'],
    ['0-2'],
    [],
  ]);
});

test('a changing network gives one run, whatever the workers, the recording and the metrics', async () => {
  const lines = range(600).map((at) => `${Math.floor(at / 30)} ${at % 29} ${(at * 7) % 30}`);
  const scenario = {
    schedule,
    population: 30,
    clock: { run: 20 },
    network: { contacts: { from: fileOf(lines.join('\n')), unit: 'tick' }, measures: MEASURES, samples: 10 },
    mechanics: { opinion: { start: { opinion: 'pagerank' } } },
    events: [{ at: 5, top: 'degree', count: 2, remove: true }],
  };
  const full = await recorded(scenario, pooled(2));
  const thin = await recorded({ ...scenario, metrics: metricsOf('modularity', 'clustering') }, { record: 'metrics' });
  expect(thin.result.hash).toBe(full.result.hash);
  for (const table of ['agents', 'ties'])
    expect(await thin.run.table(table, { at: 12 })).toEqual(await full.run.table(table, { at: 12 }));
});

test('GEXF holds the agents and their ties, and text stays text', async () => {
  const { path, write } = workspace();
  const { run } = await recorded(
    {
      schedule,
      population: { from: write('people.csv', 'id,name,zip,age\n1,"<Ann> & ""Bo"" 😀",007,40\n2,=Cy,010,\n') },
      network: { edges: { from: write('ties.txt', '2 1 0.5\n') }, directed: true },
    },
    { ticks: 0 },
  );
  await run.export({ table: 'ties', out: path('ties.gexf') });
  const graph = parse(Graph, readFileSync(path('ties.gexf'), 'utf8'));
  expect(graph.getNodeAttributes(0)).toMatchObject({ label: '<Ann> & "Bo" 😀', zip: '007', age: 40 });
  expect(graph.getNodeAttributes(1)).toEqual({ label: '=Cy', name: '=Cy', zip: '010', kind: 'person', source_id: 2 });
  expect([graph.type, graph.size, graph.getEdgeAttribute(1, 0, 'weight')]).toEqual(['directed', 1, 0.5]);
  const again = await recorded(
    { schedule, population: 2, network: { edges: { from: path('ties.gexf') } } },
    { ticks: 0 },
  );
  expect(await pairs(again.run, 0)).toEqual(['1-0']);
  await expect(run.export({ out: path('metrics.gexf') })).rejects.toThrow('--table ties');
});

test.each([
  [{ network: 'listed' }, 'no source of these agents lists ties'],
  [{ network: { random: {}, samples: 5 } }, '`samples` is for betweenness'],
  [{ network: { homophily: { by: { id: 0.7, kind: 0.7 } } } }, 'at most 1 in all'],
  [{ metrics: metricsOf('density') }, 'no ties to measure'],
  [{ networks: { a: 'random', b: 'random' }, metrics: metricsOf('density') }, 'say which `network`'],
  [{ network: { random: {}, measures: ['degree'] }, events: [{ at: 1, set: { degree: 3 } }] }, 'cannot be set'],
])('%j is refused', (scenario, message) => {
  expect(() => checkScenario({ schedule, population: 20, ...scenario })).toThrow(message);
});

test('imported follows become a listed network, unless the people are drawn', async () => {
  const from = fileOf(
    'user_id,name,username,description,user_char,following_agentid_list\n0,A,a,x,x,[1]\n1,B,b,y,y,[]\n',
    'users.csv',
  );
  const { run } = await recorded({ schedule, population: [{ count: 3 }, { from }], network: 'listed' }, { ticks: 0 });
  expect(await pairs(run, 0)).toEqual(['3-4']);
  expect(checkScenario({ schedule, population: { from } }).notes.join()).toContain('network: listed');
  expect(() => checkScenario({ schedule, population: { from, count: 5 }, network: 'listed' })).toThrow('are drawn');
});
