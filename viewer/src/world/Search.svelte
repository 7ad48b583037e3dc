<script lang="ts">
  import type { Place } from '../../../engine/server/protocol.js';
  import { formatCount } from '../format.js';
  import { Latest } from '../source/latest.svelte.js';
  import type { Source } from '../source/source.js';
  import { wantsKey } from '../ui/keys.js';
  import { indexOf, type Scene } from './scene.js';

  interface Props {
    source: Source;
    scene: Scene;
    /** The ids of all who match, as the user types. */
    onmatch: (agents: number[] | undefined) => void;
    onagent: (id: number) => void;
    onplace: (place: Place) => void;
  }
  const { source, scene, onmatch, onagent, onplace }: Props = $props();

  const MOST_OFFERED = 8;
  const uid = $props.id();

  let input: HTMLInputElement;
  let typed = $state('');
  let active = $state(0);

  /** Case and accents do not matter. */
  const plain = (text: string) => text.normalize('NFD').replace(/\p{M}/gu, '').toLowerCase();
  const sought = $derived(plain(typed.trim()));
  const ids = $derived(scene.frame.ids);
  const map = $derived(scene.map);

  // A large world's names are fetched only now.
  const lacking = $derived(sought !== '' && scene.run.named && !scene.names);
  const fetched = new Latest(
    () => (lacking ? ids : undefined),
    () => source.read(scene.run.id, 'names', { tick: scene.tick }),
  );
  const names = $derived(scene.names ?? fetched.valueIf((asked) => asked === ids) ?? []);
  const keys = $derived(names.map((name) => plain(name ?? '')));

  const agents = $derived.by(() => {
    if (sought === '') return [];
    const numbered = indexOf(ids, Number(/^(?:agent |#)?(\d+)$/.exec(sought)?.[1]));
    const byName = [...keys.keys()].filter((index) => index !== numbered && keys[index].includes(sought));
    return numbered === undefined ? byName : [numbered, ...byName];
  });
  const places = $derived(sought === '' ? [] : (map?.places.filter(({ name }) => plain(name).includes(sought)) ?? []));
  const options = $derived(
    [
      ...agents.slice(0, MOST_OFFERED - Math.min(3, places.length)).map((index) => ({
        name: names[index] || `Agent ${ids[index]}`,
        note: names[index] ? `agent ${ids[index]}` : '',
        choose: () => onagent(ids[index]),
      })),
      ...places
        .slice(0, MOST_OFFERED)
        .map((place) => ({ name: place.name, note: place.type ?? 'place', choose: () => onplace(place) })),
    ].slice(0, MOST_OFFERED),
  );
  const unlisted = $derived(agents.length + places.length - options.length);

  $effect(() => onmatch(agents.length > 0 ? agents.map((index) => ids[index]) : undefined));

  function choose(index: number) {
    options.at(index)?.choose();
    if (options.length > 0) typed = '';
  }

  function steer(event: KeyboardEvent) {
    if (event.key === 'Enter') choose(active);
    else if (event.key === 'ArrowDown') active = Math.min(options.length - 1, active + 1);
    else if (event.key === 'ArrowUp') active = Math.max(0, active - 1);
    else if (event.key === 'Escape') input.blur();
    else return;
    event.preventDefault();
  }

  function summon(event: KeyboardEvent) {
    if (event.key !== '/' || wantsKey(event)) return;
    event.preventDefault();
    input.focus();
  }
</script>

<svelte:window onkeydown={summon} />

<div class="search">
  <input
    type="search"
    role="combobox"
    aria-label="Search"
    aria-controls={uid}
    aria-expanded={options.length > 0}
    aria-activedescendant={options.length > 0 ? `${uid}-${active}` : undefined}
    autocomplete="off"
    placeholder={map ? 'Find a person or place' : scene.run.named ? 'Find by name or id' : 'Find by id'}
    bind:this={input}
    bind:value={typed}
    oninput={() => (active = 0)}
    onkeydown={steer}
    onblur={() => (typed = '')}
  />
  <div class="floating" hidden={sought === ''}>
    <ul id={uid} role="listbox" aria-label="Matches" hidden={options.length === 0}>
      {#each options as { name, note }, index (index)}
        <li
          role="option"
          id="{uid}-{index}"
          aria-selected={index === active}
          onpointerenter={() => (active = index)}
          onpointerdown={() => choose(index)}
        >
          {name} <span class="aside">{note}</span>
        </li>
      {/each}
    </ul>
    {#if options.length === 0}
      <p class="aside" role="status">
        {fetched.failure ?? (lacking && names.length === 0 ? 'Searching…' : 'No match at this tick')}
      </p>
    {:else if unlisted > 0}
      <p class="aside">and {formatCount(unlisted)} more</p>
    {/if}
  </div>
</div>

<style>
  .search {
    position: relative;
    flex: 1 1 64px;
    max-width: 14em;
    margin-left: auto;
  }
  input {
    width: 100%;
    text-overflow: ellipsis;
  }
  .floating {
    position: absolute;
    top: calc(100% + 4px);
    right: 0;
    width: 19em;
    padding: 4px;
  }
  li,
  p {
    display: flex;
    align-items: baseline;
    justify-content: space-between;
    gap: 10px;
    padding: 5px 8px;
    border-radius: 5px;
    overflow-wrap: anywhere;
  }
  li span {
    flex: none;
  }
  [aria-selected='true'] {
    background: var(--well);
    cursor: pointer;
  }
</style>
