/** The hours from one time of day until another next comes round. */
export function hoursUntil(now: number, then: number): number {
  const hours = then - now;
  return hours >= 0 && hours < 24 ? hours : hours - 24 * Math.floor(hours / 24);
}

/** 18.5 is "18:30". */
export function timeOfDay(hour: number): string {
  const minutes = Math.round(hoursUntil(0, hour) * 60) % 1_440;
  return [Math.floor(minutes / 60), minutes % 60].map((part) => String(part).padStart(2, '0')).join(':');
}

/** The hour in "18", "18:30" or "6:30 pm". A point is refused, since 8.30 could be half past or 18 minutes past. */
export function parseTime(given: string): number | undefined {
  const [, hours, minutes = '0', half] = /^(\d\d?)(?::([0-5]\d))?\s*(?:([ap])m)?$/i.exec(given.trim()) ?? [];
  if (hours === undefined || (half && (+hours < 1 || +hours > 12))) return undefined;
  const hour = (half ? (+hours % 12) + (half.toLowerCase() === 'p' ? 12 : 0) : +hours) + +minutes / 60;
  return hour <= 24 ? hour : undefined;
}
