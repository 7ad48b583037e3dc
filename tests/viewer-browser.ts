import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs';
import { createRequire } from 'node:module';
import { tmpdir } from 'node:os';
import { delimiter, join } from 'node:path';

import { chromium } from 'playwright-core';
import { openRun, serveRuns, simulate } from 'populace';
import { afterAll, expect, onTestFinished } from 'vitest';

const executablePath =
  process.env.POPULACE_CHROMIUM ??
  process.env.PATH.split(delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => join(folder, name)))
    .find(existsSync);
const ABSENT = 'there is no browser: install Chromium, or set POPULACE_CHROMIUM';
const AXE = readFileSync(createRequire(import.meta.url).resolve('axe-core/axe.min.js'), 'utf8');
export const PATIENT = { timeout: 30_000 };

let browser;
const folder = mkdtempSync(join(tmpdir(), 'populace viewer '));
const runs = new Map();
afterAll(async () => {
  await browser?.close();
  for (const run of runs.values()) run.close();
  rmSync(folder, { recursive: true });
});

/** The run of a scenario, recorded once for all the tests that only read it. */
export async function shared(scenario) {
  if (!runs.has(scenario)) {
    const out = join(mkdtempSync(join(folder, 'run-')), 'run.sqlite');
    await simulate(scenario, { workers: 0, out });
    runs.set(scenario, openRun(out));
  }
  return runs.get(scenario);
}

export async function served(path, options) {
  const viewer = await serveRuns([path], options);
  onTestFinished(() => viewer.close());
  return viewer;
}

/** Opens an address in the browser. The test fails if the page logs an error, or asks anything of another host. */
export async function visit(url, skip, options = {}) {
  if (!executablePath && process.env.CI) throw new Error(ABSENT);
  if (!executablePath) {
    console.warn(`A viewer test was skipped, because ${ABSENT}.`);
    skip(ABSENT);
  }
  const args = ['--disable-background-networking', '--disable-component-update', '--disable-quic'];
  browser ??= await chromium.launch({ executablePath, args });
  const page = await browser.newPage({ viewport: { width: 1000, height: 640 }, reducedMotion: 'reduce', ...options });
  const faults = [];
  page.on('pageerror', (error) => faults.push(error.message));
  page.on('console', (message) => message.type() === 'error' && faults.push(message.text()));
  page.on('request', (request) => {
    const own = [url.split('#')[0], 'data:', 'blob:'].some((start) => request.url().startsWith(start));
    if (!own) faults.push(`asked for ${request.url()}`);
  });
  onTestFinished(async () => {
    await page.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  const slider = page.getByRole('slider', { name: 'Tick' });
  const shown = (tick) => page.waitForSelector(`[data-tick="${tick}"][aria-busy="false"]`);
  return {
    ...{ page, slider, shown },
    panel: page.getByRole('tabpanel'),
    tab: (name) => page.getByRole('tab', { name }).click(),
    fold: (name) => page.getByRole('group', { name, exact: true }),
    /** Waits for a refusal to be shown. The browser logs the request behind it, which is then no fault. */
    async refused(text) {
      await page.getByRole('alert').getByText(text).waitFor();
      await expect.poll(() => faults, PATIENT).toEqual([expect.stringContaining('Failed to load resource')]);
      faults.pop();
    },
    world: page.getByRole('application'),
    legend: page.getByRole('list', { name: 'Legend' }),
    selection: page.getByRole('status', { name: 'Selected agent' }),
    button: (name) => page.getByRole('button', { name, exact: true }),
    scrub: (tick) => slider.fill(`${tick}`).then(() => shown(tick)),
  };
}

/** Serves one run, and opens it at its first tick. */
export async function replay(run, skip, options) {
  const opened = await visit((await served(run.file)).link, skip, options);
  await opened.shown(0);
  return opened;
}

/** The serious and critical findings of axe. */
export async function barriers(page) {
  if (!(await page.evaluate(() => 'axe' in window))) await page.evaluate(AXE);
  const { violations } = await page.evaluate(async () => {
    await Promise.all(document.getAnimations().map(({ finished }) => finished));
    return window.axe.run({ resultTypes: ['violations'], preload: false, selectors: false });
  });
  return violations
    .filter(({ impact }) => ['serious', 'critical'].includes(impact))
    .map(({ id, nodes }) => `${id}: ${nodes[0].html}`);
}

export const swatches = (legend) =>
  legend.locator('.swatch').evaluateAll((all) => all.map(({ style }) => style.background));

/** Calls `ask` in the page, with the size of the agents' canvas and a way to read its opaque pixels. */
export const pixels = (page, ask, given) =>
  page.evaluate(`(() => {
    const canvas = document.querySelector('canvas.agents'), { width, height } = canvas;
    const { data } = canvas.getContext('2d').getImageData(0, 0, width, height);
    const colourAt = (x, y) => {
      const at = 4 * (Math.floor(y) * width + Math.floor(x));
      return data[at + 3] === 255 ? 'rgb(' + data[at] + ', ' + data[at + 1] + ', ' + data[at + 2] + ')' : null;
    };
    return (${ask})({ width, height, colourAt }, ${JSON.stringify(given)});
  })()`);

/** How many pixels have each colour. */
export function areas({ width, height, colourAt }, colours) {
  const counts = colours.map(() => 0);
  for (let y = 0; y < height; y += 2) for (let x = 0; x < width; x += 2) counts[colours.indexOf(colourAt(x, y))]++;
  return [...counts];
}
