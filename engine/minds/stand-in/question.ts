import { Decision, fill, inquire, systemMessage, type Choice, type Fault } from '../../authoring/index.js';
import { propertiesOf, type Asking } from '../choosing.js';
import type { Settings } from './state.js';

export type Turn = Asking & { readonly settings: Settings };

export type Reply =
  | { fault: Fault }
  | {
      fault?: undefined;
      rehearsal: boolean;
      reason: string;
      choices: Choice[];
      /** What it could have chosen. Without token probabilities, that is only what it did choose. */
      outcomes: { chance: number; choices: Choice[] }[];
    };

/** Puts a turn to the model as `llm` does, but with no memory, and with references by their places. */
export function askModel(turn: Turn): Reply {
  const { settings, situations, random } = turn;
  const { templates, actions: each, order } = settings;
  const decision = new Decision(situations, { templates, random, each, order, by: 'place' });
  const system = systemMessage(settings, turn.briefing(), decision.describeAnswer());
  const content = fill(templates.turn, { memory: '', refusal: '', situations: decision.describeSituations() });
  const only = settings.odds ? onlyChoiceIn(decision) : undefined;
  const finding = inquire(turn, {
    voice: settings,
    schema: decision.schema,
    reply: decision.reply,
    odds: only?.odds,
    messages: (cuts) => (cuts > 0 ? undefined : [system, { role: 'user', content }]),
  });
  if (finding.fault) return { fault: finding.fault };
  const choices = decision.choicesOf(finding.value);
  const choicesWith = (value: string) =>
    decision.choicesOf(decision.reply.parse({ ...only!.fixed, [only!.odds.key]: value }));
  const outcomes = finding.odds
    ? Object.entries(finding.odds).map(([value, chance]) => ({ chance, choices: choicesWith(value) }))
    : [{ chance: 1, choices }];
  return { rehearsal: !!finding.rehearsal, reason: finding.value.reason, choices, outcomes };
}

/** Token probabilities give a whole distribution only where one word of the reply settles all of it. */
function onlyChoiceIn(decision: Decision) {
  const { reason: _, ...keys } = propertiesOf(decision);
  const open = Object.entries(keys).filter(([, { enum: values }]) => values?.length !== 1);
  const [[key, { enum: values }] = ['', {}]] = open;
  const fixed = Object.fromEntries(Object.entries(keys).map(([name, each]) => [name, each.enum?.[0]]));
  return open.length === 1 && values ? { odds: { key, values }, fixed } : undefined;
}
