// The default back end, as a chunk of its own.
export { wasm } from '@tensorweave/wasm';
