<script lang="ts" module>
  const ICONS = {
    back: 'M4 3.5v9M12 3.5v9L6 8z',
    forward: 'M12 3.5v9M4 3.5v9L10 8z',
    play: 'M5 3v10l8-5z',
    pause: 'M4.5 3.5H6v9H4.5zM10 3.5h1.5v9H10z',
    plus: 'M8 3.5v9M3.5 8h9',
    minus: 'M3.5 8h9',
    frame: 'M3 6V3h3M10 3h3v3M13 10v3h-3M6 13H3v-3',
    close: 'm4.5 4.5 7 7m0-7-7 7',
    moon: 'M13.2 9.6A5.5 5.5 0 0 1 6.4 2.8a5.5 5.5 0 1 0 6.8 6.8z',
    sun: 'M8 5.3a2.7 2.7 0 1 0 .01 0zM8 1.5v1M8 13.5v1M1.5 8h1M13.5 8h1M3.4 3.4l.7.7m7.8 7.8.7.7m0-9.2-.7.7m-7.8 7.8-.7.7',
  };
</script>

<script lang="ts">
  interface Props {
    icon: keyof typeof ICONS;
    label: string;
    /** The key that does the same. */
    key?: string;
    /** The one button of a group that stands out. */
    primary?: boolean;
    disabled?: boolean;
    onclick: () => void;
  }
  const { icon, label, key, primary, disabled, onclick }: Props = $props();
</script>

<button
  class={primary ? 'primary' : 'plain'}
  aria-label={label}
  title={key ? `${label} (${key})` : label}
  {disabled}
  {onclick}
>
  <svg viewBox="0 0 16 16" aria-hidden="true"><path d={ICONS[icon]} /></svg>
</button>

<style>
  button {
    display: grid;
    flex: none;
    place-items: center;
    width: 30px;
    padding: 0;
  }
  svg {
    width: 16px;
    fill: none;
    stroke: currentColor;
    stroke-width: 1.5;
    stroke-linecap: round;
    stroke-linejoin: round;
  }
  .primary {
    width: 38px;
    height: 38px;
    border: 0;
    border-radius: 50%;
    color: var(--panel);
    background: var(--ink);
  }
  .primary svg {
    fill: currentColor;
  }
</style>
