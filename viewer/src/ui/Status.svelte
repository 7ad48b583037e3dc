<script lang="ts">
  import type { RunListing } from '../../../engine/server/protocol.js';
  import { capitalised } from '../format.js';

  const { status }: { status: RunListing['status'] | 'paused' } = $props();
</script>

<span class={status}>{capitalised(status)}</span>

<style>
  span {
    color: var(--muted);
    white-space: nowrap;
  }
  span::before {
    content: '';
    display: inline-block;
    width: 7px;
    height: 7px;
    margin: 0 6px 1px 0;
    border-radius: 50%;
    background: currentColor;
  }
  .done::before {
    background: var(--good);
  }
  .running {
    color: var(--accent);
  }
  .running::before {
    box-shadow: 0 0 0 3px color-mix(in srgb, currentColor 22%, transparent);
  }
  .paused,
  .stopped,
  .killed {
    color: var(--mark);
  }
  .failed {
    color: var(--alarm);
  }
</style>
