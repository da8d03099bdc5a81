// The `tensorweave` command, as a function.
export { main } from './main.js';
export type { OutputStream, Streams } from './terminal.js';
