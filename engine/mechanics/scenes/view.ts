import {
  category,
  clipped,
  flag,
  integer,
  list,
  number,
  quote,
  reference,
  text,
  type Percept,
  type Row,
} from '../../authoring/index.js';
import { LONGEST_LINE } from './plays.js';
import { namesIn, worded, type Settings } from './script.js';
import {
  LINE_TYPES,
  oneOf,
  placeOf,
  sceneOf,
  seatsOf,
  type Line,
  type Play,
  type Player,
  type Reader,
  type Seat,
} from './state.js';

/** What a player and a narrator are shown. Nothing else here decides who knows what. */

const MOST_PLAYERS = 12;
const MOST_LINES = 200;
/** How far back the transcript is searched, so that many secrets cost no time. */
const MOST_SEARCHED = 1_000;
/** What a line costs of `recap` besides its words: a name, a verb and an answer. */
const FRAME = 40;

export function seesOf(settings: Settings) {
  const { scenes, choices, outcomes } = namesIn(settings);
  const someone = { who: reference('agents', { optional: true }), name: text() };
  const line = {
    ...someone,
    scene: category(scenes),
    round: integer(),
    type: category(LINE_TYPES),
    mine: flag(),
    words: text(),
    choice: oneOf(choices),
    amount: integer({ optional: true }),
    outcome: oneOf(outcomes),
    secret: flag(),
  };
  return {
    scene: category(scenes),
    round: integer(),
    task: category(['answer', 'judge', 'none']),
    players: list(someone, MOST_PLAYERS),
    unlisted: integer(),
    lines: list(line, MOST_LINES),
    /** For a narrator: the attempt to judge, and what it may know of the actor. */
    attempt: list(line, 1),
    brief: text(),
    memories: list(text(), MOST_LINES),
    min: integer({ optional: true }),
    max: integer({ optional: true }),
    payoff: number({ optional: true }),
    score: number(),
    currency: text(),
  };
}

const someoneIn = (seat?: Seat) => ({ who: seat?.agent, name: seat?.title ?? '' });

/** `own` is the reader's seat in that play. A narrator has none. */
function shown(context: Reader, line: Line, own?: Seat) {
  const { scene, round, type, outcome, secret } = line;
  const mine = !!own && !!line.seat?.is(own);
  const open = !own || mine || sceneOf(context, line).reveal === 'answers';
  const words = type === 'ending' ? (own?.ending ?? '') : clipped(line.words, LONGEST_LINE);
  const choice = open ? line.choice : undefined;
  const amount = open ? line.amount : undefined;
  const { who, name } = someoneIn(mine ? undefined : line.seat);
  return { who, name, scene, round, type, mine, words, choice, amount, outcome, secret };
}

type Shown = ReturnType<typeof shown>;

/** The latest first, back through the player's earlier plays. A step's lines are sealed until it is over. */
function* witnessed(context: Reader, me: Player): Generator<Shown> {
  let searched = 0;
  for (let seat = me.seat; seat; seat = seat.earlier) {
    const play = seat.play!;
    const { formative } = sceneOf(context, play);
    for (let line = play.last_line; line; line = line.earlier) {
      if (++searched > MOST_SEARCHED) return;
      if (
        line.step >= play.step ||
        (line.secret && !line.speaker?.is(me) && !line.seat!.is(seat) && !line.witness?.is(me))
      )
        continue;
      const seen = shown(context, line, seat);
      const isBlank = seen.type === 'answer' && !seen.words && (seen.choice ?? seen.amount) === undefined;
      if (!isBlank && !(formative && (seen.mine || seen.type === 'ending'))) yield seen;
    }
  }
}

function* narrated(context: Reader, attempt: Line): Generator<Shown> {
  for (let line = attempt.play!.last_line; line; line = line.earlier) if (!line.is(attempt)) yield shown(context, line);
}

/** As many as fit, oldest first. */
function latest(lines: Iterable<Shown>, room: number): readonly Shown[] {
  const kept: Shown[] = [];
  for (const line of lines) {
    room -= FRAME + line.words.length;
    if (room < 0 || kept.length === MOST_LINES) break;
    kept.push(line);
  }
  return kept.reverse();
}

