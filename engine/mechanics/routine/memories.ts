import type { Percept } from '../../authoring/index.js';
import { timeOfDay } from '../town/hours.js';
import type { Activity } from '../town/places.js';
import { SKIES, type Seen } from './surroundings.js';

type Appointment = { what: string; place: string; when: string; hosting: boolean };

/** Of more people than this, only the faces are remembered. */
const CROWD = 3;

const WEATHER = { rain: 4, storm: 8 };

const AIMS: Readonly<Record<Activity, string>> = {
  rest: 'rest',
  sleep: 'sleep',
  eat: 'eat',
  work: 'work',
  shop: 'shop',
  socialise: 'socialise',
  leisure: 'pass the time',
};

/** What anyone takes in of where they are, whether they are choosing what to do or what to say. */
export function impressionsOf(
  { place, weather, noticed }: Pick<Seen, 'place' | 'weather' | 'noticed'>,
  people: readonly { name: string; doing: string }[],
  appointments: readonly Appointment[],
): Percept[] {
  const company = people.map(({ name, doing }) => (people.length > CROWD ? name : `${name} (${doing})`)).sort();
  return [
    ...(company.length > 0 ? [{ text: `You saw ${company.join(', ')} at ${place}.`, importance: 1 }] : []),
    ...(noticed ? [{ text: noticed, importance: 3 }] : []),
    ...(weather === 'clear' ? [] : [{ text: SKIES[weather], importance: WEATHER[weather] }]),
    ...appointments.map(({ what, place, when, hosting }) => ({
      text: `You ${hosting ? 'are hosting' : 'have agreed to go to'} ${what}, at ${place}, ${when}.`,
      importance: 7,
    })),
  ];
}

export function percepts(seen: Seen): Percept[] {
  const due = seen.appointments.filter(({ leaveIn }) => leaveIn <= 0);
  return [
    ...impressionsOf(seen, seen.people, seen.appointments),
    ...due.map(({ what, place }) => ({ text: `It is time to be at ${place}, for ${what}.`, importance: 7 })),
  ];
}

export function recountGoing(
  { place, activity, minutes, doing }: { place: string; activity: Activity; minutes: number; doing?: string },
  seen: Seen,
): string {
  const where = place === 'here' ? seen.place : place === 'work' ? (seen.work ?? place) : place;
  const until = timeOfDay(seen.hour + minutes / 60);
  return `You chose to ${AIMS[activity]} at ${where} until ${until}${doing ? `, ${doing}` : ''}.`;
}
