import { defineMechanic, integer, simulate, type ChatRequest, type Question } from 'populace';

import { median } from './samples.js';

const MEMORIES = 10_000;
const TURNS = 400;

/** Twelve words from a vocabulary of 5,000, of which a few are common and most are rare. */
function sentence(number: number): string {
  let state = number + 1;
  const word = () =>
    Math.floor(Math.exp(((state = (state * 48_271) % 2_147_483_647) / 2_147_483_647) * Math.log(5_000)));
  return `Someone said to you that the ${Array.from({ length: 12 }, () => (word() * 7_919).toString(36)).join(' ')}.`;
}

const heard = (tick: number, count: number) => Array.from({ length: count }, (_, at) => sentence(tick * MEMORIES + at));

/** Fills each agent's memory in the first tick, and then adds to it in every turn. */
const hearsay = defineMechanic({
  name: 'hearsay',
  fields: { nods: integer() },
  sees: { tick: integer() },
  observe: ({ clock }) => ({ tick: clock.tick }),
  describe: ({ tick }) => heard(tick, 2).join('\n'),
  percepts: ({ tick }) => heard(tick, tick === 0 ? MEMORIES : 2).map((text) => ({ text })),
  actions: { nod: { description: 'Nod.', resolve: ({ me }) => void me.nods++ } },
  rule: ({ act }) => act.nod(),
});

/**
 * Milliseconds for one retrieval from 10,000 memories, as the time that it adds to a turn. Turns come one at a time, and
 * each changes the world and its agent's memory. A turn runs twice, before its answer and after, and retrieves in both.
 */
export async function retrievalTrial() {
  const turnTime = async (retrieval: boolean) => {
    const times: number[] = [];
    let retrieved = 0;
    const answer = ({ content }: Question) => {
      times.push(performance.now());
      retrieved += +(content as ChatRequest).messages[1].content.includes('You remember:');
      return { type: 'text', text: JSON.stringify({ reason: '', action: 'nod', importance: 3 }) };
    };
    const scenario = {
      ...{ clock: { step: '1h', run: TURNS / 4 }, schedule: 'shuffled', population: { count: 4 } },
      mechanics: { hearsay: { use: hearsay } },
      minds: [{ use: 'generative', retrieval, planning: false, reflection: false }],
    };
    await simulate(scenario, { answer, workers: 0 });
    if (retrieved !== (retrieval ? TURNS - 4 : 0)) throw new Error(`${retrieved} turns retrieved memories.`);
    return median(times.slice(1).map((time, at) => time - times[at]));
  };
  const [without, withRetrieval] = [await turnTime(false), await turnTime(true)];
  return { retrieval: (withRetrieval - without) / 2, turn: withRetrieval };
}
