import { readFileSync } from 'node:fs';

import Papa from 'papaparse';
import { defineMechanic, integer, number } from 'populace';
import { expect, onTestFinished, test, vi } from 'vitest';

import { RunReader } from '../dist/engine/record/reader.js';
import { recorded } from './runs.js';
import { areas, barriers, PATIENT, pixels, replay, served, shared, swatches, visit } from './viewer-browser.js';
import { GREETING, outbreak, plainOutbreak, town, village } from './viewer-worlds.js';

test('a plane, a network and a distribution, the legend and the chart match the export at three ticks', async ({
  skip,
}) => {
  const flu = { ...plainOutbreak.mechanics.flu, neighbours: 'everyone' };
  const spaces = { plane: { width: 10, radius: 1 }, network: { random: { degree: 3 } } };
  const run = await recorded({ ...outbreak(spaces), mechanics: { flu } });
  const { page, scrub, legend, button } = await replay(run, skip);
  const chart = page.getByRole('figure', { name: 'cases' });
  const colours = await swatches(legend);
  for (const drawing of ['Plane', 'Network', 'Distribution']) {
    await button(drawing).click();
    await page.waitForSelector(`[data-drawing=${drawing.toLowerCase()}]`);
    for (const at of [8, 2, 5]) {
      await scrub(at);
      const ill = (await run.table('agents', { at })).filter(({ state }) => state === 'ill').length;
      expect(await legend.locator('.count').allInnerTexts()).toEqual([`${60 - ill}`, `${ill}`]);
      expect(await chart.locator('.value').innerText()).toBe(`${ill}`);
      const [wellArea, illArea] = await pixels(page, areas, colours);
      expect(illArea / (wellArea + illArea), drawing).toBeCloseTo(ill / 60, 1);
    }
  }
  expect((await chart.locator('path.series').first().getAttribute('d')).match(/[ML]/g)).toHaveLength(9);
});

test('each cell of a grid is where the export puts it at three ticks, and a click selects its agent', async ({
  skip,
}) => {
  const run = await recorded('segregation', { set: { size: 10, wanted: 0.6 }, ticks: 3, record: 'metrics' });
  const { page, scrub, legend, world, selection, button } = await replay(run, skip);
  const [red, blue] = await swatches(legend);
  const [redness, , blueness] = red.match(/\d+/g).map(Number);
  expect(redness).toBeGreaterThan(blueness);
  const { width, height } = await world.boundingBox();
  const side = (Math.min(width, height) - 24) / 10;
  const centre = ({ x, y }) => ({ x: width / 2 + (x - 4.5) * side, y: height / 2 + (y - 4.5) * side });
  const coloursAt = ({ colourAt }, points) => points.map(({ x, y }) => colourAt(x, y));
  for (const at of [3, 0, 2]) {
    await scrub(at);
    const agents = await run.table('agents', { at });
    expect(await pixels(page, coloursAt, agents.map(centre))).toEqual(
      agents.map(({ group }) => ({ red, blue })[group]),
    );
  }

  const agent = (await run.table('agents', { at: 2 }))[17];
  await world.click({ position: centre(agent) });
  expect(await selection.innerText()).toMatch(new RegExp(`Agent ${agent.id}\\s+group: ${agent.group}`));
  await world.press('ArrowDown');
  expect(await selection.innerText()).toContain(`Agent ${agent.id + 1}`);

  const painted = async () => (await pixels(page, areas, [red, blue])).reduce((sum, area) => sum + area);
  const framed = await painted();
  await button('Zoom out').click();
  await expect.poll(async () => framed / (await painted()), PATIENT).toBeCloseTo(1.6 * 1.6, 0);
  await world.press('0');
  await expect.poll(painted, PATIENT).toBe(framed);
  await world.dragTo(world, { sourcePosition: { x: 200, y: 20 }, targetPosition: { x: 200, y: height / 2 } });
  await expect.poll(painted, PATIENT).toBeLessThan(0.7 * framed);
  await legend.getByRole('button', { name: 'red' }).click();
  await expect.poll(() => pixels(page, areas, [blue]), PATIENT).toEqual([0]);
});

