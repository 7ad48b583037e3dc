import { z } from 'zod';

import type { Briefing } from '../mind.js';
import type { Message } from '../model.js';
import { fill, TEMPLATES, templateSetting } from './templates.js';

/** The settings of any mind that asks a language model. One that has them takes their values from a scenario's `llm`. */
export const voiceSettings = {
  model: z.string().min(1).default('default').describe('The role of the model to ask. The user says which plays it.'),
  temperature: z.number().min(0).max(2).nullable().default(1).describe('Null leaves it to the server.'),
  maxOutputTokens: z.int().min(1).default(1_024).describe('The longest reply, with any reasoning.'),
  reasoningEffort: z.enum(['none', 'low', 'medium', 'high']).optional().describe('For models that reason.'),
  language: z.string().min(1).optional().describe('The language that agents speak and write, such as French.'),
  order: z
    .enum(['declared', 'reversed'])
    .optional()
    .describe("One order for a turn's options. By default they are shuffled."),
  templates: templateSetting(TEMPLATES),
};

/** Which model speaks for an agent, and how. */
export type Voice = Readonly<z.output<z.ZodObject<typeof voiceSettings>>>;

/** The start of any prompt to an agent: its situation, the form of the answer if it has one, and who it is. */
export function systemMessage({ templates, language }: Voice, { premise, facts }: Briefing, answer = ''): Message {
  const lines = facts.map(
    ({ label, value }) => `- ${label}${/[?:]$/.test(label) ? '' : ':'} ${value.replaceAll('\n', '\n  ')}`,
  );
  const content = fill(templates.system, {
    role: templates.role,
    premise,
    answer,
    language: language ? fill(templates.language, { language }) : '',
    persona: lines.length > 0 ? fill(templates.persona, { facts: lines.join('\n') }) : '',
  });
  return { role: 'system', content };
}
