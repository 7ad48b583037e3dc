import { basename } from 'node:path';

import type { RunRecord } from '../../analysis/record.js';
import { callsFile, type Asked } from '../../questions/asking.js';
import { counted, InputError } from '../../world/problems.js';
import { markup, type Content } from '../markup.js';
import { aside, code, paragraphs, table, under, type Section } from '../pages/blocks.js';
import { evidenceOf } from './evidence.js';
import { worded, type Styling } from './wording.js';
import { writeAccount, type Account, type AccountOptions } from './writing.js';

function contentOf({ model, paragraphs: written, offered, removed }: Account, file: string): Content {
  if (written.length === 0)
    return paragraphs([code(model), ' was asked for an account, and gave none that could be used.']);
  const cited = written.flatMap(({ evidence }) => evidence);
  const events = new Map(cited.flatMap((each) => (each.type === 'metric' ? [] : [[each.event, each] as const])));
  const readings = [
    ...new Set(
      cited.flatMap((each) => (each.type === 'metric' ? [each.start, each.lowest, each.highest, each.end] : [])),
    ),
  ].filter((each) => each !== undefined);
  const style: Styling<Content> = {
    name: (text) => markup`<b><bdi>${text}</bdi></b>`,
    reading: (reading, value) => markup`<a href="#reading-${readings.indexOf(reading)}">${value}</a>`,
    event: (event, text) => markup`<a href="#event-${event}">${text}</a>`,
    quote: (event, text) => markup`<a href="#event-${event}"><q><bdi>${text}</bdi></q></a>`,
  };
  const anchored = (id: string, content: Content) => markup`<span id="${id}">${content}</span>`;
  return [
    markup`<div class="standing"><strong>Model-written</strong>${paragraphs(
      [
        code(model),
        ` wrote the plain text below, and chose among ${counted(offered)} pieces of evidence. Its reading of them is not checked.`,
      ],
      'Each indented quote and figure was filled in by code from the run, and links to its source.',
      removed > 0 &&
        `Its sentences that were left out, for a figure or a quotation of their own or for citing nothing: ${counted(removed)}.`,
    )}</div>`,
    written.map(({ text, evidence }) => [
      text && markup`<p class="model-written">${text}</p>`,
      evidence.map((each) => markup`<blockquote>${worded(each, style)}</blockquote>`),
    ]),
    under(
      3,
      'Sources of the account',
      table(
        ['Metric', 'Group', '#Tick', '#Value'],
        readings.map(({ metric, group, tick, value }, at) => [
          anchored(`reading-${at}`, code(metric)),
          group,
          counted(tick),
          String(value),
        ]),
      ),
      table(
        ['#Event', '#Tick', '#Agent', 'Type'],
        [...events.values()].map((each) => [
          anchored(`event-${each.event}`, String(each.event)),
          counted(each.tick),
          each.type === 'quote' && String(each.agent),
          code(each.type === 'quote' ? each.action : each.type),
        ]),
      ),
      aside(
        events.size > 0 && [
          'To see an event and its causes: ',
          code(`populace why ${file} --event ${[...events.keys()][0]}`),
        ],
      ),
    ),
  ];
}

/** There is no section if the asking was stopped. */
export async function accountSection(
  record: RunRecord,
  options: AccountOptions,
): Promise<{ section?: Section; asked: Asked }> {
  const { file, header } = record.reader;
  const { evidence, notes } = await evidenceOf(record);
  if (evidence.length === 0)
    throw new InputError(
      `${file} has no metric that moved, no event and no speech, so there is nothing to give an account of.`,
    );
  const { description } = header.study.document;
  const { question = typeof description === 'string' ? description : header.study.name } = options;
  const { account, asked } = await writeAccount(evidence, question, callsFile(file, {}, 'account', options), options);
  asked.notes.unshift(...notes);
  return { section: account && { title: 'Account', content: contentOf(account, basename(file)) }, asked };
}
