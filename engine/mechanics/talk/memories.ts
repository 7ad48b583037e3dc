import { quote, type Percept } from '../../authoring/index.js';
import { impressionsOf } from '../routine/memories.js';
import type { Seen } from './view.js';

const said = (name: string, words: string): string => `You said to ${name}: ${quote(words)}`;

export const recount = ({ words, to }: { words: string; to?: { name: string } }, { people }: Seen): string =>
  said((to ?? people[0])?.name ?? 'nobody', words);

/** How much a line matters is left to its hearer. */
export function percepts(seen: Seen): Percept[] {
  const { people, lines, news, appointments, invitation } = seen;
  return [
    ...impressionsOf(seen, lines.length > 0 ? [] : people, appointments),
    ...news.map(({ text, believes }) => ({
      text: `You know of this news${believes ? '' : ', and doubt it'}: ${quote(text)}`,
      importance: 6,
      standing: true,
    })),
    ...lines.map(({ mine, words }) => ({
      text: mine ? said(people[0].name, words) : `${people[0].name} said to you: ${quote(words)}`,
    })),
    ...invitation.map(({ what, place, when }) => ({
      text: `${people[0].name} invited you to ${what}, at ${place}, ${when}.`,
      importance: 6,
    })),
  ];
}
