// Runs one op on its plain kernel.
import {
  type Kernel,
  type KernelContext,
  mayTakeSparse,
  sparseRowsOf,
  takesSparse,
} from '@tensorweave/kernels';
import type { Attrs } from '@tensorweave/op-defs';
import type { ShapeRegistry } from '@tensorweave/shape-registry';
import { type DType, isTensor, type Tensor, TensorweaveError } from '@tensorweave/tensor';
import type { Environment } from '../environment.js';
import { nodeError, type Site } from '../errors.js';
import { missingOpsError } from '../lower/missing-ops.js';
import { type Computation, within } from './run.js';

/** One op with its attrs: a node, or an eager call. */
export interface Application extends Site {
  readonly attrs: Attrs;
  readonly outputs: readonly { readonly dtype: DType }[];
  /** For an eager call. A node has the shape functions of its graph. */
  readonly shapes?: ShapeRegistry;
}

export function kernelCall(application: Application, environment: Environment): Computation {
  const { op, attrs, source } = application;
  const kernel = environment.kernels.get(op);
  if (!kernel) throw missingOpsError([op]);
  const untimed: KernelContext = environment.kernelContext(source?.name ?? op, source ?? application);
  const isTrusted = environment.isBuiltIn(op);
  const mayBeSparse = isTrusted && mayTakeSparse(op);

  return (inputs, run) => {
    const { checkDeadline, recorder } = run;
    const context = checkDeadline ? { ...untimed, checkDeadline } : untimed;
    try {
      const start = recorder ? performance.now() : 0;
      // A user's kernel may start runs of its own. A closure here would cost every call, and webpack 5.114 minifies it wrongly.
      const result = isTrusted
        ? (mayBeSparse && hasSparse(inputs) && onRows(application, kernel, inputs, context)) ||
          kernel(inputs, attrs, context)
        : within(run, kernel.bind(undefined, inputs, attrs, context));
      recorder?.([application], 'reference', performance.now() - start);
      const outputs = Array.isArray(result) ? result : [result];
      if (!isTrusted) checkOutputs(application, outputs);
      return outputs;
    } catch (cause) {
      throw nodeError(application, inputs, cause);
    }
  };
}

export function hasSparse(inputs: readonly Tensor[]): boolean {
  for (let i = 0; i < inputs.length; i++) if (sparseRowsOf(inputs[i])) return true;
  return false;
}

/** The kernel's result, computed on the rows of its row-sparse inputs alone, where that is possible. */
function onRows(
  { op, attrs }: Application,
  kernel: Kernel,
  inputs: readonly Tensor[],
  context: KernelContext,
): Tensor | undefined {
  const sparse = takesSparse(op, inputs, sparseRowsOf) ? inputs.map(sparseRowsOf).find(Boolean) : undefined;
  return sparse?.compute(op, inputs, (rows) => kernel(rows, attrs, context) as Tensor);
}

/** A user's kernel is held to its signature, since the kernels after it trust their dtypes. */
function checkOutputs({ outputs: expected, source }: Application, outputs: readonly unknown[]): void {
  const got = outputs.map((output) => (isTensor(output) ? output.dtype : typeof output));
  const hasSignature = source === undefined || source.def !== undefined;
  const isValid = hasSignature
    ? got.length === expected.length && expected.every(({ dtype }, i) => dtype === got[i])
    : got.length >= expected.length && outputs.every(isTensor);
  if (isValid) return;
  throw new TensorweaveError(
    'INTERNAL',
    `the kernel must return tensors (${expected.map(({ dtype }) => (hasSignature ? dtype : 'any')).join(', ')}), got (${got.join(', ')})`,
  );
}
