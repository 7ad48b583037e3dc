<script lang="ts">
  import { onMount } from 'svelte';
  import type { SeatChoice, SeatSituation } from '../../../engine/server/protocol.js';
  import Argument from './Argument.svelte';

  interface Props {
    situation: SeatSituation;
    /** Which of the turn's actions in this mechanic it is, from 0. */
    place: number;
    choice: SeatChoice | undefined;
  }
  let { situation, place, choice = $bindable() }: Props = $props();

  const group = $props.id();
  const { mechanic, actions, abstain } = $derived(situation);
  const choose = (action: string) => (choice = { mechanic, action, arguments: {} });

  // Nothing may be sent by default, so an action is chosen beforehand only if it is the one way and needs a value.
  onMount(() => {
    const needsValue = actions[0].arguments.some(({ type, optional }) => !optional && type !== 'text');
    if (place === 0 && !abstain && actions.length === 1 && needsValue) choose(actions[0].name);
  });
</script>

<fieldset>
  <legend class="eyebrow">{place === 0 ? 'Your choice' : 'And then'}</legend>
  {#each actions as { name, description, arguments: takes } (name)}
    <div>
      <label>
        <input type="radio" name={group} required checked={choice?.action === name} onchange={() => choose(name)} />
        <span class="prose"><strong>{name.replaceAll('_', ' ')}</strong> {description}</span>
      </label>
      {#if choice?.action === name}
        {#each takes as argument (argument.name)}
          <Argument {argument} onvalue={(value) => (choice!.arguments![argument.name] = value)} />
        {/each}
      {/if}
    </div>
  {/each}
  {#if abstain || place > 0}
    <div>
      <label>
        <input type="radio" name={group} required checked={place > 0} onchange={() => (choice = undefined)} />
        <span class="prose">{place > 0 ? 'Nothing more.' : abstain}</span>
      </label>
    </div>
  {/if}
</fieldset>

<style>
  fieldset {
    display: grid;
    gap: 6px;
    min-width: 0;
    margin: 0;
    padding: 0;
    border: 0;
  }
  legend {
    padding: 0 0 6px;
  }
  div {
    border: 1px solid var(--rule);
    border-radius: var(--radius);
  }
  div:has(input[type='radio']:checked) {
    border-color: var(--accent);
  }
  label {
    display: flex;
    align-items: baseline;
    gap: 9px;
    padding: 9px 11px;
    cursor: pointer;
  }
  input {
    flex: none;
    margin: 0;
    accent-color: var(--accent);
    translate: 0 1px;
  }
  strong {
    margin-right: 4px;
  }
</style>
