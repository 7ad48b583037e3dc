import type { Answerer } from '../authoring/mind.js';
import type { RunOptions, RunResult, TickReport } from '../conduct/options.js';
import { simulate } from '../conduct/simulate.js';
import { growTrunk, type Trunk } from '../conduct/trunk.js';
import { Stopped } from '../master/failure.js';
import type { WaveAnswer } from '../record/waves.js';
import { addEvents } from '../scenario/added-events.js';
import { compile } from '../scenario/compile.js';
import { Data } from '../scenario/data.js';
import { Scenario } from '../scenario/load.js';
import type { Bundle } from '../scenario/modules.js';
import type { Study } from '../scenario/study.js';
import { messageOf } from '../world/problems.js';
import { engineBuild } from './build.js';
import { decidedIn } from './deciders.js';
import { decoded, type CellResult, type Host, type Job, type Recipe, type Setup } from './jobs.js';
import { measureOutcomes } from './outcomes.js';
import { thinned, traceOf } from './trace.js';
import { withWaves } from './waves.js';

type Loaded = Pick<Scenario, 'data' | 'files'> & { study: Study };

const MOST_SETUPS = 16;
const MOST_PLANS = 512;

/** Keeps the first values that it is given, since a sweep goes round its conditions and would evict each before its turn. */
function remembered<Value>(kept: Map<string, Value>, most: number, key: string, make: () => Value): Value {
  const value = kept.get(key) ?? make();
  if (!kept.has(key) && kept.size === most) kept.delete([...kept.keys()].at(-1)!);
  kept.set(key, value);
  return value;
}

/** A setup with its files and modules, fetched by their hashes. */
export async function loadSetup(hash: string, modules: Job['modules'], host: Pick<Host, 'input'>): Promise<Loaded> {
  const { study, files: hashes } = decoded<Setup>(await host.input(hash));
  const files = new Map<string, Uint8Array>();
  for (const [file, content] of Object.entries(hashes)) files.set(file, await host.input(content));
  const bundles: Study['modules'] = {};
  for (const [place, module] of Object.entries(study.modules))
    bundles[place] = decoded<Bundle>(await host.input(modules[module.hash]));
  const data = new Data(
    (file) => files.get(file)!,
    () => undefined,
  );
  return { study: { ...study, modules: bundles }, data, files };
}

export function scenarioOf({ study, data, files }: Loaded, { params, changes }: Omit<Recipe, 'setup'>): Scenario {
  const own = { ...study, params };
  return new Scenario(changes ? addEvents(own, changes, changes.time).plan : compile(own), data, files);
}

/** Does jobs on the thread that it is on. It keeps their inputs and compiled scenarios for the jobs that follow. */
export class Runner {
  private readonly engine = engineBuild();
  private readonly setups = new Map<string, Promise<Loaded>>();
  private readonly scenarios = new Map<string, Scenario>();

  /** Rejects if the job is from another build, or the signal or the host stops it. */
  async run(job: Job, host: Host, signal?: AbortSignal): Promise<CellResult[]> {
    const { engine, seed, cells, outcomes, maxFailures } = job;
    if (engine !== this.engine) throw new Stopped(`the job is from Populace ${engine}, and this is ${this.engine}`);
    const [{ id: first, recipe }] = cells;
    const key = JSON.stringify([recipe.setup, job.modules]);
    const loaded = await remembered(this.setups, MOST_SETUPS, key, () =>
      loadSetup(recipe.setup, job.modules, host),
    ).catch((error: unknown) => {
      this.setups.delete(key);
      throw error;
    });
    const compiled = (each: Recipe) =>
      remembered(this.scenarios, MOST_PLANS, JSON.stringify(each), () => scenarioOf(loaded, each));

    let refusal: { error: unknown } | undefined;
    const answerFor =
      (id: number): Answerer =>
      (question) =>
        host.ask(id, question).catch((error: unknown) => {
          refusal ??= { error };
          throw error;
        });
    const optionsFor = (id: number, reports: TickReport[], waves: Map<number, readonly WaveAnswer[]>): RunOptions => ({
      ...{ workers: 0, ticks: recipe.ticks, signal, maxFailures, answer: answerFor(id) },
      onTick: (report) => void reports.push(report),
      onWaves: (answers) => void (answers.length > 0 && waves.set(answers[0].tick, answers)),
    });

    const past: TickReport[] = [];
    const pastWaves = new Map<number, readonly WaveAnswer[]>();
    let trunk: Trunk | undefined;
    if (cells.length > 1) {
      const [scenario, { time }] = [compiled({ ...recipe, changes: undefined }), recipe.changes!];
      const at = time / scenario.plan.calendar.step;
      // A run that fails or ends before the branch, or whose clock jumps, has no tick to share. Its arms start anew.
      const grown = await growTrunk(scenario, { ...optionsFor(first, past, pastWaves), seed, at }).catch(
        () => undefined,
      );
      if (grown?.time === time) trunk = grown;
    }

    const results: CellResult[] = [];
    for (const { id, recipe: own } of cells) {
      const reports: TickReport[] = [];
      const waves = new Map(trunk && pastWaves);
      let result: RunResult | { status: 'failed'; reason: string };
      try {
        const [scenario, options] = [compiled(own), optionsFor(id, reports, waves)];
        result = await (trunk?.follow(scenario.plan, options) ?? simulate(scenario, { ...options, seed }));
      } catch (error) {
        result = { status: 'failed', reason: messageOf(error) };
      }
      if (refusal) throw refusal.error;
      signal?.throwIfAborted();
      if (result.status !== 'done') {
        results.push({ id, status: 'failed', reason: result.reason });
        continue;
      }
      const { reason, hash, ticks, agents, turns, model } = result;
      const { surveys, calendar } = compiled(own).plan;
      const all = past.slice(0, reports[0].tick).concat(reports);
      const trace = traceOf(withWaves(all, surveys, waves), calendar.step);
      results.push({
        ...{ id, status: 'done', reason, hash, ticks, agents, turns, failures: model.failures },
        ...{
          outcomes: measureOutcomes(outcomes, trace),
          trace: { ...thinned(trace), decided: job.asks ? decidedIn(result, all) : undefined },
        },
      });
    }
    return results;
  }
}
