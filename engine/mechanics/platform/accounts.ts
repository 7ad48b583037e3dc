import type { Random } from '../../authoring/index.js';
import { mentions } from './moderation.js';
import { profileOf } from './pages.js';
import { write } from './posting.js';
import { bitOf, NONE, topicsIn, type Context, type User } from './state.js';

/** The topic that a text names, or else its author's focus. */
export const topicOfText = ({ settings }: Context, text: string, { focus }: User): string =>
  settings.topics.find((topic) => mentions(text, topic)) ?? focus;

/** A new user has the interests that its profile names, or else one or two at random. */
export function signUp(context: Context & { readonly me: User; readonly random: Random }): void {
  const { me, settings, random } = context;
  const profile = profileOf(context, me);
  const named = profile === '' ? [] : settings.topics.filter((topic) => mentions(profile, topic));
  const interests = named.length > 0 ? named : [random.pick(settings.topics)!, random.pick(settings.topics)!];
  me.interests = me.subscriptions = interests.reduce((bits, topic) => bits | bitOf(settings, topic), 0);
  me.focus = random.pick(topicsIn(settings, me.interests))!;
  me.stance = random.uniform(-1, 1);
}

/** Gives each account that has none its principal's row. One who joins under a banned principal is banned. */
export function findPrincipals({ agents, settings, tables: { principals } }: Context): void {
  const { principal } = settings;
  if (!principal) return;
  let rows: Map<string, number> | undefined;
  agents.forEach((user) => {
    const name = user.owner === NONE ? `${principal.of(user) ?? ''}` : '';
    if (name === '') return;
    rows ??= new Map(principals.all.map((row) => [row.name, row.id]));
    if (!rows.has(name)) rows.set(name, principals.add({ name }).id);
    const row = principals.at((user.owner = rows.get(name)!));
    row.accounts++;
    if (row.banned) user.standing = 'banned';
  });
}

/** Makes the first users' starting `focus` an interest, and posts what they wrote before the run. */
export function bringHistory(context: Context & { readonly random: Random }): void {
  const { agents, settings, random } = context;
  agents.forEach((user) => {
    user.interests = user.subscriptions |= bitOf(settings, user.focus);
    if (!settings.history) return;
    const own = random.of(user);
    for (const text of `${settings.history.of(user) ?? ''}`.split('\n').filter((line) => line.trim() !== ''))
      write(context, user, { type: 'post', text, topic: topicOfText(context, text, user), stance: user.stance }, own);
  });
}
