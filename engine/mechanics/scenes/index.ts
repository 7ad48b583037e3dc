import {
  category,
  defineMechanic,
  defineTailored,
  integer,
  reference,
  reject,
  suggest,
  text,
  type Definition,
  type Display,
  type Fields,
  type Random,
  type Rejection,
} from '../../authoring/index.js';
import { drawRuling, narrate, rulingOf, unjudged } from './narrator.js';
import { othersWhoChose } from './payoffs.js';
import { cast, depart, proceed, unplayed } from './plays.js';
import { check, namesIn, settings, speaks, worded, type Scene, type Settings } from './script.js';
import {
  declare,
  NARRATOR,
  playOf,
  sceneOf,
  seatsOf,
  write,
  type Answered,
  type Context,
  type Delivering,
  type Line,
  type Player,
} from './state.js';
import { boundsFor, describe, narratorView, percepts, PlayerView, seesOf, type Seen } from './view.js';

/** How many attempts one narrator judges in a row. The rest wait for its next turn. */
const MOST_RULINGS = 1_000;

const TRANSCRIPT: Display['transcript'] = {
  table: 'lines',
  group: 'play',
  title: 'scene',
  section: 'round',
  marks: ['type', 'outcome', 'secret'],
  facts: ['choice', 'amount', 'witness'],
};

interface Answer {
  choice?: string;
  amount?: number;
  words?: string;
}

function takenIn(scene: Scene): Fields {
  const description = scene.narrator ? 'What you say or try to do.' : scene.formative ? '' : 'What you say aloud.';
  return {
    ...(scene.choices && { choice: category(scene.choices) }),
    ...(scene.number && { amount: integer() }),
    ...(speaks(scene) && { words: text({ description }) }),
  };
}

function faultWith(context: Context, me: Player, amount: number | undefined): Rejection | undefined {
  if (me.seat!.line) return reject('you have answered already');
  const { min = 0, max = 0 } = boundsFor(context, me);
  return amount !== undefined && (amount < min || amount > max)
    ? reject(`name an amount from ${min} to ${max}`)
    : undefined;
}

function answer(context: Context & { me: Player }, { choice, amount, words = '' }: Answer) {
  const { me, send } = context;
  return (
    faultWith(context, me, amount) ??
    void send.answer({ from: me, to: undefined, seat: me.seat, choice, amount, words: words.trim() })
  );
}

/** A late answer counts for the present step of the same play, if the player has been asked and none has come. */
function takeAnswer(context: Delivering, { from: me, seat, choice, amount, words }: Answered, late: boolean): void {
  if (!me || !seat || (late && (!me.playing || seat.state !== 'asked' || faultWith(context, me, amount)))) return;
  const play = seat.play!;
  // An attempt is nobody else's to see until the narrator says so.
  const secret = !!sceneOf(context, play).narrator;
  seat.line = write(context, play, { type: 'answer', speaker: me, seat, choice, amount, words, secret });
  const { narrator } = play;
  if (!narrator) return;
  [seat.line.queued, narrator.docket] = [narrator.docket, seat.line];
  me.outcome = undefined;
  play.waiting++;
  context.call!(narrator);
}

function drawAnswer(scene: Scene, me: Player, { min = 0, max = 0 }: Seen, random: Random): Answer {
  const { rule = scene.rule, says = scene.says } = scene.parts[me.part!];
  const words = says ? worded(random.pick(says), me) : '';
  const { choices, number } = scene;
  if (!rule) return { words, choice: choices && random.pick(choices), amount: number && random.integer(min, max) };
  const value = rule.of(me) ?? rule.refuse(`this is missing for agent ${me.id}. Add a fallback: (…) ?? 0.`);
  if (choices?.includes(`${value}`)) return { words, choice: `${value}` };
  if (choices) return rule.refuse(`this gives "${value}", which is not a choice. ${suggest(`${value}`, choices)}`);
  if (typeof value !== 'number') return rule.refuse(`this gives "${value}", and the scene asks for a number.`);
  return { words, amount: Math.min(max, Math.max(min, Math.round(value))) };
}

