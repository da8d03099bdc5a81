// The one place where the runtime names a back end. Everything else is handed this value, and knows it as an `Engine`.
export { wasm as defaultEngine } from '@tensorweave/wasm';
