import { Random } from './random.js';

export interface SchellingSize {
  side: number;
  agents: number;
  radius: number;
  wanted: number;
  steps: number;
}

/**
 * Schelling's segregation on a bounded grid. `content` is the share of agents who end with enough alike around them.
 *
 * Looks far outnumber moves, so each cell keeps a count of each group within the radius: a look is one read,
 * and a move updates two windows.
 */
export function schelling(size: SchellingSize, seed: number): { turns: number; end: { content: number } } {
  const { side, agents, radius, wanted, steps } = size;
  const random = new Random(seed);

  // A margin as wide as the radius keeps every window inside the array.
  const stride = side + 2 * radius;
  const cells = new Int32Array(side * side);
  for (let y = 0; y < side; y++) {
    for (let x = 0; x < side; x++) cells[y * side + x] = (y + radius) * stride + x + radius;
  }
  random.shuffle(cells);

  // An agent is `cell * 2 + group`, which is also the index of its own count. That count includes the agent.
  const residents = cells.subarray(0, agents);
  const vacancies = cells.subarray(agents);
  const alike = new Int16Array(2 * stride * stride);
  for (let i = 0; i < agents; i++) {
    residents[i] = residents[i] * 2 + (i & 1);
    addToWindow(alike, residents[i], radius, stride, 1);
  }

  for (let step = 0; step < steps; step++) {
    random.shuffle(residents);
    for (let i = 0; i < agents; i++) {
      const resident = residents[i];
      if (alike[resident] > wanted) continue;
      const vacancy = random.below(vacancies.length);
      const moved = vacancies[vacancy] * 2 + (resident & 1);
      vacancies[vacancy] = resident >> 1;
      residents[i] = moved;
      addToWindow(alike, resident, radius, stride, -1);
      addToWindow(alike, moved, radius, stride, 1);
    }
  }

  let content = 0;
  for (let i = 0; i < agents; i++) if (alike[residents[i]] > wanted) content++;
  return { turns: agents * steps, end: { content: content / agents } };
}

function addToWindow(alike: Int16Array, resident: number, radius: number, stride: number, change: number): void {
  for (let dy = -radius; dy <= radius; dy++) {
    const middle = resident + 2 * dy * stride;
    for (let at = middle - 2 * radius; at <= middle + 2 * radius; at += 2) alike[at] += change;
  }
}
