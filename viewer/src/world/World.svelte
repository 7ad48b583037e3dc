<script lang="ts">
  import { onMount, untrack } from 'svelte';
  import type { FieldListing, RunDetail } from '../../../engine/server/protocol.js';
  import Notice from '../Notice.svelte';
  import { currentPalette } from '../palette.js';
  import type { Scene } from '../run/feed.svelte.js';
  import { captionOf } from './caption.js';
  import { colouringOf } from './colouring.js';
  import Legend from './Legend.svelte';
  import { NetworkLayout } from './network/layout.svelte.js';
  import Picture from './Picture.svelte';

  interface Props {
    run: RunDetail;
    scene: Scene | undefined;
    field: FieldListing | undefined;
    failure: string | undefined;
    retry: () => void;
  }
  let { run, scene, field = $bindable(), failure, retry }: Props = $props();

  const layout = untrack(() => (run.space.type === 'network' ? new NetworkLayout(run) : undefined));
  onMount(() => {
    void layout?.start();
    return () => layout?.stop();
  });

  const shownField = $derived(scene?.field);
  const colouring = $derived(colouringOf(shownField, currentPalette()));
</script>

<section aria-label="World">
  {#if field}
    <div class="key">
      <label>
        Colour by
        <select title={field.description} bind:value={field}>
          {#each run.fields as option (option.name)}<option value={option}>{option.name}</option>{/each}
        </select>
      </label>
      {#if scene?.field && !failure}<Legend field={scene.field} values={scene.frame.values} {colouring} />{/if}
    </div>
  {/if}
  <div class="stage">
    {#if failure}
      <Notice role="alert" title="This tick could not be loaded" detail={failure} {retry} />
    {:else if layout?.failure}
      <Notice
        role="alert"
        title="The network could not be laid out"
        detail={layout.failure}
        retry={() => layout.start()}
      />
    {:else if !scene}
      <Notice title="Loading the world…" />
    {:else if scene.frame.agents === 0}
      <Notice title="No agents are alive at this tick" />
    {:else if layout && !layout.places}
      <Notice title="Laying out the network…" detail="{10 * Math.floor(10 * layout.progress)}%" />
    {:else}
      <Picture space={run.space} {scene} {colouring} places={layout?.places} />
    {/if}
  </div>
  {#if scene && !failure}<p>{captionOf(run.space, scene)}</p>{/if}
</section>

<style>
  section {
    display: flex;
    flex-direction: column;
    gap: 10px;
    padding: 12px 14px 10px;
    border: 1px solid var(--rule);
    border-radius: 10px;
    background: var(--panel);
  }
  .key {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 20px;
  }
  label {
    display: flex;
    align-items: center;
    gap: 8px;
    max-width: 100%;
    color: var(--muted);
    white-space: nowrap;
  }
  select {
    min-width: 0;
  }
  .stage {
    position: relative;
    display: flex;
    flex: 1;
    min-height: 0;
  }
  p {
    font-size: 0.9rem;
    color: var(--muted);
  }
</style>
