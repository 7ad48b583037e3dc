import { clipped, fill, inert, z } from '../../authoring/index.js';
import { gist, IMPORTANCE, inOrder, latestOf, listed } from './memory.js';
import { listOf, objectOf, TEXT } from './schemas.js';
import type { Impression, Memory } from './state.js';
import type { Thought } from './thought.js';

/** How many of its latest memories an agent thinks over. */
const PONDERED = 40;
const MOST_QUESTIONS = 3;
const MOST_INSIGHTS = 3;
const LONGEST_SENTENCE = 300;

const sentence = z
  .string()
  .trim()
  .min(1)
  .transform((words) => clipped(inert(words), LONGEST_SENTENCE));

/** Two calls: what its latest memories make it wonder, and what it concludes from those that bear on that. */
export function reflect(thought: Thought): Impression[] {
  const { settings } = thought.turn;
  const { templates } = settings;
  const latest = latestOf(thought.stream, PONDERED).reverse();
  const wondered = thought.ask(
    {
      answer: templates.ponderAnswer,
      schema: objectOf({ questions: listOf(TEXT, MOST_QUESTIONS) }),
      reply: z.object({ questions: z.array(sentence).min(1) }),
    },
    latest.length,
    (most) =>
      most > 0 ? fill(templates.ponder, { recent: listed(latest.slice(0, most), 'recent', settings) }) : undefined,
  );
  if (wondered.fault) return [];

  const questions = wondered.value.questions.slice(0, MOST_QUESTIONS);
  const found: Memory[] = [];
  const known = () => found.map(({ text }) => text);
  for (const text of questions) found.push(...thought.retrieve([{ text, weight: 1 }], known()));
  return conclude(thought, questions, settings.retrieval ? found : latest);
}

function conclude(thought: Thought, questions: readonly string[], memories: readonly Memory[]): Impression[] {
  const { templates } = thought.turn.settings;
  // After an overflow fewer are shown, and only those can be cited.
  let shown: Memory[] = [];
  const evidence = z.array(z.coerce.number()).refine((cited) => cited.length > 0 && cited.every((n) => shown[n - 1]), {
    error: () => fill(templates.badEvidence, { most: shown.length }),
  });
  const insight = objectOf({ insight: TEXT, evidence: listOf({ type: 'integer' }, 3) });
  const concluded = thought.ask(
    {
      answer: templates.concludeAnswer,
      schema: objectOf({ insights: listOf(insight, MOST_INSIGHTS) }),
      reply: z.object({ insights: z.array(z.object({ insight: sentence, evidence })) }),
    },
    memories.length,
    (most) => {
      shown = inOrder(memories.slice(0, most));
      const lines = shown.map(({ when, text }, at) => fill(templates.numbered, { number: at + 1, when, text }));
      const asked = questions.map((question) => `- ${question}`).join('\n');
      return most > 0 ? fill(templates.conclude, { memories: lines.join('\n'), questions: asked }) : undefined;
    },
  );
  if (concluded.fault) return [];
  return concluded.value.insights.slice(0, MOST_INSIGHTS).map(({ insight, evidence }) => ({
    type: 'reflection',
    text: gist(fill(templates.insight, { insight })),
    importance: IMPORTANCE.reflection,
    evidence: [...new Set(evidence.map((n) => shown[n - 1].number))].join(', '),
  }));
}
