import { mount } from 'svelte';
import App from './App.svelte';
import { pageSource } from './source/page.js';
import { serverSource } from './source/server.js';
import './theme.css';

const packed = document.getElementById('pack')?.textContent;
mount(App, { target: document.body, props: { source: packed ? await pageSource(packed) : serverSource() } });
