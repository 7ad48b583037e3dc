import { readFileSync, rmSync } from 'node:fs';
import { join } from 'node:path';

import fc from 'fast-check';
import { describe, expect, test } from 'vitest';

import { readPythonList } from '../engine/importers/python-list.js';
import { peopleIn, peopleInFolder } from './people.js';
import { recorded } from './runs.js';
import { root, workspace } from './workspace.js';

describe('casts', () => {
  test('fragments merge under each member', () => {
    const text = `fragments:
  local: { traits: { town: Ely, mind: { calm: 1, bold: 2 } }, goals: Stay, principal: Council }
  farmer: { fragments: local, goals: [Sow], relationships: { Bo: A buyer } }
cast:
  - { name: Ana, fragments: [farmer, local], traits: { zip: 007, mind: { bold: 3 } }, goals: [Reap], relationships: { bo: My brother } }
  - { name: Bo, secrets: 12, relationships: [Ana] }`;
    expect(peopleIn('c.yaml', text)).toMatchObject({
      values: {
        name: ['Ana', 'Bo'],
        town: ['Ely', null],
        mind_calm: [1, NaN],
        mind_bold: [3, NaN],
        zip: ['007', null],
        goals: ['Stay\nSow\nReap', null],
        secrets: [null, '12'],
        relationships: ['bo: My brother', 'Ana'],
        principal: ['Council', null],
      },
      free: ['goals', 'relationships', 'secrets'],
      ties: ['0-1'],
    });
  });

  test.each([
    ['cast:\n  - name: Ana\n    gaols: [x]', /c.yaml:3:5 {2}unknown key "gaols". Did you mean "goals"/],
    ['cast:\n  - name: Anna\n  - name: Bo\n    relationships: { Ana: x }', /c.yaml:4:22 .*Did you mean "Anna"/],
    ['cast: [{ name: A, fragments: [farmr] }]\nfragments: { farmer: {} }', /1:31 .*Did you mean "farmer"/],
    ['cast: [{ name: A }]\nfragments: { a: { fragments: b }, b: { fragments: a } }', /includes itself/],
    ['cast: [{ name: A }, { name: a }]', /two people/],
    ['cast: [{ goals: x }]', /needs a `name`/],
    ['cast: []', /must list people/],
    ['cast: [{ name: A, traits: { goals: x } }]', /not a trait/],
    ['cast:\n- name: A\n  goals:\n  - Win: at any cost', /4:5 .*quotes/],
    ['cast:\n- { name: A, traits: { age: 3 } }\n- { name: B, traits: { age: old } }', /3:29 {2}"old" is not a number/],
    [`a: &a [x]\nb: &b [${'*a,'.repeat(20)}]\ncast: [${'*b,'.repeat(20)}]`, /aliases expand/],
    [`cast: ${'['.repeat(40)}${']'.repeat(40)}`, /nested deeper/],
  ])('refuses case %#', (text, message) => expect(() => peopleIn('c.yaml', text)).toThrow(message));

  test.each([
    ['harbour', 6, 7],
    ['assistants', 4, 3],
  ])('the %s cast reads with nothing to note', (name, people, count) => {
    const { values, ties, notes } = peopleIn('c.yaml', readFileSync(join(root, `personas/cast-${name}.yaml`)));
    expect([values.name.length, ties.length, notes]).toEqual([people, count, '']);
  });
});

