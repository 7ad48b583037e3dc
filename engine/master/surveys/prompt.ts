import type { Message } from '../../authoring/model.js';
import { fill } from '../../authoring/prompts/templates.js';
import { systemMessage } from '../../authoring/prompts/voice.js';
import type { Portrait } from '../portrait.js';

/**
 * The prompt of a question that is put to an agent outside a turn: who it is, what it knows, and then `talk`, which
 * starts with the asker's words. Each overflow halves the memory, and its first lines go.
 */
export function questioning({ voice, briefing, memory }: Portrait, form: string, [first, ...rest]: readonly Message[]) {
  const lines = memory === '' ? [] : memory.split('\n');
  const { templates } = voice;
  return (cuts: number): Message[] | undefined => {
    if (cuts > 0 && lines.length >> (cuts - 1) === 0) return undefined;
    const kept = lines.slice(lines.length - (lines.length >> cuts)).join('\n');
    const known = kept && fill(templates.known, { memory: kept });
    const content = fill(templates.asked, { known, question: first.content });
    return [systemMessage(voice, briefing, form), { role: 'user', content }, ...rest];
  };
}
