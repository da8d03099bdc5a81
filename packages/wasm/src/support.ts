// Which nodes can be compiled, and when that is worth it.
import { checkTensorSize, sizeOf } from '@tensorweave/tensor';
import { hasSimd } from './assembler/features.js';
import { StepBuilder } from './ir/step-builder.js';
import { viewFor } from './ir/view.js';
import { hasLowering, lowerNode } from './lowering/index.js';
import type { RegionNode, RegionValue } from './region.js';

/** 2 GiB of elements: half of a memory, which leaves room for a node's padded and packed copies. */
const MAX_NODE_SIZE = 2 ** 29;
/** What the plain kernels do in the time that it takes to enter and leave a region, counted in elements. */
const MIN_WORK = 2048;
/** What it costs the plain kernels to run a node at all, likewise. */
const WORK_PER_NODE = 128;

/** A node on a few scalars would have to run hundreds of times to repay its compilation. */
const MIN_NODE_SIZE = 16;

/** The plain kernels share or block-copy the storage for these, which copying in and out cannot beat. */
const COPIES =
  /^(Identity|Snapshot|StopGradient|PreventGradient|Reshape|ExpandDims|Squeeze|Fill|ZerosLike|OnesLike|Concat|Pack|Unpack|Split|Slice|StridedSlice)(V2?)?$/;

/** False where WebAssembly or its SIMD is missing, or a content security policy forbids compiling it. */
export function isWasmAvailable(): boolean {
  return hasSimd();
}

const totalSize = (values: readonly RegionValue[]): number =>
  values.reduce((sum, { dims }) => sum + sizeOf(dims), 0);

/** Whether a node may be part of a region. False also for any invalid node, whose error is for a plain kernel to give. */
export function supports(node: RegionNode): boolean {
  if (!hasLowering(node) || totalSize(node.inputs) + totalSize(node.outputs) > MAX_NODE_SIZE) return false;
  try {
    for (const { dtype, dims } of node.outputs) checkTensorSize(dtype, sizeOf(dims));
    lowerNode(new StepBuilder(), node, node.inputs.map(viewFor));
    return true;
  } catch {
    return false;
  }
}

function workOf({ op, inputs, outputs }: RegionNode): number {
  if (COPIES.test(op)) return 0;
  const [read, written] = [totalSize(inputs), totalSize(outputs)];
  if (read + written < MIN_NODE_SIZE) return 0;
  // For square matrices this is the number of multiplications, and for others it is near enough.
  const isProduct = /MatMul|Conv|Einsum/.test(op);
  return WORK_PER_NODE + (isProduct ? read * Math.sqrt(written) : Math.max(read, written));
}

/** False for nodes with so little work that the plain kernels are faster. */
export function worthCompiling(nodes: readonly RegionNode[]): boolean {
  let work = 0;
  for (const node of nodes) {
    work += workOf(node);
    if (work >= MIN_WORK) return true;
  }
  return false;
}
