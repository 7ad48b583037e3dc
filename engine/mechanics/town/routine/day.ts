import { hoursUntil, type Random } from '../../../authoring/index.js';
import { within } from '../hours.js';
import { pull } from '../map/gravity.js';
import type { Activity } from '../map/places.js';
import type { Habits, Seen } from './surroundings.js';

/** The satisfaction at which each need is seen to, as in AgentSociety. */
const PRESSING = { hunger: 0.2, energy: 0.2, safety: 0.2, company: 0.3 };

/** At work, one eats at this satisfaction rather than go hungry, unless only so many hours are left. */
const PECKISH = 0.45;
const LAST_STRETCH = 1.5;

/** The boldness that it takes to go out for pleasure in the rain, and for anything in a storm. */
const BRAVES_RAIN = 0.3;
const BRAVES_STORM = 0.7;

/** Hours: from setting out to the start of work; the time that getting up and breakfast take; the shortest activity. */
const COMMUTE = 0.25;
const MORNING = 0.75;
const BRIEF = 0.25;

/** A place is worth going to if it is open for this many hours after a walk of so many metres an hour. */
const WORTH_GOING = 0.5;
const SLOW_WALK = 2_500;

interface Plan {
  place: string;
  activity: Activity;
  minutes: number;
}

interface Day {
  readonly me: Habits & { readonly boldness: number };
  readonly seen: Seen;
  readonly settings: { readonly outgoing: number; readonly roaming: number };
  readonly random: Random;
}

const plan = (place: string, activity: Activity, hours: number): Plan => ({
  place,
  activity,
  minutes: Math.ceil(60 * Math.min(24, Math.max(BRIEF, hours))),
});

/** What a person does next: promises first, then work and sleep, then needs in their order, then whatever they like. */
export function nextInDay(day: Day): Plan {
  const { me, seen, settings, random } = day;
  const { hour, weather, appointments } = seen;
  const shelters = weather === 'storm' && (me.boldness < BRAVES_STORM || seen.safety < PRESSING.safety);
  const due = appointments.length > 0 && !shelters && appointments.find(({ leaveIn }) => leaveIn <= 0);
  if (due && due.endsIn > BRIEF) return plan(due.place, 'socialise', due.endsIn);

  const opens = shelters ? undefined : seen.workOpens;
  const starts = opens === undefined ? undefined : (me.starts ?? opens);
  if (starts !== undefined && me.shift > 0 && hoursUntil(starts - COMMUTE, hour) < me.shift + COMMUTE - BRIEF) {
    const { hunger } = seen;
    const left = hoursUntil(hour, starts + me.shift);
    if (hunger > (left > LAST_STRETCH ? PECKISH : PRESSING.hunger))
      return plan('work', 'work', hunger > 0.6 && left > 5.5 ? Math.min(left / 2 + 0.5, 5) : Math.min(left, 5.5));
    return meal(day, shelters);
  }
  const toWork = starts === undefined ? 24 : hoursUntil(hour, starts - COMMUTE);
  if (within(hour, me.sleeps - BRIEF, me.rises - BRIEF) && toWork > MORNING + BRIEF)
    return plan('home', 'sleep', Math.min(hoursUntil(hour, me.rises), toWork - MORNING));

  const spare = Math.min(toWork, hoursUntil(hour, me.sleeps));
  if (seen.hunger < PRESSING.hunger) return meal(day, shelters);
  if (seen.energy < PRESSING.energy || seen.safety < PRESSING.safety) return plan('home', 'rest', Math.min(spare, 1.5));
  const hours = Math.min(spare, random.uniform(1, 2.5));
  const stays = shelters || spare < 1 || (weather === 'rain' && me.boldness < BRAVES_RAIN);
  const lonely = seen.company < PRESSING.company;
  if (!stays && random.chance(lonely ? Math.min(1, 2 * settings.outgoing) : settings.outgoing)) {
    const activity = lonely ? 'socialise' : random.chance(0.5) ? 'shop' : 'leisure';
    const abroad = activity !== 'shop' && spare > 3 && random.chance(settings.roaming);
    const place = byGravity(day, activity, abroad);
    if (place !== undefined) return plan(place, activity, activity === 'shop' ? hours / 3 : hours);
  }
  return plan('home', 'leisure', hours);
}

/** Those at home eat there. Of the rest, half eat out if they can. */
function meal(day: Day, shelters: boolean): Plan {
  const { whereabouts } = day.seen;
  const out = whereabouts !== 'home' && !shelters && day.random.chance(0.5) ? byGravity(day, 'eat', false) : undefined;
  return plan(out ?? (whereabouts === 'work' && !shelters ? 'work' : 'home'), 'eat', 0.5);
}

type Outing = 'eat' | 'shop' | 'socialise' | 'leisure';

/** One of the known places that will be open for a while, drawn in proportion to its pull. */
function byGravity({ seen, random }: Day, outing: Outing, abroad: boolean): string | undefined {
  const { places, hour } = seen;
  const isFine = seen.weather === 'clear';
  let total = 0;
  let chosen: string | undefined;
  for (let at = 0; at < places.length; at++) {
    const place = places[at];
    if (!place[outing] || place.abroad !== abroad || (place.outdoors && !isFine)) continue;
    const { opens, closes, metres } = place;
    if (!within(hour, opens, closes) || !within(hour + WORTH_GOING + metres / SLOW_WALK, opens, closes)) continue;
    const weight = pull(place.appeal, metres);
    if (random.next() * (total += weight) < weight) chosen = place.name;
  }
  return chosen;
}