test('each agent on a map is where the export puts it at three ticks', async ({ skip }) => {
  const run = await shared(village);
  const { page, scrub, legend, world } = await replay(run, skip);
  const [calm] = await swatches(legend);
  // The scale comes from the places, whose labels are centred on them: the Bakery at x = 15, and the Library at 85.
  const labelAt = (hasText) =>
    world
      .locator('text', { hasText })
      .evaluate((text) => [text.getBBox().x + text.getBBox().width / 2, text.getBBox().y]);
  const [[left, top], [right]] = [await labelAt('Bakery'), await labelAt('Library')];
  const scale = (right - left) / 70;
  const centres = ({ width, height, colourAt }, colour) => {
    const halves = [[], []];
    for (let y = 0; y < height; y++)
      for (let x = 0; x < width; x++) if (colourAt(x, y) === colour) halves[+(x > 0.7 * width)].push([x, y]);
    return halves.map((points) =>
      [0, 1].map((axis) => points.reduce((sum, point) => sum + point[axis], 0) / points.length),
    );
  };
  for (const at of [2, 0, 1]) {
    await scrub(at);
    const [agents, drawn] = [await run.table('agents', { at }), await pixels(page, centres, calm)];
    for (const [id, [x]] of drawn.entries()) expect(15 + (x - left) / scale).toBeCloseTo(agents[id].east, 0);
    expect((drawn[1][1] - drawn[0][1]) / scale).toBeCloseTo(agents[1].south - agents[0].south, 0);
    expect(drawn[0][1]).toBeGreaterThan(top);
  }
});

test('play, the keys and the colouring are kept in the address, which opens the same view', async ({ skip }) => {
  const { page, slider, legend, button, shown, world, selection } = await replay(
    await recorded(outbreak({}), { ticks: 200 }),
    skip,
  );
  await button('Play').click();
  await expect.poll(async () => +(await slider.inputValue()), PATIENT).toBeGreaterThan(1);
  await button('Pause').click();
  await world.focus();
  for (const key of ['Home', 'Shift+ArrowRight', 'ArrowLeft', 'ArrowUp']) await page.keyboard.press(key);
  await page.getByLabel('Colour by').selectOption('age');
  await expect.poll(() => new URL(page.url()).hash, PATIENT).toBe('#run=run&tick=9&agent=59&field=age');
  await page.reload();
  await shown(9);
  expect(await legend.innerText()).toMatch(/20\s+79/);
  expect(await selection.innerText()).toMatch(/Agent 59\s+age: 79/);
});

test("a user's map has its places, names, speech, date and marks, all as text", async ({ skip }) => {
  const { page, scrub, shown, world, selection, button, slider } = await replay(await shared(village), skip);
  expect(await world.locator('text').allTextContents()).toEqual(['Bakery', 'Library', 'Inês', 'Tom']);
  expect(await page.locator('header').innerText()).toMatch(/<i id=made>village<\/i>[^]*Rules, no model/);
  await scrub(30);
  expect(await page.getByRole('list', { name: 'Speech' }).innerText()).toContain(GREETING);
  expect(await page.locator('#made').count()).toBe(0);
  expect(await page.getByRole('region', { name: 'Timeline' }).innerText()).toContain('Sat 13 Feb 2027, 11:00');

  await page.keyboard.press('/');
  await page.keyboard.type('ines');
  expect(await barriers(page)).toEqual([]);
  await page.keyboard.press('Enter');
  expect(await selection.innerText()).toContain('Inês Duarte');
  await button('fair at tick 35').click();
  await shown(35);

  await scrub(2);
  await page.getByLabel('Speed').selectOption('0.5');
  await button('Skip quiet').click();
  await button('Play').click();
  await expect.poll(() => slider.inputValue(), PATIENT).not.toBe('2');
  expect(+(await slider.inputValue())).toBeGreaterThanOrEqual(29);
});

test('an agent glides between its places', async ({ skip }) => {
  const { page, world } = await replay(await shared(village), skip, { reducedMotion: 'no-preference' });
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 60_000);
  const east = async () => +(await world.locator('text', { hasText: 'Inês' }).getAttribute('x'));
  const start = await east();
  await page.keyboard.press('ArrowRight');
  await expect.poll(() => world.getAttribute('data-tick'), PATIENT).toBe('1');
  await page.clock.runFor(60);
  const between = await east();
  await page.clock.runFor(400);
  expect(between).toBeGreaterThan(start);
  expect(between).toBeLessThan(await east());
});

test('a chart is saved as CSV and SVG, and rounding noise in it is flat', async ({ skip }) => {
  const run = await recorded('opinion-deffuant', { ticks: 10, set: { agents: 50 } });
  expect(new Set(run.metric('mean')).size).toBeGreaterThan(1);
  const { page, button } = await replay(run, skip);
  const saved = async (format) => {
    const [file] = await Promise.all([page.waitForEvent('download'), button(`Download mean as ${format}`).click()]);
    return readFileSync(await file.path(), 'utf8');
  };
  const { data } = Papa.parse(await saved('CSV'), { header: true, dynamicTyping: true, skipEmptyLines: true });
  expect(data).toEqual((await run.table('metrics')).filter(({ metric }) => metric === 'mean'));
  const path = await page.getByRole('figure', { name: 'mean' }).locator('path.series').getAttribute('d');
  expect(new Set(path.match(/,[\d.]+/g)).size).toBe(1);
  const svg = await saved('SVG');
  expect(svg).toMatch(/^<svg xmlns="http:\/\/www.w3.org\/2000\/svg"/);
  expect(svg).toContain(path);
  expect(svg).not.toContain('var(');
});

