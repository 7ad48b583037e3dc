import { category, clipped, defineMind, FAULTS, text, z } from '../../authoring/index.js';
import { carryOut, LONGEST_REASON, misname } from '../choosing.js';
import { summaryOf } from './checks.js';
import { cautionsOf, checkGroups, checkScenario } from './faults.js';
import { askModel } from './question.js';
import { advance, confer, reflexOf, type Kind } from './schooling.js';
import { archetypes, shared, state } from './state.js';

function standIn(kind: Kind, description: string, own: Partial<typeof archetypes>) {
  const settings = z.strictObject<typeof shared>({ ...shared, ...own });
  return defineMind({
    name: kind,
    description,
    settings,
    worldwide: Object.keys(settings.shape) as (keyof typeof shared)[],
    fixed: ['actions', 'from', 'groups'],
    ...state,
    actions: {
      decide: {
        description: 'Take a turn as the model answered.',
        takes: { reason: text(), failure: category(FAULTS, { optional: true }) },
        independent: true,
        resolve({ me, note }, { failure }) {
          me.taught = false;
          if (failure) note('failure', { agent: me, detail: failure });
        },
      },
      misname: { ...misname, independent: true },
    },
    busiest: { doubt: 0 },
    asks: ({ model }) => [{ type: 'chat', role: model }],
    check: checkScenario,
    cautions: (self) => cautionsOf(self, kind),
    setup(self) {
      checkGroups(self);
      self.globals.owed = self.settings.from ? 0 : self.settings.first;
      self.globals.expected = self.agents.size;
    },
    reflex: (self) => reflexOf(self, kind),
    confer: (meeting) => confer(meeting, kind),
    decide(turn) {
      const { act, situations } = turn;
      // The same question was put in a trial, and was counted then.
      const reply = askModel({ ...turn, count() {} });
      turn.decidedBy('model');
      if (reply.fault) return act.decide({ reason: '', failure: reply.fault });
      act.decide({ reason: clipped(reply.reason, LONGEST_REASON), failure: undefined });
      if (reply.rehearsal) return situations.forEach((situation) => situation.followRule());
      carryOut(reply.choices, act);
    },
    advance: (self) => advance(self, kind),
    remarks: (self) => [summaryOf(self, kind)],
  });
}

export const archetype = standIn(
  'archetype',
  "Agents who are alike in persona and observation share some of a language model's answers, and each draws from them.",
  archetypes,
);

export const surrogate = standIn(
  'surrogate',
  "A small policy learns from a language model's decisions, and leaves to the model the turns that it is unsure of.",
  {},
);
