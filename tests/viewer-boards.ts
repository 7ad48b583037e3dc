import { checkScenario, defineMechanic, integer, reference, text } from 'populace';
import { expect, test } from 'vitest';

import { barriers, PATIENT, served, shared, visit } from './viewer-browser.js';
import { GREETING } from './viewer-worlds.js';

const rowsIn = (locator) =>
  expect.poll(
    () => locator.locator('[data-row]').evaluateAll((all) => all.map(({ dataset }) => +dataset.row)),
    PATIENT,
  );
const wordsOf = async (locator) => (await locator.allInnerTexts()).map((each) => each.split(/\s+/).join(' '));
const idsOf = (rows) => rows.map(({ id }) => id);

async function opened(run, address, skip) {
  const { link } = await served(run.file);
  const [{ id }] = (await (await fetch(new URL('/api/runs', link))).json()).runs;
  return visit(`${link.split('#')[0]}#${new URLSearchParams({ run: id, ...address })}`, skip);
}

test('the posts panel has the feed that an agent was shown, the posts in order, a thread and a cascade', async ({
  skip,
}) => {
  const run = await shared({
    ...{ clock: { run: 8 }, population: 30, schedule: 'simultaneous' },
    network: { random: { degree: 4 }, directed: true },
    mechanics: { platform: { actions: ['post', 'repost', 'comment', 'open_thread'], browsing: 0.2, reposting: 0.3 } },
  });
  const posts = await run.table('platform.posts');
  const shown = await run.query(
    "SELECT detail ->> 'post' AS post FROM events WHERE type = 'platform.shown' AND agent = 7 AND tick = 5 ORDER BY id",
  );
  expect(shown.length).toBeGreaterThan(2);
  const { page, panel, button, fold, scrub } = await opened(run, { tick: 6, agent: 7, panel: 'posts' }, skip);
  await rowsIn(panel).toEqual(shown.map(({ post }) => posts[post].source));
  expect(await panel.innerText()).toContain(posts[posts[shown[0].post].source].text);

  await scrub(8);
  await button('All posts').click();
  const ranked = posts.filter(({ type }) => type === 'post').sort((a, b) => b.reposts - a.reposts || b.id - a.id);
  await rowsIn(panel).toEqual(idsOf(ranked.slice(0, 30)));
  await button('Thread').first().click();
  const under = (id) =>
    posts
      .filter(({ type, parent }) => type === 'comment' && parent === id)
      .flatMap((one) => [one.id, ...under(one.id)]);
  expect(under(ranked[0].id).length).toBeGreaterThan(0);
  await rowsIn(fold('Replies')).toEqual(under(ranked[0].id).slice(0, 30));
  const cascade = posts.filter(({ type, root }) => type !== 'comment' && root === ranked[0].id);
  expect(await fold('Cascade').innerText()).toContain(`${cascade.length} posts`);
  expect(await barriers(page)).toEqual([]);
});

test('the market panel has the price, the book and the trades of the tick', async ({ skip }) => {
  const run = await shared({
    ...{ extends: 'double-auction', params: { agents: 40, shouts: 60 } },
    mechanics: { 'double-auction': { book: 'full', period: 3 } },
  });
  const table = (name) => run.table(`double_auction.${name}`, { at: 2 });
  const [orders, trades, [{ price }]] = [await table('orders'), await table('trades'), await table('prices')];
  const { page, panel, fold } = await opened(run, { tick: 2, panel: 'market' }, skip);
  for (const [name, side, sign] of [
    ['Bids', 'buyer', -1],
    ['Asks', 'seller', 1],
  ]) {
    const prices = orders.filter((order) => order.side === side).map(({ price }) => price);
    const levels = [...new Set(prices)].sort((a, b) => sign * (a - b)).slice(0, 10);
    expect(levels.length).toBeGreaterThan(2);
    await expect
      .poll(() => wordsOf(panel.getByRole('list', { name }).getByRole('listitem')), PATIENT)
      .toEqual(levels.map((level) => `${level} ${prices.filter((each) => each === level).length}`));
  }
  expect(+(await panel.locator('figcaption b').last().innerText())).toBeCloseTo(price, 1);
  await expect
    .poll(() => wordsOf(fold('trades').locator('tbody tr')), PATIENT)
    .toEqual(trades.slice(0, 12).map(({ price, buyer, seller }) => `${price} 1 Agent ${buyer} Agent ${seller}`));
  expect(await barriers(page)).toEqual([]);
});

