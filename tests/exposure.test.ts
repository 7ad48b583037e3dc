import fc from 'fast-check';
import { defineMechanic, grid, neighbours, network, plane, simulate } from 'populace';
import { describe, expect, test } from 'vitest';

import { ascending, range, recorded } from './recorded.js';
import { workspace } from './workspace.js';

const idsOf = (group) => ascending(group.map(({ id }) => id));

/** Runs three ticks of a mechanic, with a death and a birth between them. */
const probe = (scenario, mechanic, seed = 1) =>
  simulate(
    {
      clock: { run: 3 },
      schedule: 'simultaneous',
      mechanics: { probe: { use: defineMechanic({ name: 'probe', ...mechanic }) } },
      events: [
        { at: 1, count: 1, remove: true },
        { at: 2, add: 1 },
      ],
      ...scenario,
    },
    { seed, workers: 0 },
  );

const offset = (from, to, side, wrap) =>
  wrap && Math.abs(to - from) > side / 2 ? to - from - Math.sign(to - from) * side : to - from;

describe.each([false, true])('with wrap: %s', (wrap) => {
  test('a grid exposes those whom a scan of everyone finds, as they move', async () => {
    const side = fc.integer({ min: 2, max: 8 });
    const shapes = fc.record({
      width: side,
      height: side,
      radius: fc.nat(5),
      diagonal: fc.boolean(),
      shared: fc.boolean(),
    });
    const property = fc.asyncProperty(shapes, fc.nat(), async (shape, seed) => {
      const { width, height, radius, diagonal } = shape;
      const [found, scanned] = [[], []];
      const observe = ({ me, agents, grid }) => {
        const place = (agent) => [grid.cellOf(agent) % width, Math.floor(grid.cellOf(agent) / width)];
        const isNear = (other) => {
          const [dx, dy] = [width, height].map((side, axis) =>
            Math.abs(offset(place(me)[axis], place(other)[axis], side, wrap)),
          );
          return !other.is(me) && (diagonal ? Math.max(dx, dy) : dx + dy) <= radius;
        };
        found.push(idsOf(grid.of(me)));
        scanned.push(idsOf(agents.filter(isNear)));
      };
      const advance = ({ agents, grid, random }) => agents.forEach((agent) => grid.step(agent, random));
      const scenario = { population: { count: (width * height) >> 1 }, grid: { ...shape, wrap } };
      await probe(scenario, { uses: { grid }, observe, advance }, seed);
      expect(found.length).toBeGreaterThan(0);
      expect(found).toEqual(scanned);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('the cells around a cell are those that a scan finds, line by line', async () => {
    const side = fc.integer({ min: 2, max: 9 });
    const shapes = fc.record({ width: side, height: side, radius: fc.nat(3), diagonal: fc.boolean() });
    const property = fc.asyncProperty(shapes, async (shape) => {
      const { width, height, radius, diagonal } = shape;
      const cells = range(width * height);
      const scanned = cells.map((cell) =>
        cells.filter((other) => {
          const dx = Math.abs(offset(cell % width, other % width, width, wrap));
          const dy = Math.abs(offset(Math.floor(cell / width), Math.floor(other / width), height, wrap));
          return other !== cell && (diagonal ? Math.max(dx, dy) : dx + dy) <= radius;
        }),
      );
      const found = cells.map(() => []);
      const setup = ({ grid }) => cells.forEach((cell) => grid.forEachAround(cell, (other) => found[cell].push(other)));
      await probe({ population: { count: 2 }, grid: { ...shape, wrap } }, { uses: { grid }, setup });
      expect(wrap ? found.map(ascending) : found).toEqual(scanned);
    });
    await fc.assert(property, { seed: 1, numRuns: 40 });
  });

  test('a plane exposes those whom a scan of everyone finds, with their offsets, as they move', async () => {
    const tenths = (max) => fc.integer({ min: 5, max }).map((count) => count / 10);
    const shapes = fc.record({ width: tenths(200), height: tenths(200), radius: tenths(60) });
    const property = fc.asyncProperty(shapes, tenths(100), fc.nat(), async (shape, sight, seed) => {
      const [found, scanned] = [[], []];
      const observe = ({ me, agents, plane }) => {
        const offsets = agents.map((other) => [
          other.id,
          offset(plane.x(me), plane.x(other), shape.width, wrap),
          offset(plane.y(me), plane.y(other), shape.height, wrap),
        ]);
        for (const radius of [undefined, sight]) {
          const near = plane.of(me, radius);
          const reach = radius ?? shape.radius;
          found.push(near.map(({ id }, at) => `${[id, near.dx(at), near.dy(at)]}`).sort());
          const within = offsets.filter(([id, dx, dy]) => id !== me.id && dx * dx + dy * dy <= reach * reach);
          scanned.push(within.map(String).sort());
        }
      };
      const advance = ({ agents, plane, random }) =>
        agents.forEach((agent) => plane.moveBy(agent, random.normal(0, 5), random.normal(0, 5)));
      await probe(
        { population: { count: 20 }, plane: { ...shape, wrap } },
        { uses: { plane }, observe, advance },
        seed,
      );
      expect(found).toHaveLength(2 * 59);
      expect(found).toEqual(scanned);
    });
    await fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test('a move past the edge of a plane comes round, or stops there', async () => {
    const { column } = await recorded({
      clock: { run: 1 },
      population: { count: 1 },
      plane: { width: 10, radius: 1, wrap, x: 9, y: 1 },
      schedule: 'simultaneous',
      mechanics: {
        drift: defineMechanic({
          name: 'drift',
          uses: { plane },
          advance: ({ agents, plane }) => plane.moveBy(agents.at(0), 3, -2),
        }),
      },
    });
    expect([...(await column('x')), ...(await column('y'))]).toEqual(wrap ? [2, 9] : [10, 0]);
  });
});

test('with no other exposure, an agent is exposed to all the other living people', async () => {
  const [found, scanned] = [[], []];
  const observe = ({ me, agents, neighbours }) => {
    found.push(idsOf(neighbours.of(me)));
    scanned.push(idsOf(agents).filter((id) => id !== me.id));
  };
  await probe({ population: [{ kind: 'firm', count: 2 }, { count: 5 }] }, { uses: { neighbours }, observe });
  expect(found).toHaveLength(14);
  expect(found).toEqual(scanned);
});

test.each([
  [false, [[1, 2], [0], [0]], [[1, 2], [0], [0]]],
  [true, [[1], [], [0]], [[2], [0], []]],
])('ties made by a mechanic, with directed: %s, are seen from the right ends', async (directed, outward, inward) => {
  const seen = {};
  await probe(
    { population: { count: 3 }, network: { random: { degree: 0 }, directed }, events: [] },
    {
      uses: { network },
      setup({ agents: [a, b, c], network }) {
        seen.made = [network.tie(a, b), network.tie(a, b), network.tie(a, a), network.tie(c, a), network.tie(b, c)];
        seen.cut = [network.cut(b, c), network.cut(b, c)];
      },
      advance({ agents, network }) {
        seen.outward = agents.map((agent) => idsOf(network.of(agent)));
        seen.inward = agents.map((agent) => idsOf(network.to(agent)));
      },
    },
  );
  expect(seen).toEqual({ made: [true, false, false, true, true], cut: [true, false], outward, inward });
});

describe('contagion', () => {
  const spreading = (rate, rest, settings = {}) => ({
    population: { count: 5, fields: { number: 'id' } },
    schedule: 'simultaneous',
    mechanics: {
      contagion: { states: ['well', 'ill'], transitions: [{ from: 'well', to: 'ill', rate }], ...settings },
    },
    events: [{ at: 0, where: 'id == 0', set: { state: 'ill' } }],
    ...rest,
  });
  const edges = (text, options = {}) => ({
    edges: { from: workspace({ 'ties.csv': text }).path('ties.csv'), id: 'number', ...options },
  });
  async function illAfter(ticks, scenario) {
    const states = await (await recorded(scenario, { ticks })).column('state');
    return range(states.length).filter((id) => states[id] === 'ill');
  }
  const anyIll = "neighbours.count(state == 'ill') > 0";

  test('moves one tie a tick', async () => {
    const network = edges('0,1\n1,2\n2,3\n3,4\n');
    expect(await illAfter(2, spreading(anyIll, { network }))).toEqual([0, 1, 2]);
  });

  test('reaches those who have a directed tie to a case, and not the other way', async () => {
    const network = { ...edges('1,0\n0,2\n3,1\n4,2\n'), directed: true };
    expect(await illAfter(5, spreading(anyIll, { network }))).toEqual([0, 1, 3]);
  });

  test('weighs neighbours by their ties only when asked', async () => {
    const network = edges('source,target,weight\n0,1,3\n1,2,1\n0,3,1\n3,4,3\n');
    const by = (share) => illAfter(1, spreading(`neighbours.${share}(state == 'ill') >= 0.5`, { network }));
    expect(await by('share')).toEqual([0, 1, 3]);
    expect(await by('weightedShare')).toEqual([0, 1]);
  });

  test('spreads on the network that it names', async () => {
    const networks = { home: edges('0,1\n2,3\n3,4\n'), work: edges('0,4\n1,2\n2,3\n') };
    expect(await illAfter(3, spreading(anyIll, { networks }, { neighbours: 'home' }))).toEqual([0, 1]);
    expect(await illAfter(3, spreading(anyIll, { networks }, { neighbours: 'work' }))).toEqual([0, 4]);
    const both = "home.count(state == 'ill') + work.count(state == 'ill') > 0";
    expect(await illAfter(1, spreading(both, { networks }, { neighbours: 'home' }))).toEqual([0, 1, 4]);
  });

  test('never reaches the isolated, whose share of neighbours is missing', async () => {
    const network = { random: { degree: 0 } };
    expect(await illAfter(2, spreading("neighbours.share(state == 'ill') >= 0", { network }))).toEqual([0]);
  });
});
