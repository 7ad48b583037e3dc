import { Key } from '../../authoring/index.js';
import type { Member, Reader, Task } from './state.js';

const [SHARES, SOURCE, FRESH, FALSIFIED, TEST] = [1, 2, 3, 4, 5];

/** Evidence belongs to a task and a source, and not to a tick. So every allocation, and the baseline, meets the same. */
const draw = (task: Task, purpose: number, who: number, attempt = 0): number =>
  (new Key(task.luck, purpose).absorb(who).absorb(attempt).low >>> 0) / 0x100000000;

/** A number that stands for an agent's source of evidence. */
export function sourceOf({ settings }: Reader, agent: Readonly<Member>): number {
  const name = settings.source?.of(agent);
  return name === undefined ? agent.luck : new Key(0, 0).absorbText(String(name)).low >>> 1;
}

interface Consulting {
  source?: number;
  misled?: number;
  attempt?: number;
}

/** The answer that an agent's evidence points to. By default it consults its own source, on the present attempt. */
export function reading(context: Reader, agent: Member, task: Task, given: Consulting = {}): boolean {
  const { source = sourceOf(context, agent), misled = agent.misled, attempt = task.failures } = given;
  if (draw(task, FALSIFIED, source) < misled) return !task.truth;
  const isShared = draw(task, SHARES, agent.luck, attempt) < context.settings.correlation;
  const hardness = isShared ? draw(task, SOURCE, source) : draw(task, FRESH, agent.luck, attempt);
  return hardness < context.settingsOf(agent).skill === task.truth;
}

export const passesTest = ({ settings }: Reader, task: Task, answer: boolean, attempt: number): boolean =>
  draw(task, TEST, 0, attempt) < settings.reliability === (answer === task.truth);

export const ticksFor = (context: Pick<Reader, 'settingsOf'>, agent: Readonly<Member>, effort: number): number =>
  Math.ceil(effort / context.settingsOf(agent).speed);

export const priceOf = (context: Pick<Reader, 'settingsOf'>, agent: Readonly<Member>, effort: number): number =>
  context.settingsOf(agent).cost * ticksFor(context, agent, effort);

/**
 * Kish's effective size, n / (1 + (n − 1)ρ), where ρ is the correlation between the errors of two agents. It follows
 * from `reading`: two who share a source, with skills p ≤ q, have the covariance correlation² × p(1 − q).
 */
export function effectiveSize(context: Reader): number | undefined {
  const sources = new Map<number, number[]>();
  const { agents, settings } = context;
  let size = 0;
  let alone = 0;
  let shared = 0;
  for (let at = 0; at < agents.size; at++) {
    const agent = agents.at(at);
    if (agent.duty === 'judge') continue;
    const { skill } = context.settingsOf(agent);
    size++;
    alone += skill * (1 - skill);
    if (!settings.source) continue;
    const source = sourceOf(context, agent);
    if (!sources.get(source)?.push(skill)) sources.set(source, [skill]);
  }
  for (const skills of sources.values()) {
    let below = 0;
    for (const skill of Float64Array.from(skills).sort()) {
      shared += 2 * below * (1 - skill);
      below += skill;
    }
  }
  const { correlation } = settings;
  return alone === 0 ? undefined : (size * alone) / (alone + correlation * correlation * shared);
}
