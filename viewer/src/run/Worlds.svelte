<script lang="ts">
  import { formatCount } from '../format.js';
  import { Camera } from '../world/camera.svelte.js';
  import type { Scene } from '../world/scene.js';
  import World from '../world/World.svelte';
  import type { Session } from './session.svelte.js';

  /** The run's world, and beside it that of the run which it is set against. */
  const { session, onshow }: { session: Session; onshow: (scene: Scene) => void } = $props();

  const { source, playback, pairing } = $derived(session);
  const runs = $derived(pairing.runs ?? [session.run]);
  const differing = $derived(
    session.marking !== 'none' && pairing.gap?.agents.length ? { agents: pairing.gap.agents } : undefined,
  );

  /** Each drawing has one camera, so that two worlds show the same part. */
  const cameras = Object.create(null) as Record<string, Camera>;
  const cameraFor = (drawing: string) => (cameras[drawing] ??= new Camera());
</script>

<div class={['worlds', { paired: runs.length > 1 }]}>
  {#each runs as run, index (runs.length - index)}
    {const own = $derived(index === runs.length - 1)}
    <div class="world">
      {#if runs.length > 1}
        <h2>
          <span class="side">{'AB'[index]}</span>{run.id}
          {#if playback.tick > run.ticks}<span class="aside">ends at tick {formatCount(run.ticks)}</span>{/if}
          {#if own && pairing.gap}
            <span class="aside figures count">
              {formatCount(pairing.gap.agents.length)} differ{pairing.gap.field ? ` in ${pairing.gap.field}` : ''}
            </span>
          {/if}
        </h2>
      {/if}
      <World
        {source}
        {run}
        peers={runs}
        {cameraFor}
        label={runs.length > 1 ? `World ${'AB'[index]}` : undefined}
        tools={runs.length === 1 ? 'all' : own ? 'search' : 'view'}
        tick={Math.min(playback.tick, run.ticks)}
        pace={playback.playing ? playback.speed : undefined}
        highlight={(own ? session.highlight : undefined) ?? differing}
        bind:selected={session.selected}
        bind:field={() => session.coloured, (name) => (session.field = name)}
        bind:drawing={() => session.drawing ?? session.run.drawings[0].name, (name) => (session.drawing = name)}
        onshow={own ? onshow : undefined}
        onfailure={() => playback.pause()}
      />
    </div>
  {/each}
</div>

<style>
  .worlds,
  .world {
    display: grid;
    grid-auto-columns: minmax(0, 1fr);
    grid-template-rows: minmax(0, 1fr);
    min-height: 0;
  }
  .paired {
    grid-auto-flow: column;
  }
  .paired .world {
    grid-template-rows: auto minmax(0, 1fr);
  }
  .world + .world {
    border-left: 1px solid var(--edge);
  }
  h2 {
    display: flex;
    align-items: center;
    gap: 8px;
    padding: 10px var(--gutter) 0;
    overflow: hidden;
    font-size: 1rem;
    white-space: nowrap;
  }
  .aside {
    font-weight: 400;
  }
  .side {
    padding: 0 6px;
    border-radius: 5px;
    color: var(--panel);
    background: var(--ink);
  }
  .count {
    margin-left: auto;
  }
  @media (width < 860px) {
    .paired {
      grid-auto-flow: row;
      grid-template-rows: repeat(2, minmax(0, 1fr));
    }
    .world + .world {
      border-top: 1px solid var(--edge);
      border-left: none;
    }
  }
</style>
