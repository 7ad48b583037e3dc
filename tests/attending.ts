/** Does what a reader does with the commands that wait: for a browser, a player or a queue. */
import { expect } from 'vitest';

import { machine, until } from './queue-server.js';

/** The first match in what a command prints. It fails with that output if the command ends without one. */
async function printedBy(command, pattern) {
  await until(() => pattern.test(command.printed) || command.child.exitCode !== null);
  expect(command.printed).toMatch(pattern);
  return pattern.exec(command.printed).slice(1);
}

async function ask(url, headers, body) {
  const response = await fetch(url, { headers, ...(body && { method: 'POST', body: JSON.stringify(body) }) });
  const answer = await response.json();
  expect(response.status, answer.message).toBe(200);
  return answer;
}

/** Opens the address that a command printed, and a run in its list. Gives a way to call the server. */
async function visited(command) {
  const [url, token] = await printedBy(command, /(http:\/\/127\.0\.0\.1:\d+\/)#token=(\w+)/);
  const headers = { 'x-populace-token': token };
  expect(await (await fetch(url)).text()).toContain('<title>Populace</title>');
  const { runs, unreadable } = await ask(`${url}api/runs`, headers);
  expect([runs.length > 0, unreadable]).toEqual([true, []]);
  expect((await fetch(`${url}api/runs/${runs[0].id}/detail`, { headers })).status).toBe(200);
  return (path, body) => ask(`${url}api/${path}`, headers, body);
}

const leastOf = ({ type, options, min = 1 }) => options?.[0] ?? { text: 'It suits me.', flag: true }[type] ?? min;

/** Takes the first action of each turn until the run ends, and gives the number of turns. */
async function play(link) {
  const [url, token] = link.split('#seat=');
  const seat = (answer) => ask(`${url}api/seat`, { authorization: `Bearer ${token}` }, answer);
  for (let turns = 0; ; turns++) {
    const { turn } = await until(async () => {
      const view = await seat();
      return (view.turn || view.status === 'ended') && view;
    });
    if (!turn) return turns;
    const actions = turn.situations.flatMap(({ mechanic, actions }) =>
      actions.slice(0, 1).map(({ name, arguments: takes }) => ({
        mechanic,
        action: name,
        arguments: Object.fromEntries(takes.map((argument) => [argument.name, leastOf(argument)])),
      })),
    );
    await seat({ turn: turn.number, actions });
  }
}

export async function viewed(folder, args) {
  const command = machine([...args, '--no-open'], { folder });
  await visited(command);
  command.child.kill('SIGINT');
  await command.ended;
}

/** The operator lets the run go at full speed, and each seat is played to the end. */
export async function attended(folder, args) {
  const command = machine(args, { folder });
  const operator = await visited(command);
  await operator('live', { order: 'pace', pace: 0 });
  const { seats } = await operator('live', { order: 'play' });
  const turns = await Promise.all(seats.map(({ link }) => play(link)));
  expect([turns.length > 0, turns.includes(0)]).toEqual([args.includes('--seat'), false]);
  expect(await command.ended, command.printed).toBe(0);
}

/** The server at `url` takes the place of the page's, and a sweep gets few seeds. A worker stays up until the test ends. */
export async function queued(folder, args, { url, password }) {
  const words = args.map((word, at) => ({ '--queue': url, '--seeds': '10' })[args[at - 1]] ?? word);
  const command = machine(words, args[0] === 'worker' ? { password } : { folder, password });
  if (args[0] === 'worker') await printedBy(command, /takes jobs/);
  else expect(await command.ended, command.printed).toBe(0);
}
