import fc from 'fast-check';
import { expect, test } from 'vitest';
import { generate } from './generate.js';
import { Lottery, pull, Venues } from './gravity.js';

test('the strongest places are those that weighing them all gives', () => {
  const { places, ways } = generate(9_000, 2, 300);
  const buildings = places.filter(({ type }) => type !== 'district');
  const publics = buildings.filter(({ type }) => type !== 'home');
  const venues = new Venues(publics);
  for (const origin of buildings.filter((_, at) => at % 100 === 0)) {
    const metresTo = (place) => (place.type === 'shop' ? undefined : ways.distance(origin, place));
    const strength = (place) => pull(place.appeal, metresTo(place));
    const all = publics.filter(({ type }) => type !== 'shop').sort((a, b) => strength(b) - strength(a));
    expect(venues.strongest(4, origin, metresTo).map(({ id }) => id)).toEqual(all.slice(0, 4).map(({ id }) => id));
  }
});

test('a lottery gives each index as many draws as its weight', () => {
  fc.assert(
    fc.property(fc.array(fc.nat(3), { minLength: 1, maxLength: 70, size: 'max' }), (weights) => {
      const tickets = weights.flatMap((weight, index) => Array(weight).fill(index));
      const lottery = new Lottery(weights.length, (index) => weights[index]);
      expect(tickets.map((_, at) => lottery.winner((at + 0.5) / tickets.length))).toEqual(tickets);
    }),
    { seed: 1 },
  );
});
