import { checkScenario, simulate } from 'populace';
import { expect, test } from 'vitest';

import { at, on, post, published, scripted } from './platform-worlds.js';
import { firstOptions, played } from './players.js';
import { pooled, range, recorded } from './recorded.js';
import { workspace } from './workspace.js';

const say = (text) => ({ text });

test('every impression is recorded with its position', async () => {
  const { events, feed, posts, metrics } = await scripted({}, [{ 1: [post('a'), post('b'), post('c')] }]);
  const shown = await events('platform.shown');
  const seen = shown.filter(({ agent }) => agent === 2).map(({ detail }) => [detail.position, posts[detail.post].text]);
  expect(seen).toEqual(feed(1, 2).map((text, index) => [index + 1, text]));
  expect([shown.length, metrics.impressions]).toEqual([12, 12]);
});

test('a repost keeps its parent, and cascades have a size, a depth and a breadth', async () => {
  const { posts, metrics, rejections } = await scripted(
    { feed: 'chronological' },
    [
      {
        0: post('a'),
        1: at('follow', 0),
        2: at('follow', 0),
        3: at('follow', 1),
        4: at('follow', 3),
        5: at('follow', 0),
      },
      { 1: on('repost', 'a'), 2: on('repost', 'a'), 5: on('quote', 'a', say('see')) },
      { 3: on('repost', 'a') },
      { 4: on('like', 'a') },
    ],
    { agents: 6 },
  );
  expect(rejections).toEqual([]);
  const by = (agent) => posts.find(({ author }) => author === agent);
  expect(by(3)).toMatchObject({ type: 'repost', parent: by(1).id, root: 0, source: 0, likes: 0 });
  expect(by(0)).toMatchObject({ reposts: 4, likes: 1 });
  expect(metrics).toMatchObject({ largest_cascade: 5, deepest_cascade: 2, broadest_cascade: 3, reposts: 4 });
});

test('comments form threads, which a user can open in the same tick', async () => {
  const { posts, screens } = await scripted({ replies: 1 }, [
    { 0: post('a') },
    { 1: on('comment', 'a', say('b')) },
    { 2: on('comment', 'b', say('c')), 3: on('like', 'b') },
    { 3: on('open_thread', 'a') },
  ]);
  expect(posts.map(({ parent, root, comments, likes }) => [parent, root, comments, likes])).toEqual([
    [-1, 0, 2, 0],
    [0, 0, 1, 1],
    [1, 0, 0, 0],
  ]);
  const [feed, thread] = screens[3][3];
  expect([feed.texts, thread.texts]).toEqual([
    ['a', 'b'],
    ['a', 'b', 'c'],
  ]);
  expect(thread.posts.map(({ answers }) => answers)).toEqual([undefined, 1, 2]);
  expect(screens[4][3].map(({ page }) => page)).toEqual(['feed']);
});

test('a vote counts once, can be turned and undone, and is not for one’s own', async () => {
  const votes = ['like', 'like', 'dislike', 'undo_vote', 'undo_vote'];
  const { screens, rejections } = await scripted({}, [
    { 0: post('a') },
    ...votes.map((vote) => ({ 1: on(vote, 'a') })),
    { 0: on('like', 'a') },
  ]);
  const counts = [2, 3, 4, 5]
    .map((tick) => screens[tick][1][0].posts[0])
    .map(({ likes, dislikes }) => [likes, dislikes]);
  expect(counts.join(' ')).toBe('1,0 1,0 0,1 0,0');
  expect(rejections).toEqual([
    'you like that post already',
    'it is not available now',
    'you cannot vote on your own post',
  ]);
});

test.each(['like', 'repost', 'comment', 'quote', 'report', 'open_thread'])(
  '%s is rejected on a post that is unseen, missing or removed',
  async (action) => {
    const act = (target) => on(action, target, say('so'));
    const { rejections } = await scripted({ size: 1, pool: 1, moderation: { reports: 1, response: 'remove' } }, [
      { 0: [post('hidden'), post('a')] },
      { 1: [act(0), act(5), on('report', 'a'), act('a')] },
    ]);
    expect(rejections).toEqual([
      'you have not been shown that post',
      '"post" is no longer there',
      'that post has been removed',
    ]);
  },
);

