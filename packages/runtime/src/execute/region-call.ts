// Runs a group of nodes as generated code, or on plain kernels if the engine has no memory for it.
import { isTensorweaveError } from '@tensorweave/tensor';
import { type CompiledRegion, type Region, type RegionNode, worthCompiling } from '@tensorweave/wasm';
import type { Environment } from '../environment.js';
import { recorder } from '../profile.js';
import type { Value } from '../program.js';
import { type Application, type Computation, kernelCall } from './kernel-call.js';
import { link } from './link.js';

/** A region of the runtime's own nodes. */
export interface PlannedRegion extends Region {
  readonly nodes: readonly (RegionNode & Application)[];
}

let hasWarned = false;

/** Lets an engine's want of memory pass, with a warning the first time. Any other error is thrown again. */
function tolerateExhaustion(error: unknown): void {
  if (!isTensorweaveError(error) || error.code !== 'RESOURCE_EXHAUSTED') throw error;
  if (!hasWarned)
    console.warn(`Tensorweave falls back to its plain kernels, which are slower: ${error.message}.`);
  hasWarned = true;
}

function onPlainKernels({ inputs, nodes, outputs }: PlannedRegion, environment: Environment): Computation {
  const steps = nodes.map((node) => ({
    inputs: node.inputs as Value[],
    outputs: node.outputs as Value[],
    run: kernelCall(node, environment),
  }));
  return link(inputs as Value[], steps, outputs as Value[]);
}

/** Undefined when the plain kernels should run it: it is too small to gain, or too large for the engine's memory. */
export function regionCall(region: PlannedRegion, environment: Environment): Computation | undefined {
  const { engine, alwaysCompiles } = environment;
  if (!engine || !(alwaysCompiles || worthCompiling(region.nodes))) return undefined;
  let compiled: CompiledRegion;
  try {
    compiled = engine.compile(region);
  } catch (error) {
    tolerateExhaustion(error);
    return undefined;
  }

  let fallback: Computation | undefined;
  return (inputs) => {
    if (fallback) return fallback(inputs);
    try {
      return compiled.run(
        inputs,
        recorder && ((nodes, milliseconds) => recorder?.(nodes, 'wasm', milliseconds)),
      );
    } catch (error) {
      tolerateExhaustion(error);
      // A region has no effects, so it can start again.
      fallback = onPlainKernels(region, environment);
      return fallback(inputs);
    }
  };
}
