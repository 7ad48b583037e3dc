import {
  category,
  flag,
  integer,
  neighbours,
  number,
  optional,
  reference,
  text,
  type ContextOf,
  type MessageOf,
  type Random,
} from '../../authoring/index.js';
import { ledger } from '../ledger/index.js';
import { settings } from './settings.js';

const internal = { internal: true };
export const maybe = { optional: true } as const;
const hidden = { ...maybe, ...internal };

/** Why a task is blocked. */
const REASONS = [
  'its results were refused',
  'its leases ran out',
  'its workers gave up',
  'nobody took it',
  'nobody can do it',
  'nobody judged it',
  'the budget ran out',
  'it went round the graph',
  'a task before it is blocked',
] as const;
export type Reason = (typeof REASONS)[number];

const fields = {
  duty: category(['worker', 'lead', 'judge'], { description: 'Its part in the team.' }),
  holding: category(['nothing', 'offer', 'work', 'review'], { description: 'What it believes that it has in hand.' }),
  task: reference('tasks', { description: 'The task that this concerns.' }),
  awards: integer({ description: 'How many tasks it has been awarded.' }),
  successes: integer({ description: 'How many of its results were accepted.' }),
  failures: integer({ description: 'How many of its awards ended in a refusal, or with no result.' }),
  misled: number({ min: 0, max: 1, description: 'The share of tasks on which its source has been falsified.' }),
  luck: integer(internal),
  // What the last message told it. The round may have ended since.
  token: reference('rounds', internal),
  latest: number(internal),
  until: integer(internal),
  ticks_left: integer(internal),
  worked: integer(hidden),
  granted: integer(internal),
  may_delegate: integer(internal),
  evidence: flag(internal),
  proposed: flag(hidden),
  // What the board knows of it.
  booked: reference('rounds', internal),
  tasks_out: integer(internal),
};

const tables = {
  tasks: {
    name: text(),
    text: text(maybe),
    status: category(['waiting', 'ready', 'running', 'review', 'done', 'blocked']),
    owner: reference('agents', { description: 'Who holds the lease.' }),
    author: reference('agents', { description: 'Who gave the latest answer.' }),
    answer: flag(maybe),
    truth: flag({ description: 'The right answer.' }),
    wrong: flag({ description: 'Whether it was accepted with the wrong answer.' }),
    reason: category(REASONS, { optional: true, description: 'Why it is blocked.' }),
    effort: integer(),
    failures: integer({ description: 'Its failed attempts.' }),
    since: integer({ description: 'The tick at which it got this status.' }),
    node: integer({ description: 'Its place in the graph, from 0.' }),
    mark: number({ description: 'How strongly it draws a swarm.' }),
    luck: integer(internal),
    awaited: integer(internal),
    followers: reference('links', internal),
    behind: reference('tasks', internal),
    queued: flag(internal),
    lead: reference('agents', internal),
    host: reference('agents', internal),
    former: reference('agents', internal),
    steps: integer(internal),
    unanswered: integer(internal),
    lapsed: integer(hidden),
    // The result that is before the gate.
    source: integer(internal),
    misled: number(internal),
    fee: integer(internal),
    seats: reference('seats', internal),
    asked: integer(internal),
    votes: integer(internal),
    ayes: integer(internal),
    /** What is set aside to see its present attempt through the gate. */
    reserve: number(internal),
    // The baseline's work on it.
    solo_awaited: integer(internal),
    solo_answer: flag(hidden),
    solo_yes: integer(internal),
    solo_no: integer(internal),
  },
  /** The baseline's lists of tasks to answer, and to look at again. */
  first_looks: { task: reference('tasks') },
  second_looks: { task: reference('tasks') },
  /** For each task, a list of those that wait for it. */
  links: { task: reference('tasks'), previous: reference('links') },
  /** Queues of tasks: one for those that need a reviewer, and then one for each node. */
  lines: { first: reference('tasks'), last: reference('tasks') },
  /**
   * One offer and the lease that follows, or one request for a verdict. Messages name their round, and it is removed
   * when it ends, so that whatever comes late or twice finds nothing to change.
   */
  rounds: {
    task: reference('tasks'),
    stage: category(['offered', 'leased', 'asked']),
    deadline: integer(),
    /** Whoever made the offer and is to be answered. If not `managed`, that is the board. */
    manager: reference(),
    managed: flag(),
    /** Whether it was delegated, and so can spend only what it was passed. */
    capped: flag(),
    budget: integer(),
    authority: integer(),
    /** The best claimant so far, and then the holder of the lease. */
    owner: reference(),
    price: integer(),
    score: number(),
    unheard: integer(),
    too_dear: flag(),
    heard: integer(),
    reply: category(['yes', 'no', 'given up', 'delegated'], maybe),
    heir: reference(),
    heir_budget: integer(),
    heir_authority: integer(),
    seat: reference('seats'),
    notice: reference('notices'),
  },
  /** The offers that are open to whoever reads the board. */
  notices: { round: reference('rounds') },
  /** For each result, a list of those who were asked to judge it. */
  seats: { voter: reference(), previous: reference('seats') },
};

