import { simulate } from 'populace';
import { expect, test } from 'vitest';

import { modelServer } from './model-server.js';
import { opened, recorded } from './runs.js';
import { barriers, PATIENT, replay, served, shared, visit } from './viewer-browser.js';
import { GREETING, outbreak, town } from './viewer-worlds.js';
import { workspace } from './workspace.js';

const textOf = (locator) => expect.poll(() => locator.innerText(), PATIENT);
const idsIn = (locator) =>
  locator.locator('[data-event]').evaluateAll((all) => all.map(({ dataset }) => +dataset.event));
const inOrder = (ids) => ids.toSorted((a, b) => a - b);

test("the inspector shows an agent's turn, persona, state, ties and rows, and the tables have them all", async ({
  skip,
}) => {
  const run = await shared(town);
  const [said] = await run.query(
    "SELECT tick, agent, detail ->> 'words' AS words FROM events WHERE type = 'talk.say' AND tick > 300",
  );
  const agents = await run.table('agents', { at: said.tick + 1 });
  const me = agents[said.agent];
  const { page, panel, fold, scrub, shown, button, tab } = await replay(run, skip);
  await scrub(said.tick + 1);
  await page.keyboard.press('/');
  await page.keyboard.type(me.name);
  await page.keyboard.press('Enter');

  await textOf(fold('Latest turn')).toContain(said.words);
  const [turn] = (await run.turns(me.id, said.tick)).turns;
  for (const { words } of turn.saw) expect(await fold('Latest turn').innerText()).toContain(words);
  expect(await fold('Persona').innerText()).toMatch(new RegExp(`age\\s+${me.age}\\s+address\\s+${me.address}`));
  expect(await fold('State').innerText()).toMatch(new RegExp(`activity\\s+${me.activity}`));
  await fold('State').getByRole('img', { name: 'activity over time', exact: true }).waitFor();
  const tied = (await run.table('ties', { at: said.tick + 1 }))
    .filter(({ source, target }) => [source, target].includes(me.id))
    .map(({ source, target }) => agents[source + target - me.id].name);
  expect((await fold('Ties').getByRole('button').allInnerTexts()).sort()).toEqual(tied.sort());
  await fold('talk · lines').locator('summary').click();
  await textOf(fold('talk · lines')).toContain(said.words);
  expect(await barriers(page)).toEqual([]);

  const [{ tick: next }] = await run.query(
    `SELECT tick FROM events WHERE agent = ${me.id} AND tick > ${said.tick} AND type NOT LIKE 'claims.%'`,
  );
  await button('Its next action').click();
  await shown(next + 1);

  await tab('Tables');
  await button('age').click();
  await textOf(panel.getByRole('row').nth(1)).toContain(agents.toSorted((a, b) => a.age - b.age)[0].name);
  await page.getByLabel('Table', { exact: true }).selectOption('town.places');
  const places = await run.table('town.places');
  await textOf(panel.getByRole('status')).toBe(`1–50 of ${places.length}`);
  await button('Next').click();
  await textOf(panel.getByRole('row').last()).toContain(places.at(-1).name);
  await page.getByLabel('Search the rows').fill('BOATH');
  await textOf(panel.getByRole('row').nth(1)).toContain('The Boathouse');
});

