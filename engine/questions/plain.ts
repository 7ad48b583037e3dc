/** The parts of a question that is put to a model outside any turn. */
import { z } from 'zod';

import type { Json } from '../authoring/contexts.js';
import type { Message } from '../authoring/model.js';
import type { Inquiry } from '../authoring/prompts/inquiry.js';
import { voiceSettings, type Voice } from '../authoring/prompts/voice.js';
import { flagOf } from '../models/flags.js';
import { InputError } from '../world/problems.js';

/** For a question that no scenario words. What is read from a text should depend on the text, and not on luck. */
export function plainVoice(given: { maxOutputTokens?: number; language?: string }): Voice {
  const { data, error } = z.object(voiceSettings).safeParse({ ...given, temperature: 0 });
  if (!error) return data;
  throw new InputError(error.issues.map(({ path, message }) => ({ where: flagOf(String(path[0])), message })));
}

/** The JSON Schema of a reply, without the bounds on numbers that some servers refuse. */
export function schemaOf(reply: z.ZodType): Json {
  const unwanted = ['$schema', 'minimum', 'maximum'];
  return JSON.parse(
    JSON.stringify(z.toJSONSchema(reply), (key, value: unknown) => (unwanted.includes(key) ? undefined : value)),
  ) as Json;
}

/** For a prompt that has no shorter form: one that is too long fails, and is never cut. */
export const uncut =
  (messages: Message[]): Inquiry<unknown>['messages'] =>
  (cuts) =>
    cuts === 0 ? messages : undefined;
