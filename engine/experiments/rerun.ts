import { conduct } from '../conduct/conduct.js';
import type { Course } from '../conduct/course.js';
import { headerOf } from '../conduct/header.js';
import { checkRunOptions, endOf, type RunOptions, type RunResult } from '../conduct/options.js';
import type { ModuleOptions } from '../conduct/recording.js';
import { checkDestination, claimDestination, type Destination } from '../record/destination.js';
import { RunWriter } from '../record/writer.js';
import { counted, InputError } from '../world/problems.js';
import { withSweep } from './reader.js';
import { storedScenario } from './setups.js';

export interface RerunOptions extends Destination, ModuleOptions, Pick<RunOptions, 'workers' | 'signal'> {}

/**
 * Runs one cell of a sweep again into a full run file, with its recorded answers and no model. Throws if the history
 * is not the sweep's. A cell that failed fails again, and its file holds the ticks before that.
 */
export async function rerunCell(file: string, id: number, options: RerunOptions = {}): Promise<RunResult> {
  const began = performance.now();
  checkRunOptions(options, { out: 0, overwrite: 0, modules: 0 });
  return withSweep(file, async (sweep) => {
    const { layout, database, cells } = sweep;
    const cell = cells.find((each) => each.id === id);
    if (!cell)
      throw new InputError(
        `${file} has no cell ${id} among its ${counted(cells.length)}. See them with: populace export ${file} --table runs`,
      );
    checkDestination(options, [file, ...layout.files]);
    const { recipe, models } = layout.conditions[cell.condition];
    const { plan, data, files } = await storedScenario(database, recipe, options);
    const end = endOf(plan, recipe);
    const castings = models ? [{ since: 0, roles: models }] : [];
    const find = database.prepare('SELECT answer FROM calls WHERE key = ?').pluck();
    let writer: RunWriter | undefined;
    const course: Course = {
      ...{ plan, data, seed: cell.seed, end, level: 'full', began, models: { castings } },
      recall(key) {
        const answer = find.get(key) as string | undefined;
        if (answer !== undefined) writer?.adopt(key, sweep);
        return answer;
      },
      arrive: (simulation) => simulation.begin(),
      record(simulation) {
        const header = { ...headerOf(plan, simulation.world, 'full', end), models: castings };
        const lock = claimDestination(options, `${layout.scenario}-cell-${id}`);
        return (writer = new RunWriter(lock, header, { type: 'new', inputs: files }, simulation, {}));
      },
    };
    const result = await conduct(course, options);
    if (result.status === 'done' && cell.hash !== null && result.hash !== cell.hash)
      throw new Error(
        `${result.run} differs from cell ${id}, which Populace ${layout.engine} made: its hash is ${result.hash}, not ${cell.hash}.`,
      );
    return result;
  });
}
