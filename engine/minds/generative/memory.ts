import { clippedQuoting, fill, oneLine, timeOfDay, type Briefing, type Clock } from '../../authoring/index.js';
import type { Impression, Memory, Self, Settings } from './state.js';
import type { Cue, Found, Search, Stream } from './stream.js';

/** In characters. With `recent` and `retrieved`, they bound a prompt however long the run is. */
const LONGEST_MEMORY = 1_200;
const LONGEST_FACT = 2_000;

/** For what neither a mechanic nor a model has rated. */
export const IMPORTANCE = { routine: 2, usual: 3, authored: 5, surprise: 6, reflection: 7 };

/** A memory's text: one line, of bounded length. */
export const gist = (words: string): string => clippedQuoting(oneLine(words).trim(), LONGEST_MEMORY).toWellFormed();

export const stampOf = ({ timed, day, hour, tick }: Clock, { templates }: Settings): string =>
  timed ? fill(templates.timed, { day: day + 1, time: timeOfDay(hour) }) : fill(templates.untimed, { tick: tick + 1 });

/** The day of one of the clock's seconds. */
export const dayOf = ({ day, hour, time }: Clock, then: number): number =>
  day + Math.floor((Math.round(hour * 3_600) + then - time) / 86_400);

const isRemembered = ({ field, value }: Briefing['facts'][number]) =>
  field === 'memories' || value.length > LONGEST_FACT;

/** The persona that every prompt shows. The rest of it becomes the agent's first memories. */
export const keptInMind = ({ premise, facts }: Briefing): Briefing => ({
  premise,
  facts: facts.filter((fact) => !isRemembered(fact)),
});

/** One memory for each line, or each paragraph where there are those, so that an answer stays with its question. */
export function firstMemories({ facts }: Briefing): Impression[] {
  return facts.filter(isRemembered).flatMap(({ field, label, value }) => {
    const parts = value.split(field === 'memories' || !/^Q: |\n\s*\n/.test(value) ? '\n' : /\n\s*\n|\n(?=Q: )/);
    const heading = field === 'memories' || field === 'grounding' ? '' : `${label}: `;
    return parts
      .flatMap((part) => part.match(/\S(?:[^]{0,999}$|[^]{300,999}[.!?。\n]|[^]{0,999})/gu) ?? [])
      .map((part) => ({ type: 'authored', text: gist(heading + part), importance: IMPORTANCE.authored }));
  });
}

/** The latest, oldest first. What the author wrote did not happen lately. */
export const latestOf = ({ memories }: Stream, most: number, shown: ReadonlySet<string> = new Set()): Memory[] =>
  memories
    .slice(Math.max(0, memories.length - most - shown.size))
    .filter(({ type, text }) => type !== 'authored' && !shown.has(text))
    .filter((_, at, all) => at >= all.length - most);

export function retrieve(
  { settings, clock }: Self,
  stream: Stream,
  cues: readonly Cue[],
  known: readonly string[],
  meaning?: Search['meaning'],
): Found[] {
  const most = settings.retrieval ? settings.retrieved : 0;
  const hour = clock.timed ? 3_600 : clock.step;
  return stream.search({ cues, meaning, known, most, now: clock.time, hour, weights: settings });
}

export const inOrder = (memories: readonly Memory[]): Memory[] => memories.toSorted((a, b) => a.number - b.number);

/** Memories under one of the headings, or nothing if there are none. */
export function listed(memories: readonly Memory[], heading: 'recalled' | 'recent', { templates }: Settings): string {
  const lines = inOrder(memories).map(({ when, text }) => fill(templates.entry, { when, text }));
  return lines.length === 0 ? '' : fill(templates[heading], { memories: lines.join('\n') });
}
