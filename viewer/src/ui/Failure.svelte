<script lang="ts">
  const { message }: { message: string | undefined } = $props();
</script>

{#if message}<p role="alert" class="prose">{message}</p>{/if}

<style>
  p {
    margin: 6px 0;
    color: var(--alarm);
  }
</style>
