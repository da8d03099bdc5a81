// Which nodes can be compiled to WebAssembly, and when that is worth it.
import { canLower, estimateWork, type RegionNode } from '@tensorweave/compiler';
import { sizeOf } from '@tensorweave/tensor';
import { hasSimd } from './assembler/features.js';

/** 2 GiB of elements: half of a memory, which leaves room for a node's padded and packed copies. */
const MAX_NODE_SIZE = 2 ** 29;
/** What the plain kernels do in the time that it takes to enter and leave a region, counted in elements. */
const MIN_WORK = 2048;

/** False where WebAssembly or its SIMD is missing, or a content security policy forbids compiling it. */
export function isWasmAvailable(): boolean {
  return hasSimd();
}

/** Whether a node may be part of a region. False also for any invalid node, whose error is for a plain kernel to give. */
export function supports(node: RegionNode): boolean {
  const size = node.inputs.concat(node.outputs).reduce((sum, { dims }) => sum + sizeOf(dims), 0);
  return size <= MAX_NODE_SIZE && canLower(node);
}

/** False for nodes with so little work that the plain kernels are faster. */
export function worthCompiling(nodes: readonly RegionNode[]): boolean {
  let work = 0;
  for (const node of nodes) {
    work += estimateWork(node);
    if (work >= MIN_WORK) return true;
  }
  return false;
}
