import { verify } from 'populace';
import { expect, test } from 'vitest';

import { opened } from './runs.js';
import { begun, hosted, stall } from './seated.js';
import { barriers, PATIENT, served, visit } from './viewer-browser.js';

test('a person plays a seat on a phone', async ({ skip }) => {
  const { live, addresses } = await hosted({ ...stall, premise: '<b>Sale</b>' }, { seat: ['Ada', 'Bo'] });
  const [, bo] = live.seats;
  const { page, button } = await visit(addresses[0].link, skip, { viewport: { width: 360, height: 640 } });
  const turn = (number) => page.getByRole('heading', { name: `Turn ${number}` }).waitFor();
  await page.getByText('You have 10 coins.').waitFor();
  await page.getByText('<b>Sale</b>').waitFor();
  // Nothing is chosen beforehand.
  await button('Send').click();
  await page.getByRole('radio', { name: 'give' }).check();
  await page.getByRole('combobox').selectOption('Cy');
  await page.getByLabel('coins (at least 1, at most 50)').fill('30');
  expect(await barriers(page)).toEqual([]);
  await button('Send').click();
  await page.getByText('Waiting for your turn').waitFor();
  const sign = { words: 'Plums', colour: 'red', bold: true, corner: [0, 0] };
  bo.answer({ turn: 1, actions: [{ action: 'paint', arguments: sign }] });

  await turn(2);
  await page.reload();
  await page.getByText('give: you have too few').waitFor();
  await page.getByText('Plums red').waitFor();
  await page.getByRole('radio', { name: 'paint' }).check();
  await page.getByLabel('words').fill('Figs');
  await page.getByLabel('colour').selectOption('blue');
  await page.getByLabel('bold').selectOption('no');
  await page.getByLabel('corner').fill('1, 2.5');
  expect(await page.locator('main').evaluate((main) => main.scrollWidth <= main.clientWidth)).toBe(true);
  await button('Send').click();
  bo.answer({ turn: 2, actions: [] });

  expect((await bo.next()).turn.situations[0].description).toContain('Figs blue false level 1 2.5');
  bo.answer({ turn: 3, actions: [] });
  await turn(3);
  await page.getByRole('radio', { name: 'Do nothing' }).check();
  await button('Send').click();
  await page.getByText('The run has ended').waitFor();
  await page.getByText('What you know at the end').waitFor();
  expect((await live.result).mix).toMatchObject({ person: 3, outside: 3 });
  expect((await verify(live.run)).verdict).toBe('identical');
  await page.goto('about:blank');
});

test('an operator steps a run, and injects an event', async ({ skip }) => {
  const { live, server } = await hosted('epidemic', { set: { agents: 100 }, ticks: 4 });
  const { page, panel, button, shown, refused } = await visit(server.operator, skip);
  await panel.getByText('Paused at tick 0').waitFor();
  const bar = page.getByRole('banner');
  await bar.getByText('Paused').waitFor();
  await button('One tick').click();
  await shown(1);
  await panel.getByRole('textbox').fill('{ count: 40, remov: true }');
  await button('Inject').click();
  await refused('Did you mean "remove"');
  await panel.getByRole('textbox').fill('{ count: 40, remove: true }');
  await button('Inject').click();
  await panel.getByRole('list', { name: 'Injected' }).getByText('"count":40').waitFor();
  expect(await barriers(page)).toEqual([]);
  await panel.getByLabel('Pace').selectOption('Full speed');
  await expect.poll(() => live.pace, PATIENT).toBe(0);
  await button('Continue the run').click();
  await panel.getByText('Ended at tick 4').waitFor();
  await bar.getByText('Done').waitFor();
  expect((await live.result).agents).toBe(60);
  expect((await verify(live.run)).verdict).toBe('identical');
});

test('a fork leaves out an injected event, unless that lies in its past', async ({ skip }) => {
  const live = await begun('epidemic', { set: { agents: 100 }, ticks: 4, paused: true, pace: 0 });
  live.inject([{ name: 'exodus', at: 2, count: 40, remove: true }]);
  live.play();
  expect((await live.result).agents).toBe(60);
  const { page, button, scrub } = await visit(`${(await served(live.run)).link}&run=run&panel=compare`, skip);
  const exodus = page.getByRole('checkbox', { name: 'Leave out “exodus”' });
  await scrub(3);
  expect(await exodus.isDisabled()).toBe(true);
  await scrub(0);
  await exodus.check();
  await button('Fork at tick 0').click();
  await page.getByText('Only A has').getByText('exodus').waitFor();
  await page.getByText('Done').waitFor();
  expect(await opened(live.run.replace('.sqlite', '-fork-0.sqlite')).table('agents')).toHaveLength(100);
});
