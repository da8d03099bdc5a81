// The default back end without the pool of threads, as a chunk of its own.
export { wasmOnOneThread as wasm } from '@tensorweave/wasm';
