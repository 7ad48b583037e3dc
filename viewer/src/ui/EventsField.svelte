<script lang="ts">
  /** A scenario's events, as YAML. */
  let { value = $bindable(), required = false }: { value: string; required?: boolean } = $props();
</script>

<label class="stack">
  Events to inject, as in a scenario
  <textarea rows="3" {required} spellcheck="false" placeholder={'- { share: 0.1, remove: true }'} bind:value></textarea>
</label>

<style>
  label {
    color: var(--muted);
  }
  textarea {
    height: auto;
    padding: 7px 9px;
    font:
      0.92em/1.5 ui-monospace,
      monospace;
    resize: vertical;
  }
</style>
