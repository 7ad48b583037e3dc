import { setTimeout } from 'node:timers/promises';

import type { RunOptions, RunResult } from '../conduct/options.js';
import type { LiveOptions, LiveRun } from '../live/live-run.js';
import { goLive } from '../live/start.js';
import { MODEL_OPTIONS } from '../models/options.js';
import { listen } from '../server/listen.js';
import { seatRoutes } from '../server/live/seats.js';
import { serveLive } from '../server/live/serve.js';

export type LiveFlags = LiveOptions & { port?: number };

/** In milliseconds. The operator's page asks twice a second, and an outside agent may think for long between two calls. */
const [LEAST_FAREWELL, MOST_FAREWELL] = [2_000, 30_000];
/** After Ctrl-C, which gives the thread a second and a half. */
const HURRIED_FAREWELL = 600;
const GLANCE = 100;

/** Keeps the servers up until those who were playing have heard that the run has ended. */
async function farewell(
  { seats }: LiveRun,
  signal: AbortSignal | undefined,
  tell: (text: string) => void,
): Promise<void> {
  const isAwaited = () => seats.some((seat) => seat.isInPlay);
  const patience = () =>
    signal?.aborted ? (isAwaited() ? HURRIED_FAREWELL : GLANCE) : isAwaited() ? MOST_FAREWELL : LEAST_FAREWELL;
  for (let waited = 0; waited < patience(); waited += GLANCE) {
    if (waited === LEAST_FAREWELL)
      tell('The run has ended. Waiting up to half a minute for its players to hear that; Ctrl-C skips the wait.');
    await setTimeout(GLANCE);
  }
  // The last reply is still on its way.
  await setTimeout(GLANCE);
}

/** Serves a call that simulates until it ends, and tells where the seats and the operator's viewer are. */
export async function attend(
  call: (options: RunOptions) => Promise<RunResult>,
  options: RunOptions,
  { port, paused, ...flags }: LiveFlags,
  tell: (text: string) => void,
): Promise<RunResult> {
  // A port that is taken is refused before a run file is begun.
  if (port) await (await listen(seatRoutes().routes, port)).close();
  // No clock runs until the addresses are out.
  const live = await goLive<RunOptions>({ ...options, ...flags, paused: true }, call);
  const models = Object.fromEntries(MODEL_OPTIONS.map((name) => [name, options[name]]));
  const server = await serveLive(live, { ...models, port }).catch(async (error: unknown) => {
    live.stop('it could not be served');
    await live.result;
    throw error;
  });
  try {
    if (live.status === 'ended') return await live.result;
    tell(`Operator: ${server.operator}`);
    live.onSeat((seat) => {
      const { link, token, mcp, a2a } = server.addressOf(seat);
      tell(
        `Seat of agent ${seat.agent}${seat.name === undefined ? '' : `, ${seat.name}`}:\n` +
          `  Person: ${link}\n  Agent:  MCP ${mcp} or A2A ${a2a} with the bearer token ${token}`,
      );
    });
    if (paused ?? live.seats.length === 0) tell("The run is paused. Continue it on the operator's page.");
    else live.play();
    const result = await live.result.finally(() => farewell(live, options.signal, tell));
    const idle = live.seats.filter(({ tally }) => tally.answered + tally.missed === 0).map(({ agent }) => agent);
    if (result.status === 'done' && idle.length > 0)
      tell(
        `No turn came to the seat of agent ${idle.join(' or ')}. A seat is asked only when it has an action to choose.`,
      );
    return result;
  } finally {
    await server.close();
  }
}
