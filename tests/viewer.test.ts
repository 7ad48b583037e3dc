import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { get } from 'node:http';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';
import { serveRuns } from 'populace';
import { afterAll, expect, onTestFinished, test } from 'vitest';

import { recorded } from './runs.js';
import { bin } from './workspace.js';

const executablePath =
  process.env.POPULACE_CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);
const ABSENT = 'there is no browser: install Chromium, or set POPULACE_CHROMIUM';
const PATIENT = { timeout: 30_000 };

let browser;
afterAll(() => browser?.close());

async function served(run) {
  const viewer = await serveRuns([run.file]);
  onTestFinished(() => viewer.close());
  return viewer.url;
}

/** Opens a run in the browser. The test fails if the page logs an error. */
async function replay(run, skip) {
  if (!executablePath && process.env.CI) throw new Error(ABSENT);
  if (!executablePath) {
    console.warn(`A viewer test was skipped, because ${ABSENT}.`);
    skip(ABSENT);
  }
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-quic'];
  browser ??= await chromium.launch({ executablePath, args });
  const url = await served(run);
  const page = await browser.newPage();
  const errors = [];
  page.on('pageerror', (error) => errors.push(error.message));
  page.on('console', (message) => message.type() === 'error' && errors.push(message.text()));
  onTestFinished(async () => {
    await page.close();
    expect(errors).toEqual([]);
  });
  await page.goto(url);
  await page.waitForSelector('[data-tick="0"]');
  const slider = page.getByRole('slider', { name: 'Tick' });
  const scrub = async (tick) => {
    await slider.fill(`${tick}`);
    await page.waitForSelector(`[data-tick="${tick}"]`);
  };
  return { page, slider, scrub, legend: page.getByRole('list', { name: 'Legend' }) };
}

const outbreak = (space, states = ['well', 'ill']) => ({
  clock: { run: 8 },
  population: { count: 60, fields: { age: 'id + 20' } },
  ...space,
  schedule: 'simultaneous',
  mechanics: { flu: { use: 'contagion', states, transitions: [{ from: states[0], to: states[1], rate: 0.15 }] } },
  metrics: { cases: { count: `state == '${states[1]}'` } },
});

const swatches = (legend) => legend.locator('.swatch').evaluateAll((all) => all.map(({ style }) => style.background));

/** The canvas's size, and the colour of each opaque pixel. */
const pixels = (page, ask, given) =>
  page.evaluate(`(() => {
    const canvas = document.querySelector('canvas.agents'), { width, height } = canvas;
    const { data } = canvas.getContext('2d').getImageData(0, 0, width, height);
    const colourAt = (x, y) => {
      const at = 4 * (y * width + x);
      return 'rgb(' + data[at] + ', ' + data[at + 1] + ', ' + data[at + 2] + ')';
    };
    return (${ask})({ width, height, colourAt }, ${JSON.stringify(given)});
  })()`);

function areas({ width, height, colourAt }, colours) {
  const counts = colours.map(() => 0);
  for (let y = 0; y < height; y += 2) for (let x = 0; x < width; x += 2) counts[colours.indexOf(colourAt(x, y))]++;
  return [...counts];
}

test.for([
  ['grid', { grid: { width: 10 } }],
  ['plane', { plane: { width: 10, radius: 1 } }],
  ['network', { network: { random: { degree: 3 } } }],
  ['well-mixed', {}],
])('the picture, legend and chart of a %s run match its export', async ([, space], { skip }) => {
  const run = await recorded(outbreak(space));
  const { page, scrub, legend } = await replay(run, skip);
  const chart = page.getByRole('figure', { name: 'cases' });
  for (const at of [7, 2]) {
    await scrub(at);
    const ill = (await run.table('agents', { at })).filter(({ state }) => state === 'ill').length;
    expect(await legend.locator('.count').allInnerTexts()).toEqual([`${60 - ill}`, `${ill}`]);
    expect(await chart.locator('.value').innerText()).toBe(`${ill}`);
    const [wellArea, illArea] = await pixels(page, areas, await swatches(legend));
    expect(illArea / (wellArea + illArea)).toBeCloseTo(ill / 60, 1);
  }
  expect((await chart.locator('path.series').first().getAttribute('d')).match(/[ML]/g)).toHaveLength(9);
});

