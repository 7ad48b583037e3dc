import { Document, isMap, isScalar, visit } from 'yaml';

import type { Cell } from '../analysis/state.js';
import { columnsOf, type TidyTable } from '../analysis/tidy.js';
import { quote } from '../authoring/prompts/quotation.js';
import type { Dropped, Entity, Relation } from './findings.js';
import type { Framing, Member } from './framing.js';
import { wordsOf } from './mentions.js';
import type { Passage } from './passages.js';

/** All that was found in the documents. */
export interface Findings extends Framing {
  /** The most mentioned first. */
  entities: Entity[];
  relations: Relation[];
  cast: Member[];
  dropped: Dropped[];
}

interface Setting {
  name: string;
  question: string;
  crowd: number;
  language?: string;
}

export const FILES = { scenario: 'scenario.yaml', cast: 'cast.yaml', network: 'network.csv', evidence: 'evidence.csv' };

/** A biography is in every prompt of its agent. */
const BIOGRAPHY_PASSAGES = 4;

const placeOf = ({ document, place }: Passage): string => `${document}, ${place}`;

/** YAML with short collections on one line, and a comment above some keys. */
function yamlOf(value: object, heading: string, comments: Record<string, string> = {}): string {
  const document = new Document(value, { aliasDuplicateObjects: false });
  document.commentBefore = heading.replace(/^/gm, ' ');
  visit(document, {
    Collection(_, node) {
      node.flow = JSON.stringify(node).length < 70;
    },
  });
  for (const { key } of isMap(document.contents) ? document.contents.items : [])
    if (isScalar(key)) key.commentBefore = comments[key.value as string]?.replace(/^/gm, ' ');
  return document.toString({ lineWidth: 0, flowCollectionPadding: false });
}

function castOf({ cast, relations }: Findings, accounts: ReadonlyMap<Entity, string>): string {
  const members = cast.map(({ entity, stance }) => {
    const related = relations.filter(({ from, to }) => from === entity || to === entity);
    const telling = [
      entity.passages[0],
      stance?.passage ?? [],
      ...related.map((each) => each.passages),
      entity.passages,
    ];
    const passages = [...new Set(telling.flat())].slice(0, BIOGRAPHY_PASSAGES);
    return {
      name: entity.name,
      traits: { account: accounts.get(entity), role: entity.type, leaning: stance?.value },
      biography: passages.map(({ text }) => `A document says: ${quote(text)}`),
    };
  });
  const heading =
    'Names and passages are copied from the documents. `role` and `leaning`, from -1 (against) to 1 (for), are\n' +
    `model-labelled: check them against ${FILES.evidence}. ${FILES.network} and the scenario go by \`account\`.`;
  return yamlOf({ cast: members }, heading);
}