/** Some of so many players, from one place on. */
const company = (context: Reader, play: Play, from: number, count: number): readonly ReturnType<typeof someoneIn>[] =>
  seatsOf(context, play, from, Math.min(count, MOST_PLAYERS)).map(someoneIn);

export function boundsFor(context: Pick<Reader, 'settings'>, me: Player): { min?: number; max?: number } {
  const { number } = sceneOf(context, me.seat!.play!);
  if (!number) return { min: undefined, max: undefined };
  const [min, max] = [Math.ceil(number.min.of(me) ?? NaN), Math.floor(number.max.of(me) ?? NaN)];
  if (min <= max && min >= -0x7fffffff && max <= 0x7fffffff) return { min, max };
  return number.max.refuse(
    `agent ${me.id} would have to name a number from ${min} to ${max}. Give bounds within ±2,147,483,647, with a whole number between them.`,
  );
}

/** The lists are worked out when they are read: a rule reads none, and they took half of a turn's time. */
export class PlayerView {
  readonly scene: string;
  readonly round: number;
  readonly unlisted: number;
  readonly task: 'answer' | 'judge' | 'none';
  readonly attempt: readonly Shown[] = [];
  readonly brief: string = '';
  readonly min: number | undefined;
  readonly max: number | undefined;
  readonly payoff: number | undefined;
  readonly score: number;
  readonly currency: string;
  readonly #context: Reader;
  readonly #me: Player;
  #lines: readonly Shown[] | undefined;

  constructor(context: Reader, me: Player, asked = me.playing && me.seat!.state === 'due') {
    const { scene, round, players } = me.seat!.play!;
    const { min, max } = me.playing ? boundsFor(context, me) : {};
    this.scene = scene;
    this.round = round;
    this.unlisted = Math.max(0, players - 1 - MOST_PLAYERS);
    this.task = asked ? 'answer' : 'none';
    this.min = min;
    this.max = max;
    this.payoff = me.payoff;
    this.score = me.score;
    this.currency = context.ledger?.currency ?? 'points';
    this.#context = context;
    this.#me = me;
  }