test('the log pages through every event, finds words, and shows conversations and causes', async ({ skip }) => {
  const run = await shared(town);
  const { page, panel, tab, button, shown } = await replay(run, skip);
  const listed = () => expect.poll(async () => inOrder(await idsIn(panel)), PATIENT);
  const idsOf = async (where) => (await run.query(`SELECT id FROM events WHERE ${where}`)).map(({ id }) => id);
  await tab('Events');
  await panel.locator('[aria-busy=false] [data-event]').first().waitFor();
  const first = inOrder(await idsIn(panel));
  expect(first).toEqual(await idsOf(`id < ${first.length}`));
  await button('Later').click();
  await expect.poll(async () => Math.min(...(await idsIn(panel))), PATIENT).toBe(first.length);

  await page.getByLabel('Type of event').selectOption('talk.invite');
  await listed().toEqual(await idsOf("type = 'talk.invite'"));
  await page.getByLabel('Type of event').selectOption('Conversations');
  await page.getByLabel('Search the events').fill('Lantern');
  await listed().toEqual(await idsOf("type LIKE 'talk.%' AND rejected IS NULL AND detail LIKE '%lantern%'"));

  const [found] = await idsIn(panel);
  await button('Whole conversation').first().click();
  const [{ agent }] = await run.query(`SELECT agent FROM events WHERE id = ${found}`);
  const [opening] = await run.query(
    `SELECT id, tick, agent, detail ->> 'to' AS other FROM events
     WHERE type = 'talk.talk' AND rejected IS NULL AND id <= ${found} AND ${agent} IN (agent, detail ->> 'to') ORDER BY id DESC`,
  );
  const pair = `agent IN (${opening.agent}, ${opening.other}) AND type LIKE 'talk.%' AND rejected IS NULL AND id >= ${opening.id}`;
  const [closing] = await idsOf(`${pair} AND type = 'talk.leave'`);
  await listed().toEqual(await idsOf(`${pair} AND id <= ${closing}`));
  expect(await panel.getByRole('group', { name: 'Conversation' }).count()).toBe(1);
  expect(await barriers(page)).toEqual([]);
  await panel.locator('.when').first().click();
  await shown(opening.tick + 1);

  await button('Back to the log').click();
  await page.getByLabel('Search the events').fill('');
  await page.getByLabel('Type of event').selectOption('claims.believed');
  const believed = await idsOf("type = 'claims.believed'");
  await listed().toEqual(believed);
  await button('Causes').last().click();
  const causes = (await run.causes(believed.at(-1))).slice(0, -1).map(({ id }) => id);
  await expect.poll(() => idsIn(panel.getByRole('group', { name: 'Causes' })), PATIENT).toEqual(causes);
});

test("a claim's tree gives the path that `why` does, and draws it in the world", async ({ skip }) => {
  const run = await shared(town);
  const { nodes } = await run.familyTree('party');
  const { agent } = nodes.toSorted((a, b) => b.depth - a.depth)[0];
  const { chain } = await run.why(agent, 'party');
  expect(chain.length).toBeGreaterThan(2);
  const { page, panel, world, tab } = await visit(
    `${(await served(run.file)).link}&tick=420&agent=${agent}&panel=claims&drawing=network`,
    skip,
  );
  await textOf(panel).toContain(`${nodes.length} of ${nodes.length} adoptions`);
  const names = await page.getByRole('list', { name: 'Path' }).locator('button:first-child').allInnerTexts();
  expect(names).toEqual(chain.map((link) => link.agent.name));

  const arrows = async () => (await world.locator('.links').getAttribute('d'))?.match(/L[\d.]+ [\d.]+/g) ?? [];
  await world.and(page.locator('[aria-busy=false]')).waitFor();
  await expect.poll(arrows, PATIENT).toHaveLength(chain.length - 1);
  const [x, y] = (await arrows()).at(-1).slice(1).split(' ').map(Number);
  const ring = await world
    .locator('.chosen')
    .evaluate((rect) => ['x', 'y', 'width'].map((name) => +rect.getAttribute(name)));
  expect(Math.hypot(x - ring[0] - ring[2] / 2, y - ring[1] - ring[2] / 2)).toBeLessThan(ring[2] / 2);
  expect(await barriers(page)).toEqual([]);
  await tab('About');
  await expect.poll(arrows, PATIENT).toEqual([]);
});

