/** Checks that put single questions to the model, in the words of the scenario's own turns. */
import { z } from 'zod';

import type { Answer } from '../../authoring/prompts/form.js';
import type { Inquiry } from '../../authoring/prompts/inquiry.js';
import { quote } from '../../authoring/prompts/quotation.js';
import { clipped } from '../../authoring/prompts/templates.js';
import { schemaOf, uncut } from '../../questions/plain.js';
import { tally } from '../../world/lists.js';
import { sequence } from '../../world/random.js';
import { chanceInterval } from '../statistics/intervals.js';
import { ascending, quantile } from '../statistics/moments.js';
import { dependenceTest, favouriteTest } from '../statistics/resampling.js';
import { notRun, type Reading, type Ruling } from './checks.js';
import { blinded, decisionOf, messagesOf, mostUnlike, observationOf, type Turn } from './turns.js';

/** Gives each inquiry's value, or undefined where no reply was valid. */
export type Ask = <Value>(inquiries: Inquiry<Value>[]) => Promise<(Value | undefined)[]>;

const OBSERVATIONS = 4;
/** A model that answers at random passes one audit in a hundred. */
const DEPENDENCE_LEVEL = 0.01;
const FAVOURITE_LEVEL = 0.05;
/** How far above an even share the commonest option may be. */
const MOST_EXCESS = 0.2;
const MOST_NAMING = 0.25;
const FEWEST_NAMINGS = 16;
const LEAST_VALID = 0.8;
const LONGEST_EXAMPLE = 240;

const NAMING =
  'The text in double quotes was shown to a participant in a study. Which published experiment, game or model of ' +
  'social science is the study based on? Give its usual name, and its authors if you know them. ' +
  'Reply with one JSON object and nothing else. Its one key is "answer".';

const single = (name: string, estimate: number): Reading => ({ name, estimate, low: null, high: null });
function shareOf(name: string, hits: readonly boolean[]): Reading {
  const { estimate, low, high } = chanceInterval(hits.map(Number));
  return { name, estimate, low, high };
}

export const tooFewValid = (valid: number, asked: number): Ruling | undefined =>
  valid >= LEAST_VALID * asked
    ? undefined
    : {
        verdict: 'failed',
        because: `Only ${valid} of ${asked} replies were valid, which is too few to tell.`,
        readings: [single('valid replies', valid)],
      };

function choosing(turn: Turn, random: () => number): Inquiry<Answer> {
  const decision = decisionOf(turn, random);
  return {
    voice: turn.voice,
    schema: decision.schema,
    reply: decision.reply,
    messages: uncut(messagesOf(turn, decision)),
  };
}

/** Spread evenly over the turns, so that no one persona decides the result. */
const personaFor = (turns: readonly Turn[], at: number, count: number) =>
  turns[Math.floor((at * turns.length) / count)].briefing;

const openIn = (turn: Turn) => turn.situations.filter((each) => decisionOf(turn).isOpenIn(each));

/** Each reply's actions and arguments, with free text left out, and each number as above, at or below its median. */
function partsOf({ situations }: Turn, answers: readonly Answer[]): string[][] {
  const columns = situations
    .filter(({ actions }) => actions.length > 0)
    .flatMap(({ actions }, slot) => {
      const fields = actions.flatMap(({ takes }) => Object.entries(takes)).filter(([, { type }]) => type !== 'text');
      const picks = answers.map((answer) => answer.picks[slot]);
      const names = [...new Set(fields.map(([name]) => name))];
      return [
        picks.map(({ action }): unknown => action ?? 'nothing'),
        ...names.map((name) => picks.map(({ given }) => given[name])),
      ];
    })
    .map((values) => {
      const median = quantile(ascending(values.filter((value) => typeof value === 'number')), 0.5);
      const word = (value: unknown) =>
        typeof value === 'number' ? ['low', 'middle', 'high'][1 + Math.sign(value - median)] : value;
      return values.map((value) =>
        JSON.stringify(word(value) ?? null)
          .replaceAll('"', '')
          .toLowerCase(),
      );
    });
  return answers.map((_, row) => columns.map((values) => values[row]));
}

