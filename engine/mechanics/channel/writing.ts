/** A message's way from its writer to its readers, or to the table of those that were not delivered. */
import {
  clipped,
  firstWhere,
  reject,
  type Group,
  type Loss,
  type Random,
  type Rejection,
} from '../../authoring/index.js';
import { lookUp } from './directory.js';
import { addressOf, arrivalOf, canRead, isMember, lastOpen, LONGEST } from './state.js';
import type { Carried, Context, Delivering, Reader, Reason, Way } from './state.js';
import { subscribersOf } from './subscribers.js';

type Readers = Group<Reader> | Reader[];

interface Letter {
  way: Way;
  address: string;
  words: string;
  figure: number | undefined;
}

function keep({ tables, clock }: Context, from: Reader | undefined, letter: Letter, reason: Reason, to?: Reader) {
  return tables.undelivered.add({ written: clock.tick, from: from?.id, to: to?.id, reason, ...letter });
}

export function undelivered(context: Context, { from, to, message }: Carried, reason: Reason | Loss): void {
  const { id, tick, words, figure } = message!;
  const { way = 'all', address = '' } = addressOf(context, id) ?? {};
  keep(context, from, { way, address, words, figure }, reason, to).written = tick;
}

/** Whether as many of others' messages as it has room for will still be shown to it in the next tick. */
function isFull(context: Context, reader: Reader): boolean {
  const { queue, lasts } = context.settingsOf(reader);
  if (queue === undefined) return false;
  const oldest = context.clock.tick - Math.max(0, lasts - 1);
  let waiting = 0;
  for (let each = reader.inbox; each && waiting < queue && arrivalOf(context, each) >= oldest; each = each.previous)
    waiting += +!reader.is(each.message!.from);
  return waiting >= queue;
}

export function deliver(context: Context, carried: Carried, late: boolean): void {
  const { tables, clock } = context;
  const reader = carried.to!;
  if (late && !canRead(context, reader)) return undelivered(context, carried, 'not a member');
  if (isFull(context, reader)) return undelivered(context, carried, 'queue full');
  reader.inbox = tables.receipts.add({ message: carried.message, reader, previous: reader.inbox });
  if (late) tables.delays.add({ receipt: reader.inbox.id, arrived: clock.tick });
}

/** Those whom a letter is for, or why there are none. */
function readersOf(context: Delivering, me: Reader, { way, address }: Letter, random: Random): Readers | Reason {
  const { agents, settings } = context;
  const isAble = (other: Reader) => canRead(context, other);
  if (way === 'all') {
    if (settings.earshot === undefined) return agents;
    const near = context.neighbours.of(me);
    return (settings.access === 'public' ? near : near.filter(isAble)).sample(random, settings.earshot);
  }
  const all = way === 'topic' ? subscribersOf(context, address) : lookUp(context, way, address);
  const meant = all.filter((other) => !other.is(me));
  if (meant.length === 0) return way === 'name' ? 'unknown name' : 'no recipients';
  const readers = meant.filter(isAble);
  return readers.length > 0 ? readers : 'not a member';
}

function sampleOf(readers: Readers, random: Random, count: number): Readers {
  if (!Array.isArray(readers)) return readers.sample(random, count);
  const left = [...readers];
  return Array.from({ length: Math.min(count, left.length) }, () => left.splice(random.below(left.length), 1)[0]);
}

/** The same as a sample of all agents but one, with no need to list them. */
function sampleOfOthers(agents: Group<Reader>, me: Reader, random: Random, count: number): Reader[] {
  const before = ({ row }: Reader) => agents.at(firstWhere(agents.size, (at) => agents.at(at).row >= row) - 1);
  return agents
    .slice(1)
    .sample(random, count)
    .map((other) => (other.row > me.row ? other : before(other)));
}

/** Writes a letter down and sends it, whatever the writer's limits. */
export function post(context: Delivering, me: Reader, letter: Letter, random: Random): Rejection | undefined {
  const { tables, settings, clock, send, call } = context;
  const { way, address, words, figure } = letter;
  const readers = readersOf(context, me, letter, random);
  if (typeof readers === 'string') {
    keep(context, me, letter, readers);
    return reject(way === 'name' ? 'nobody there has that name' : 'there is nobody to read it');
  }
  const message = tables.messages.add({ tick: clock.tick, from: me, words, figure });
  me.stated = figure ?? me.stated;
  const isAddressed =
    way !== 'all' || (settings.earshot === undefined && (settings.queue !== undefined || context.faulty('message')));
  if (isAddressed)
    tables.addresses.add({ message: message.id, way, address, last_open: lastOpen(context, message.id - 1) });
  const missed = new Set<number>();
  const isListed = isAddressed || settings.earshot !== undefined;
  if (isListed) {
    me.inbox = tables.receipts.add({ message, reader: me, previous: me.inbox });
    readers.forEach((to) => {
      if (to.is(me) || !canRead(context, to)) return;
      send.message({ from: me, to, message });
      if (!to.inbox?.message!.is(message)) missed.add(to.id);
    });
  }
  if (settings.reactions === 0 || !call) return undefined;
  const isReached = (other: Reader) => !other.is(me) && isMember(context, other) && !missed.has(other.id);
  const called =
    isListed || settings.members.source !== 'true'
      ? sampleOf(readers.filter(isReached), random, settings.reactions)
      : sampleOfOthers(context.agents, me, random, settings.reactions);
  called.forEach((other) => call(other));
  return undefined;
}

export function write(context: Delivering & { me: Reader }, given: Letter): Rejection | undefined {
  const { me, settings, clock, random } = context;
  if (!isMember(context, me)) return reject('you are not a member');
  if (given.words.trim() === '') return reject('a message needs words');
  const letter = { ...given, words: clipped(given.words, LONGEST), address: clipped(given.address, LONGEST) };
  if (settings.rate !== undefined) {
    const window = Math.floor(clock.tick / settings.per);
    if (me.window !== window) [me.window, me.written] = [window, 0];
    if (me.written >= settings.rate) {
      keep(context, me, letter, 'over the rate');
      return reject('you have written as many messages as you may for now');
    }
    me.written++;
  }
  return post(context, me, letter, random);
}
