import { trials } from './trials.js';

const [name, ...given] = JSON.parse(process.argv[2]) as [keyof typeof trials, ...never[]];
console.log(JSON.stringify(await (trials[name] as (...values: never[]) => Promise<unknown>)(...given)));
