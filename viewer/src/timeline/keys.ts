import type { Playback } from './playback.svelte.js';

/** Space plays and pauses; the arrows step, by ten with Shift. A focused control keeps the keys that it needs. */
export function steer(playback: Playback, event: KeyboardEvent) {
  if (event.altKey || event.ctrlKey || event.metaKey) return;
  const focusIsOn = (selector: string) => event.target instanceof Element && event.target.matches(selector);
  if (focusIsOn('select, textarea, input:not([type=range])')) return;

  const stride = event.shiftKey ? 10 : 1;
  if (event.key === 'ArrowLeft') playback.step(-stride);
  else if (event.key === 'ArrowRight') playback.step(stride);
  else if (event.key !== ' ' || focusIsOn('button')) return;
  else if (!event.repeat) playback.toggle();
  event.preventDefault();
}
