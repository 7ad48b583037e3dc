import { existsSync, statSync, writeFileSync } from 'node:fs';
import { basename, join, parse, resolve } from 'node:path';

import { writeTable } from '../analysis/formats.js';
import { replacing } from '../analysis/output.js';
import { countOf } from '../files/text.js';
import { inSitting, type Asked, type AskingOptions } from '../questions/asking.js';
import { plainVoice } from '../questions/plain.js';
import { limits } from '../world/limits.js';
import { counted, InputError } from '../world/problems.js';
import { readDocuments } from './documents.js';
import { findEntities } from './entities.js';
import { joined } from './findings.js';
import { findStance, frame } from './framing.js';
import { numberNamesakes } from './namesakes.js';
import type { Passage } from './passages.js';
import { inquiryOf, type Ask } from './prompts.js';
import { findRelations } from './relations.js';
import { FILES, worldOf, type Findings } from './world.js';

export interface ExtractOptions extends AskingOptions {
  /** What the study asks. It guides the choice of the news, the issue and the stances. Agents are not shown it. */
  question: string;
  /** The folder to write. By default it is named after the first document, as `NAME-world`. */
  out?: string;
  /** Whether files in that folder may be replaced. */
  overwrite?: boolean;
  /** Where the calls are kept, so that none is paid for twice. By default, `extract.calls` in the folder. Null keeps none. */
  calls?: string | null;
  /** The most entities that get an account, the most mentioned first. By default, 40. */
  cast?: number;
  /** How many sampled people surround them. By default, 200. */
  crowd?: number;
  /** The language that agents write on a model, such as French. */
  language?: string;
  /** The longest reply, with any reasoning. By default, 2,048. */
  maxOutputTokens?: number;
}

/** Where it was stopped, nothing is found and no file is written. */
export interface Extraction extends Asked {
  found: Findings | null;
  files: Record<keyof typeof FILES, string> | null;
}

const LONGEST_QUESTION = 1_000;
const MOST_CAST = 200;

function checkOptions({ question, cast, crowd }: Required<Pick<ExtractOptions, 'question' | 'cast' | 'crowd'>>): void {
  if (!/\p{L}/u.test(question ?? '') || question.length > LONGEST_QUESTION)
    throw new InputError(
      `give a --question of up to ${counted(LONGEST_QUESTION)} characters, such as "How will riders take the new fare?"`,
    );
  for (const [flag, count, least, most] of [
    ['--cast', cast, 1, MOST_CAST],
    ['--crowd', crowd, 0, limits.agents - MOST_CAST],
  ] as const)
    if (!Number.isInteger(count) || count < least || count > most)
      throw new InputError(`${flag} is a whole number from ${least} to ${counted(most)}, and not ${count}.`);
}

function checkFolder(out: string, files: readonly string[], overwrite?: boolean): void {
  if (/\.(ya?ml|csv|jsonl?)$/i.test(out) || (existsSync(out) && !statSync(out).isDirectory()))
    throw new InputError(`several files are written, so --out names a folder, and not the file ${out}.`);
  const taken = files.find((file) => existsSync(file));
  if (taken && !overwrite)
    throw new InputError(`${taken} exists already. Choose another folder with --out, or replace it with --force.`);
}

async function find(ask: Ask, passages: Passage[], question: string, most: number, notes: string[]): Promise<Findings> {
  const entities = await findEntities(ask, passages);
  const speakers = entities.kept.filter(({ type }) => type !== 'other');
  if (speakers.length === 0)
    throw new InputError(
      `the model found no person, organisation or group that the documents name (kept: ${counted(entities.kept.length)} of other types; dropped: ${counted(entities.dropped.length)}). Give documents that name some, or use a stronger model.`,
    );
  if (speakers.length > most)
    notes.push(
      `The cast has the ${most} most mentioned of ${counted(speakers.length)} who could speak. --cast takes more.`,
    );
  const chosen = speakers.slice(0, most);
  const [relations, { framing, dropped, defaults }] = await Promise.all([
    findRelations(ask, passages, entities.kept),
    frame(ask, question, passages, chosen),
  ]);
  if (defaults.length > 0)
    notes.push(`The model gave nothing usable for: ${defaults.join(', ')}. The scenario has stand-ins, so edit them.`);
  const cast = joined(await Promise.all(chosen.map((entity) => findStance(ask, entity, question, framing.issue))));
  const numbered = numberNamesakes(entities.kept);
  if (numbered.length > 0)
    notes.push(`The model found different people of one name, which are numbered: ${numbered.join(', ')}.`);
  return {
    ...{ ...framing, entities: entities.kept, relations: relations.kept, cast: cast.kept },
    dropped: [...entities.dropped, ...relations.dropped, ...dropped, ...cast.dropped],
  };
}

/** Has a model find who and what some documents name, and writes a cast, a network and a scenario to edit and run. */
export async function extractPersonas(
  documents: string | readonly string[],
  options: ExtractOptions,
): Promise<Extraction> {
  const { question, cast = 40, crowd = 200, language, overwrite, maxOutputTokens = 2_048 } = options;
  checkOptions({ question, cast, crowd });
  const voice = plainVoice({ maxOutputTokens, language });
  const inputs = [documents].flat();
  const { passages, notes } = await readDocuments(inputs);
  const { out = `${parse(inputs[0]).name}-world`, calls = join(out, 'extract.calls') } = options;
  const files = Object.fromEntries(Object.entries(FILES).map(([key, name]) => [key, join(out, name)])) as typeof FILES;
  checkFolder(out, Object.values(files), overwrite);

  const sitting = { file: calls, role: voice.model, consequence: 'What they asked about is left out.' };
  const { result: found, asked } = await inSitting(sitting, options, ({ inquire }) => {
    const ask: Ask = (kind, shown, canSplit) =>
      inquire(inquiryOf(kind, shown, voice), { mind: 'extract' }, canSplit ? ['overflow', 'cut-off'] : []);
    return find(ask, passages, question.trim(), cast, notes);
  });
  asked.notes.unshift(`Read ${countOf(passages.length, 'passage')}.`, ...notes);
  if (!found) return { ...asked, found: null, files: null };

  // The model may have taken long enough for someone to write there.
  checkFolder(out, Object.values(files), overwrite);
  const contents = worldOf(found, { name: basename(resolve(out)), question: question.trim(), crowd, language });
  for (const [key, content] of Object.entries(contents))
    await replacing(files[key as keyof typeof FILES], inputs, (file) =>
      typeof content === 'string' ? writeFileSync(file, content) : writeTable(content, 'csv', file),
    );
  return { ...asked, found, files };
}
