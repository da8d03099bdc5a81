// What a back end needs to answer a `Selector`'s questions: which nodes can be lowered, and how much work each is.
import { traitsOf } from '@tensorweave/op-defs';
import { checkTensorSize, isTensorweaveError, sizeOf } from '@tensorweave/tensor';
import { StepBuilder } from './ir/step-builder.js';
import { type View, viewFor } from './ir/view.js';
import { familyOf, loweringError, loweringOf, lowerNode } from './lowering/index.js';
import type { RegionNode, RegionValue } from './region.js';

/** A lowering's own `only`, the geometry that it shares with the kernels, and the limit on a tensor's size. */
const REFUSALS = ['UNIMPLEMENTED', 'INVALID_ARGUMENT', 'RESOURCE_EXHAUSTED'];

/** Whether a lowering refuses depends only on dims and constants, so a dry run need not build the loops. */
class DryRun extends StepBuilder {
  override store(target: View): View {
    return target;
  }
}

/**
 * Whether `scheduleRegion` takes a node. False also for an invalid one, whose error is for a plain kernel to give.
 * A bug in a lowering is thrown as `INTERNAL`, and not taken for a refusal.
 */
export function canLower(node: RegionNode): boolean {
  if (!loweringOf(node)) return false;
  try {
    for (const { dtype, dims } of node.outputs) checkTensorSize(dtype, sizeOf(dims));
    lowerNode(new DryRun(), node, node.inputs.map(viewFor));
    return true;
  } catch (error) {
    if (isTensorweaveError(error) && REFUSALS.includes(error.code)) return false;
    throw loweringError(node, error);
  }
}

/** What it costs the plain kernels to run a node at all, counted in elements. */
const WORK_PER_NODE = 128;
/** A node on a few scalars would have to run hundreds of times to repay its compilation. */
const MIN_NODE_SIZE = 16;

/** The plain kernels share or block-copy the storage for these, which copying in and out cannot beat. */
const BLOCK_COPIES = [
  'Reshape',
  'ExpandDims',
  'Squeeze',
  'Fill',
  'ZerosLike',
  'OnesLike',
  'Concat',
  'ConcatV2',
  'Pack',
  'Unpack',
  'Split',
  'SplitV',
  'Slice',
  'StridedSlice',
  'Gather',
  'GatherV2',
  'GatherNd',
  'OneHot',
];

/** For each element of these, the plain kernels call a function such as `Math.exp`. */
const COSTLY = { ops: /Softmax|^(Exp|Log|Tanh|Erfc?|Sigmoid|Softplus|Elu|Selu|Sin|Cos|Pow)$/, work: 8 };

const totalSize = (values: readonly RegionValue[]): number =>
  values.reduce((sum, { dims }) => sum + sizeOf(dims), 0);

/** Roughly how much work of the plain kernels it saves to compile a node, in operations on one element. */
export function estimateWork({ op, inputs, outputs }: RegionNode): number {
  if (traitsOf(op).isIdentity || BLOCK_COPIES.includes(op)) return 0;
  const [read, written] = [totalSize(inputs), totalSize(outputs)];
  if (read + written < MIN_NODE_SIZE) return 0;
  // For square matrices this is the number of multiplications, and for others it is near enough.
  if (familyOf(op)?.isProduct) return WORK_PER_NODE + read * Math.sqrt(written);
  return WORK_PER_NODE + Math.max(read, written) * (COSTLY.ops.test(op) ? COSTLY.work : 1);
}
