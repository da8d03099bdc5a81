// Runs one op whose sizes are known only when it is called: large float32 work on the engine, the rest plainly.

import type { RegionNode, RegionValue } from '@tensorweave/compiler';
import { mayTakeSparse, sparseRowsOf, takesSparse } from '@tensorweave/kernels';
import { traitsOf } from '@tensorweave/op-defs';
import type { Tensor } from '@tensorweave/tensor';
import type { Environment } from '../environment.js';
import { outputDims } from '../passes/infer-dims.js';
import { worksOnRows } from '../passes/keep-sparse.js';
import { constantValue, newValue, type Value } from '../program.js';
import { type Application, hasSparse, kernelCall } from './kernel-call.js';
import { regionCall } from './region-call.js';
import { leastRecent, Replacement, type Used } from './replacement.js';
import type { Computation } from './run.js';
import { PLANNING_WORK, workOf } from './work.js';

/** With fewer input elements, finding the compiled code costs more than it saves. */
const MIN_ELEMENTS = 256;
/** An eager op stands for all its uses in a program, and so meets more shapes than a node. */
const MAX_COMPILED_SHAPES = { node: 64, eager: 2048 };
/** An integer input up to this size is taken to be axes, a shape or paddings, which generated code builds in. */
const MAX_PARAMETER_SIZE = 16;

/** Indices and labels differ from call to call, however few they are. */
const isParameter = ({ dtype, size }: Tensor, op: string, position: number): boolean =>
  (dtype === 'int32' || dtype === 'int64') &&
  size <= MAX_PARAMETER_SIZE &&
  !(position === 1 && traitsOf(op).checksIntegers);

function isLarge(inputs: readonly Tensor[]): boolean {
  let elements = 0;
  for (let i = 0; i < inputs.length; i++) if (inputs[i].dtype === 'float32') elements += inputs[i].size;
  return elements >= MIN_ELEMENTS;
}

/** `constants` has an item for each input that is the same on every call. */
export function dispatch(
  application: Application,
  environment: Environment,
  constants: readonly (Tensor | undefined)[] = [],
): Computation {
  const plain = kernelCall(application, environment);
  const { engine, alwaysCompiles } = environment;
  if (!engine || !environment.isBuiltIn(application.op)) return plain;

  const capacity = application.source ? MAX_COMPILED_SHAPES.node : MAX_COMPILED_SHAPES.eager;
  const byShapes = new Map<string, Used & { readonly key: string; readonly compute: Computation }>();
  const replacement = new Replacement();

  function onMiss(key: string, inputs: readonly Tensor[]): Computation {
    if (byShapes.size >= capacity && replacement.admits(key, byShapes.values()))
      byShapes.delete(leastRecent(byShapes.values()).key);
    const hasRoom = byShapes.size < capacity;
    const node = sizedNode(application, inputs, constants);
    const isWorthIt = node && (hasRoom || alwaysCompiles || workOf(node) >= 2 * PLANNING_WORK);
    const compute = (isWorthIt && !worksOnRows(node) && compile(node, environment)) || plain;
    if (hasRoom) byShapes.set(key, { key, compute, lastUsed: replacement.now });
    return compute;
  }

  const { op } = application;
  return (inputs, run) => {
    if (!isLarge(inputs) && !alwaysCompiles) return plain(inputs, run);
    if (hasSparse(inputs) && mayTakeSparse(op) && takesSparse(op, inputs, sparseRowsOf))
      return plain(inputs, run);
    const key = inputs
      .map((input, i) => (isParameter(input, op, i) ? `${input.dims}=${input.values}` : input.dims))
      .join(' ');
    const known = byShapes.get(key);
    if (known) known.lastUsed = replacement.now;
    return (known?.compute ?? onMiss(key, inputs))(inputs, run);
  };
}

/** The op as a node for inputs like `sample`, unless the dims of its outputs depend on data. */
function sizedNode(
  application: Application,
  sample: readonly Tensor[],
  constants: readonly (Tensor | undefined)[],
): (RegionNode & Application) | undefined {
  const { op, attrs, name = '', source } = application;
  const inputs = sample.map((input, i) =>
    constants[i] || isParameter(input, op, i) ? constantValue(input) : newValue(input.dtype, input.dims),
  ) as (Value & RegionValue)[];
  const dims = outputDims(application, inputs);
  if (!dims?.every((known) => known !== undefined)) return undefined;
  const outputs = application.outputs.map(({ dtype }, i) => ({ dtype, dims: dims[i] }));
  return { name, op, attrs, source, inputs, outputs };
}

function compile(node: RegionNode & Application, environment: Environment): Computation | undefined {
  if (!environment.engine?.supports(node)) return undefined;
  const { inputs, outputs } = node;
  const isVariable = inputs.map(({ constant }) => !constant);
  const compute = regionCall(
    { inputs: inputs.filter((_, i) => isVariable[i]), nodes: [node], outputs },
    environment,
  ) as Computation | undefined;
  if (!compute || !isVariable.includes(false)) return compute;
  return (args, run) =>
    compute(
      args.filter((_, i) => isVariable[i]),
      run,
    );
}
