import { spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { request } from 'node:http';
import { dirname } from 'node:path';
import { pathToFileURL } from 'node:url';
import { gunzipSync } from 'node:zlib';

import { defineMechanic, exportPage, fork, simulate, text } from 'populace';
import { expect, onTestFinished, test } from 'vitest';

import { recorded } from './runs.js';
import { barriers, PATIENT, served, shared, visit } from './viewer-browser.js';
import { GREETING, outbreak, plainOutbreak, town, village } from './viewer-worlds.js';
import { bin, workspace } from './workspace.js';

const heldIn = (page) =>
  gunzipSync(Buffer.from(/id="pack">([^<]*)/.exec(readFileSync(page, 'utf8'))[1], 'base64')).toString();

function started(...args) {
  const child = spawn(process.execPath, [bin, ...args]);
  onTestFinished(() => child.kill('SIGKILL'));
  return child;
}

test("a folder's runs are listed as they appear, with their seed, status and parent", async ({ skip }) => {
  const { path } = workspace();
  const { page, shown } = await visit((await served(dirname(path('x')))).link, skip);
  await page.getByText('No runs yet').waitFor();

  const fault = defineMechanic({
    name: 'fault',
    advance({ clock }) {
      if (clock.tick === 2) throw new Error('the dam broke');
    },
  });
  await simulate({ ...outbreak({}), name: 'flu' }, { seed: 7, workers: 0, out: path('first.sqlite') });
  await fork(path('first.sqlite'), { at: 3, workers: 0, out: path('second.sqlite') });
  const broken = { ...outbreak({}), mechanics: { fault: { use: fault } }, metrics: {} };
  await expect(simulate(broken, { workers: 0, out: path('broken.sqlite') })).rejects.toThrow('the dam broke');
  writeFileSync(path('notes.sqlite'), 'This is not a run.');

  await page.getByText('is not a run file').waitFor();
  const row = (name) => page.getByRole('row', { name });
  expect(await row('second').innerText()).toMatch(/flu[^]*7\s+Done\s+Rules, no model\s+60\s+8\s+first\s+at tick 3/);
  expect(await barriers(page)).toEqual([]);
  await row('Failed').getByRole('link').click();
  await shown(0);
  expect(await page.getByRole('main').innerText()).toMatch(/This run failed after tick 2[^]*the dam broke/);
});

test('a run in progress is followed, until it is killed', async ({ skip }) => {
  const { path } = workspace();
  const slow = `import { defineMechanic } from 'populace';
    export default defineMechanic({ name: 'slow', advance() { Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 50); } });`;
  writeFileSync(path('slow.ts'), slow);
  const scenario = outbreak({});
  writeFileSync(
    path('slow.json'),
    JSON.stringify({ ...scenario, mechanics: { ...scenario.mechanics, './slow.ts': {} } }),
  );
  const child = started('run', path('slow.json'), '--ticks', '9000', '--workers', '0', '--out', path('live.sqlite'));
  const { url } = await served(dirname(path('x')));
  await expect.poll(async () => (await (await fetch(`${url}api/runs`)).json()).runs.length, PATIENT).toBe(1);

  const { page, world, button, shown } = await visit(url, skip);
  await page.getByText('Running').waitFor();
  expect(await button('Follow').getAttribute('aria-pressed')).toBe('true');
  const tick = async () => +(await world.getAttribute('data-tick'));
  const first = await tick();
  await expect.poll(tick, PATIENT).toBeGreaterThan(first + 5);
  // An address can be ahead of the run, as that of a new fork is.
  const ahead = (await tick()) + 30;
  await page.goto(`${url}#run=live&tick=${ahead}`);
  await shown(ahead);
  child.kill('SIGKILL');
  await page.getByText('This run was cut off').waitFor();
});

test('an exported page replays with no server, and holds no path and no persona field that was not asked for', async ({
  skip,
}) => {
  const run = await shared(village);
  const out = workspace().path('village.html');
  const held = () => heldIn(out);
  await exportPage(run.file, { out, fields: ['secret'] });
  expect(held()).toContain('confided');
  await exportPage(run.file, { out });
  for (const secret of ['confided', 'secret', dirname(run.file)]) expect(held()).not.toContain(secret);

  const { page, shown, scrub, button, legend, tab, panel, world } = await visit(pathToFileURL(out).href, skip);
  await shown(0);
  await scrub(30);
  expect(await page.getByRole('list', { name: 'Speech' }).innerText()).toContain(GREETING);
  await button('Distribution').click();
  await scrub(36);
  expect(await legend.locator('.count').allInnerTexts()).toEqual(['0', '2']);

  expect(await page.getByRole('tab').allInnerTexts()).toEqual(['Agent', 'Events', 'About']);
  await world.press('ArrowDown');
  await panel.getByRole('img', { name: 'mood over time' }).waitFor();
  expect(await panel.innerText()).toMatch(/Inês Duarte[^]*mood\s+merry/);
  await tab('Events');
  await page.getByLabel('Search the events').fill('MORNING');
  await panel.getByText(GREETING).waitFor();
  expect(await panel.locator('[data-event]').count()).toBe(1);
});

test("a page's log has speech and the names of interventions, but no other event, no claim's words and no persona text", async () => {
  const [run, out] = [await shared(town), workspace().path('town.html')];
  await exportPage(run.file, { out });
  const [{ words }] = await run.query(
    "SELECT detail ->> 'words' AS words FROM events WHERE type = 'talk.leave' LIMIT 1",
  );
  const [{ biography, secrets }] = await run.table('agents');
  const [claim] = await run.claims();
  expect(heldIn(out)).not.toContain(`"text":${JSON.stringify(claim.text)}`);
  for (const kept of [words, 'the candidacy']) expect(heldIn(out)).toContain(kept);
  for (const left of [biography.slice(0, 30), secrets.slice(0, 30), 'routine.go', 'his own plans', 'talk.lines'])
    expect(heldIn(out)).not.toContain(left);
});

test('a page has the spread of a claim, and the book of a market without its trades', async ({ skip }) => {
  const { path } = workspace();
  const exported = async (run, hash) => {
    const out = path(`${run.scenario}.html`);
    await exportPage(run.file, { out });
    return { out, ...(await visit(`${pathToFileURL(out).href}#${hash}`, skip)) };
  };
  const run = await shared(town);
  const { nodes } = await run.familyTree('party');
  const claims = await exported(run, `tick=${run.ticks}&panel=claims`);
  await claims.panel.getByText(`${nodes.length} of ${nodes.length} adoptions`).waitFor();
  expect(await claims.page.getByLabel('Claim', { exact: true }).innerText()).toContain('party');

  const mechanics = { 'double-auction': { book: 'full', period: 3 } };
  const auction = await recorded(
    { extends: 'double-auction', params: { agents: 40, shouts: 60 }, mechanics },
    { ticks: 3 },
  );
  const bids = (await auction.table('double_auction.orders', { at: 2 })).filter(({ side }) => side === 'buyer');
  const { panel } = await exported(auction, 'tick=2&agent=1&panel=market');
  const best = await panel.getByRole('list', { name: 'Bids' }).locator('li span').first().innerText();
  expect(+best).toBe(Math.max(...bids.map(({ price }) => price)));
  await panel.locator('path.series').waitFor();
  expect(await panel.innerText()).not.toMatch(/trades|does not hold/i);
});

test("a page numbers a claim whose name was made in the run, since that can be anybody's words", async () => {
  const coiner = defineMechanic({
    name: 'coiner',
    notes: { made: { role: 'origin', detail: { claim: text(), text: text() } } },
    advance({ clock, note }) {
      if (clock.tick === 0) note('made', { detail: { claim: ['my', 'diagnosis'].join(' '), text: 'It is grave.' } });
    },
  });
  const run = await recorded({ ...plainOutbreak, mechanics: { coiner: { use: coiner } }, metrics: {} });
  const out = workspace().path('page.html');
  await exportPage(run.file, { out });
  expect(heldIn(out)).toContain('claim 1');
  expect(heldIn(out)).not.toMatch(/diagnosis|grave/);
});

test('export --format html draws a network, and refuses a run that is too large', async ({ skip }) => {
  const out = workspace().path('page.html');
  const exported = ({ file }, ...more) =>
    spawnSync(process.execPath, [bin, 'export', file, '--format', 'html', '--out', out, ...more]);
  const fields = Object.fromEntries(Array.from({ length: 60 }, (_, index) => [`q${index}`, 'id']));
  const large = await recorded({ ...outbreak({}), population: { count: 2_000, fields } }, { ticks: 200 });
  const { status, stderr } = exported(large, '--fields', Object.keys(fields).join());
  expect([status, existsSync(out)]).toEqual([2, false]);
  expect(String(stderr)).toContain('too large for one page');

  const run = await recorded(outbreak({ network: { random: { degree: 3 } } }));
  expect(exported(run).status).toBe(0);
  const { page, shown } = await visit(`${pathToFileURL(out).href}#tick=4`, skip);
  await shown(4);
  await page.getByText(`60 agents and ${(await run.table('ties')).length} ties`).waitFor();
});

test('the server answers only its own page about its own runs, and a write needs the token', async () => {
  const { url, link } = await served((await shared(plainOutbreak)).file);
  const statusOf = async (path, headers, method = 'GET') =>
    (await once(request(url + path, { headers, method }).end(), 'response'))[0].resume().statusCode;
  expect(await statusOf('api/runs', { host: 'localhost' })).toBe(200);
  expect(await statusOf('api/runs', { host: 'localhost.example' })).toBe(403);
  expect(await statusOf('api/runs', { origin: url.slice(0, -1) })).toBe(200);
  for (const origin of ['http://other.example', 'null']) expect(await statusOf('api/runs', { origin })).toBe(403);
  for (const path of ['other/detail', 'run/constructor']) expect(await statusOf(`api/runs/${path}`)).toBe(404);
  const frame = 'api/runs/run/frame?drawing=distribution&tick=';
  expect(await statusOf(`${frame}8`)).toBe(200);
  for (const rest of ['9', 'last', '1&field=height']) expect(await statusOf(frame + rest)).toBe(400);

  const token = link.split('#token=')[1];
  for (const given of ['', '0'.repeat(token.length)])
    for (const order of ['fork', 'stop', 'interview'])
      expect(await statusOf(`api/runs/run/${order}`, { 'x-populace-token': given }, 'POST')).toBe(403);
  expect(await statusOf('api/none', { 'x-populace-token': token }, 'POST')).toBe(404);

  const refusal = async (order, body) => {
    const init = { method: 'POST', headers: { 'x-populace-token': token }, body: JSON.stringify(body) };
    const response = await fetch(`${url}api/runs/run/${order}`, init);
    return `${response.status} ${(await response.json()).message}`;
  };
  const question = { tick: 1, agent: 0, question: 'Why?', history: [] };
  expect(await refusal('interview', { ...question, model: 'other' })).toMatch(/^400 .*"model"/);
  expect(await refusal('interview', question)).toMatch(/^400 [^]*--model/);
  expect(await refusal('fork', { tick: 1, set: {}, events: 'events.yaml' })).toMatch(/^400 write each event/);
});

test('frames are sent while a turn is being replayed', async () => {
  const { path } = workspace();
  const [hold, held] = [path('hold'), path('held')].map((file) => JSON.stringify(file));
  const gate = `import { existsSync, writeFileSync } from 'node:fs';
    import { defineMechanic } from 'populace';
    export default defineMechanic({ name: 'gate', advance() {
      for (let waits = 0; existsSync(${hold}) && waits < 500; waits++) {
        writeFileSync(${held}, '');
        Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
      }
    } });`;
  writeFileSync(path('gate.ts'), gate);
  const mechanics = { ...plainOutbreak.mechanics, './gate.ts': {} };
  writeFileSync(path('gate.json'), JSON.stringify({ ...plainOutbreak, mechanics }));
  await simulate(path('gate.json'), { workers: 0, out: path('run.sqlite') });
  const { url } = await served(path('run.sqlite'));
  const ask = async (topic) => (await fetch(`${url}api/runs/run/${topic}`)).status;

  writeFileSync(path('hold'), '');
  const turns = ask('turns?tick=1&agent=0');
  await expect.poll(() => existsSync(path('held')), PATIENT).toBe(true);
  const frame = ask('frame?drawing=distribution&tick=4');
  expect(await Promise.race([turns.then(() => 'the replay ended first'), frame])).toBe(200);
  rmSync(path('hold'));
  expect([await turns, await ask('turns?tick=99&agent=0')]).toEqual([200, 400]);
});

test('view prints its address on a line', async () => {
  const { file } = await shared(plainOutbreak);
  const line = String((await once(started('view', file, '--port', '0', '--no-open').stdout, 'data'))[0]);
  expect(line).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/#token=\w+\n$/);
  expect((await (await fetch(new URL('api/runs', line))).json()).runs).toMatchObject([{ id: 'run', ticks: 8 }]);
});