test('each cell of a grid has the colour of the agent that the export puts there', async ({ skip }) => {
  const run = await recorded('segregation', { set: { size: 10, wanted: 0.6 }, ticks: 3, record: 'metrics' });
  const { page, scrub, legend } = await replay(run, skip);
  await scrub(2);
  const agents = await run.table('agents', { at: 2 });
  const [red, blue] = await swatches(legend);
  const [redness, , blueness] = red.match(/\d+/g).map(Number);
  expect(redness).toBeGreaterThan(blueness);
  const centres = ({ width, height, colourAt }, cells) => {
    const side = Math.floor(Math.min(width, height) / 10);
    const centre = (cell, extent) => Math.round(extent / 2 + (cell - 4.5) * side);
    return cells.map(({ x, y }) => colourAt(centre(x, width), centre(y, height)));
  };
  expect(await pixels(page, centres, agents)).toEqual(agents.map(({ group }) => ({ red, blue })[group]));
});

test('play advances, pause holds, and the colouring can be changed', async ({ skip }) => {
  const { page, slider, legend } = await replay(await recorded(outbreak({}), { ticks: 2_000 }), skip);
  const button = (name) => page.getByRole('button', { name, exact: true });
  await button('Play').click();
  await expect.poll(async () => +(await slider.inputValue()), PATIENT).toBeGreaterThan(1);
  await button('Pause').click();
  await button('Play').waitFor();
  const paused = await slider.inputValue();
  await page.getByLabel('Colour by').selectOption({ label: 'age' });
  await page.waitForSelector(`[data-field="age"][data-tick="${paused}"]`);
  expect(await legend.innerText()).toMatch(/20\s+79/);
  expect(await slider.inputValue()).toBe(paused);
});

test('rounding noise in a conserved mean is charted as a flat line', async ({ skip }) => {
  const run = await recorded('opinion-deffuant', { ticks: 10 });
  expect(new Set(run.metric('mean')).size).toBeGreaterThan(1);
  const { page } = await replay(run, skip);
  const path = await page.getByRole('figure', { name: 'mean' }).locator('path.series').first().getAttribute('d');
  expect(new Set(path.match(/,[\d.]+/g)).size).toBe(1);
});

test("a scenario's text is shown as text", async ({ skip }) => {
  const run = await recorded({ ...outbreak({}, ['well', '<b id=made>ill</b>']), name: '<i id=made>town</i>' });
  const { page, legend } = await replay(run, skip);
  expect(await legend.innerText()).toContain('<b id=made>ill</b>');
  expect(await page.locator('body').innerText()).toContain('<i id=made>town</i>');
  expect(await page.locator('#made').count()).toBe(0);
});

test('the server answers only to its own name, and only for its runs and their ticks', async () => {
  const url = await served(await recorded(outbreak({})));
  const statusOf = async (path, headers) =>
    (await once(get(url + path, { headers }), 'response'))[0].resume().statusCode;
  expect(await statusOf('api/runs', { host: 'localhost' })).toBe(200);
  expect(await statusOf('api/runs', { host: 'localhost.example' })).toBe(403);
  expect(await statusOf('api/runs/other')).toBe(404);
  for (const frame of ['9', 'last', '1?field=height']) expect(await statusOf(`api/runs/run/frames/${frame}`)).toBe(400);
});

test('view prints its address on a line', async () => {
  const { file } = await recorded(outbreak({}));
  const child = spawn(process.execPath, [bin, 'view', file, '--port', '0', '--no-open']);
  onTestFinished(() => child.kill());
  const line = String((await once(child.stdout, 'data'))[0]);
  expect(line).toMatch(/^http:\/\/127\.0\.0\.1:\d+\/\n$/);
  expect(await (await fetch(`${line.trim()}api/runs`)).json()).toMatchObject([{ id: 'run', ticks: 8 }]);
});