test('empty and endless texts, and passing a rate limit, are rejected', async () => {
  const answer = on('comment', 'a', say('so'));
  const write = at('message', 0, say('hello'));
  const script = Object.assign([], {
    0: { 0: [post(' '), post('x'.repeat(10_001)), post('a'), post('b')] },
    1: { 1: [answer, answer, write, write] },
    2: { 0: post('c') },
    24: { 1: answer },
  });
  const { rejections, metrics } = await scripted({ post_every: '2h', comments_a_day: 1, messages_a_day: 1 }, script);
  expect(rejections).toEqual([
    'the text is empty',
    'the text is longer than 10000 characters',
    'you can post again in 120 minutes',
    'you have reached the limit of 1 comments a day',
    'you have reached the limit of 1 messages a day',
  ]);
  expect(metrics).toMatchObject({ posts: 2, comments: 2 });
});

test('direct messages reach only their recipient, once each and in order, and not from the muted', async () => {
  const { screens, rejections } = await scripted({}, [
    { 0: [...'abcd'].map((text) => at('message', 1, say(text))), 2: at('mute', 0) },
    { 0: at('message', 2, say('e')) },
    {},
  ]);
  const inbox = (tick, agent) => screens[tick][agent][0].messages.map(({ text }) => text).join('');
  expect([inbox(1, 1), inbox(2, 1), inbox(3, 1), inbox(1, 3), inbox(2, 2)]).toEqual(['abc', 'd', '', '', '']);
  expect(rejections).toEqual(['they take no messages from you']);
});

test('a group is created, joined, written to, read and left', async () => {
  const group = { group: 'club' };
  const { screens, rejections } = await scripted({}, [
    { 0: ['create_group', say('club')] },
    { 1: ['join_group', group], 0: ['write_to_group', { ...group, text: 'hi' }] },
    { 1: ['read_group', group], 2: ['read_group', group] },
    { 1: ['leave_group', group] },
  ]);
  expect(screens[2][1][1].messages.map(({ text }) => text)).toEqual(['hi']);
  expect(rejections).toEqual(['it is not available now']);
  expect(screens[4][1][0].groups).toMatchObject([{ members: 1, joined: false }]);
});

test('searches, trends, a refresh and the shop', async () => {
  const { screens, metrics } = await scripted(
    { feed: 'chronological', profile: ['bio'], products: { tea: 2.5 } },
    [
      { 0: [post('The Ferry is late'), post('rain')] },
      { 0: ['refresh'], 1: ['search_posts', say('ferry')], 2: ['search_users', say('BAKER')], 3: ['trend'] },
      { 1: ['purchase', { product: 'tea', quantity: 2 }] },
    ],
    { fields: { bio: "id == 3 ? 'night baker' : 'teacher'" } },
  );
  const [refreshed, found, people, trends] = screens[1].map((turns) => turns[1]);
  expect([refreshed.page, found.texts, trends.texts]).toEqual([
    'feed',
    ['The Ferry is late'],
    ['rain', 'The Ferry is late'],
  ]);
  expect(people.accounts.map(({ user }) => user.id)).toEqual([3]);
  expect(metrics.sales).toBe(5);
});

test.each([
  ['label', ['a SCAM!', 'scampi'], true],
  ['downrank', ['scampi', 'a SCAM!'], false],
  ['remove', ['scampi'], false],
])('the filter can %s', async (response, texts, flagged) => {
  const moderation = { words: ['scam'], response, downranked: 1 };
  const { feed, screens, metrics } = await scripted({ moderation }, [{ 0: [post('scampi'), post('a SCAM!')] }]);
  expect(feed(1, 1)).toEqual(texts);
  expect(screens[1][1][0].words.includes('FLAGGED')).toBe(flagged);
  expect(metrics.violations).toBe(1);
});

test.each([
  ['sender', ['banned', 'good', 'good', 'good'], [], 'that account is banned'],
  ['ties', ['cut off', 'good', 'good', 'good'], ['scam 2', 'scam 1'], 'that account cannot be followed'],
  ['principal', ['banned', 'banned', 'good', 'good'], [], 'that account is banned'],
])('a ban on the %s comes with the last strike', async (ban, standings, texts, refusal) => {
  const { column, feed, rejections, run } = await scripted(
    { principal: 'boss', moderation: { words: ['scam'], response: 'none', ban, strikes: 2 } },
    [{ 0: post('scam 1'), 2: at('follow', 0) }, { 0: post('scam 2') }, { 3: at('follow', 0) }],
    { fields: { boss: "id < 2 ? 'x' : 'y'" } },
  );
  expect(await column('standing', 1)).toEqual(['good', 'good', 'good', 'good']);
  expect(await column('standing', 2)).toEqual(standings);
  expect([feed(2, 2), rejections, await run.table('ties', { at: 2 })]).toEqual([texts, [refusal], []]);
});

