// Ops that a program needs and has no kernel for.
import type { KernelRegistry } from '@tensorweave/kernels';
import { TensorweaveError } from '@tensorweave/tensor';
import { CHECK_DTYPE, MERGE, type Program, SWITCH } from '../program.js';

const NEEDS_NO_KERNEL = new Set([SWITCH, MERGE, CHECK_DTYPE]);

/** The names of all such ops, in the program or in anything that it calls, sorted. */
export function missingOps(program: Program, kernels: KernelRegistry): string[] {
  const ops = new Set<string>();
  const programs = new Set([program]);
  for (const { nodes } of programs) {
    for (const { op, bodies } of nodes) {
      if (bodies) for (const body of bodies) programs.add(body);
      else ops.add(op);
    }
  }
  return [...ops].filter((op) => !NEEDS_NO_KERNEL.has(op) && !kernels.has(op)).sort();
}

/** For an op of one's own whose name finds only the kernel of one of TensorFlow's. */
export function ownOpError(op: string): TensorweaveError {
  return new TensorweaveError(
    'UNIMPLEMENTED',
    `there is no kernel for your own op ${op}, only for TensorFlow's of that name. Pass yours in the option "kernels".`,
  );
}

export function missingOpsError(ops: readonly string[]): TensorweaveError {
  const subject = ops.length === 1 ? `op ${ops[0]}` : `${ops.length} ops: ${ops.join(', ')}`;
  return new TensorweaveError(
    'UNIMPLEMENTED',
    `there is no kernel for ${subject}. You can add your own with standardKernels.register().`,
  );
}