test("the scenes panel has each play's lines up to the tick", async ({ skip }) => {
  const run = await shared({ extends: 'negotiation', params: { pairs: 2 } });
  const lines = await run.table('scenes.lines', { at: 4 });
  const [first, second] = [0, 1].map((play) => lines.filter((line) => line.play === play));
  const { page, panel, button } = await opened(run, { tick: 4, panel: 'scenes' }, skip);
  await rowsIn(panel).toEqual(idsOf(second));
  await button('The previous scene').click();
  await rowsIn(panel).toEqual(idsOf(first));
  expect((await wordsOf(panel.getByRole('article')))[0]).toContain(`${first[0].words} amount ${first[0].amount}`);
  expect(await barriers(page)).toEqual([]);
});

const council = (display) => ({
  ...{ clock: { run: 40 }, population: 3, schedule: 'simultaneous' },
  mechanics: {
    council: defineMechanic({
      name: 'council',
      tables: {
        motions: { mover: reference(), words: text(), ayes: integer(), noes: integer() },
        rules: { setting: text(), value: integer(), words: text(), since: integer() },
      },
      display,
      setup: ({ tables }) => void tables.rules.add({ setting: 'dues', value: 5 }),
      advance({ tables, clock: { tick } }) {
        tables.motions.add({ words: GREETING, ayes: tick, noes: 2 });
        if (tick === 35) Object.assign(tables.rules.at(0), { value: 9, since: 36 });
      },
    }),
  },
});
const ballots = { table: 'motions', by: 'mover', votes: ['ayes', 'noes'], constitution: 'rules' };

test("a user's own mechanic gets the ballots panel, in pages, with its words as text", async ({ skip }) => {
  const run = await shared(council({ ballots }));
  const motions = (await run.table('council.motions')).reverse();
  const { page, panel, button, fold, scrub } = await opened(run, { tick: 40, panel: 'ballots' }, skip);
  await rowsIn(panel).toEqual(idsOf(motions.slice(0, 30)));
  expect((await wordsOf(panel.getByRole('article')))[0]).toBe(`${GREETING} ayes ${motions[0].ayes} noes 2`);
  await button('Next').click();
  await rowsIn(panel).toEqual(idsOf(motions.slice(30)));
  const articles = expect.poll(() => wordsOf(fold('Constitution').getByRole('listitem')), PATIENT);
  await articles.toEqual(['dues 9 since tick 36']);
  await scrub(35);
  await articles.toEqual(['dues 5']);
  expect(await page.getByRole('tab', { name: /Posts|Market|Scenes/ }).count()).toBe(0);
  expect(await barriers(page)).toEqual([]);
});

test.each([
  [{ ballots: { ...ballots, votes: ['ays'] } }, /display.ballots.votes` needs "ays".*"ayes"/],
  [{ ballots: { ...ballots, marks: 'words' } }, /display.ballots.marks` needs a list/],
  [{ market: { prices: 'price' } }, /display.market.prices` names no table/],
  [{ posts: { table: 'motions', shown: 'seen' } }, /display.posts.shown` names no happening/],
  [{ transcript: { table: 'motions', group: 'ayes' } }, /needs "speaker" among the fields of "motions"/],
])('a panel that names what is not there is refused: %j', (display, message) => {
  expect(() => checkScenario(council(display))).toThrow(message);
});