  get players() {
    const seat = this.#me.seat!;
    return company(this.#context, seat.play!, placeOf(seat) + 1, seat.play!.players - 1);
  }

  get lines(): readonly Shown[] {
    return (this.#lines ??= latest(witnessed(this.#context, this.#me), this.#context.settings.recap));
  }

  get memories(): readonly string[] {
    return this.#me.formed.split('\n').filter(Boolean);
  }
}

export type Seen = Pick<PlayerView, keyof PlayerView>;

export function narratorView(context: Reader, attempt: Line): Seen {
  const [play, seat] = [attempt.play!, attempt.seat!];
  const { narrator, parts } = sceneOf(context, play);
  const { premise, goal } = parts[seat.part];
  const known = narrator!.omniscient && seat.agent ? [premise, goal] : [];
  return {
    task: 'judge',
    scene: play.scene,
    round: play.round,
    players: company(context, play, placeOf(seat), play.players),
    unlisted: Math.max(0, play.players - MOST_PLAYERS),
    lines: latest(narrated(context, attempt), context.settings.recap / 2),
    attempt: [shown(context, attempt)],
    brief: known
      .map((words) => worded(words, seat.agent!))
      .join(' ')
      .trim(),
    ...{ memories: [], min: undefined, max: undefined, payoff: undefined, score: 0, currency: '' },
  };
}

interface Reading {
  me: Player;
  settings: Settings;
  nameOf: (reference: Row) => string;
}

function inWords(
  { who, name, type, mine, words, choice, amount, outcome, secret }: Shown,
  { nameOf }: Reading,
): string {
  const subject = mine ? 'You' : who ? nameOf(who) : name;
  if (type === 'tally') return `In all, ${words}.`;
  if (type === 'ending') return `The scene ended. ${words}`.trim();
  if (type === 'silence') return `${subject} gave no answer.`;
  const said = words && `: ${quote(words)}`;
  if (type === 'narration')
    return `Narrator, on ${mine ? 'you' : subject} (${outcome}${secret ? ', in secret' : ''})${said}`;
  const did = choice !== undefined ? ` chose ${choice}` : amount !== undefined ? ` named ${amount}` : '';
  return `${subject}${did}${said || '.'}`;
}

const dated = (line: Shown, reading: Reading, now?: string): string =>
  `${line.scene === now ? 'Round' : `In ${line.scene}, round`} ${line.round}: ${inWords(line, reading)}`;

/** The script's own words, as this reader is told them. */
function briefing({ scene: name, task }: Seen, { me, settings }: Reading): string[] {
  const { premise, parts, narrator } = settings.script[name];
  const told = (heading: string, words: typeof premise) => (words ? heading + worded(words, me) : '');
  if (task === 'judge')
    return [
      'You are the narrator: you judge, and do not play.',
      told('The players are told: ', premise),
      told('', narrator!.premise),
    ];
  const { premise: secret, goal } = parts[me.part!];
  const title = Object.keys(parts).length > 1 ? `Your part: ${me.part}.` : '';
  return [told('', premise), title, told('Only you know: ', secret), told('Your goal: ', goal)];
}

const earnings = ({ payoff, score, currency }: Seen): string =>
  payoff === undefined
    ? ''
    : `The last round brought you ${+payoff.toFixed(2)} ${currency}, for ${+score.toFixed(2)} in all.`;

function question(seen: Seen, reading: Reading): string[] {
  const { me, settings } = reading;
  const { rounds, parts, ask, narrator } = settings.script[seen.scene];
  if (seen.task === 'none') return [];
  const round = rounds > 1 ? `This is round ${seen.round} of ${rounds}.` : '';
  if (seen.task === 'answer') {
    const range = seen.min === undefined ? '' : `Name an amount from ${seen.min} to ${seen.max}.`;
    const asked = worded(parts[me.part!].ask ?? ask, me) || (narrator ? 'What do you try to do?' : '');
    return [[round, asked, range].filter(Boolean).join(' ')];
  }
  const outcomes = Object.entries(narrator!.outcomes).map(([name, { means }]) =>
    means ? `${name} (${worded(means, me)})` : name,
  );
  return [
    `${round} Judge this attempt. ${inWords(seen.attempt[0], reading)}`.trim(),
    seen.brief && `Only that player knows: ${seen.brief}`,
    `It can come to: ${outcomes.join(', ')}.`,
  ];
}

/** A name, and the part where that is public. */
function introduced({ who, name: title }: Seen['players'][number], { nameOf }: Reading): string {
  const name = nameOf(who!);
  return name === title || /^player \d+$/.test(title) ? name : `${name} (${title})`;
}

export function describe(seen: Seen, reading: Reading): string {
  const { players, unlisted, memories, lines, task } = seen;
  const names = [
    ...players.map((player) => introduced(player, reading)),
    ...(unlisted > 0 ? [`${unlisted} more`] : []),
  ];
  return [
    // A memory of this turn may be cut short, and how the play ended matters most.
    task === 'none' && lines.at(-1)?.type === 'ending' && `${inWords(lines.at(-1)!, reading)} ${earnings(seen)}`,
    ...memories.map((memory) => `You remember: ${quote(memory)}`),
    ...briefing(seen, reading),
    names.length > 0 && `${task === 'judge' ? 'The players' : 'With you'}: ${names.join(', ')}.`,
    ...lines.map((line) => dated(line, reading, seen.scene)),
    earnings(seen),
    ...question(seen, reading),
  ]
    .filter(Boolean)
    .join('\n');
}

export function percepts(seen: Seen, reading: Reading): Percept[] {
  const standing = (text: string, importance?: number) => (text ? [{ text, importance, standing: true }] : []);
  return [
    ...seen.memories.flatMap((memory) => standing(`You remember: ${quote(memory)}`, 6)),
    ...standing(briefing(seen, reading).filter(Boolean).join(' '), 5),
    ...seen.lines.flatMap((line) => (line.mine && line.type === 'answer' ? [] : standing(dated(line, reading)))),
    ...standing(earnings(seen), 4),
  ];
}
