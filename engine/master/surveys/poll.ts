import type { ChatReply, ChatRequest } from '../../authoring/model.js';
import { inquireAsync, type Finding, type Inquiry } from '../../authoring/prompts/inquiry.js';
import { selectRows, splitRows } from '../../population/select.js';
import type { Answer } from '../../record/waves.js';
import { ruled, type Item, type Scored } from '../../scenario/items.js';
import type { Questionnaire } from '../../scenario/plan-questionnaire.js';
import { Focus } from '../../world/random.js';
import { shuffle } from '../../world/shuffle.js';
import type { ReplyTally } from '../replies.js';
import type { Simulation } from '../simulation.js';
import { formOf, worded } from './form.js';
import { questioning } from './prompt.js';

type Outcome = Pick<Answer, 'answer' | 'value' | 'answered_by' | 'missing'>;

/** An answer that waits for a model. Its prompt is made only when it is sent, since prompts are large. */
export interface Pending {
  answer: Answer;
  row: number;
  inquiry: () => Inquiry<Scored>;
}

/** Those who are asked, in the order of their ids. A sample is drawn for life, so the waves of a survey are a panel. */
export function respondents({ stage, world }: Simulation, { kinds, where, sample }: Questionnaire): Int32Array {
  const everyone = stage.members(kinds).toArray();
  const eligible = where ? world.reading(() => selectRows(everyone, where.bind(stage))) : everyone;
  const random = world.random('survey sample', 'life', new Focus());
  const rows = sample === undefined ? eligible : shuffle(eligible, world.keys.values, 2, random).subarray(0, sample);
  const ids = world.agents.ids.values;
  return rows.toSorted((a, b) => ids[a] - ids[b]);
}

/** For each of these rows, its group under each entry of `by`. */
export function groupsOf({ stage, world }: Simulation, { by }: Questionnaire, rows: Int32Array) {
  const groups = new Map<number, Record<string, string>>(Array.from(rows, (row) => [row, {}]));
  for (const split of by) {
    for (const [name, members] of world.reading(() => splitRows(rows, split.bind(stage), split)))
      for (const row of members) groups.get(row)![split.name] = split.valueLabels?.[name] ?? name;
  }
  return groups;
}

/** Puts a questionnaire to the world as it stands, and changes nothing in it. Rules answer at once. */
export function poll(
  simulation: Simulation,
  questionnaire: Questionnaire,
  asksModel: (row: number) => boolean,
): { answers: Answer[]; pending: Pending[]; rows: Int32Array } {
  const { stage, world } = simulation;
  const rows = respondents(simulation, questionnaire);
  const groups = groupsOf(simulation, questionnaire, rows);
  const items = questionnaire.items.map((item) => ({ item, rule: item.rule?.bind(stage), form: formOf(item) }));
  const [answers, pending]: [Answer[], Pending[]] = [[], []];
  world.reading(() => {
    for (const row of rows) {
      const [id, asks] = [world.agents.ids.values[row], asksModel(row)];
      for (const { item, rule, form } of items) {
        const outcome = byRule(item, asks ? undefined : rule?.(row));
        const answer = { id, item: item.name, ...outcome, groups: groups.get(row)! };
        answers.push(answer);
        if (!asks) continue;
        const inquiry = () => {
          const portrait = simulation.portray(id, item.ask);
          const { voice } = portrait;
          const focus = new Focus();
          focus.enter(row);
          // For life, so that no change between two waves comes from another order.
          const random = world.random(`survey ${item.name} order`, 'life', focus);
          const content = worded(item, questionnaire.intro, voice.templates, () => random.next());
          return {
            voice,
            ...form,
            messages: questioning(portrait, voice.templates.survey, [{ role: 'user', content }]),
          };
        };
        pending.push({ answer, row, inquiry });
      }
    }
  });
  return { answers, pending, rows };
}

function byRule(item: Item, given: number | string | undefined): Outcome {
  const isKnown = given !== undefined && given === given;
  const result = isKnown ? ruled(item, given) : undefined;
  const missing = result ? null : isKnown ? 'out of range' : item.rule ? 'no value' : 'no rule';
  return { answer: result?.answer ?? null, value: result?.value ?? null, answered_by: 'rule', missing };
}

/** Asks a model. A reply that is still invalid after one repair is missing, with its fault. */
export async function byModel(
  inquiry: Inquiry<Scored>,
  ask: (request: ChatRequest) => Promise<ChatReply>,
  tally: ReplyTally,
): Promise<Omit<Outcome, 'answered_by'>> {
  const finding = await inquireAsync(ask, inquiry);
  tally.add(finding);
  return outcomeOf(finding);
}

export const outcomeOf = (finding: Finding<Scored>): Omit<Outcome, 'answered_by'> =>
  finding.fault ? { answer: null, value: null, missing: finding.fault } : { ...finding.value, missing: null };
