<script lang="ts">
  interface Props {
    title: string;
    detail?: string;
    role?: 'status' | 'alert';
    retry?: () => void;
  }
  const { title, detail, role = 'status', retry }: Props = $props();
</script>

<div {role}>
  <h2>{title}</h2>
  {#if detail}<p>{detail}</p>{/if}
  {#if retry}<button onclick={retry}>Try again</button>{/if}
</div>

<style>
  div {
    display: grid;
    gap: 8px;
    justify-items: center;
    max-width: 36rem;
    margin: auto;
    padding: 24px;
    text-align: center;
    /* The delay keeps a quick load from flashing. */
    animation: appear 0.15s 0.15s both;
  }
  h2 {
    font-size: 1.1rem;
  }
  [role='alert'] h2 {
    color: var(--alarm);
  }
  p {
    color: var(--muted);
    white-space: pre-wrap;
    overflow-wrap: anywhere;
  }
  @keyframes appear {
    from {
      opacity: 0;
    }
  }
</style>
