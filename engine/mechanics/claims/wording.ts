import { quote } from '../../authoring/index.js';

/** The source of a claim that an agent saw for itself is this, and the agent's id. */
export const WITNESS = 'witness ';

/** One claim, as an agent has it in mind. */
interface Item {
  readonly claim: number;
  readonly text: string;
  readonly believes: boolean;
  readonly fresh: boolean;
  /** Where it had the claim from, unless that was another agent. */
  readonly source: string | undefined;
  readonly sources: number;
  readonly action: string | undefined;
}

function wordItem({ claim, text, believes, fresh, source, sources, action }: Item): string {
  const from = source === undefined ? 'from someone you know' : source === 'unknown' ? '' : `from ${source}`;
  const how = source?.startsWith(WITNESS) ? 'seen it for yourself' : `heard it ${from}`.trim();
  return [
    `Claim ${claim}: ${quote(text)}`,
    `You have ${fresh ? 'just ' : ''}${how}.`,
    believes ? 'So far you believe it.' : 'So far you are not convinced.',
    sources > 1 && `It has reached you from ${sources} separate sources.`,
    action !== undefined && `To act on it would mean: ${quote(action)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** How many claims an agent has in mind when it is questioned. */
export const MOST_RECALLED = 30;

export const recollect = (text: string, believes: boolean): string =>
  `You have heard this, and ${believes ? 'believe it' : 'are not convinced'}: ${quote(text)}`;

/** It says nothing of what is true, and leans to neither choice. */
export function describe({ claims, listeners }: { claims: readonly Item[]; listeners: number }): string {
  const audience =
    listeners === 0
      ? 'There is nobody for you to tell.'
      : `You can pass a claim on to ${listeners === 1 ? 'one person' : `${listeners} people`}, or keep it to yourself.`;
  return [...claims.map(wordItem), `${audience} You can also change your mind about it.`].join('\n');
}