function tailor(given: Settings): Definition {
  const { scenes, choices, outcomes } = namesIn(given);
  const script = Object.entries(given.script);
  const isNarrated = outcomes.length > 0;
  const answers = script.map(([name, scene]) => [
    name,
    {
      description: 'Give your answer.',
      takes: takenIn(scene),
      available: ({ seen }: { seen: Seen }) => seen.task === 'answer' && seen.scene === name,
      bounds: ({ seen: { min, max } }: { seen: Seen }) => ({ amount: { min, max } }),
      resolve: answer,
    },
  ]);
  const ruling = {
    description: 'Say what comes of the attempt.',
    takes: rulingOf(
      outcomes,
      script.some(([, { order }]) => order === 'narrator'),
    ),
    available: ({ seen }: { seen: Seen }) => seen.task === 'judge',
    resolve: narrate,
  };
  const spoken = [
    ...script.flatMap(([name, scene]) => (speaks(scene) ? name : [])),
    ...(isNarrated ? ['narrate'] : []),
  ];
  const colour = script.some(([, { number }]) => number) ? 'answer' : choices.length > 0 ? 'choice' : 'score';
  return defineMechanic({
    ...declare(given),
    name: 'scenes',
    kinds: isNarrated ? ['person', NARRATOR] : undefined,
    callDepth: MOST_RULINGS,
    display: {
      colour,
      transcript: TRANSCRIPT,
      speech: Object.fromEntries(spoken.map((name) => [name, { text: 'words' }])),
    },
    check,
    setup: cast,
    depart,
    remarks: (context) => [...unplayed(context), ...unjudged(context)],
    sees: seesOf(given),
    // A turn is used up by being given, so that a failed or refused answer cannot hold a play up for ever.
    happenings: {
      prompted: {
        description: 'A player is asked for its answer, or told how the play ended.',
        resolve({ me: { seat, playing } }) {
          if (playing) seat!.play!.waiting--;
          seat!.state = playing ? 'asked' : 'done';
        },
      },
      heard: {
        description: 'A narrator is shown the next attempt.',
        takes: { attempt: reference('lines') },
        resolve({ me, call }, { attempt }) {
          // Others in the narrator's batch may have put theirs on top since it looked.
          let above: Line | undefined;
          for (let line = me.docket!; !line.is(attempt); line = line.queued!) above = line;
          if (above) above.queued = attempt.queued;
          else me.docket = attempt.queued;
          me.hearing = attempt;
          attempt.play!.waiting--;
          if (me.docket) call(me);
        },
      },
    },
    observe(context) {
      const { me, happen } = context;
      if (me.docket) return (happen.heard({ attempt: me.docket }), narratorView(context, me.docket));
      return me.seat?.state === 'due' ? (happen.prompted(), new PlayerView(context, me)) : undefined;
    },
    describe,
    percepts,
    recaps: true,
    recall(context) {
      const { me, settings } = context;
      if (!me.seat) return '';
      const seen = new PlayerView(context, me, false);
      const titles = new Map([...seen.players, ...seen.lines].map(({ who, name }) => [who?.id, name]));
      return describe(seen, { me, settings, nameOf: ({ id }) => titles.get(id)! });
    },
    abstain: given.pass && 'Give no answer.',
    // Each scene is an action of its own, so that a model is offered only that scene's choices.
    actions: Object.fromEntries([...answers, ...(isNarrated ? [['narrate', ruling]] : [])]) as object,
    deliver: { answer: takeAnswer },
    rule({ me, seen, settings, random, act }) {
      const propose = act as Record<string, (given: object) => void>;
      const scene = settings.script[seen.scene];
      if (seen.task === 'answer') return propose[seen.scene](drawAnswer(scene, me, seen, random));
      const actor = seen.attempt.at(0)?.who;
      const drawn = actor && drawRuling(scene, me, actor, random);
      if (drawn) propose.narrate({ ...drawn, next: random.pick(seen.players.slice(1))?.who });
    },
    advance(context) {
      context.tables.plays.all.forEach((play) => proceed(context, play));
      cast(context);
    },
    functions: {
      played: (_, agent, scene: string) => agent.finished[scenes.indexOf(scene)],
      roundNumber: (_, agent) => playOf(agent)?.round,
      players: (_, agent) => playOf(agent)?.players,
      total: (_, agent) => playOf(agent)?.total,
      othersMean(_, { seat, answer }) {
        const others = (seat?.play!.answered ?? 0) - +(answer !== undefined);
        return others > 0 ? (seat!.play!.total - (answer ?? 0)) / others : undefined;
      },
      chose: (context, agent, choice: string) => othersWhoChose(context, agent, `${choice}`),
      answerOf: (context, { seat }, part: string) =>
        seat &&
        seatsOf(context, seat.play!).find((other) => other.part === part && other.agent!.seat!.is(other))?.agent!
          .answer,
    },
    metrics: { open_plays: ({ tables }) => tables.plays.all.count(({ closed }) => closed === undefined) },
  });
}

export const scenes = defineTailored({
  name: 'scenes',
  description: 'Scenes with parts, private premises, rounds and payoffs, which a narrator may judge.',
  settings,
  worldwide: ['recap', 'pass'],
  fixed: ['script', 'pass'],
  tailor,
});
