import { typed } from './params.js';
import { validation as schema } from './schema/outline.js';
import { isMapping } from './source.js';
import type { Study } from './study.js';

/** What a scenario's author says of its standing. Populace cannot check it. */
export interface Standing {
  validated: boolean;
  /** A few sentences, each of which can stand alone. */
  statement: string[];
}

const sentence = (text: string): string => text.trim().replace(/(?<![.?!])$/, '.');

/** The params whose values are not those that the scenario's file gives. */
export const changedParams = ({ document, params }: Pick<Study, 'document' | 'params'>): string[] =>
  Object.keys(params).filter((name) => {
    const declared = isMapping(document.params) ? document.params[name] : undefined;
    const usual = (isMapping(declared) ? declared.default : declared) as Study['params'][string];
    return typed(params[name], usual) !== usual;
  });

/** `departures` names whatever was run differently from the scenario as written. */
export function standingOf(document: Study['document'], departures: readonly string[]): Standing {
  const { against, result, verified } = schema.safeParse(document.validation).data ?? {};
  const statement = [
    against === undefined
      ? 'This world has not been validated against data from real people. Its results follow from its assumptions.'
      : `Validated against: ${sentence(against)}`,
    result && `Result: ${sentence(result)}`,
    verified && `Checked against theory, which tests the code and says nothing of people: ${sentence(verified)}`,
    (against ?? verified) &&
      departures.length > 0 &&
      `That is said of the scenario as written. Changed here: ${departures.join(', ')}.`,
  ];
  return { validated: against !== undefined, statement: statement.filter((each) => typeof each === 'string') };
}
