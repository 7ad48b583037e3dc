/** A stand-in for the model of a `generative` mind. It reads only the prompt and the schema that it is sent. */
import { firstOptions } from './players.js';
import { opened } from './runs.js';

/** The rows of a declared table, at the end of a run. */
export const rowsOf = (run, table, owner = 'generative') =>
  (typeof run === 'string' ? opened(run) : run).table(`${owner}.${table}`);

export function moduleOf({ schema, prompt }) {
  const [key] = Object.keys(schema.properties);
  if (key === 'steps') return prompt.includes('Break it into') ? 'refinement' : 'planning';
  return { aims: 'planning', questions: 'reflection', insights: 'reflection' }[key] ?? 'decision';
}

export const nameOf = ({ prompt }) => /- name: (.*)/.exec(prompt)?.[1];
export const nowOf = ({ messages }) => messages[1].content.split(/^Now:$/m).at(-1);

const hourOf = (time) => +time.slice(0, 2) + time.slice(3) / 60;
const timeOf = (hour) => new Date(Math.round(hour * 60) * 60_000).toISOString().slice(11, 16);
const step = (summary, hour, place, activity) => ({ summary, hour, action: 'go', place, activity, doing: summary });

/** Up at seven, out all day, home for the evening unless it has promised otherwise, and in bed at eleven. */
function dayOf(request) {
  const now = nowOf(request).replaceAll('"', '');
  const hour = hourOf(/It is (\d\d:\d\d)/.exec(now)[1]);
  const [, place, starts] = /(?:hosting|agreed to go to) .*, at (.*), today at (\d\d:\d\d)/.exec(now) ?? [];
  return [
    step('sleeping', 7, 'home', 'sleep'),
    step('having breakfast', 8, 'home', 'eat'),
    step('running errands', 12, 'Market Square', 'leisure'),
    step('having lunch', 13, 'The Copper Kettle', 'eat'),
    step('seeing people', 17, 'Market Square', 'socialise'),
    ...(place ? [step('changing', hourOf(starts), 'home', 'rest'), step('visiting', 21, place, 'socialise')] : []),
    step('reading', 23, 'home', 'leisure'),
    step('sleeping', 31, 'home', 'sleep'),
  ].filter((each) => each.hour > hour + 0.25);
}

function partsOf(request) {
  const [, summary, until] = /start on "(.*)", which lasts until (\d\d:\d\d)/.exec(request.prompt);
  const whole = dayOf(request).find((each) => each.summary === summary);
  return [
    { ...whole, hour: hourOf(until) - 1 },
    { ...whole, summary: `done with ${summary}`, hour: hourOf(until) },
  ];
}

/** Talks to whoever is free, for eight lines, and accepts invitations. */
function choiceOf(request) {
  const now = nowOf(request);
  const usual = { ...firstOptions(request), reason: 'It suits me.', importance: 4, expect: 'a chat', surprise: null };
  const slot = /_\d$|$/.exec(Object.keys(usual).find((key) => key.startsWith('words')) ?? '')[0];
  if (!(`words${slot}` in usual)) return usual;
  const lines = now.match(/^(You|\w+ [A-Z]\w+): "/gm)?.length ?? 0;
  const to = /(\w+ \w+) \([^)]*; free to talk/.exec(now)?.[1] ?? null;
  const talking = now.includes('Accept or decline') ? 'accept' : lines < 7 ? 'say' : 'leave';
  const words = `${nameOf(request)} speaks at ${/\d\d:\d\d/.exec(now)}, in line ${lines + 1}.`;
  if (slot) usual[`action_${slot === '_1' ? 2 : 1}`] = 'nothing';
  const chosen = { action: lines > 0 ? talking : to ? 'talk' : 'nothing', to, words, claim: null, topic: null };
  return { ...usual, ...Object.fromEntries(Object.entries(chosen).map(([key, value]) => [key + slot, value])) };
}

export function resident(request) {
  const [key] = Object.keys(request.schema.properties);
  if (key === 'aims') return { aims: ['Get along with the others.'] };
  if (key === 'questions') return { questions: ['Who speaks to me?', 'Where do I eat?', 'What do I want?'] };
  if (key === 'insights') return { insights: [{ insight: 'People seek me out.', evidence: [1, 2] }] };
  if (key !== 'steps') return choiceOf(request);
  const steps = moduleOf(request) === 'planning' ? dayOf(request) : partsOf(request);
  return { steps: steps.map(({ hour, ...rest }) => ({ ...rest, until: timeOf(hour) })) };
}
