import { expect, test } from 'vitest';

import { progressLine } from './progress.js';

test.each([
  [0, 100, 1, `${'░'.repeat(24)} tick 0 of 100`],
  [25, 75, 10, `${'█'.repeat(6)}${'░'.repeat(18)} tick 25 of 100, about 30 s left`],
  [1_000, 1_000, 600, `${'█'.repeat(12)}${'░'.repeat(12)} tick 1,000 of 2,000, about 10 min left`],
  [1, 1, 7_200, `${'█'.repeat(12)}${'░'.repeat(12)} tick 1 of 2, about 2.0 h left`],
])('%i ticks done and %i to go after %i s', (tick, left, seconds, line) => {
  expect(progressLine(tick, left, seconds)).toBe(line);
});