test('a fork with a changed param and an injected event opens beside its parent, with the differences', async ({
  skip,
}) => {
  const { folder, path } = workspace();
  const base = outbreak({ grid: { width: 10 } });
  const flu = { ...base.mechanics.flu, transitions: [{ from: 'well', to: 'ill', rate: '$rate' }] };
  await simulate({ ...base, params: { rate: 0.15 }, mechanics: { flu } }, { workers: 0, out: path('flu.sqlite') });
  const { page, panel, tab, scrub, button, refused, slider } = await visit((await served(folder)).link, skip);
  await scrub(3);
  await tab('Compare');
  await page.getByLabel('Events to inject').fill('{ count: 5, set: { stat: well } }');
  await button('Fork at tick 3').click();
  await refused('Did you mean "state"');
  await page.getByLabel('Events to inject').fill('{ count: 5, set: { state: well } }');
  await page.getByLabel('rate').fill('0');
  await button('Fork at tick 3').click();

  await textOf(panel).toContain('They part at tick 4');
  await page.getByText('Done').waitFor();
  await slider.fill('8');
  const runs = ['flu', 'flu-fork-3'].map((name) => opened(path(`${name}.sqlite`)));
  const [a, b] = runs.map((run) => run.metric('cases'));
  expect(b.slice(0, 4)).toEqual(a.slice(0, 4));
  expect(b[8]).toBeLessThan(a[3]);
  for (const [name, cases] of [
    ['World A', a],
    ['World B', b],
  ])
    await textOf(page.getByRole('region', { name }).locator('.count').last()).toBe(`${cases[8]}`);
  const [before, after] = [await runs[0].table('agents'), await runs[1].table('agents')];
  await page
    .getByText(`${before.filter(({ state }, id) => state !== after[id].state).length} differ in state`)
    .waitFor();
  await textOf(panel.getByRole('figure', { name: 'cases' })).toContain(`A ${a[8]} · B ${b[8]}`);
  expect(await barriers(page)).toEqual([]);

  await page.getByRole('application').first().press('ArrowDown');
  const rings = () => page.locator('.chosen').evaluateAll((all) => all.map((ring) => +ring.getAttribute('width')));
  const [framed] = await rings();
  await button('Zoom in').last().click();
  await expect.poll(async () => Math.min(...(await rings())), PATIENT).toBeGreaterThan(framed);
  expect(await rings()).toHaveLength(2);
  await tab('Compare');

  await panel.getByText('Fork from here').click();
  await page.getByLabel('Total ticks').fill('9000000');
  await button('Fork at tick 8').click();
  await panel.getByRole('progressbar').waitFor();
  await button('Stop').click();
  await page.getByText('it was stopped from the viewer').waitFor();
});

test("a model's prompt, reply, memories, spend and failures are shown as text, and it answers an interview", async ({
  skip,
}) => {
  const server = await modelServer({
    answer: ({ schema, index, messages }) =>
      !schema
        ? `${GREETING}, answer ${(messages.length / 2) | 0}`
        : index === 0 || messages.length > 2
          ? 'no JSON'
          : { reason: GREETING, action: 'nothing' },
  });
  const options = { set: { agents: 3, degree: 2 }, ticks: 2, mind: 'llm', price: '1000,1000', ...server.options };
  const run = await recorded('opinion', options);
  const asked = server.requests.length;
  const [{ agent }] = await run.query("SELECT agent FROM events WHERE type = 'llm.failure'");
  const { link } = await served(run.file, { ...server.options, maxCalls: 2 });
  const { page, panel, fold, tab, button, shown, scrub, refused } = await visit(`${link}&panel=models`, skip);
  await textOf(panel).toMatch(
    new RegExp(`Requests\\s+${asked}[^]*Tokens\\s+${110 * asked}[^]*Cost\\s+\\$${(0.11 * asked).toFixed(2)}`),
  );
  expect(await fold('Failures').innerText()).toMatch(new RegExp(`With no valid reply\\s+1[^]*Agent ${agent}`));
  expect(await barriers(page)).toEqual([]);
  await fold('Failures').locator('.when').click();
  await shown(1);
  await tab('Agent');
  await panel.getByText('Prompt and reply').first().click();
  await textOf(fold('Latest turn')).toContain('no JSON');

  await scrub(2);
  await textOf(fold('Latest turn')).toContain(`Why\n\n${GREETING}`);
  const [{ messages }] = (await run.turns(agent, 1)).turns[0].calls;
  expect(await fold('Latest turn').textContent()).toContain(messages.at(-1).content);
  expect(await fold('llm · memories').getByRole('listitem').count()).toBe(2);

  await panel.locator('summary', { hasText: 'Interview' }).click();
  for (const number of [1, 2, 3]) {
    await page.getByLabel('Question').fill(`Question ${number}?`);
    await button('Ask').click();
    if (number < 3) await textOf(page.getByRole('log')).toContain(`${GREETING}, answer ${number}`);
  }
  await refused('--max-calls');
  await tab('About');
  await tab('Agent');
  await panel.locator('summary', { hasText: 'Interview' }).click();
  await textOf(page.getByRole('log')).toContain('Question 2?');
  expect(server.requests).toHaveLength(asked + 2);
  expect(await page.locator('#made').count()).toBe(0);
  expect(await page.content()).not.toContain(server.origin);
  expect(await barriers(page)).toEqual([]);
});
