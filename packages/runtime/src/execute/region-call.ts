// Runs a group of nodes as generated WebAssembly.
import { isTensorweaveError } from '@tensorweave/tensor';
import { type Region, worthCompiling } from '@tensorweave/wasm';
import type { Environment } from '../environment.js';
import { recorder } from '../profile.js';
import type { Computation } from './kernel-call.js';

/** Undefined when the plain kernels should run it: it is too small to gain, or too large for WebAssembly's memory. */
export function regionCall(region: Region, { engine, alwaysCompiles }: Environment): Computation | undefined {
  if (!engine || !(alwaysCompiles || worthCompiling(region.nodes))) return undefined;
  try {
    const compiled = engine.compile(region);
    return (inputs) =>
      compiled.run(inputs, recorder && ((nodes, milliseconds) => recorder?.(nodes, 'wasm', milliseconds)));
  } catch (error) {
    if (isTensorweaveError(error) && error.code === 'RESOURCE_EXHAUSTED') return undefined;
    throw error;
  }
}