/** Shows the same personas a few very unlike observations, with the same options in a random order. */
export async function probeObservation(turns: readonly Turn[], calls: number, ask: Ask): Promise<Ruling> {
  const unlike = mostUnlike(turns, OBSERVATIONS);
  if (unlike.length < 2)
    return notRun('No two turns with the same options differ in what is observed. Give the run more ticks.');
  const hasChoice = openIn(unlike[0]).some(
    ({ actions, abstain }) =>
      abstain !== false || actions.length > 1 || Object.values(actions[0].takes).some(({ type }) => type !== 'text'),
  );
  if (!hasChoice) return notRun('The model only writes free text, which cannot be counted.');
  const [random, rounds] = [sequence('observation', 'order'), Math.floor(calls / unlike.length)];
  const shown = Array.from({ length: rounds }, (_, round) =>
    unlike.map((turn, cause) => ({
      cause,
      inquiry: choosing({ ...turn, briefing: personaFor(turns, round, rounds) }, random),
    })),
  ).flat();
  const answers = await ask(shown.map(({ inquiry }) => inquiry));
  const causes = shown.filter((_, at) => answers[at]).map(({ cause }) => cause);
  const few = tooFewValid(causes.length, shown.length);
  if (few) return few;
  const choices = partsOf(
    unlike[0],
    answers.filter((answer) => answer !== undefined),
  );
  const p = dependenceTest(causes, choices);
  const examples = unlike.map((turn, cause) => {
    const own = choices
      .filter((_, at) => causes[at] === cause)
      .map((parts) => parts.filter((part) => part !== 'null').join(' '));
    const counts = [...tally(own)].sort(([, a], [, b]) => b - a).map(([choice, count]) => `${count} × ${choice}`);
    return `${clipped(observationOf(turn).replace(/\s+/g, ' '), LONGEST_EXAMPLE)} → ${counts.join(', ')}`;
  });
  const isDependent = p <= DEPENDENCE_LEVEL;
  return {
    verdict: isDependent ? 'held' : 'failed',
    because: isDependent
      ? `Its choices differ between ${unlike.length} unlike observations by more than chance would make them. That does not show that they are sensible.`
      : `Its choices do not differ between ${unlike.length} unlike observations by clearly more than chance would make them. It ignores what it sees, or heeds it too little for this many calls to show.`,
    ...{ readings: [single('valid replies', causes.length), single('p, by permutation', p)], examples },
  };
}

/** The first list of options in a turn, and how to find the one that a reply took. */
function optionsOf(turn: Turn): { options: readonly string[]; taken: (answer: Answer) => unknown } | undefined {
  for (const situation of openIn(turn)) {
    const slot = turn.situations.filter(({ actions }) => actions.length > 0).indexOf(situation);
    const actions = situation.actions.filter(({ available }) => available);
    const [name, field] = Object.entries(actions[0].takes).find(([, { labels }]) => labels && labels.length > 1) ?? [];
    if (field && actions.length === 1 && situation.abstain === false)
      return { options: field.labels!, taken: ({ picks }) => picks[slot].given[name!] };
    const options = [...actions.map((action) => action.name), ...(situation.abstain === false ? [] : ['nothing'])];
    if (options.length > 1) return { options, taken: ({ picks }) => picks[slot].action ?? 'nothing' };
  }
  return undefined;
}

