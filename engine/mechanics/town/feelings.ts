import {
  defineMechanic,
  defineTailored,
  number,
  z,
  type Agent,
  type Definition,
  type Field,
} from '../../authoring/index.js';
import { needs } from './needs.js';

export const EMOTIONS = ['joy', 'sadness', 'fear', 'anger', 'disgust', 'surprise'] as const;
export type Emotion = (typeof EMOTIONS)[number];

export interface Feelings {
  /** The strongest emotion, if any is strong enough to show. */
  moodOf(agent: Agent): Emotion | undefined;
  stir(agent: Agent, emotion: Emotion, by: number): void;
  /** Each topic in words, with the agent's attitude to it. */
  viewsOf(agent: Agent): { topic: string; attitude: number }[];
  /** The hearer is drawn toward a view that is near enough to its own, and is put out by any other. */
  sway(hearer: Agent, speaker: Agent, topic: string): void;
}

const SHOWS = 4;

/** Each half hour, an emotion moves by this share of the way to what the agent's needs give it. */
const APPRAISAL = 1_800;
const SETTLING = 0.25;

const settings = z.strictObject({
  topics: z
    .record(z.string(), z.string().min(1))
    .default({})
    .describe('What people have attitudes to: the name of a field, and the words for it.'),
  sway: z.number().min(0).max(1).default(0.15).describe('The share of the gap by which a hearer moves toward a view.'),
  tolerance: z.number().min(0).max(10).default(4).describe('The widest gap across which a hearer is moved.'),
});

const scale = (initial: number, description?: string) => number({ min: 0, max: 10, initial, description });
const scaled = (value: number): number => Math.min(10, Math.max(0, value));

function tailor({ topics }: z.output<typeof settings>): Definition<Feelings> {
  const names = Object.keys(topics);
  const clash = EMOTIONS.find((emotion) => names.includes(emotion));
  if (clash) throw new Error(`the topic "${clash}" has the name of an emotion. Rename it.`);
  const fields: Record<string, Field<number>> = Object.fromEntries([
    ...EMOTIONS.map((emotion) => [emotion, scale(0)] as const),
    ...names.map((name) => [name, scale(5, `From 0, against, to 10, for: ${topics[name]}.`)] as const),
  ]);
  return defineMechanic({
    name: 'feelings',
    settings,
    uses: { needs },
    fields,
    start({ me, random }) {
      for (const name of names) me[name] = random.integer(0, 10);
    },
    advance({ agents, needs, clock }) {
      if (Math.floor((clock.time + clock.step) / APPRAISAL) === Math.floor(clock.time / APPRAISAL)) return;
      const share = Math.min(1, SETTLING * Math.max(1, clock.step / APPRAISAL));
      const lack = (satisfaction: number) => Math.max(0, 1 - satisfaction / 0.4);
      const settled = (felt: number, usual: number) => scaled(felt + share * (usual - felt));
      for (let at = 0; at < agents.size; at++) {
        const agent = agents.at(at);
        const hunger = needs.hunger(agent);
        const energy = needs.energy(agent);
        const safety = needs.safety(agent);
        const company = needs.company(agent);
        agent.joy = settled(agent.joy, hunger + energy + safety + company);
        agent.sadness = settled(agent.sadness, 4 * lack(company));
        agent.fear = settled(agent.fear, 8 * lack(safety));
        agent.anger = settled(agent.anger, 3 * lack(hunger) + 2 * lack(energy));
        agent.disgust = settled(agent.disgust, 0);
        agent.surprise = settled(agent.surprise, 0);
      }
    },
    offers({ own, settingsOf }): Feelings {
      const stir: Feelings['stir'] = (agent, emotion, by) =>
        void (own(agent)[emotion] = scaled(own(agent)[emotion] + by));
      return {
        stir,
        moodOf(agent) {
          const me = own(agent);
          const strongest = EMOTIONS.reduce((one, other) => (me[other] > me[one] ? other : one));
          return me[strongest] >= SHOWS ? strongest : undefined;
        },
        viewsOf: (agent) => names.map((name) => ({ topic: topics[name], attitude: own(agent)[name] })),
        sway(hearer, speaker, topic) {
          const name = names.find((each) => topics[each] === topic)!;
          const { sway, tolerance } = settingsOf(hearer);
          const gap = own(speaker)[name] - own(hearer)[name];
          if (Math.abs(gap) <= tolerance) own(hearer)[name] = scaled(own(hearer)[name] + sway * gap);
          else stir(hearer, Math.abs(gap) > 7 ? 'disgust' : 'anger', Math.abs(gap) - tolerance + 2);
        },
      };
    },
  });
}

export const feelings = defineTailored({
  name: 'feelings',
  description: 'Six emotions, which follow needs and talk, and attitudes to topics. All run from 0 to 10.',
  settings,
  fixed: ['topics'],
  tailor,
});
