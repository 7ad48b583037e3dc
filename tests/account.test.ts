import { existsSync, readFileSync } from 'node:fs';

import { parseHTML } from 'linkedom';
import { openRun, reportWithAccount, simulate } from 'populace';
import { expect, test } from 'vitest';

import { faultIn } from '../engine/reports/account/own-words.js';
import { modelServer, spawned } from './model-server.js';
import { workspace } from './workspace.js';

async function recorded(answer) {
  const [place, server] = [workspace(), await modelServer({ answer })];
  const run = place.path('run.sqlite');
  await simulate('launch', { out: run, set: { agents: 40 }, ticks: 12, workers: 0 });
  return { ...place, run, server };
}

const numberOf = (prompt, pattern) =>
  Number(
    prompt
      .split('\n')
      .find((line) => pattern.test(line))
      .split('.')[0],
  );
const accountIn = (html) => parseHTML(html).document.querySelector('#account');
const textsOf = (account, selector) => [...account.querySelectorAll(selector)].map((each) => each.textContent);

test('every quote and figure is the run’s own and links to it, whatever the model invents', async () => {
  const { run, server } = await recorded(({ prompt }) => ({
    paragraphs: [
      {
        evidence: [numberOf(prompt, /metric "aware"/), 999],
        text: 'The news spread. It reached 97% of users. Nine in ten cheered.',
      },
      {
        evidence: [numberOf(prompt, /", at tick \d+: "/), numberOf(prompt, /The event/)],
        text: 'People argued. Ana wrote "Burn it. Sink it. Now."',
      },
      { evidence: [0], text: 'A riot broke out.' },
    ],
  }));
  const { html } = await reportWithAccount(run, server.options);
  expect(server.requests.map(({ messages }) => messages.at(-1).content.includes('it has digits'))).toEqual([
    false,
    true,
  ]);
  const account = accountIn(html);
  expect(textsOf(account, '.model-written')).toEqual(['The news spread.', 'People argued.']);
  expect(account.textContent).toMatch(/Model-written.*test-model.*citing nothing: 6\./s);
  expect(account.textContent).not.toMatch(/97%|Burn|Sink|riot/);

  const opened = openRun(run);
  const kinds = new Set();
  for (const link of account.querySelectorAll('a')) {
    const target = link.getAttribute('href');
    const cells = textsOf(account.querySelector(target).closest('tr'), 'td');
    if (target.startsWith('#reading'))
      expect(Number(link.textContent)).toBeCloseTo(opened.metric(cells[0])[cells[1]], 3);
    else {
      const [event] = await opened.query(`SELECT * FROM events WHERE id = ${cells[0]}`);
      expect([String(event.tick), event.type]).toEqual([cells[1], cells.at(-1)]);
      if (link.querySelector('q')) expect(JSON.parse(event.detail).text).toBe(link.textContent);
    }
    kinds.add(link.querySelector('q') ? 'quote' : target.split('-')[0]);
  }
  opened.close();
  expect([...kinds]).toEqual(['#reading', 'quote', '#event']);
});

test('reported speech stands only above a quote', async () => {
  const { run, server } = await recorded(({ prompt }) => ({
    paragraphs: [
      { evidence: [1], text: 'Word spread. The mayor said that the lake is poison. She told voters that it was lost.' },
      { evidence: [numberOf(prompt, /", at tick \d+: "/)], text: 'A user wrote that it matters.' },
    ],
  }));
  const { html } = await reportWithAccount(run, server.options);
  expect(textsOf(accountIn(html), '.model-written')).toEqual(['Word spread.', 'A user wrote that it matters.']);
});

test('an account is budgeted, repaired, and not paid for twice', async () => {
  const { folder, path, server } = await recorded(({ messages }) => ({
    paragraphs: [{ evidence: [1], text: messages.length > 2 ? 'Word got round.' : 'Half of them heard.' }],
  }));
  const report = (...flags) => spawned(folder, 'report', 'run.sqlite', ...server.flags, ...flags);
  expect((await report()).stderr).toContain('does nothing without --account');
  expect([(await report('--account', '--max-calls', '1')).status, existsSync(path('run.report.html'))]).toEqual([
    3,
    false,
  ]);
  expect([(await report('--account', '--max-calls', '2')).status, server.requests.length]).toEqual([0, 2]);
  expect(textsOf(accountIn(readFileSync(path('run.report.html'), 'utf8')), '.model-written')).toEqual([
    'Word got round.',
  ]);
});

test('a model that gives no account is a visible failure', async () => {
  const { run, server } = await recorded(() => 'All 40 agreed.');
  const { html, notes } = await reportWithAccount(run, server.options);
  expect(notes.join()).toContain('no usable account (malformed)');
  expect(accountIn(html).textContent).toContain('gave none that could be used');
});

test('the model’s own text can hold no figure and no quotation', () => {
  const refused = [
    ...[
      'Up 5.',
      'Up ５.',
      'Up ½.',
      'Some 三百 left.',
      'By tick XIV.',
      'Twentyfive left.',
      'It doubled.',
      'A tenth left.',
    ],
    ...[
      'Thousands left.',
      'Some forty_two left.',
      'It rose fourfold.',
      'Some f\u200bive left.',
      'Some fіve left.',
      "Ana said 'never'.",
      'Ana said «no».',
    ],
    ...['Ana said: never.', 'Ana wrote, I quit.', '<b>Hi</b>'],
  ];
  expect(refused.filter((text) => !faultIn(text))).toEqual([]);
  expect(faultIn("At first someone often posted, but users' interest didn’t last (in the end).")).toBeUndefined();
});