function scenarioOf(found: Findings, setting: Setting, announcer: string, hasTies: boolean): string {
  const { issue, topics, news, cast } = found;
  const network = {
    ...(hasTies ? { edges: { from: FILES.network, id: 'account', header: true } } : { random: { degree: 0 } }),
    directed: true,
  };
  const platform = { use: 'platform', issue, topics, carry: true, own: 1, characters: 280 };
  const publish = { claim: 'news' };
  const follow = (name: string, where: string | undefined, to: string, count: number) =>
    ['follows', 'friends'].map((network) => ({
      name: `${name} (${network})`,
      at: 0,
      where,
      tie: { network, to, count },
    }));
  const [isCrowd, isCast] = ["role == 'crowd'", "role != 'crowd'"];
  const scenario = {
    name: setting.name,
    description: setting.question,
    premise:
      'You have an account on a microblog and on a forum. If you are an organisation or a group, you speak for it.',
    persona: {
      name: null,
      biography: null,
      age: null,
      work: null,
      'microblog.stance': `Your view of ${quote(issue)}, from -1 (against) to 1 (for)`,
    },
    params: {
      crowd: { default: setting.crowd, description: 'How many sampled people surround the cast.' },
      reposting: { default: 0.3, description: 'The chance of passing on a post that one approves of.' },
      trust: { default: 0.5, description: 'The chance that one sighting convinces.' },
    },
    clock: { start: '2027-03-01T08:00', step: '1h', run: 72 },
    population: [
      { name: 'cast', from: FILES.cast },
      { name: 'crowd', from: 'adults', count: '$crowd', fields: { role: ['crowd'] } },
    ],
    networks: { follows: network, friends: network },
    schedule: [{ hourly: { mechanics: ['microblog'] } }, { hourly: { mechanics: ['forum'], level: 0.4 } }],
    mechanics: {
      claims: { gossip: false, trust: '$trust', claims: { news: { text: news.text, source: found.announcer.name } } },
      microblog: {
        ...platform,
        network: 'follows',
        actions: ['post', 'repost', 'quote', 'like', 'follow', 'reconsider'],
        feed: ['chronological', 'chronological', 'engagement'],
        reposting: '$reposting',
        influence: `${isCrowd} ? 0.05 : 0`,
        ...(cast.some(({ stance }) => stance) && { start: { stance: 'leaning ?? uniform(-1, 1)' } }),
      },
      forum: {
        ...platform,
        network: 'friends',
        actions: ['post', 'comment', 'like', 'dislike', 'open_thread'],
        replies: 2,
        start: { stance: 'microblog.stance', focus: 'microblog.focus' },
      },
    },
    events: [
      ...follow('the crowd follows the cast', isCrowd, isCast, Math.min(2, cast.length)),
      ...follow('everyone follows some of the crowd', undefined, isCrowd, 4),
      {
        name: 'announcement',
        at: 0,
        where: `account == '${announcer}'`,
        'microblog.publish': publish,
        'forum.publish': publish,
      },
    ],
    metrics: {
      aware: { share: "knows('news')" },
      believing: { share: "believes('news')" },
      support: { mean: 'microblog.stance', by: 'role' },
    },
    ...(setting.language !== undefined && { llm: { language: setting.language } }),
  };
  return yamlOf(
    scenario,
    'Drafted from documents by a language model. The news, the issue and the topics are its choices among their words.\n' +
      'The crowd, its views, its ties and all rates are illustrative, and come from no data.',
    {
      networks: hasTies
        ? `A line of ${FILES.network} is one account following another.`
        : `No relation joins two of the cast. To add some, fill ${FILES.network}, and in place of \`random\` write\nedges: { from: ${FILES.network}, id: account }`,
    },
  );
}

function evidenceOf({ entities, relations, cast, news, announcer, dropped }: Findings): TidyTable {
  const cited = (...passages: Passage[]) => [placeOf(passages[0]), passages.map(({ text }) => text).join(' '), null];
  const rows: Cell[][] = [
    ...entities.flatMap(({ name, type, aliases, passages }) => [
      ['entity', name, type, null, ...cited(passages[0])],
      ...aliases.map((alias) => {
        const passage = passages.find(({ text }) => text.includes(alias)) ?? passages[0];
        return ['alias', name, null, alias, ...cited(passage)];
      }),
    ]),
    ...relations.map(({ from, relation, to, passages }) => [
      'relation',
      from.name,
      relation,
      to.name,
      ...cited(...passages),
    ]),
    ...cast.flatMap(({ entity, stance }) =>
      stance ? [['stance', entity.name, stance.label, null, ...cited(stance.passage)]] : [],
    ),
    ['news', announcer.name, null, null, ...cited(news)],
    ...dropped.map(({ kind, given, reason }) => [kind, given, null, null, null, null, reason]),
  ];
  const names = ['kind', 'subject', 'model_label', 'object', 'source', 'passage', 'dropped_because'];
  return { columns: columnsOf(Object.fromEntries(names.map((name) => [name, 'text']))), batches: () => [rows] };
}

/** The content of each of the `FILES`. */
export function worldOf(found: Findings, setting: Setting): Record<keyof typeof FILES, string | TidyTable> {
  // The number keeps accounts apart, and keeps one such as "na" from reading as a missing value.
  const accounts = new Map(found.cast.map(({ entity }, at) => [entity, [...wordsOf(entity.name), at + 1].join('_')]));
  const ties = found.relations.flatMap(({ from, to }) => {
    const [one, other] = [accounts.get(from), accounts.get(to)];
    return one && other ? [`${one},${other}\n`, `${other},${one}\n`] : [];
  });
  return {
    scenario: scenarioOf(found, setting, accounts.get(found.announcer)!, ties.length > 0),
    cast: castOf(found, accounts),
    network: ['source,target\n', ...new Set(ties)].join(''),
    evidence: evidenceOf(found),
  };
}
