// Makes the two kinds of context, and moves tensors into and out of them.
import { baseDType, type DType, invalidArgument, isTensor, type Tensor } from '@tensorweave/tensor';
import {
  type ClosedFunction,
  convertToTensor,
  type ExecutionContext,
  GraphContext,
  ImmediateContext,
  type ImmediateContextOptions,
  type OpExecutor,
  type TensorHandle,
  type TensorLike,
  Variable,
} from '@tensorweave/unified-api';
import { CONTEXT_OPTIONS, checkOptions } from './options.js';

/** A back end whose results come later, such as one on a GPU or in a worker. It need not extend any class. */
export interface AsyncExecutionContext
  extends OpExecutor<PromiseLike<readonly Tensor[]>>,
    Pick<ExecutionContext, 'graphOptions'> {
  /** Runs a whole function, with `useFunction`. Without it, the function's ops are awaited one by one. */
  runFunction?(fn: ClosedFunction, inputs: readonly Tensor[]): PromiseLike<readonly Tensor[]>;
}

/** A new context that runs ops at once. Where `options` are silent it follows `configure`. */
export function buildImmediateExecutionContext(options: ImmediateContextOptions = {}): ImmediateContext {
  checkOptions(options, 'buildImmediateExecutionContext', CONTEXT_OPTIONS);
  return new ImmediateContext(options);
}

/** A new context that traces ops into a function of this name. Its `finalize` gives the function. */
export function buildFunction(name: string): GraphContext {
  if (typeof name !== 'string' || name === '')
    throw invalidArgument(`buildFunction takes the function's name, got ${JSON.stringify(name)}`);
  return new GraphContext(name);
}

/** A model's inputs as tensors of the current context. */
export function convertInputs(inputs: readonly TensorLike[]): Tensor[] {
  if (!Array.isArray(inputs)) throw invalidArgument(`the inputs must be an array, got ${String(inputs)}`);
  return inputs.map((input) => convertToTensor(input));
}

/** Adds a parameter to a tracing context for each input, with its dtype, its shape and any handle data. */
export function createParamsForInputs(ctx: ExecutionContext, inputs: readonly TensorLike[]): Tensor[] {
  if (!(ctx instanceof GraphContext))
    throw invalidArgument('createParamsForInputs takes a tracing context, such as buildFunction gives');
  return convertInputs(inputs).map((input: TensorHandle) => {
    const handleData = 'handleData' in input ? input.handleData : undefined;
    return convertToTensor(ctx.addParameter(baseDType(input.dtype) as DType, input.shape, { handleData }));
  });
}

/** The value of an eager tensor or of a variable. A traced tensor has none, and is refused. */
export function getValue(handle: TensorHandle | Variable | null | undefined): Tensor {
  const value: TensorHandle | null | undefined = handle instanceof Variable ? handle.read() : handle;
  if (isTensor(value)) return value;
  if (value?.op === undefined) throw invalidArgument(`expected a tensor or a variable, got ${String(value)}`);
  throw invalidArgument(
    `"${value.name}" is a traced tensor, which has no value; return it from the model, and read what runModel gives`,
  );
}
