import { readFileSync } from 'node:fs';
import { pathToFileURL } from 'node:url';

import axe from 'axe-core';
import { exportPage, plot, report, simulate, sweep } from 'populace';
import { expect, test } from 'vitest';

import { PATIENT, served, visit } from './viewer-browser.js';
import { workspace } from './workspace.js';

async function faultsOf(page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate('axe.run()');
  const isTooWide = await page.evaluate('document.documentElement.scrollWidth > innerWidth');
  return [...violations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`), ...(isTooWide ? ['too wide'] : [])];
}

test(
  'a sweep is listed, and its page draws and saves what plot and report give',
  async ({ skip }) => {
    const { path, folder } = workspace();
    const arms = { plain: {}, '<b>keen</b>': { set: { trust: 0.8 } } };
    const design = {
      scenario: 'rumour',
      set: { agents: 60 },
      ticks: 6,
      seeds: 4,
      arms,
      outcomes: { aware: { final: 'aware' } },
    };
    (await sweep(design, { out: path('keen.sqlite'), workers: 0 })).close();
    await simulate('opinion', { set: { agents: 20 }, ticks: 1, out: path('run.sqlite') });
    const { page, button } = await visit((await served(folder)).link, skip, { viewport: { width: 380, height: 700 } });
    await page.getByRole('link', { name: /8 runs of rumour/ }).click();
    await page.getByRole('cell', { name: '<b>keen</b>' }).first().waitFor();
    await page.getByLabel('Show').selectOption('believing over time');
    await page.getByLabel('Change from').selectOption('plain');
    await page.reload();
    await page.getByRole('img', { name: 'believing: change from plain over time' }).waitFor();
    expect(await faultsOf(page)).toEqual([]);

    const saved = async (name) => {
      const [download] = await Promise.all([page.waitForEvent('download'), button(name).click()]);
      return readFileSync(await download.path(), 'utf8');
    };
    await plot(path('keen.sqlite'), { metric: 'believing', difference: true, out: path('figure.svg') });
    expect(await saved('SVG')).toBe(readFileSync(path('figure.svg'), 'utf8'));
    expect(await saved('CSV')).toBe(readFileSync(path('figure.csv'), 'utf8'));
    expect(await saved('Save the report')).toBe(await report(path('keen.sqlite'), { out: path('keen.html') }));

    const printed = await visit(pathToFileURL(path('keen.html')).href, skip, {
      viewport: { width: 380, height: 700 },
      colorScheme: 'dark',
    });
    expect(await faultsOf(printed.page)).toEqual([]);
  },
  2 * PATIENT.timeout,
);

test('the one-page replay says that its world was not validated', async ({ skip }) => {
  const { path } = workspace();
  await simulate('opinion', { set: { agents: 20 }, ticks: 1, out: path('run.sqlite') });
  await exportPage(path('run.sqlite'), { out: path('run.html') });
  const { page, tab, panel } = await visit(pathToFileURL(path('run.html')).href, skip);
  await page.getByRole('banner').getByText('Not validated').waitFor();
  await tab('About');
  expect(await panel.textContent()).toMatch(/not been validated against data from real people.*Hegselmann/s);
});
