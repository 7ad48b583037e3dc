import type { Space } from '../../../engine/server/protocol.js';
import { countOf, formatCount, formatValue } from '../format.js';
import type { Scene } from '../run/feed.svelte.js';

/** Says what is drawn, and whether it is the whole population. */
export function captionOf(space: Space, { frame, ties }: Scene): string {
  const sampled = frame.agents > frame.ids.length;
  const sample = sampled ? `A sample of ${formatCount(frame.ids.length)} of ` : '';
  const agents = sample + countOf(frame.agents, 'agent');
  switch (space.type) {
    case 'grid':
    case 'plane':
      return `${agents} on a ${formatValue(space.width)} × ${formatValue(space.height)} ${space.type}`;
    case 'network': {
      const { pairs, total } = ties ?? { pairs: [], total: 0 };
      const drawn = pairs.length / 2 < total ? `${formatCount(pairs.length / 2)} of ` : '';
      const name = space.name === 'network' ? '' : ` in the network “${space.name}”`;
      return `${agents} and ${drawn}${countOf(total, 'tie')}${name}`;
    }
    case 'none':
      return `${agents}, well mixed`;
  }
}