test('a narrow, dark window has no barriers, and nothing sticks out of it', async ({ skip }) => {
  const options = { viewport: { width: 360, height: 700 }, colorScheme: 'dark' };
  const { page } = await replay(await recorded(outbreak({ grid: { width: 10 } })), skip, options);
  expect(await barriers(page)).toEqual([]);
  await page.getByRole('tab', { name: 'Metrics' }).press('ArrowLeft');
  expect(await page.getByRole('tabpanel').innerText()).toContain('Play or pause');
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
});

test('what tells most comes first, bookkeeping is left out, and a range covers the whole run', async ({ skip }) => {
  const tide = defineMechanic({
    name: 'tide',
    fields: { cursor: integer({ internal: true }), depth: number({ initial: 3 }), level: number() },
    advance({ agents, clock }) {
      for (const agent of agents) agent.level = 4 - Math.abs(3 - clock.tick);
    },
    metrics: { still: () => 0, moving: ({ clock }) => clock.tick },
  });
  const scenario = { ...plainOutbreak, mechanics: { tide: { use: tide } }, metrics: { own: { mean: 'depth' } } };
  const { page, legend, world, panel } = await replay(await recorded(scenario), skip);
  expect(await page.locator('figure .name').allInnerTexts()).toEqual(['own', 'moving', 'still']);
  expect(await page.getByLabel('Colour by').locator('option').allTextContents()).toEqual(['level', 'depth', 'age']);
  expect(await legend.innerText()).toMatch(/^\s*0\s+4\s*$/);
  await world.press('ArrowDown');
  await panel.getByText('depth', { exact: true }).waitFor();
  expect(await panel.getByText('cursor', { exact: true }).count()).toBe(0);
});

test('a number with a long tail is drawn on a log scale, and one without is not', async ({ skip }) => {
  const fields = { wealth: 'id == 0 ? 0 : id == 1 ? 1000000 : id < 30 ? 100 : 1000', age: '20 + id' };
  const run = await recorded({ ...plainOutbreak, population: { count: 60, fields } }, { ticks: 1 });
  const { page, legend, world, shown } = await replay(run, skip);
  const colourBy = async (field) => {
    await page.getByLabel('Colour by').selectOption(field);
    await page.waitForSelector(`[data-field=${field}]`);
    await shown(0);
  };
  await colourBy('wealth');
  expect(await legend.innerText()).toContain('log scale');
  const level = async (text) => +(await world.getByText(text, { exact: true }).getAttribute('y')) - 4;
  const [hundred, thousand, more] = [await level('100'), await level('1,000'), await level('10k')];
  expect(hundred - thousand).toBeCloseTo(thousand - more, 0);
  const dotsNear = ({ width, colourAt }, rows) =>
    rows.map((row) => [...Array(width).keys()].some((x) => [-9, -3, 3, 9].some((dy) => colourAt(x, row + dy))));
  expect(await pixels(page, dotsNear, [hundred, thousand, more])).toEqual([true, true, false]);
  await colourBy('age');
  expect(await legend.innerText()).not.toContain('log scale');
});

test("a run's detail reads no field but the one that it opens on", async () => {
  const { url } = await served((await recorded('economy', { set: { agents: 50, firms: 2 }, ticks: 2 })).file);
  const column = vi.spyOn(RunReader.prototype, 'column');
  onTestFinished(() => column.mockRestore());
  expect((await fetch(`${url}api/runs/run/detail`)).status).toBe(200);
  const read = column.mock.calls.map(([store, at]) => column.mock.contexts[0].header.stores[store].columns[at].name);
  expect(new Set(read)).toEqual(new Set(['kind', 'id', 'ledger.money']));
});

test('speech bubbles hide nobody in the town', async ({ skip }) => {
  const run = await shared(town);
  const busiest = await run.query(
    "SELECT tick FROM events WHERE detail ->> 'words' NOTNULL GROUP BY tick ORDER BY count(*) DESC, tick LIMIT 6",
  );
  const { page, scrub } = await visit((await served(run.file)).link, skip);
  const hidden = ({ width, height, colourAt }) => {
    const stage = document.querySelector('canvas.agents').getBoundingClientRect();
    return [...document.querySelectorAll('[aria-label=Speech] li')].map((bubble) => {
      const { left, right, top, bottom } = bubble.getBoundingClientRect();
      let count = 0;
      for (let y = top - stage.top; y < Math.min(height, bottom - stage.top); y++)
        for (let x = left - stage.left; x < Math.min(width, right - stage.left); x++) if (colourAt(x, y)) count++;
      return count;
    });
  };
  for (const { tick } of busiest) {
    await scrub(tick + 1);
    expect(new Set(await pixels(page, hidden)), `tick ${tick + 1}`).toEqual(new Set([0]));
  }
});
