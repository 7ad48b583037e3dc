import fc from 'fast-check';
import { expect, test } from 'vitest';

import { formatTime, parseDate, parseDuration, WorldClock } from './clock.js';

test.each([
  ['45s', 45],
  ['10m', 600],
  ['1.5h', 5_400],
  ['1.1h', 3_960],
  ['0.7d', 60_480],
  ['1d 9h', 118_800],
  [' 2 w ', 1_209_600],
  ['1h30m', 5_400],
])('"%s" is %d seconds', (text, seconds) => {
  expect(parseDuration(text)).toBe(seconds);
});

test.each(['', '10', 'h', '-1h', '1y', '10ms', '1h and more', '1,5h'])('"%s" is no length of time', (text) => {
  expect(parseDuration(text)).toBeUndefined();
});

test.each([
  ['1970-01-02', 86_400],
  ['2000-01-01T00:00', 946_684_800],
  ['2000-02-29 06:30:15', 946_684_800 + 59 * 86_400 + 23_415],
  ['1969-12-31T23:00', -3_600],
])('%s is %d seconds from 1970', (text, seconds) => {
  expect(parseDate(text)).toBe(seconds);
});

test.each(['', '2027-02-29', '2027-13-01', '2027-02-13T25:00', '2027-02-13T06:00Z', '13/02/2027'])(
  '"%s" is no date',
  (text) => {
    expect(parseDate(text)).toBeUndefined();
  },
);

test.each(['2027-02-13T22:30', '1850-06-01T22:30'])('from %s, the day turns at midnight', (start) => {
  const clock = new WorldClock({ step: 60, timed: true, start: parseDate(start) });
  const at = (time) => ((clock.time = time), [clock.day, clock.hour]);
  expect([0, 5_400, 5_400 + 86_400 + 900].map(at)).toEqual([
    [0, 22.5],
    [1, 0],
    [2, 0.25],
  ]);
});

test('a moment is written as a date, a length of time, or not at all', () => {
  expect(formatTime({ step: 1, timed: true, start: parseDate('2027-02-28') }, 90_000)).toBe('2027-03-01T01:00:00');
  expect(formatTime({ step: 1, timed: true }, 90_061)).toBe('1d 1h 1m 1s');
  expect(formatTime({ step: 1, timed: false }, 5)).toBeUndefined();
});

test('a moment that is written can be read back', () => {
  const property = fc.property(fc.nat(), (time) => {
    expect(parseDuration(formatTime({ step: 1, timed: true }, time))).toBe(time);
    expect(parseDate(formatTime({ step: 1, timed: true, start: -1e9 }, time))).toBe(time - 1e9);
  });
  fc.assert(property, { seed: 1 });
});
