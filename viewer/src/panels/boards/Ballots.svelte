<script lang="ts">
  import type { Session } from '../../run/session.svelte.js';
  import Among from './Among.svelte';
  import Assembly from './Assembly.svelte';

  const { session }: { session: Session } = $props();
</script>

<Among boards={session.run.boards.ballots.toSorted((a, b) => +b.constitution - +a.constitution)}>
  {#snippet children(board)}<Assembly {session} {board} />{/snippet}
</Among>
