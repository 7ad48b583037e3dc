/** A calibration's findings in words, for the terminal and for reports alike. */
import type { Fit } from './fitting.js';
import type { Estimate } from './search.js';

export function findingOf({ finding, tradesWith, acceptable }: Estimate): string {
  const words = {
    narrowed: '',
    loose: 'not pinned down',
    edge: 'at an end of its range: widen that',
    few: acceptable ? 'too few acceptable points to bound it' : '',
  }[finding];
  return [words, tradesWith.length > 0 && `trades off with ${tradesWith.join(', ')}`].filter(Boolean).join('; ');
}

export function verdictOf({ error, allowed, naive }: Fit): string {
  if (error === null) return 'a run failed, or had no value';
  return (
    (error <= allowed! ? 'fits' : 'does not fit') +
    (naive !== null && naive <= error ? ', and is no better than the naive guess' : '')
  );
}
