import type { Definition } from '../authoring/index.js';
import { auction } from './auction.js';
import { eventTime } from './event-time.js';
import { extraTurns } from './extra-turns.js';
import { heartbeat } from './heartbeat.js';
import { hourly } from './hourly.js';
import { randomPicks } from './random-picks.js';
import { roundRobin } from './round-robin.js';
import { shuffled } from './shuffled.js';
import { simultaneous } from './simultaneous.js';
import { whenFree } from './when-free.js';

export const schedules: Definition[] = [
  simultaneous,
  shuffled,
  randomPicks,
  roundRobin,
  hourly,
  heartbeat,
  eventTime,
  whenFree,
  auction,
  extraTurns,
];
