import type { AnswerBook } from '../master/desk.js';
import { RunError, Stopped } from '../master/failure.js';
import { Pool } from '../master/pool.js';
import { Simulation } from '../master/simulation.js';
import { perform, type Steps } from '../master/steps.js';
import { Waves } from '../master/surveys/waves.js';
import { NO_SPEND } from '../models/budget.js';
import { readableSize, USUAL_MAX_BYTES } from '../record/destination.js';
import { fidelityIn } from '../record/fidelity.js';
import { byName } from '../record/readings.js';
import { DiskFull } from '../record/writer.js';
import { hex } from '../world/hash.js';
import { counted, messageOf } from '../world/problems.js';
import { Attendance } from './attendance.js';
import type { Course, Recorder } from './course.js';
import { hindranceOf, type Hindrance } from './hindrance.js';
import { mostFailures, type RunOptions, type RunResult } from './options.js';
import { projectedBytes } from './projection.js';

/** Takes a world from its starting point to its end. */
export async function conduct(course: Course, options: RunOptions): Promise<RunResult> {
  const { plan, data, seed, end, level, began } = course;
  let from: number | undefined;
  const pool = Pool.for(plan, seed, options, () =>
    plan.stop ? 0 : simulation.ticksLeft / (simulation.world.clock.tick - (from ?? 0) + 1),
  );
  let recorder: Recorder | undefined;
  const gateway = course.models.connect?.((ledger) => recorder?.calls?.save(ledger));
  /** With no file, only what can be asked for again is kept. */
  const embeddings = new Map<string, string>();
  const book: AnswerBook = {
    castings: course.models.castings,
    find(key, question) {
      const answer = recorder?.calls?.find(key) ?? embeddings.get(key) ?? course.recall?.(key, question);
      if (answer === undefined && from === undefined) throw new Error('an answer that it was given is not on record.');
      return answer;
    },
    keep(call) {
      if (recorder?.calls) recorder.calls.keep(call);
      else if (call.receipt && call.answer.startsWith('[')) embeddings.set(call.key, call.answer);
    },
  };
  const attendance = options.attendant && new Attendance(options.attendant, course, () => simulation);
  const simulation: Simulation = new Simulation(plan, data, seed, end, {
    pool,
    book,
    gateway,
    signal: options.signal,
    answerer: options.answer,
    seats: attendance?.ask,
  });
  const { world, journal } = simulation;
  journal.routine = level === 'full';
  try {
    const [, joined] = await Promise.all([pool?.prepare(), Promise.resolve().then(() => course.arrive(simulation))]);
    from = world.clock.tick;
    const waves = new Waves(simulation);
    // A run that only replays its record can waste nothing.
    for (const { replies } of (gateway ?? options.answer) ? [simulation, waves] : [])
      replies.stopPast(mostFailures(options));
    const notes = [...joined, ...(course.models.notes ?? [])];
    recorder = course.record?.(simulation);
    const run = recorder?.file ?? null;
    const started = performance.now();
    let last = standing(simulation);
    const report = (): void => {
      last = standing(simulation);
      const fidelity = options.onTick ? journal.notes.flatMap((note) => fidelityIn(note) ?? []) : [];
      if (recorder) recorder.tick(simulation.ticksLeft);
      else journal.drain();
      options.onTick?.({
        tick: last.ticks,
        time: world.clock.time,
        ticksLeft: simulation.ticksLeft,
        metrics: byName(last.readings),
        ...(fidelity.length > 0 && { fidelity }),
      });
      if (last.ticks === from) attendance?.begin(recorder);
      if (last.ticks !== from || !options.onStart) return;
      const projected = level ? projectedBytes(simulation, level) : 0;
      options.onStart({
        run,
        tick: last.ticks,
        agents: last.agents,
        ticks: simulation.ticksLeft,
        projectedBytes: projected,
        hasSurveys: plan.surveys.length > 0,
        notes: [...notes],
      });
    };
    const ending = await endingOf(play(simulation, waves, report, options, recorder, attendance), simulation, recorder);
    const kept = recorder?.close(ending);
    if (run && kept === undefined) throw new Error(`${run} could not be written, because ${ending.reason}.`);
    if (run && kept !== last.ticks) notes.push(`The file ends at tick ${kept}.`);
    notes.push(...closingNotes(simulation, ending.status, recorder, options.maxBytes));
    if (ending.status === 'done') notes.push(...simulation.remarks());
    notes.push(...waves.notes(ending.status === 'done'), ...(gateway?.notes ?? []));
    const { readings, ticks, agents, turns, mix, history } = last;
    const { cost, ...spend } = (book.castings.length > 0 && gateway?.budget.spent) || {
      ...NO_SPEND,
      calls: simulation.desk.calls,
    };
    return {
      ...{ run, seed, ticks, agents, turns, mix, hash: hex(history) },
      seconds: { setup: (started - began) / 1_000, simulate: (performance.now() - started) / 1_000 },
      metrics: byName(readings),
      model: { ...spend, failures: simulation.replies.counts.failures },
      replies: simulation.replies.counts,
      ...{ ...ending, cost, notes, pooledTurns: pool?.pooledTurns ?? 0 },
    };
  } catch (error) {
    const failed = (attendance?.injected ?? course.injected)?.find(
      ({ event }) => event.name === simulation.intervening,
    );
    if (failed && error instanceof RunError && error.run)
      error.message += `\nAn operator injected that event. To go on without it, fork the run with --at ${failed.tick} --without ${JSON.stringify(failed.event.name)}.`;
    throw error;
  } finally {
    gateway?.close();
    await pool?.close();
  }
}

