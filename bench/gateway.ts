import { fork } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { setFlagsFromString } from 'node:v8';
import { runInNewContext } from 'node:vm';

import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import type { LanguageModelV3Prompt } from '@ai-sdk/provider';
import { openRun, simulate, type ChatRequest, type RunResult, type SimulateOptions } from 'populace';

import { median } from './samples.js';

type Play = (agents: number, ticks: number, options?: SimulateOptions) => Promise<RunResult>;

/** Gives `use` a way to run the `llm` mind against a new server, with every call recorded. */
async function withServer<Result>(slots: number, replyMs: number, use: (play: Play, url: string) => Promise<Result>) {
  const server = fork(new URL('model-server.js', import.meta.url), [`${slots}`, `${replyMs}`], { execArgv: [] });
  const [port] = (await once(server, 'message')) as [number];
  const baseUrl = `http://127.0.0.1:${port}/v1`;
  const folder = await mkdtemp(join(tmpdir(), 'populace-bench-'));
  const play: Play = async (agents, ticks, options) => {
    const result = await simulate('bench/models/asking.yaml', {
      ...{ set: { agents }, ticks, workers: 0, model: 'bench', baseUrl, maxCalls: 1e9 },
      ...{ out: join(folder, 'run.sqlite'), overwrite: true, ...options },
    });
    if (result.model.calls !== agents * ticks || result.model.failures > 0)
      throw new Error(`Each turn should be one valid call: ${JSON.stringify(result)}`);
    return result;
  };
  try {
    return await use(play, baseUrl);
  } finally {
    server.disconnect();
    await rm(folder, { recursive: true });
  }
}

/** The floor: the SDK alone sends one of the run's own requests over and over. Returns calls a second. */
async function bareLoop(baseURL: string, { messages, schema }: ChatRequest, calls: number): Promise<number> {
  const model = createOpenAICompatible({ name: 'bench', baseURL, supportsStructuredOutputs: true })('bench');
  const prompt: LanguageModelV3Prompt = messages.map(({ role, content }) =>
    role === 'system' ? { role, content } : { role, content: [{ type: 'text', text: content }] },
  );
  const started = performance.now();
  let left = calls;
  const lane = async () => {
    while (left-- > 0) await model.doGenerate({ prompt, responseFormat: { type: 'json', schema: schema as object } });
  };
  await Promise.all(Array.from({ length: 64 }, lane));
  return calls / ((performance.now() - started) / 1_000);
}

/** Calls a second against an instant server, in alternation with the floor. The first round warms up. */
export const callRateTrial = (agents = 1_000, rounds = 3) =>
  withServer(0, 0, async (play, url) => {
    const rates = { floor: [] as number[], engine: [] as number[] };
    for (let round = 0; round <= rounds; round++) {
      const { run, model, seconds } = await play(agents, 4);
      const record = openRun(run!);
      const [{ question }] = await record.query('SELECT question FROM calls WHERE tick = 2 LIMIT 1');
      record.close();
      rates.engine.push(model.calls / seconds.simulate);
      rates.floor.push(await bareLoop(url, JSON.parse(question as string) as ChatRequest, model.calls));
    }
    return { floor: median(rates.floor.slice(1)), engine: median(rates.engine.slice(1)) };
  });

/** The share of a run's time for which a server's 256 slots are busy, with the ramp and the pauses between ticks. */
export const busyTrial = (agents = 10_000) =>
  withServer(256, 200, async (play) => {
    const { model, seconds } = await play(agents, 2);
    return (model.calls * 0.2) / 256 / seconds.simulate;
  });

/** Bytes of live heap and typed arrays, before one batch of turns, once all wait, and when nearly all have had answers. */
export const waitingTrial = (agents: number) =>
  withServer(0, 0, async (play) => {
    setFlagsFromString('--expose-gc');
    const collect = runInNewContext('gc') as () => void;
    const live = () => {
      collect();
      const { heapUsed, arrayBuffers } = process.memoryUsage();
      return heapUsed + arrayBuffers;
    };
    // So that loading and compiling are not counted.
    await play(500, 1);
    const bytes = { before: 0, early: 0, late: 0 };
    // Early is after the first prompts, which are held, have been sent. Late is while the server is still kept full.
    const [early, late] = [1_500, agents - 1_000];
    const { run } = await play(agents, 1, {
      onStart: () => void (bytes.before = live()),
      onSpend({ calls }) {
        if (calls === early) bytes.early = live();
        if (calls === late) bytes.late = live();
      },
    });
    const record = openRun(run!);
    const [{ prompt }] = await record.query('SELECT avg(length(question)) AS prompt FROM calls');
    record.close();
    return { ...bytes, prompt: prompt as number, perAnswer: (bytes.late - bytes.early) / (late - early) };
  });
