import { reference, reject, type Rejection, type Row } from '../../authoring/index.js';

/** The arguments of a ranked ballot, whose choices are rows of this table. */
export const ranksOf = <const Table extends string>(table: Table) => ({
  first: reference(table),
  second: reference(table, { optional: true }),
  third: reference(table, { optional: true }),
  fourth: reference(table, { optional: true }),
});

export interface Ranks<Option> {
  first: Option;
  second: Option | undefined;
  third: Option | undefined;
  fourth: Option | undefined;
}

export const asRanks = <Option>([first, second, third, fourth]: readonly Option[]): Ranks<Option> => ({
  first,
  second,
  third,
  fourth,
});

/** A ballot's choices in order, without those that were left out or are gone. */
export const choicesOf = <Option>({ first, second, third, fourth }: Ranks<Option | undefined>): Option[] =>
  [first, second, third, fourth].filter((choice) => choice !== undefined);

export const repetitionIn = (choices: readonly Row[]): Rejection | undefined =>
  new Set(choices.map(({ id }) => id)).size < choices.length ? reject('you ranked one choice twice') : undefined;

/** The votes of each option, where a ballot counts for its highest choice among them. */
export function tally(options: readonly number[], ballots: readonly (readonly number[])[]): Map<number, number> {
  const votes = new Map(options.map((option) => [option, 0]));
  for (const ballot of ballots) {
    const choice = ballot.find((option) => votes.has(option));
    if (choice !== undefined) votes.set(choice, votes.get(choice)! + 1);
  }
  return votes;
}

/** The option with the most votes, if any has one. A tie goes to the one that is listed first. */
export function plurality(options: readonly number[], ballots: readonly (readonly number[])[]): number | undefined {
  const votes = tally(options, ballots);
  const most = Math.max(1, ...votes.values());
  return options.find((option) => votes.get(option) === most);
}

/** Instant runoff: the option with the fewest votes drops out until one is left. Of several, the last listed drops. */
export function runoff(options: readonly number[], ballots: readonly (readonly number[])[]): number | undefined {
  if (options.length <= 1) return plurality(options, ballots);
  const votes = tally(options, ballots);
  const fewest = Math.min(...votes.values());
  const out = options.findLast((option) => votes.get(option) === fewest);
  return runoff(
    options.filter((option) => option !== out),
    ballots,
  );
}
