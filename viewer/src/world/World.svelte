<script lang="ts">
  import type { RunDetail } from '../../../engine/server/protocol.js';
  import { capitalised } from '../format.js';
  import { Latest } from '../source/latest.svelte.js';
  import type { Source } from '../source/source.js';
  import Notice from '../ui/Notice.svelte';
  import type { Camera } from './camera.svelte.js';
  import type { Highlight } from './highlight.js';
  import { loadScene, type Scene, type Wanted } from './scene.js';
  import Search from './Search.svelte';
  import Stage from './Stage.svelte';

  /** A world fetches and keeps all that it shows, so a page can have several. */
  interface Props {
    source: Source;
    run: RunDetail;
    peers: readonly RunDetail[];
    tick: number;
    cameraFor: (drawing: string) => Camera;
    /** Ticks a second, while the timeline plays. */
    pace?: number;
    highlight?: Highlight;
    /** An agent's id. */
    selected?: number;
    /** Names among the run's fields and drawings. By default, the first of each. */
    field?: string;
    drawing?: string;
    label?: string;
    /** Two worlds side by side share their tools out between them. */
    tools?: 'all' | 'view' | 'search';
    onshow?: (scene: Scene) => void;
    onfailure?: () => void;
  }
  let {
    source,
    run,
    peers,
    tick,
    cameraFor,
    pace,
    highlight,
    label = 'World',
    tools = 'all',
    onshow,
    onfailure,
    selected = $bindable(),
    field = $bindable(),
    drawing = $bindable(),
  }: Props = $props();

  let stage = $state<Stage>();
  let found = $state.raw<Highlight>();

  const drawn = $derived(run.drawings.find(({ name }) => name === drawing) ?? run.drawings[0]);
  const coloured = $derived(run.fields.find(({ name }) => name === field) ?? run.fields.at(0));
  const scenes = new Latest(
    (): Wanted => ({ run, peers, tick, drawing: drawn, field: coloured }),
    (wanted, before?: Scene) => loadScene(source, wanted, before),
  );
  const scene = $derived(scenes.value);
  const groups = $derived([
    { title: 'State', fields: run.fields.filter(({ persona }) => !persona) },
    { title: 'Persona', fields: run.fields.filter(({ persona }) => persona) },
  ]);

  $effect(() => scene && onshow?.(scene));
  $effect(() => void (scenes.failure && onfailure?.()));
</script>

<section aria-label={label}>
  <div class={['tools', { shared: tools !== 'all' }]}>
    {#if run.drawings.length > 1 && tools !== 'search'}
      <div class="drawings" role="group" aria-label="Drawing">
        {#each run.drawings as { name } (name)}
          <button aria-pressed={name === drawn.name} onclick={() => (drawing = name)}>{capitalised(name)}</button>
        {/each}
      </div>
    {/if}
    {#if coloured && tools !== 'search'}
      <label>
        <span>Colour by</span>
        <select title={coloured.description} bind:value={() => coloured.name, (name) => (field = name)}>
          {#each groups.filter(({ fields }) => fields.length > 0) as { title, fields } (title)}
            <optgroup label={title}>
              {#each fields as { name } (name)}<option value={name}>{name}</option>{/each}
            </optgroup>
          {/each}
        </select>
      </label>
    {/if}
    {#if scene && tools !== 'view'}
      <Search
        {source}
        {scene}
        onmatch={(agents) => (found = agents && { agents })}
        onagent={(id) => stage?.reveal((selected = id))}
        onplace={(place) => stage?.visit(place)}
      />
    {/if}
  </div>
  {#if scenes.failure}
    <Notice role="alert" title="This tick could not be loaded" detail={scenes.failure} retry={scenes.refresh} />
  {:else if !scene}
    <Notice title="Loading the world…" />
  {:else}
    {#key `${scene.run.id} ${scene.drawing.name}`}
      <Stage
        bind:this={stage}
        camera={cameraFor(scene.drawing.name)}
        {source}
        {scene}
        {pace}
        highlight={found ?? highlight}
        bind:selected
      />
    {/key}
  {/if}
</section>

<style>
  section {
    container-type: inline-size;
    display: flex;
    flex-direction: column;
    min-height: 0;
  }
  .tools {
    z-index: 2;
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 6px 16px;
    padding: 10px var(--gutter) 4px;
  }
  .shared {
    flex-wrap: nowrap;
  }
  .drawings {
    display: flex;
    max-width: 100%;
    padding: 2px;
    border-radius: calc(var(--radius) + 1px);
    overflow-x: auto;
    background: var(--well);
  }
  .drawings button {
    flex: none;
    height: 26px;
    padding: 0 11px;
    border-color: transparent;
    color: var(--muted);
    background: none;
    outline-offset: -2px;
  }
  .drawings [aria-pressed='true'] {
    border-color: var(--rule);
    color: var(--ink);
    background: var(--panel);
  }
  label {
    display: flex;
    align-items: center;
    gap: 8px;
    color: var(--muted);
    white-space: nowrap;
  }
  select {
    max-width: 13em;
  }
  @container (width < 560px) {
    .tools {
      column-gap: 8px;
    }
    label span {
      position: absolute;
      clip-path: inset(50%);
    }
    select {
      max-width: 8.5em;
    }
  }
</style>
