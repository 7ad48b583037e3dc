<script lang="ts">
  import type { SweepDetail, SweepFigure } from '../../../engine/server/protocol.js';
  import { hashOf } from '../address.js';
  import { capitalised } from '../format.js';
  import { Latest } from '../source/latest.svelte.js';
  import { exchange, sweepPath } from '../source/server.js';
  import Save from './Save.svelte';

  /** `figure` is a query whose names are those of `plot`'s options. */
  const { sweep, figure }: { sweep: SweepDetail; figure?: string } = $props();

  type Choice = [value: string, label: string];
  const PARTS = { mean: 'Mean of all runs', chance: 'Chance', size: 'Size, where it happened' };
  const BANDS: Choice[] = [
    ['', '95% interval'],
    ['runs', 'Middle 80% of runs'],
    ['none', 'None'],
  ];

  const queryOf = (values: Record<string, string | undefined>) =>
    new URLSearchParams(Object.entries(values).filter((entry): entry is [string, string] => !!entry[1])).toString();
  const valuesOf = (text = ''): Record<string, string | undefined> => Object.fromEntries(new URLSearchParams(text));
  const same = (names: string[]) => names.map((name): Choice => [name, name]);

  let query = $derived(figure ?? '');
  let pixels = $state(0);
  const view = $derived(valuesOf(query));
  const where = $derived(valuesOf(view.where));
  const metric = $derived(sweep.metrics.find(({ name }) => name === view.metric));
  const outcome = $derived(
    metric ? undefined : (sweep.outcomes.find(({ name }) => name === view.outcome) ?? sweep.outcomes[0]),
  );

  const drawn = new Latest(
    () => (pixels > 0 ? { id: sweep.id, query: `${query}&pixels=${Math.max(200, pixels)}` } : undefined),
    ({ id, query }) => exchange<SweepFigure>(sweepPath(id, 'figure', query)),
  );

  function change(values: Record<string, string | undefined>) {
    query = queryOf({ ...view, ...values });
    history.replaceState(null, '', hashOf({ sweep: sweep.id, figure: query || undefined }));
  }

  /** What belongs to one outcome or metric is dropped when another is chosen. */
  function show(chosen: string) {
    const { metric, outcome } = valuesOf(chosen);
    change({ metric, outcome, part: '', groups: '', ...(metric ? { x: '' } : { band: '' }) });
  }

  const narrow = (name: string, value: string) => change({ where: queryOf({ ...where, [name]: value }) });
</script>

{#snippet choose(label: string, value: string | undefined, choices: Choice[], set: (value: string) => void)}
  {#if choices.length > 1}
    <label>
      <span class="aside">{label}</span>
      <select value={value ?? choices[0][0]} onchange={(event) => set(event.currentTarget.value)}>
        {#each choices as [value, text] (value)}<option {value}>{text}</option>{/each}
      </select>
    </label>
  {/if}
{/snippet}

<section class="floating" aria-label="Figure">
  <div class="controls">
    {@render choose(
      'Show',
      metric ? queryOf({ metric: metric.name }) : queryOf({ outcome: outcome?.name }),
      [
        ...sweep.outcomes.map(({ name }): Choice => [queryOf({ outcome: name }), name]),
        ...sweep.metrics.map(({ name }): Choice => [queryOf({ metric: name }), `${name} over time`]),
      ],
      show,
    )}
    {#if outcome}
      {@render choose(
        'Part',
        view.part,
        outcome.parts.map((part) => [part, PARTS[part]]),
        (part) => change({ part }),
      )}
      {#if sweep.axes.length > 0}
        {@render choose(
          'Against',
          view.x,
          [['', sweep.sobol && !view.difference ? 'Sobol indices' : 'Automatic'], ['arm', 'Arms'], ...same(sweep.axes)],
          (x) => change({ x }),
        )}
      {/if}
    {:else}
      {@render choose('Band', view.band, BANDS, (band) => change({ band }))}
    {/if}
    {#if sweep.arms.length > 1}
      {@render choose('Change from', view.baseline, [['', 'None'], ...same(sweep.arms)], (baseline) =>
        change({ baseline, difference: baseline && 'true' }),
      )}
      {@render choose('Arm', where.arm, [['', 'All'], ...same(sweep.arms)], (arm) => narrow('arm', arm))}
    {/if}
    {#each sweep.factors as { name, values } (name)}
      {@render choose(name, where[name], [['', 'All'], ...same(values)], (value) => narrow(name, value))}
    {/each}
    {#if (metric ?? outcome)?.split}
      {@render choose(
        'Of',
        view.groups,
        [
          ['', 'Everyone'],
          ['true', 'Each group'],
        ],
        (groups) => change({ groups }),
      )}
    {/if}
  </div>
  <figure bind:clientWidth={pixels}>
    {#if drawn.failure}
      <p class="aside" role="status">
        {capitalised(drawn.failure).replace(/with --where \S+/, 'above.')}
      </p>
    {:else if drawn.value}
      <!-- eslint-disable-next-line svelte/no-at-html-tags -- the server has escaped all of the user's text -->
      {@html drawn.value.svg}
      <figcaption>{drawn.value.caption}</figcaption>
    {/if}
  </figure>
  {#if !drawn.failure}
    <div class="saving">
      {#each ['svg', 'png', 'csv'] as format (format)}<Save
          id={sweep.id}
          {format}
          {query}
          label={format.toUpperCase()}
        />{/each}
    </div>
  {/if}
</section>

<style>
  section {
    padding: 14px var(--gutter) 8px;
    box-shadow: none;
  }
  .controls,
  .saving {
    display: flex;
    flex-wrap: wrap;
    align-items: center;
    gap: 8px 12px;
  }
  .saving {
    justify-content: end;
    gap: 0;
    margin-top: -10px;
  }
  label {
    display: grid;
    gap: 2px;
    max-width: min(100%, 18em);
  }
  figure {
    min-height: 160px;
  }
</style>
