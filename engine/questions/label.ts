import type { RunRecord } from '../analysis/record.js';
import { withRecord, type Run } from '../analysis/run.js';
import { ticksOf } from '../analysis/ticks.js';
import type { Message } from '../authoring/model.js';
import { quote } from '../authoring/prompts/quotation.js';
import { fill } from '../authoring/prompts/templates.js';
import type { Voice } from '../authoring/prompts/voice.js';
import { formOf, worded } from '../master/surveys/form.js';
import { groupsOf, respondents } from '../master/surveys/poll.js';
import type { Answer } from '../record/waves.js';
import type { Item } from '../scenario/items.js';
import type { Questionnaire } from '../scenario/plan-questionnaire.js';
import { grouped } from '../world/lists.js';
import { counted, InputError } from '../world/problems.js';
import { sequence } from '../world/random.js';
import { askAll, callsFile, type Asked, type AskingOptions, type Question } from './asking.js';
import { readQuestions, type QuestionSource } from './file.js';
import { uncut } from './plain.js';
import { summarise, type Figure } from './summary.js';
import { spokenArguments, utterancesAt, type Utterance } from './utterances.js';

export interface LabelOptions extends AskingOptions {
  /** These two replace the file's. They are about the author, at the tick of the text. */
  where?: string;
  by?: string | string[];
  /** The length of the summary's periods, in ticks or as a time such as `1d`. By default, a tenth of the run. */
  every?: number | string;
}

/** One item's answer about one text. `labelled_by` is `model-labelled by` and the model's name. */
export type TextLabel = Utterance & Omit<Answer, 'answered_by'> & { labelled_by: string };

/** A figure about the texts of the period that starts at `tick`. Null is the whole run. */
export type LabelFigure = Figure & { tick: number | null; labelled_by: string };

export interface LabelResult extends Asked {
  labels: TextLabel[];
  summary: LabelFigure[];
}

type Grouped = Utterance & Pick<Answer, 'groups'>;

/** Puts items to a model about what agents said or wrote. It sees the text alone, and each distinct text once. */
export function labelTexts(
  run: Run | string,
  source: QuestionSource,
  options: LabelOptions = {},
): Promise<LabelResult> {
  return withRecord(run, async (record) => {
    const { reader } = record;
    const { where, by, every = Math.max(1, Math.ceil(reader.lastTick / 10)) } = options;
    const starts = ticksOf(reader, { every })!;
    const plan = await record.plan();
    const { questionnaire, given, report } = readQuestions('label', source, plan, { where, by });
    const spoken = spokenArguments(reader.header, plan, [given.actions ?? []].flat(), report);
    const authors = { ...questionnaire, kinds: given.kind === undefined ? plan.kinds : questionnaire.kinds };
    const texts = await gather(record, spoken, authors, given.kind !== undefined);
    if (texts.length === 0) throw new InputError(`there is no text to label, in ${spoken.join(', ')}.`);

    // A label should depend on the text, and not on luck.
    const voice = { ...plan.briefing.voice, temperature: plan.briefing.voice.temperature === null ? null : 0 };
    const { items, intro } = questionnaire;
    const distinct = new Map(
      [...new Set(texts.map(({ text }) => text))].map((text) => [
        text,
        items.map((item) => questionOf(item, intro, text, voice, reader.header.seed)),
      ]),
    );
    const asked = await askAll(
      [...distinct.values()].flat(),
      callsFile(reader.file, source, 'label', options),
      options,
    );
    asked.notes.unshift(`${counted(texts.length)} texts, of which ${counted(distinct.size)} are distinct.`);
    if (asked.status === 'stopped') return { ...asked, labels: [], summary: [] };

    const labels = texts.flatMap((utterance) =>
      distinct.get(utterance.text)!.map(({ answer: { answered_by, ...outcome } }, at) => ({
        ...{ ...utterance, item: items[at].name, ...outcome },
        labelled_by: answered_by.replace(/^model/, 'model-labelled by'),
      })),
    );
    // Each text counts once, whoever wrote it.
    const units = labels.map((each, at) => ({ ...each, id: Math.floor(at / items.length) }));
    const periods = grouped(units, ({ tick }) => starts.findLast((start) => start <= tick)!);
    const summary = [[null, units] as const, ...periods].flatMap(([tick, some]) =>
      summarise(questionnaire, some).map((figure) => ({ tick, ...figure, labelled_by: labels[0].labelled_by })),
    );
    return { ...asked, labels, summary };
  });
}

/** The run is simulated again only where something is asked about the authors. */
async function gather(
  record: RunRecord,
  spoken: string[],
  authors: Questionnaire,
  byKind: boolean,
): Promise<Grouped[]> {
  const texts: Grouped[] = [];
  const isPlain = !byKind && !authors.where && authors.by.length === 0;
  const unknown = Object.fromEntries(authors.by.map(({ name }) => [name, '(missing)']));
  for (let tick = 0, last = record.reader.lastTick; tick < last; tick++) {
    const known = new Map<number, Answer['groups']>();
    if (!isPlain) {
      const simulation = await record.simulationAt(tick);
      for (const [row, groups] of groupsOf(simulation, authors, respondents(simulation, authors)))
        known.set(simulation.world.agents.ids.values[row], groups);
    }
    for (const utterance of await utterancesAt(record, tick, spoken)) {
      const groups = known.get(utterance.id) ?? (byKind || authors.where ? undefined : unknown);
      if (groups) texts.push({ ...utterance, groups });
    }
  }
  return texts;
}

function questionOf(item: Item, intro: string, text: string, voice: Voice, seed: string): Question {
  const { templates } = voice;
  const messages = (): Message[] => {
    const question = worded(item, intro, templates, sequence(seed, `label ${item.name} ${text}`));
    return [
      { role: 'system', content: templates.labeller },
      { role: 'user', content: fill(templates.labelled, { item: question, text: quote(text) }) },
    ];
  };
  return {
    answer: { answer: null, value: null, answered_by: '', missing: null },
    asker: { mind: 'label' },
    inquiry: () => ({ voice, ...formOf(item), messages: uncut(messages()) }),
  };
}
