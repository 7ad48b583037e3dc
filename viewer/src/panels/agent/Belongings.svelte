<script lang="ts">
  import type { AgentState, Names } from '../../../../engine/server/protocol.js';
  import { formatCount } from '../../format.js';
  import type { Session } from '../../run/session.svelte.js';
  import Value from '../../ui/Value.svelte';

  /** The rows of one table that are about an agent, such as its memories. */
  const {
    session,
    id,
    rows,
    names,
  }: { session: Session; id: number; rows: AgentState['tables'][number]; names: Names } = $props();

  /** A row's longest text leads. Links to other rows, and to the agent itself, say nothing here. */
  const cards = $derived(
    rows.rows.map((row) => {
      const parts = rows.headings
        .map((heading, at) => ({ ...heading, value: row.cells[at] }))
        .filter(
          ({ value, refers }) => value !== null && value !== '' && (!refers || (refers === 'agents' && value !== id)),
        );
      const length = ({ value }: (typeof parts)[number]) => (typeof value === 'string' ? value.length : 0);
      const lead = parts
        .filter(length)
        .sort((a, b) => length(b) - length(a))
        .at(0);
      return { id: row.id, lead, rest: parts.filter((part) => part !== lead) };
    }),
  );
</script>

<ul>
  {#each cards as { id, lead, rest } (id)}
    <li>
      {#if lead}<p title={lead.name}><Value {session} value={lead.value} {names} /></p>{/if}
      <p class="pairs">
        {#each rest as { name, value, refers } (name)}<span>
            <i>{name}</i>
            <Value {session} {value} {refers} {names} />
          </span>{/each}
      </p>
    </li>
  {/each}
</ul>
{#if rows.total > cards.length}
  <p class="aside">
    The latest {cards.length}.
    <button class="link" onclick={() => session.open('tables', { table: rows.table, agent: id })}>
      See all {formatCount(rows.total)}
    </button>
  </p>
{/if}

<style>
  ul {
    display: grid;
    gap: 10px;
  }
  li {
    padding-left: 10px;
    border-left: 2px solid var(--rule);
  }
</style>
