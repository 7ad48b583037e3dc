import { Latest } from '../source/latest.svelte.js';
import { followed } from './followed.svelte.js';
import type { Session } from './session.svelte.js';

/** The run that a session's is set against, and how the two differ. Call it in a component. */
export function pairingOf(session: Session) {
  const { source } = session;
  const detail = followed(
    () => source,
    () => session.against,
  );
  const other = $derived(detail.value?.id === session.against ? detail.value : undefined);
  const runs = $derived(other && [other, session.run]);
  const contrast = new Latest(
    () => other && { run: session.run, against: other.id },
    ({ run, against }) => source.read(run.id, 'contrast', { against }),
  );
  const tick = $derived(other && Math.min(session.playback.tick, other.ticks));
  const gap = new Latest(
    () =>
      other && { against: other.id, tick: tick!, field: session.marking === 'field' ? session.coloured : undefined },
    async (query) => ({ ...query, ...(await source.read(session.run.id, 'gap', query)) }),
  );
  const isOwn = ({ against }: { against: string }) => against === other?.id;
  return {
    /** A, the other, and B, the session's own. */
    get runs() {
      return runs;
    },
    get contrast() {
      return contrast.valueIf(isOwn);
    },
    /** Nothing past the other's end. */
    get gap() {
      return tick === session.playback.tick ? gap.valueIf(isOwn) : undefined;
    },
    get failure() {
      return session.against && (detail.failure ?? contrast.failure ?? gap.failure);
    },
  };
}
