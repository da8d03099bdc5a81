// Runs one op whose sizes are known only when it is called: large float32 work on the engine, the rest plainly.

import type { RegionValue } from '@tensorweave/compiler';
import type { Tensor } from '@tensorweave/tensor';
import type { Environment } from '../environment.js';
import { outputDims } from '../passes/infer-dims.js';
import { constantValue, newValue, type Value } from '../program.js';
import { type Application, kernelCall } from './kernel-call.js';
import { regionCall } from './region-call.js';
import type { Computation } from './run.js';

/** With fewer input elements, finding the compiled code costs more than it saves. */
const MIN_ELEMENTS = 256;
const MAX_COMPILED_SHAPES = 64;
/** An integer input up to this size is taken to be axes, a shape or paddings, which generated code builds in. */
const MAX_PARAMETER_SIZE = 16;

const isParameter = ({ dtype, size }: Tensor): boolean =>
  (dtype === 'int32' || dtype === 'int64') && size <= MAX_PARAMETER_SIZE;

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

  const byShapes = new Map<string, Computation>();
  return (inputs, run) => {
    if (!isLarge(inputs) && !alwaysCompiles) return plain(inputs, run);
    const key = inputs
      .map((input) => (isParameter(input) ? `${input.dims}=${input.values}` : input.dims))
      .join(' ');
    let computation = byShapes.get(key);
    if (!computation) {
      if (byShapes.size >= MAX_COMPILED_SHAPES) byShapes.clear();
      computation = compileFor(application, inputs, constants, environment) ?? plain;
      byShapes.set(key, computation);
    }
    return computation(inputs, run);
  };
}

function compileFor(
  application: Application,
  sample: readonly Tensor[],
  constants: readonly (Tensor | undefined)[],
  environment: Environment,
): Computation | undefined {
  const { op, attrs, name = '', source } = application;
  const inputs = sample.map((input, i) =>
    constants[i] || isParameter(input) ? constantValue(input) : newValue(input.dtype, input.dims),
  ) as (Value & RegionValue)[];
  const dims = outputDims(application, inputs);
  if (!dims?.every((known) => known !== undefined)) return undefined;
  const outputs = application.outputs.map(({ dtype }, i) => ({ dtype, dims: dims[i] }));
  const node = { name, op, attrs, source, inputs, outputs };
  if (!environment.engine?.supports(node)) return undefined;

  const isVariable = inputs.map(({ constant }) => !constant);
  const compute = regionCall(
    { inputs: inputs.filter((_, i) => isVariable[i]), nodes: [node], outputs },
    environment,
  );
  if (!compute || !isVariable.includes(false)) return compute;
  return (args, run) =>
    compute(
      args.filter((_, i) => isVariable[i]),
      run,
    );
}
