// Runs a group of nodes on the engine, or on plain kernels if the engine has no memory for it.
import type { CompiledRegion, Region, RegionNode } from '@tensorweave/compiler';
import { formatDims, isTensor, isTensorweaveError, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import type { Environment } from '../environment.js';
import type { Value } from '../program.js';
import { type Application, kernelCall } from './kernel-call.js';
import { link } from './link.js';
import type { Computation, Run } from './run.js';

/** A region of the runtime's own nodes. */
export interface PlannedRegion extends Region {
  readonly nodes: readonly (RegionNode & Application)[];
}

/** What `regionCall` gives for several nodes that the engine has no room for together. */
export const TOO_LARGE = 'too large';

/** Undefined when the plain kernels should run it: it is too small to gain, or one node too large for the engine. */
export function regionCall(
  region: PlannedRegion,
  environment: Environment,
): Computation | typeof TOO_LARGE | undefined {
  const { engine, alwaysCompiles } = environment;
  if (!engine || !(alwaysCompiles || engine.worthCompiling(region.nodes))) return undefined;
  let compiled: CompiledRegion;
  try {
    compiled = engine.compile(region);
  } catch (error) {
    if (isExhaustion(error) && region.nodes.length > 1) return TOO_LARGE;
    tolerateExhaustion(error);
    return undefined;
  }

  let isChecked = false;
  let fallback: Computation | undefined;
  return (inputs, run) => {
    if (fallback) return fallback(inputs, run);
    try {
      const outputs = run.recorder
        ? runProfiled(compiled, region, engine.name, inputs, run)
        : compiled.run(inputs, undefined, run.checkDeadline);
      if (!isChecked) checkOutputs(outputs, region, engine.name);
      isChecked = true;
      return outputs;
    } catch (error) {
      // A region has no side effects, so it can start again. Which integer is bad is for a plain kernel to say.
      if (isTensorweaveError(error) && error.code === 'OUT_OF_RANGE')
        return onPlainKernels(region, environment)(inputs, run);
      tolerateExhaustion(error);
      fallback = onPlainKernels(region, environment);
      return fallback(inputs, run);
    }
  };
}

function runProfiled(
  compiled: CompiledRegion,
  { nodes }: Region,
  backend: string,
  inputs: readonly Tensor[],
  { recorder, checkDeadline }: Run,
): Tensor[] {
  let hasReported = false;
  const onStep = (fused: readonly RegionNode[], milliseconds: number): void => {
    hasReported = true;
    recorder?.(fused, backend, milliseconds);
  };
  const start = performance.now();
  const outputs = compiled.run(inputs, onStep, checkDeadline);
  if (!hasReported) onStep(nodes, performance.now() - start);
  return outputs;
}

/** The steps after a region trust its dtypes and dims, so an engine is held to them on its first run. */
function checkOutputs(outputs: readonly Tensor[], region: Region, backend: string): void {
  const typeOf = ({ dtype, dims }: Pick<Tensor, 'dtype' | 'dims'>): string => dtype + formatDims(dims);
  const expected = region.outputs.map(typeOf).join(', ');
  const got = Array.isArray(outputs)
    ? outputs.map((output) => (isTensor(output) ? typeOf(output) : typeof output)).join(', ')
    : 'no array';
  if (got === expected) return;
  throw new TensorweaveError(
    'INTERNAL',
    `the ${backend} engine must give tensors (${expected}), got (${got})`,
  );
}

const isExhaustion = (error: unknown): error is TensorweaveError =>
  isTensorweaveError(error) && error.code === 'RESOURCE_EXHAUSTED';

let hasWarned = false;

/** Lets an engine's want of memory pass, with a warning the first time. Any other error is thrown again. */
function tolerateExhaustion(error: unknown): void {
  if (!isExhaustion(error)) throw error;
  if (!hasWarned)
    console.warn(`Tensorweave falls back to its plain kernels, which are slower: ${error.message}.`);
  hasWarned = true;
}

function onPlainKernels({ inputs, nodes, outputs }: PlannedRegion, environment: Environment): Computation {
  const steps = nodes.map((node) => ({
    inputs: node.inputs as Value[],
    outputs: node.outputs as Value[],
    compute: kernelCall(node, environment),
  }));
  return link(inputs as Value[], steps, outputs as Value[]);
}
