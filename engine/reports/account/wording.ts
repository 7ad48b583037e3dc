import { countOf } from '../../files/text.js';
import { counted, figure } from '../../world/problems.js';
import type { Evidence, Reading } from './evidence.js';

/** How the parts of a piece of evidence are shown: as plain text to the model, and as links on the page. */
export interface Styling<Part> {
  name: (text: string) => Part;
  reading: (reading: Reading, value: string) => Part;
  event: (event: number, text: string) => Part;
  quote: (event: number, text: string) => Part;
}

/** A piece of evidence as a sentence. The model and the reader get the same words. */
export function worded<Part>(evidence: Evidence, style: Styling<Part>): (Part | string)[] {
  const at = (tick: number) => ` at tick ${counted(tick)}`;
  if (evidence.type === 'quote')
    return [style.name(evidence.speaker), `,${at(evidence.tick)}: `, style.quote(evidence.event, evidence.text)];
  if (evidence.type === 'intervention') {
    const { name, event, tick, agents } = evidence;
    const whom = agents > 0 ? `, to ${countOf(agents, 'agent')}` : '';
    return ['The event ', style.name(name), ' ', style.event(event, `happened${at(tick)}${whom}`), '.'];
  }
  const { start, end, lowest, highest } = evidence;
  const read = (before: string, reading?: Reading) =>
    reading ? [before, style.reading(reading, figure(reading.value)), at(reading.tick)] : [];
  return [
    ...['The metric ', style.name(start.metric), ...(start.group === null ? [] : [' for ', style.name(start.group)])],
    ...read(' was ', start),
    ...read(' and ', end.tick === start.tick ? undefined : end),
    ...read(', with a low of ', lowest),
    ...read(lowest ? ' and a high of ' : ', with a high of ', highest),
    '.',
  ];
}
