import { counted } from '../world/problems.js';
import { spendInWords } from './spend.js';

const WIDTH = 24;
const REDRAW_MS = 150;

export function roughly(seconds: number): string {
  if (seconds < 90) return `${Math.ceil(seconds)} s`;
  return seconds < 5_400 ? `${Math.round(seconds / 60)} min` : `${(seconds / 3_600).toFixed(1)} h`;
}

export function progressLine(tick: number, left: number, seconds: number, from = 0, spend = '', unit = 'tick'): string {
  // What is spent must fit on a line of 80 columns.
  const width = spend ? WIDTH / 4 : WIDTH;
  const filled = Math.round((width * tick) / Math.max(1, tick + left));
  const remaining = tick === from ? '' : `, about ${roughly((seconds * left) / (tick - from))} left`;
  return `${'█'.repeat(filled)}${'░'.repeat(width - filled)} ${unit} ${counted(tick)} of ${counted(tick + left)}${spend && `, ${spend}`}${remaining}`;
}

/** Draws a bar on a terminal, and nothing elsewhere. Returns the function that takes it away. */
export function showProgress(
  position: Int32Array,
  spent: Float64Array = new Float64Array(4),
  unit?: string,
): () => void {
  const { stderr } = process;
  if (!stderr.isTTY) return () => undefined;
  const [started, from] = [performance.now(), position[0]];
  const draw = (line: string) => stderr.write(`\r${line.slice(0, (stderr.columns || 80) - 1)}\x1b[K`);
  const timer = setInterval(() => {
    const [calls, inputTokens, outputTokens, cost] = spent;
    const spend = spendInWords({ calls, inputTokens, outputTokens, cost });
    draw(progressLine(position[0], position[1], (performance.now() - started) / 1_000, from, spend, unit));
  }, REDRAW_MS);
  return () => {
    clearInterval(timer);
    draw('');
  };
}
