import { describe, expect, test } from 'vitest';

import { Key, mix, STAMP } from './random.js';
import { World } from './world.js';

const COUNT = 20_000;
/** In standard deviations. A fair generator passes each such check with a chance above 99.999%. */
const BOUND = 4.5;

/** Agents get the keys 0, 1, 2, …, which are more alike than any that a run gives out. */
function worldOf(agents = 1, seed = '1') {
  const world = new World(seed, { step: 1, timed: false }, ['person']);
  world.agents.append(agents, 1);
  for (let row = 0; row < agents; row++) world.keys.values[2 * row] = row;
  world.focus.enter(0);
  return world;
}

const sample = (draw, length = COUNT) => Array.from({ length }, (_, at) => draw(at));
const mean = (values) => values.reduce((sum, value) => sum + value) / values.length;

/** A chi-square test for equal cells, as a normal deviate (Wilson and Hilferty). Too even a spread fails too. */
function expectEven(cells, size) {
  const counts = Array(size).fill(0);
  for (const cell of cells) counts[cell]++;
  const expected = cells.length / size;
  const chiSquare = counts.reduce((sum, count) => sum + ((count - expected) * (count - expected)) / expected, 0);
  const variance = 2 / (9 * (size - 1));
  expect(counts).toHaveLength(size);
  expect(Math.abs(Math.cbrt(chiSquare / (size - 1)) - 1 + variance) / Math.sqrt(variance)).toBeLessThan(BOUND);
}

function expectIndependent(xs, ys) {
  const correlation = 12 * mean(xs.map((x, at) => (x - 0.5) * (ys[at] - 0.5)));
  expect(Math.abs(correlation) * Math.sqrt(xs.length)).toBeLessThan(BOUND);
  expectEven(
    xs.map((x, at) => 16 * Math.floor(16 * x) + Math.floor(16 * ys[at])),
    256,
  );
}

/** Each moves a world on to the next value of one part of a draw's key. */
const MOVES = {
  draws: () => {},
  agents: (world, at) => world.focus.enter(at),
  ticks(world, at) {
    world.clock.tick = world.clock.time = at;
    world.turns.values[0] = at * STAMP;
    world.focus.enter(0);
  },
  turns(world, at) {
    world.turns.values[0] = at;
    world.focus.enter(0);
  },
};

function drawsAcross(part) {
  const world = worldOf(part === 'agents' ? COUNT : 1);
  if (part === 'streams') return sample((at) => world.random(`stream ${at}`, 'turn').next());
  if (part === 'seeds') return sample((at) => worldOf(1, `${at}`).random('stream', 'turn').next(), 6_000);
  const random = world.random('stream', 'turn');
  return sample((at) => (MOVES[part](world, at), random.next()));
}

test.each([...Object.keys(MOVES), 'streams', 'seeds'])('draws across %s are uniform and independent', (part) => {
  const draws = drawsAcross(part);
  expectEven(
    draws.map((draw) => Math.floor(100 * draw)),
    100,
  );
  expectEven(
    draws.map((draw) => (draw * 0x1_0000_0000) & 63),
    64,
  );
  for (const lag of [1, 2, 16]) {
    const firsts = [...draws.keys()].filter((at) => Math.floor(at / lag) % 2 === 0 && at + lag < draws.length);
    expectIndependent(
      firsts.map((at) => draws[at]),
      firsts.map((at) => draws[at + lag]),
    );
  }
});

test("an agent's draw tells nothing of its draw in another stream, tick, turn or seed", () => {
  const everyone = ({ seed = '1', name = 'a', time = 0, turn = 1 }) => {
    const world = worldOf(COUNT, seed);
    world.clock.time = time;
    world.turns.values.fill(turn);
    const random = world.random(name, 'turn');
    return sample((row) => (world.focus.enter(row), random.next()));
  };
  const first = everyone({});
  for (const other of [{ seed: '2' }, { name: 'b' }, { time: 1 }, { time: 0x1_0000_0000 }, { turn: 2 }]) {
    expectIndependent(first, everyone(other));
  }
});

test('a turn that runs again draws the same, whatever others drew in between', () => {
  const world = worldOf(2);
  const random = world.random('stream', 'turn');
  const turn = (row, draws) => (world.focus.enter(row), sample(() => random.next(), draws));
  const first = turn(0, 3);
  expect(turn(1, 3)).not.toEqual(first);
  expect(turn(0, 3)).toEqual(first);
});

test('a draw for life is the same at any time, and a draw for the tick is not', () => {
  const world = worldOf();
  const at = (time, span) => ((world.clock.time = time), world.random('stream', span).next());
  expect(at(9, 'life')).toBe(at(0, 'life'));
  expect(at(9, 'tick')).not.toBe(at(0, 'tick'));
});

test('`nextOf` is the first draw of `of`, and a name gives other draws', () => {
  const random = worldOf(50).random('stream', 'tick');
  expect(sample((row) => random.nextOf({ row }), 50)).toEqual(sample((row) => random.of({ row }).next(), 50));
  expect(random.of({ row: 0 }, 'other').next()).not.toBe(random.nextOf({ row: 0 }));
});

describe('distributions', () => {
  const stream = () => worldOf().random('stream', 'turn');
  const expectShare = (values, holds, share) =>
    expect(Math.abs(values.filter(holds).length / COUNT - share)).toBeLessThan(
      BOUND * Math.sqrt((share * (1 - share)) / COUNT),
    );

  test('whole numbers cover both ends evenly', () => {
    const random = stream();
    expectEven(
      sample(() => random.integer(-2, 3) + 2),
      6,
    );
  });

  test('normal draws have the tails of the normal curve', () => {
    const random = stream();
    const values = sample(() => random.normal(10, 2));
    expectShare(values, (value) => value < 10, 0.5);
    expectShare(values, (value) => value < 12, 0.8413);
    expectShare(values, (value) => value < 6, 0.02275);
  });

  test('exponential draws pass k means with the chance exp(−k)', () => {
    const random = stream();
    const values = sample(() => random.exponential(3));
    for (const means of [0.5, 1, 4]) expectShare(values, (value) => value > 3 * means, Math.exp(-means));
  });
});

test('each input bit of `mix` flips each output bit half of the time', () => {
  const inputs = sample((at) => Math.imul(at, 0x9e3779b9), 2_000);
  for (let from = 0; from < 32; from++) {
    const flips = inputs.map((input) => mix(input) ^ mix(input ^ (1 << from)));
    const gaps = sample((to) => Math.abs(mean(flips.map((bits) => (bits >>> to) & 1)) - 0.5), 32);
    expect(Math.max(...gaps)).toBeLessThan((BOUND * 0.5) / Math.sqrt(inputs.length));
  }
});

test('a key tells apart texts that differ only in where they are split', () => {
  expect(new Key(0, 0).absorbText('ab').absorbText('c')).not.toEqual(new Key(0, 0).absorbText('a').absorbText('bc'));
});
