<script lang="ts">
  import type { Session } from '../../run/session.svelte.js';
  import Among from './Among.svelte';
  import Scene from './Scene.svelte';

  const { session }: { session: Session } = $props();
</script>

<Among boards={session.run.boards.transcript}>
  {#snippet children(board)}<Scene {session} {board} />{/snippet}
</Among>