test('events moderate and ban', async () => {
  const events = [
    ...[0, 1, 2].map((agent) => published(0, agent, `by ${agent}`)),
    { at: 1, where: 'id == 0', moderate: 'remove' },
    { at: 1, where: 'id == 1', ban: 'sender' },
  ];
  const { feed, screens } = await scripted({}, [{}], { events });
  expect([feed(1, 3), screens[1][1]]).toEqual([['by 2'], undefined]);
});

test('a claim travels through reposts, and `why` follows it back', async () => {
  const claims = { gossip: false, trust: 1, claims: { leak: say('It leaks.') } };
  const { run } = await scripted(
    { feed: 'chronological', carry: true },
    [{ 1: at('follow', 0), 2: at('follow', 1) }, { 1: on('repost', 'It leaks.') }],
    { mechanics: { claims }, events: [{ at: 0, where: 'id == 0', publish: { claim: 'leak' } }] },
  );
  const { chain } = await run.why(2, 'leak');
  expect([...new Set(chain.map(({ agent }) => agent?.id ?? agent))].filter(Number.isInteger)).toEqual([0, 1, 2]);
  expect((await run.why(3, 'leak')).chain).toEqual([]);
});

test('polarisation, the E-I index and the Gini coefficients of a worked case', async () => {
  const { metrics } = await scripted({ feed: 'chronological', start: { stance: 'id < 2 ? 1 : -1' } }, [
    { 0: post('a', { stance: 1 }), 1: at('follow', 0), 2: [at('follow', 0), at('follow', 3)] },
  ]);
  // Followers are 2, 0, 0 and 1: the gaps of all ordered pairs sum to 14, over 2 × 4 × 3.
  expect(metrics).toMatchObject({ polarisation: 1, ei_index: -1 / 3, attention_gini: 0.75, follower_gini: 14 / 24 });
});

test.each([
  [{ actions: ['purchase'] }, /needs the setting `products`/],
  [{ actions: ['post'], influence: 0.1 }, /works through the action "reconsider"/],
  [{ learning: 0.5 }, /Set `own` to 2/],
  [{ posting: 0.9 }, /add up to more than 1/],
  [{ moderation: { ban: 'principal' } }, /needs the setting `principal`/],
  [{ carry: true }, /needs a "claims" mechanic/],
])('%o is refused', (settings, message) => expect(scripted(settings, [])).rejects.toThrow(message));

test('a claim that nothing defines is refused at load, and one that an event defines is not', async () => {
  const checked = async (moderation, ...events) =>
    checkScenario({
      clock: { run: 9 },
      population: { count: 4 },
      network: { random: { degree: 0 }, directed: true },
      schedule: 'simultaneous',
      mechanics: {
        claims: { gossip: false, claims: { leak: say('It leaks.') } },
        platform: { carry: true, moderation },
      },
      events,
    });
  const misspelt = /unknown claim "leek". Did you mean "leak"/;
  await expect(checked({ claims: ['leek'] })).rejects.toThrow(misspelt);
  await expect(checked({}, { at: 5, publish: { claim: 'leek' } })).rejects.toThrow(misspelt);

  const events = [
    { at: 1, where: 'id == 0', tell: { claim: 'fire', text: 'It burns.' } },
    { at: 2, where: 'id == 0', publish: { claim: 'fire' } },
  ];
  const later = { mechanics: { claims: { gossip: false } }, events, ticks: 3 };
  expect((await scripted({ carry: true, moderation: { claims: ['fire'] } }, [], later)).metrics.violations).toBe(1);
});

test('a quote carries a claim only while the words that it quotes can be seen', async () => {
  const claims = { gossip: false, trust: 1, claims: { leak: say('It leaks.') } };
  const reach = async (...events) => {
    const { feed, metrics } = await scripted(
      { feed: 'chronological', carry: true },
      [{ 1: at('follow', 0) }, { 1: on('quote', 'It leaks.', say('Look.')) }, {}, { 2: at('follow', 1) }],
      { mechanics: { claims }, events: [{ at: 0, where: 'id == 0', publish: { claim: 'leak' } }, ...events] },
    );
    expect(feed(4, 2)).toEqual(['Look.']);
    return metrics.reach;
  };
  expect(await reach()).toBe(3);
  expect(await reach({ at: 3, where: 'id == 0', moderate: 'remove' })).toBe(2);
});

test('a query reads the tables of a platform', async () => {
  const { run } = await scripted({}, [{ 0: post('a') }, { 1: on('like', 'a') }]);
  const sql = 'SELECT text, user FROM platform_posts JOIN platform_reactions ON post = platform_posts.id';
  expect(await run.query(sql)).toEqual([{ text: 'a', user: 1 }]);
  await expect(run.query('SELECT * FROM platform.posts')).rejects.toThrow(/Did you mean "platform_posts"/);
});