function* play(
  simulation: Simulation,
  waves: Waves,
  report: () => void,
  options: RunOptions,
  recorder?: Recorder,
  attendance?: Attendance,
): Steps {
  const { pacer } = simulation;
  for (report(); ; report()) {
    try {
      if (simulation.plan.surveys.length > 0 && (recorder?.waves || options.onWaves)) {
        const answers = yield* waves.take();
        recorder?.waves?.(answers);
        options.onWaves?.(answers);
      }
      if (simulation.ended !== undefined) return;
      if (attendance) yield* attendance.hold();
      if (pacer.due) yield* pacer.breathe();
    } catch (error) {
      // Between two ticks the state is whole, so a resume need repeat nothing.
      if (error instanceof Stopped) recorder?.checkpoint?.();
      throw error;
    }
    yield* simulation.tick();
  }
}

const standing = ({ world, people, turns, mix, history, readings }: Simulation) => ({
  ticks: world.clock.tick,
  agents: people,
  turns,
  mix,
  history,
  readings,
});

async function endingOf(
  steps: Steps,
  simulation: Simulation,
  recorder?: Recorder,
): Promise<Pick<RunResult, 'status' | 'reason'> & Hindrance> {
  try {
    await perform(steps);
    return { status: 'done', reason: simulation.ended! };
  } catch (error) {
    const cause = error instanceof RunError && error.cause instanceof DiskFull ? error.cause : error;
    if (cause instanceof Stopped || cause instanceof DiskFull)
      return { status: 'stopped', reason: cause.message, ...hindranceOf(cause), ...hindranceOf(cause.cause) };
    recorder?.close({ status: 'failed', reason: messageOf(error) });
    if (error instanceof RunError) error.run = recorder?.file ?? undefined;
    throw error;
  }
}

function* closingNotes(
  { plan, agenda, journal, replies }: Simulation,
  status: string,
  { thinnedFrom, eventlessFrom }: Partial<Recorder> = {},
  maxBytes = USUAL_MAX_BYTES,
): Iterable<string> {
  if (eventlessFrom !== undefined) {
    yield `The file was on course to pass ${readableSize(maxBytes)}, so from tick ${counted(eventlessFrom)} on it leaves out routine events. They are rebuilt when they are read.`;
  }
  if (thinnedFrom !== undefined) {
    yield `The file passed ${readableSize(maxBytes)}, so from tick ${counted(thinnedFrom)} on it keeps only metrics and keyframes. The rest is rebuilt when it is read.`;
  }
  yield* journal.remarks.values();
  yield* replies.notes();
  const missed = plan.interventions.filter(({ at }, index) => agenda[index] === (at ?? 0));
  if (status === 'done') for (const { name } of missed) yield `"${name}" never happened: the run ended first.`;
}
