import { category, flag, formula, integer, number, reference, text, z, type ContextOf } from '../../authoring/index.js';

export const MOST_ARTICLES = 12;
export const MOST_OPEN = 5;
/** With the setting as it stands, a ranked ballot has five options, which four ranks put wholly in order. */
export const MOST_RIVALS = 4;
export const LONGEST = 300;

const METHODS = ['majority', 'threshold', 'ranked'] as const;
export const method = category(METHODS);
export const status = category(['open', 'passed', 'failed', 'void']);
export const value = number({ optional: true });

const share = z.number().min(0).max(1);

const article = z.strictObject({
  about: z.string().min(1).optional().describe('What minds are told that the setting means.'),
  min: z.number().optional().describe("The least that it can be made, if that is above the setting's own."),
  max: z.number().optional().describe('The most, likewise.'),
  prefer: formula().optional().describe('On rules: the value that an agent wants. Without one, it wants no change.'),
});

export const settings = z.strictObject({
  articles: z
    .record(z.string(), article)
    .refine((articles) => Object.keys(articles).length <= MOST_ARTICLES, `give at most ${MOST_ARTICLES} articles.`)
    .default({})
    .describe('The settings that can be amended, by names such as ledger.tax.'),
  ballot: z.enum(METHODS).default('majority').describe('How a proposal is decided.'),
  threshold: share.default(0.7).describe('Under `threshold`: the share of all voters who must be in favour.'),
  quorum: share.default(0).describe('The share of all voters who must vote for anything to pass.'),
  lasts: z.int().min(1).default(1).describe('The ticks of voting, which begin after the tick of the proposal.'),
  agenda: z.int().min(1).max(MOST_OPEN).default(3).describe('How many questions can be open at once.'),
  resolutions: z.boolean().default(true).describe('Whether agents can propose rules in words, which nothing enforces.'),
  voters: formula().prefault(true).describe('The condition on which an agent can vote.'),
  proposers: formula().prefault(true).describe('The condition on which an agent can propose.'),
  initiative: share.default(0.1).describe('On rules: the chance that it proposes what it prefers.'),
  turnout: share.default(1).describe('On rules: the chance that it votes in a turn.'),
});

export const state = {
  settings,
  fields: { voted: integer({ description: 'A bit for each place on the agenda at which it has voted.' }) },
  tables: {
    /** The articles in the order of the settings, and then each resolution that passed, which has no `setting`. */
    constitution: {
      setting: text({ optional: true }),
      words: text(),
      value,
      since: integer({ description: 'The tick from which it has held.' }),
      proposal: reference('proposals', { description: 'The proposal that made it so.' }),
    },
    /** All that was ever proposed. A ranked question has a row for each rival, after one for the value that stands. */
    proposals: {
      name: text(),
      question: integer({ description: 'The id of the first row of its question.' }),
      setting: text({ optional: true }),
      value,
      standing: flag({ description: 'Whether it is the choice to change nothing.' }),
      words: text(),
      proposer: reference(),
      method,
      threshold: number(),
      quorum: number(),
      opened: integer(),
      closes: integer({ description: 'The last tick of voting.' }),
      status,
      yes: integer({ description: 'The votes in favour, or the first choices, once counted.' }),
      no: integer(),
      electorate: integer(),
      event: number(),
    },
    /** Every vote. `first` is the proposal, and `approves` is missing from a ranked ballot. */
    ballots: {
      tick: integer(),
      question: integer(),
      voter: reference(),
      approves: flag({ optional: true }),
      first: reference('proposals'),
      second: reference('proposals'),
      third: reference('proposals'),
      fourth: reference('proposals'),
    },
    /** The open questions: the place of each in `voted`, and how many ballots there were before it. */
    agenda: { lead: reference('proposals'), place: integer(), after: integer() },
  },
  globals: { amendments: integer(), decided: integer(), turnout: value },
};

export type Context = ContextOf<typeof state>;
export type Citizen = ReturnType<Context['own']>;
export type Proposal = ReturnType<Context['tables']['proposals']['at']>;
export type Question = ReturnType<Context['tables']['agenda']['at']>;