const TOTALS = [
  ...['done', 'right', 'blocked', 'spent', 'held', 'reserved', 'posts', 'vacancy'],
  ...['awards', 'waited', 'longest_wait', 'busy', 'present'],
  ...['sent', 'lost', 'delegations', 'stale', 'duplicated', 'abandoned', 'recoveries', 'recovering'],
  ...['good', 'good_refused', 'bad', 'bad_accepted', 'panels', 'panel_sum', 'panel_squares'],
  ...['solo_right', 'solo_spent', 'solo_ticks', 'solo_firsts', 'solo_seconds'],
] as const;

const globals = {
  ...(Object.fromEntries(TOTALS.map((name) => [name, number()])) as Record<
    (typeof TOTALS)[number],
    ReturnType<typeof number<false>>
  >),
  ended: integer(maybe),
  solo: reference(),
};

const round = reference('rounds');
/** `serial` lets a worker tell an old message from a new one. */
const toWorker = { round, task: reference('tasks'), serial: number(), until: integer() };

const messages = {
  offer: { description: 'A task is offered to a worker.', carries: toWorker },
  claim: { description: 'A worker claims a task, or bids for it.', carries: { round, price: integer() } },
  award: {
    description: 'A worker is given the lease on a task.',
    carries: { ...toWorker, budget: integer(), authority: integer(), evidence: flag(), proposed: flag(maybe) },
  },
  progress: { description: 'A worker tells its supervisor that it is still at work.', carries: { round } },
  result: { description: 'A worker hands in an answer, or gives up.', carries: { round, answer: flag(maybe) } },
  delegation: {
    description: 'A worker passes its task on.',
    carries: { round, heir: reference(), budget: integer(), authority: integer() },
  },
  request: {
    description: 'An agent is asked to judge a result.',
    carries: { ...toWorker, evidence: flag(), proposed: flag() },
  },
  verdict: { description: 'A result is accepted or refused.', carries: { round, accepted: flag() } },
};

const task = integer();
const notes = {
  awarded: { detail: { task, round: integer(), budget: integer(), authority: integer(), delegated: flag() } },
  released: { detail: { task, round: integer(), why: text() } },
  judged: { detail: { task, accepted: flag(), right: flag() } },
  blocked: { detail: { task, why: text() } },
};

export const state = { settings, fields, tables, globals, messages, notes };
export const uses = { ledger: optional(ledger), neighbours };

type Parts = typeof state & { uses: typeof uses };
export type Context = ContextOf<Parts>;
export type Drawing = Context & { readonly random: Random };
export type Reader = Pick<Context, 'agents' | 'tables' | 'globals' | 'settings' | 'settingsOf' | 'clock'>;
export type Message<Name extends keyof typeof messages> = MessageOf<Parts, Name>;
export type Member = ReturnType<Context['own']>;
export type Task = ReturnType<Context['tables']['tasks']['at']>;
export type Round = ReturnType<Context['tables']['rounds']['at']>;