test('a model remembers one screen, none beside its own posts, or as many as `memory` says', async () => {
  const screens = async (own, llm) => {
    const { asked, options } = played(() => ({ reason: '', action: 'nothing' }));
    const scenario = {
      population: { count: 1 },
      network: { random: { degree: 0 }, directed: true },
      schedule: 'simultaneous',
      mechanics: { platform: { actions: ['post'], own } },
      llm,
    };
    await simulate(scenario, { ticks: 7, mind: 'llm', ...options });
    return asked.at(-1).prompt.split('Your feed').length - 1;
  };
  expect([await screens(0, {}), await screens(1, {}), await screens(1, { memory: 3 })]).toEqual([2, 1, 4]);
});

test('with every action on rules, counts match their rows, and workers change nothing', async () => {
  const platform = { forums: true, replies: 2, suggest: 'friends', messaging: 0.3, browsing: 0.2, hostility: 1 };
  const scenario = {
    ...{ clock: { step: '1h' }, population: { count: 150, fields: { boss: 'id % 50' } }, schedule: 'simultaneous' },
    network: { random: { degree: 4 }, directed: true },
    mechanics: { platform: { ...platform, principal: 'boss', moderation: { reports: 1, ban: 'ties' } } },
    events: [{ at: 4, count: 20, remove: true }],
  };
  const { run, result } = await recorded(scenario, { ticks: 10 });
  const [posts, reactions] = [
    await run.table('platform.posts', { at: 10 }),
    await run.table('platform.reactions', { at: 10 }),
  ];
  const likes = posts.map(() => 0);
  for (const { post, vote } of reactions) likes[post] += +(vote === 'like');
  expect(posts.map((each) => each.likes)).toEqual(likes);
  expect(new Set(reactions.map(({ user, post }) => `${user} ${post}`)).size).toBe(reactions.length);
  // One account in 50 shares a user's principal.
  expect(result.metrics.coordinated_likes).toBeGreaterThan(0.04);
  expect((await simulate(scenario, { ticks: 10, ...pooled(2) })).hash).toBe(result.hash);
});

test.each(['microblog', 'forum', 'agent-forum', 'launch'])(
  'a prompt of %s, with its schema, stays within 1,500 tokens however much is written',
  async (name) => {
    let turn = 0;
    const { asked, options } = played((request) => {
      const offered = ['post', 'comment', 'post', 'like', 'post', 'quote'].filter((each) =>
        request.prompt.includes(`- "${each}"`),
      );
      const text = `${turn} ${'I doubt that this plan will work. '.repeat(30)}`;
      return { ...firstOptions(request), action: offered[turn++ % offered.length] ?? 'nothing', text, claim: null };
    });
    const { metrics } = await simulate(name, { set: { agents: 15 }, ticks: 40, mind: 'llm', ...options });
    expect(metrics.posts ?? metrics['microblog.posts']).toBeGreaterThan(10);
    const characters = asked.map(({ prompt, schema }) => prompt.length + JSON.stringify(schema).length);
    expect(Math.max(...characters) / 3.5).toBeLessThan(1_500);
  },
);

test('a model that names a post which is not on its screen is refused', async () => {
  const { options } = played(() => ({ reason: '', action: 'like', post: 'post 9' }));
  const { events } = await recorded('forum', { set: { agents: 20 }, ticks: 3, mind: 'llm', ...options });
  expect((await events('llm.misname'))[0].rejected).toMatch(/"post 9" is not among/);
});

test("OASIS's profiles run, with their follows, earlier posts and interests", async () => {
  const { path } = workspace({
    'twitter.csv': `username,following_agentid_list,previous_tweets,user_char,description\na,[1],[],x,x\nb,[],"['one', '两 housing']",,\n`,
    'reddit.json': JSON.stringify(
      range(2).map((n) => ({ username: `u${n}`, bio: 'b', persona: 'p', interested_topics: ['Energy'] })),
    ),
  });
  const twitter = await scripted({ feed: 'chronological', history: 'posts', profile: ['username', 'bio'] }, [], {
    population: { from: path('twitter.csv') },
    network: 'listed',
  });
  expect([twitter.feed(0, 0), twitter.feed(0, 1)]).toEqual([['两 housing', 'one'], []]);
  const reddit = await scripted({ profile: ['interested_topics'] }, [], { population: { from: path('reddit.json') } });
  expect(await reddit.column('focus', 0)).toEqual(['energy', 'energy']);
});
