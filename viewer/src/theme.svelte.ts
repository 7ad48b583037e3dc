import { MediaQuery } from 'svelte/reactivity';

const prefersDark = new MediaQuery('prefers-color-scheme: dark');
let chosen = $state<boolean>();

/** Light or dark: the system's choice, until the user makes another. */
export const theme = {
  get dark(): boolean {
    return chosen ?? prefersDark.current;
  },
  toggle() {
    chosen = !this.dark;
  },
};
