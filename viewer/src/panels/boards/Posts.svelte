<script lang="ts">
  import type { Session } from '../../run/session.svelte.js';
  import Among from './Among.svelte';
  import Platform from './Platform.svelte';

  const { session }: { session: Session } = $props();
</script>

<Among boards={session.run.boards.posts}>
  {#snippet children(board)}<Platform {session} {board} />{/snippet}
</Among>
