import {
  category,
  clipped,
  clippedQuoting,
  Decision,
  defineMind,
  FAULTS,
  fill,
  flag,
  inquire,
  oneLine,
  reference,
  systemMessage,
  text,
  voiceSettings,
  z,
  type Row,
  type Templates,
} from '../authoring/index.js';
import { actionsSetting, carryOut, halved, LONGEST_REASON, misname, refusalOf } from './choosing.js';

/** In characters. With `memory`, they bound a prompt however long the run is. */
const LONGEST_MEMORY = 1_200;
/** In turns. */
const USUAL_MEMORY = 5;

interface Memory extends Row {
  saw: string;
  did: string;
  refused: string;
  earlier: Memory | undefined;
}

export const llm = defineMind({
  name: 'llm',
  description: 'A language model reads the persona, the last few turns and the observation, and chooses.',
  settings: z.strictObject({
    ...voiceSettings,
    memory: z
      .int()
      .min(0)
      .max(1_000)
      .optional()
      .describe('How many of its last turns an agent is shown. By default 5, or fewer where a mechanic says so.'),
    actions: actionsSetting,
  }),
  worldwide: ['temperature', 'maxOutputTokens'],
  // A row for each turn, and not one text for all: a text is stored for good, but only once however many hold it.
  tables: {
    memories: { agent: reference(), saw: text(), did: text(), refused: text(), earlier: reference('memories') },
  },
  fields: { last_memory: reference('memories') },
  actions: {
    decide: {
      description: 'Come to a decision, and remember it. The reason is recorded, but not remembered.',
      takes: {
        saw: text(),
        did: text(),
        reason: text(),
        failure: category(FAULTS, { optional: true }),
        retold: flag({ optional: true, description: 'Whether the mechanics will retell this turn themselves.' }),
      },
      resolve({ me, tables: { memories }, settings: { memory = USUAL_MEMORY }, note }, { saw, did, failure, retold }) {
        // With no memory, one blank row is still there to hold a refusal.
        const kept = memory > 0 &&
          !retold && {
            saw: clippedQuoting(saw, LONGEST_MEMORY),
            did: clippedQuoting(did, LONGEST_MEMORY),
          };
        const last = me.last_memory;
        const blank = last && isBlank(last) ? last : undefined;
        me.last_memory = memories.add({ agent: me, earlier: blank ? blank.earlier : last, ...kept });
        if (blank) memories.remove(blank);
        for (const old of chainOf(me.last_memory).slice(Math.max(1, memory))) memories.remove(old as never);
        if (failure) note('failure', { agent: me, detail: failure });
      },
    },
    misname,
  },
  asks: ({ model }) => [{ type: 'chat', role: model }],
  decide(turn) {
    const { me, situations, settings, random, act } = turn;
    const { templates } = settings;
    const decision = new Decision(situations, { templates, random, each: settings.actions, order: settings.order });
    const saw = decision.descriptions.filter(Boolean).join('\n');
    const undecided = { saw, did: '', reason: '', failure: undefined, retold: undefined };
    turn.decidedBy(decision.isOpen ? 'model' : 'nobody');
    if (!decision.isOpen) return act.decide(undecided);
    const shown = settings.memory ?? Math.min(...situations.map(({ remembered = USUAL_MEMORY }) => remembered));
    const recapped = situations.every((situation) => situation.recaps ?? !decision.isOpenIn(situation));
    const retold = recapped || (shown === 0 && settings.memory === undefined) || undefined;

    const system = systemMessage(settings, turn.briefing(), decision.describeAnswer());
    const now = decision.describeSituations();
    const memories = chainOf(me.last_memory).slice(0, shown);
    const reasons = me.last_memory?.refused;
    const refusal = reasons ? fill(templates.refusal, { reasons }) : '';
    const finding = inquire(turn, {
      voice: settings,
      schema: decision.schema,
      reply: decision.reply,
      messages(cuts) {
        const most = halved(memories.length, cuts);
        if (most === undefined) return undefined;
        const memory = describeMemories(memories.slice(0, most), templates);
        return [system, { role: 'user', content: fill(templates.turn, { memory, refusal, situations: now }) }];
      },
    });
    if (finding.fault) return act.decide({ ...undecided, failure: finding.fault, retold });

    const choices = decision.choicesOf(finding.value);
    const did = choices.map(({ words }) => words).join('; ');
    act.decide({ saw, did, reason: clipped(finding.value.reason, LONGEST_REASON), failure: undefined, retold });
    if (finding.rehearsal) return situations.forEach((situation) => situation.followRule());
    carryOut(choices, act);
  },
  rejected({ me: { last_memory: memory } }, rejection) {
    if (!memory) return;
    const refused = oneLine(refusalOf(rejection));
    memory.refused = memory.refused ? `${memory.refused}; ${refused}` : refused;
  },
  recall: ({ me, settings: { memory = USUAL_MEMORY, templates } }) =>
    describeMemories(chainOf(me.last_memory).slice(0, memory), templates),
  advance({ tables: { memories } }) {
    memories.all.filter(({ agent }) => !agent).forEach((memory) => memories.remove(memory));
  },
});

const isBlank = ({ saw, did }: Memory): boolean => saw === '' && did === '';

/** The latest first. */
function chainOf(latest: Memory | undefined): Memory[] {
  const chain = [];
  for (let memory = latest; memory; memory = memory.earlier) chain.push(memory);
  return chain;
}

function describeMemories(latestFirst: readonly Memory[], templates: Templates): string {
  const turns = latestFirst
    .filter((memory) => !isBlank(memory))
    .map(({ saw, did, refused }) =>
      fill(templates.remembered, {
        saw: saw.replaceAll('\n', ' '),
        choice: did && fill(templates.choice, { did }),
        refusal: refused && fill(templates.refused, { reasons: refused }),
      }),
    );
  return turns.length === 0 ? '' : fill(templates.memory, { turns: turns.reverse().join('\n') });
}
