import {
  fill,
  inquire,
  systemMessage,
  type Fault,
  type Finding,
  type Inquiry,
  type Situation,
} from '../../authoring/index.js';
import { halved } from '../choosing.js';
import { packed, unpacked } from './embeddings.js';
import { dayOf, firstMemories, gist, IMPORTANCE, keptInMind, latestOf, listed, retrieve } from './memory.js';
import { chainOf, type Impression, type Memory, type Step, type Turn } from './state.js';
import type { Cue, Search, Stream } from './stream.js';
import { streamOf } from './streams.js';

/** A turn can ask only so many questions. Memories past these wait for the next, and are matched by words until then. */
const MOST_EMBEDDED = 12;
/** The relevance at which a retrieved memory counts as used. Otherwise whatever once filled a prompt would stay there. */
const TELLING = 0.5;
/** The weight, as a cue, of what is routine or not new. */
const BACKGROUND = 0.3;

type Question<Value> = Pick<Inquiry<Value>, 'schema' | 'reply' | 'standIn'> & { answer: string };

/** What the modules share in one turn: what the agent notices, and all that the turn will write when it ends. */
export class Thought {
  readonly stream: Stream;
  /** New memories. Those with no importance get the one that the model gives the moment. */
  readonly impressions: (Omit<Impression, 'importance'> & { importance?: number })[] = [];
  /** The numbers of the memories that were used. */
  readonly used = new Set<number>();
  /** The embeddings of those memories that come next after the ones that have theirs. */
  readonly embedded: string[] = [];
  readonly failures: Fault[] = [];
  plan: readonly Step[];
  /** Why the plan needs another look, if it does. */
  upset: string;
  private readonly cues: Cue[] = [];
  /** What is noticed now, and so need not be remembered in the prompt too. */
  private readonly present = new Set<string>();

  constructor(readonly turn: Turn) {
    const { me, tables, settings, clock } = turn;
    this.plan = chainOf(me.first_step);
    this.upset = me.upset_by;
    this.stream = streamOf(tables.memories, me);
    if (!me.last_memory) this.impressions = firstMemories(turn.briefing());
    const stamp = { when: settings.templates.before, made: clock.time, used: clock.time };
    this.impressions.forEach((each, at) => this.stream.add({ ...(each as Impression), ...stamp, number: at + 1 }));
    for (const situation of turn.situations) this.perceive(situation);
  }

  private perceive(situation: Situation): void {
    const { clock, settings } = this.turn;
    const percepts = situation.percepts();
    for (const { text: words, importance, standing } of percepts ?? [{ text: situation.describe() }]) {
      const text = gist(words);
      if (text === '' || this.present.has(text)) continue;
      const before = percepts && this.stream.lastOf(text);
      const isNew = !before || (!standing && dayOf(clock, before.made) < clock.day);
      if (percepts) this.present.add(text);
      if (isNew || !standing)
        this.cues.push({ text, weight: isNew && (importance ?? Infinity) > IMPORTANCE.routine ? 1 : BACKGROUND });
      if (!isNew) continue;
      this.impressions.push({ type: 'observation', text, importance });
      if (importance !== undefined && importance >= settings.surprising) this.upset = text;
    }
  }

  /** The memories that bear on some cues, the best first. */
  retrieve(cues: readonly Cue[], known: readonly string[] = []): Memory[] {
    const { embeddings, retrieval } = this.turn.settings;
    const meaning = embeddings && retrieval && this.stream.memories.length > 0 ? this.meaningOf(cues) : undefined;
    return retrieve(this.turn, this.stream, cues, known, meaning).map(({ memory, relevance }) => {
      if (relevance >= TELLING) this.used.add(memory.number);
      return memory;
    });
  }

  private meaningOf(cues: readonly Cue[]): Search['meaning'] {
    const { memories, vectors } = this.stream;
    const embed = (text: string) => packed(this.turn.ask({ type: 'embedding', role: 'default', text }) as number[]);
    const words = gist(
      cues
        .toSorted((a, b) => b.weight - a.weight)
        .map(({ text }) => text)
        .join(' '),
    );
    if (words === '') return undefined;
    while (memories[vectors.length]?.embedding) vectors.push(unpacked(memories[vectors.length].embedding!.bytes));
    if (this.embedded.length === 0)
      for (const { text } of memories.slice(vectors.length, vectors.length + MOST_EMBEDDED))
        this.embedded.push(embed(text));
    return { query: unpacked(embed(words)), memories: [...vectors, ...this.embedded.map(unpacked)] };
  }

  /** Asks about the present, with the memories that bear on it and on `about`. An overflow halves those. */
  askAboutNow<Value>(
    question: Question<Value>,
    { about, state, ...words }: { about: readonly string[]; state: string[]; situations: string; task: string },
  ): Finding<Value> {
    const { settings } = this.turn;
    const recent = latestOf(this.stream, settings.recent, this.present).reverse();
    const cues = [...this.cues, ...about.map((text) => ({ text, weight: BACKGROUND }))];
    const recalled = this.retrieve(cues, [...this.present, ...recent.map(({ text }) => text)]);
    return this.ask(question, Math.max(recent.length, recalled.length), (most) =>
      fill(settings.templates.moment, {
        recalled: listed(recalled.slice(0, most), 'recalled', settings),
        recent: listed(recent.slice(0, most), 'recent', settings),
        state: state.filter(Boolean).join('\n'),
        ...words,
      }),
    );
  }

  /** `prompt` is given how many of its `memories` it may show. */
  ask<Value>(
    { answer, ...question }: Question<Value>,
    memories: number,
    prompt: (most: number) => string | undefined,
  ): Finding<Value> {
    const { turn } = this;
    const system = systemMessage(turn.settings, keptInMind(turn.briefing()), answer);
    const finding = inquire(turn, {
      ...question,
      voice: turn.settings,
      messages(cuts) {
        const most = halved(memories, cuts);
        const content = most === undefined ? undefined : prompt(most);
        return content === undefined ? undefined : [system, { role: 'user', content }];
      },
    });
    if (finding.fault) this.failures.push(finding.fault);
    return finding;
  }
}
