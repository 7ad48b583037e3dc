import { expect, test } from 'vitest';

import { Throttle } from './throttle.js';

/** The calls that go in each round, to a server that takes `milliseconds` however many it has. */
function rounds(throttle, milliseconds, count) {
  return Array.from({ length: count }, (_, round) => {
    const [started, now] = [round * milliseconds, (round + 1) * milliseconds];
    let sent = 0;
    for (; throttle.readyAt <= started; sent++) throttle.start(0, started);
    for (let call = 0; call < sent; call++) {
      throttle.end(0, now);
      throttle.answered(started, now, true);
    }
    return sent;
  });
}

const usual = () => new Throttle({ concurrency: 512, timeout: 240 });

test.each([200, 20_000])('with replies in %i ms, the fifth round fills 256 slots', (milliseconds) =>
  expect(rounds(usual(), milliseconds, 7)).toEqual([1, 4, 16, 64, 256, 512, 512]),
);

test('a prompt that is turned away at once does not make all real replies look slow', () => {
  const throttle = usual();
  throttle.answered(0, 5, false);
  expect(rounds(throttle, 3_000, 4).at(-1)).toBe(256);
});