describe('OASIS and MiroFish', () => {
  test.each(['realname', 'name'])('Reddit profiles with %s', (key) => {
    const { values, free } = peopleIn('r.json', [
      { [key]: 'Ana', username: '42', bio: 'Hi', persona: 'A nurse.', age: 30 },
    ]);
    expect(values).toEqual({ name: ['Ana'], username: ['42'], bio: ['Hi'], biography: ['A nurse.'], age: [30] });
    expect(free).toEqual(['bio', 'biography']);
  });

  const header = 'username,user_char,following_agentid_list,previous_tweets\n';
  test('Twitter profiles have follows and posts', () => {
    const { values, ties, notes } = peopleIn(
      't.csv',
      `${header}a,Cook,"[1, 1, 9]","['x, y', ""it's\\nlate""]"\nb,,"[1, 0]",[]\n`,
    );
    expect(values).toEqual({ username: ['a', 'b'], biography: ['Cook', null], posts: ["x, y\nit's late", null] });
    expect(ties).toEqual(['0>1', '1>0']);
    expect(notes).toMatch(/1 follow naming no single person here, first "9"[^]*1 self-follow[^]*1 repeated follow/);
  });

  test('a broken list is refused', () => {
    expect(() => peopleIn('t.csv', `${header}a,b,[1,[]\n`)).toThrow(
      /row 2, column "following_agentid_list".*not a list/,
    );
  });

  test('Python lists are read as Python reads them', () => {
    expect(readPythonList(String.raw`['a\'b', '\xe9\U0001f600', None, -2, 'c\\n', ]`)).toEqual([
      "a'b",
      'é😀',
      '-2',
      'c\\n',
    ]);
    const texts = fc.array(fc.string({ unit: fc.constantFrom(...'a\'"\\,[] \n\t陈') }));
    const property = fc.property(texts, (list) => void expect(readPythonList(JSON.stringify(list))).toEqual(list));
    fc.assert(property, { seed: 1, numRuns: 500 });
  });
});

describe('folders', () => {
  const tiny = (persona) => ({ type: 'TinyPerson', persona });
  const ana = tiny({
    name: 'Ana',
    calm: 0.8,
    occupation: { title: 'Vet' },
    long_term_goals: ['Rest', 'Read'],
    relationships: [{ name: 'Bo', description: 'A friend' }, { name: 'Cy' }],
  });

  test('a TinyTroupe trait may be text, a number or an object', () => {
    const { values, ties, notes } = peopleInFolder({
      'a.agent.json': ana,
      'b.agent.json': tiny({ name: 'Bo', calm: 'High', occupation: 'Cook' }),
    });
    expect(values).toMatchObject({
      calm: ['0.8', 'High'],
      occupation: [null, 'Cook'],
      occupation_title: ['Vet', null],
      goals: ['Rest\nRead', null],
      relationships: ['Bo: A friend\nCy', null],
    });
    expect(ties).toEqual(['0-1']);
    expect(notes).toMatch(/both numbers and words[^]*1 relationship naming no single person here, first "Cy"/);
    expect(peopleIn('a.json', ana).values.name).toEqual(['Ana']);
  });

  test('genagents are told apart by their folders', () => {
    const scratch = { first_name: 'Ana', last_name: 'Lee' };
    const { values, files } = peopleInFolder({
      'x/scratch.json': scratch,
      'x/memory_stream/nodes.json': [{ content: 'One', importance: 5 }, { content: 'Two' }],
      'x/memory_stream/embeddings.json': {},
      'y/scratch.json': scratch,
    });
    expect(values).toMatchObject({ id: ['x', 'y'], name: ['Ana Lee', 'Ana Lee'], memories: ['One\nTwo', null] });
    expect(files).toHaveLength(3);
  });

  const smallville = {
    'personas/Ana Lee/bootstrap_memory/scratch.json': JSON.stringify({
      name: 'Ana Lee',
      age: 41,
      learned: 'A vet.',
      vision_r: 8,
    }),
    'agent_history_init.csv': 'Name,Whisper\nAna Lee,"You ski, badly; You sing;"\nBo,You are lost\n',
  };

  test('Generative Agents take their memories from the history', () => {
    const { values, notes } = peopleInFolder(smallville);
    expect(values).toEqual({
      name: ['Ana Lee'],
      age: [41],
      biography: ['A vet.'],
      memories: ['You ski, badly\nYou sing'],
    });
    expect(notes).toContain('1 row matching no single persona, first "Bo"');
  });

  test('a folder of something else is refused', () => {
    expect(() => peopleInFolder({ 'a.csv': 'a\n1' })).toThrow(/no personas.*TinyTroupe/);
  });

  test('a run is replayed once its folder is gone', async () => {
    const { folder } = workspace(smallville);
    const scenario = {
      clock: { run: 3 },
      schedule: 'simultaneous',
      population: { from: folder, count: 2 },
      mechanics: { opinion: {} },
    };
    const run = await recorded(scenario, { record: 'metrics' });
    rmSync(folder, { recursive: true });
    const out = workspace().path('agents.csv');
    await run.export({ table: 'events', out });
    await run.export({ table: 'agents', out: `${out}.csv` });
    expect(readFileSync(`${out}.csv`, 'utf8')).toContain('You sing');
  });
});
