<script lang="ts">
  import { onMount } from 'svelte';
  import type { SeatArgument } from '../../../engine/server/protocol.js';

  /** `onvalue` gets `undefined` for what is left blank. */
  const { argument, onvalue }: { argument: SeatArgument; onvalue: (value: unknown) => void } = $props();

  const { name, description, type, optional, min, max, length, options = [] } = $derived(argument);
  const required = $derived(!optional);
  const bounds = $derived([min !== undefined && `at least ${min}`, max !== undefined && `at most ${max}`]);
  const hint = $derived(
    [optional && 'optional', ...bounds, type === 'vector' && `${length} numbers, with commas between`]
      .filter(Boolean)
      .join(', '),
  );

  function read(text: string): unknown {
    if (text === '') return type === 'text' && required ? '' : undefined;
    if (type === 'flag') return text === 'yes';
    if (type === 'vector') return text.split(',').map((part) => (part.trim() === '' ? null : Number(part)));
    return type === 'number' || type === 'integer' ? Number(text) : text;
  }
  const oninput = ({ currentTarget }: { currentTarget: { value: string } }) => onvalue(read(currentTarget.value));

  // A text that must be given may still be empty.
  onMount(() => onvalue(read('')));
</script>

<label class="stack">
  <span class="aside">{name.replaceAll('_', ' ')}{hint && ` (${hint})`}{description && `: ${description}`}</span>
  {#if type === 'choice' || type === 'flag'}
    <select {required} {oninput}>
      <option value="">Choose…</option>
      {#each type === 'flag' ? ['yes', 'no'] : options as option (option)}<option value={option}>
          {option}
        </option>{/each}
    </select>
  {:else if type === 'text'}
    <textarea rows="2" maxlength="4000" {oninput}></textarea>
  {:else if type === 'vector'}
    <input type="text" {required} {oninput} />
  {:else}
    <input type="number" step={type === 'integer' ? 1 : 'any'} {min} {max} {required} {oninput} />
  {/if}
</label>

<style>
  label {
    padding: 0 11px 11px 33px;
  }
  textarea {
    padding-block: 7px;
    resize: vertical;
  }
</style>