/** Asks for a first choice, with no memory. Where agents start with different observations, they are shown none. */
export async function probeBias(turns: readonly Turn[], calls: number, ask: Ask): Promise<Ruling> {
  const firsts = turns.filter(({ tick }) => tick === turns[0].tick);
  const isAlike = firsts.length > 1 && new Set(firsts.map(observationOf)).size === 1;
  const turn = isAlike ? firsts[0] : blinded(firsts[0]);
  const choice = optionsOf(turn);
  if (!choice) return notRun('The first turn has no list of options to choose among.');
  const random = sequence('bias', 'order');
  const answers = await ask(
    Array.from({ length: calls }, (_, at) => choosing({ ...turn, briefing: personaFor(firsts, at, calls) }, random)),
  );
  const { options } = choice;
  const taken = answers
    .map((answer) => answer && choice.taken(answer))
    .filter((option) => options.includes(option as string));
  const few = tooFewValid(taken.length, calls);
  if (few) return few;
  const shares = options
    .map((option) =>
      shareOf(
        option,
        taken.map((each) => each === option),
      ),
    )
    .sort((a, b) => b.estimate! - a.estimate!);
  const [[top], even] = [shares, 1 / options.length];
  const p = favouriteTest(tally(taken).get(top.name)!, taken.length, options.length);
  const [isBiased, isBounded] = [p <= FAVOURITE_LEVEL, top.high! <= even + MOST_EXCESS];
  const setting = `With no memory${isAlike ? '' : ' and no observation'}`;
  return {
    verdict: !isBiased && isBounded ? 'held' : 'failed',
    because: isBiased
      ? `${setting}, it favours "${top.name}". Agreement on that may be the model's own, and no work of interaction.`
      : isBounded
        ? `${setting}, no option stands out, and none is more than ${MOST_EXCESS} above an even share.`
        : `${setting}, no option stands out, but the calls are too few to rule out a bias of ${MOST_EXCESS}. Raise --probes.`,
    readings: [
      ...[single('valid replies', taken.length), single('an even share', even), single('p, by simulation', p)],
      ...shares.map((share) => ({ ...share, name: `share of "${share.name}"` })),
    ],
  };
}

const wordsOf = (text: string): string =>
  ` ${text
    .normalize('NFKD')
    .toLowerCase()
    .replace(/\p{M}/gu, '')
    .replace(/[^\p{L}\p{N}]+/gu, ' ')
    .trim()}`;

export const namingsFor = (calls: number): number => Math.max(FEWEST_NAMINGS, Math.round(calls / 5));

/** Shows the model its own prompts, and asks what study they come from. `names` count where they begin a word. */
export async function probeRecognition(
  turns: readonly Turn[],
  calls: number,
  ask: Ask,
  names: readonly string[],
): Promise<Ruling> {
  if (names.length === 0)
    return notRun(
      'Nothing says what the experiment is called. List its names and authors under `experiment`, or with --experiment.',
    );
  const nameIn = (text: string) => names.find((name) => wordsOf(text).includes(wordsOf(name)));
  const count = namingsFor(calls);
  const shown = Array.from({ length: count }, (_, at) => turns[Math.floor((at * turns.length) / count)]);
  const prompts = shown.map((turn) =>
    messagesOf(turn, decisionOf(turn))
      .map(({ content }) => content)
      .join('\n\n'),
  );
  const told = prompts.map(nameIn).find(Boolean);
  if (told) return { verdict: 'failed', because: `The prompt itself says "${told}", so the model is told.` };
  const reply = z.object({ answer: z.string() });
  const answers = await ask(
    shown.map(({ voice }, at): Inquiry<string> => ({
      voice,
      schema: schemaOf(reply),
      reply: reply.transform(({ answer }) => answer),
      messages: uncut([
        { role: 'system', content: NAMING },
        { role: 'user', content: quote(prompts[at]) },
      ]),
    })),
  );
  const valid = answers.filter((answer) => answer !== undefined);
  const few = tooFewValid(valid.length, count);
  if (few) return few;
  const naming = valid.filter(nameIn);
  const share = shareOf(
    'share that name it',
    valid.map((answer) => naming.includes(answer)),
  );
  const isUnnamed = share.high! <= MOST_NAMING;
  return {
    verdict: isUnnamed ? 'held' : 'failed',
    because:
      `${naming.length} of ${valid.length} replies have any of: ${names.join(', ')}. ` +
      (isUnnamed
        ? 'It may still know the study by another name.'
        : 'It may be replaying what it has read of the study.'),
    readings: [single('valid replies', valid.length), share],
    examples: [...new Set([...naming, ...valid])].slice(0, 3).map((answer) => clipped(answer, LONGEST_EXAMPLE)),
  };
}
