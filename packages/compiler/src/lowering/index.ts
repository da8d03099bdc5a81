// Lowers a region to primitives, node by node.
import type { Attrs, OpName } from '@tensorweave/op-defs';
import { type DType, errorAt, isInteger, sameDims, sizeOf } from '@tensorweave/tensor';
import type { LoweredRegion } from '../ir/step.js';
import { StepBuilder } from '../ir/step-builder.js';
import { broadcastTo, type View, viewFor } from '../ir/view.js';
import { originsOf } from '../passes/rewrite.js';
import type { Region, RegionNode, RegionValue } from '../region.js';
import type { Target } from '../target.js';
import { array } from './array.js';
import { convolutions } from './convolution.js';
import { floatElementwise, logical } from './elementwise.js';
import { bilinearResize, nearestResize } from './image.js';
import { indexing } from './indexing.js';
import { integerElementwise } from './integer.js';
import { type Lowering, type Lowerings, only } from './lowering.js';
import { matmul } from './matmul.js';
import { normalization } from './normalization.js';
import { pooling } from './pooling.js';
import { logicalReductions, reductions, searches } from './reduction.js';

interface Family {
  readonly lowerings: Lowerings;
  /** What an op's `T` attr and its outputs may be. */
  readonly dtypes: readonly DType[];
  /** Whether the work is that of a matrix product, and so far more than the size of the data. */
  readonly isProduct?: true;
}

const FLOATS: readonly DType[] = ['float32'];
const FOUR_BYTES: readonly DType[] = ['float32', 'int32', 'bool'];

const FAMILIES: readonly Family[] = [
  { lowerings: floatElementwise, dtypes: FLOATS },
  { lowerings: array, dtypes: FOUR_BYTES },
  { lowerings: matmul, dtypes: FLOATS, isProduct: true },
  { lowerings: convolutions, dtypes: FLOATS, isProduct: true },
  { lowerings: normalization, dtypes: FLOATS },
  { lowerings: reductions, dtypes: FLOATS },
  { lowerings: pooling, dtypes: FLOATS },
  { lowerings: logical, dtypes: FOUR_BYTES },
  { lowerings: logicalReductions, dtypes: FOUR_BYTES },
  { lowerings: integerElementwise, dtypes: ['int32'] },
  { lowerings: indexing, dtypes: FOUR_BYTES },
  { lowerings: nearestResize, dtypes: FOUR_BYTES },
  { lowerings: searches, dtypes: ['float32', 'int32', 'int64'] },
  // Narrow integers are widened as they are copied in.
  { lowerings: bilinearResize, dtypes: ['float32', 'int32', 'uint8'] },
];

export const familyOf = (op: string): Family | undefined =>
  FAMILIES.find(({ lowerings }) => Object.hasOwn(lowerings, op));

/** The lowering for a node's op and dtypes. It may still refuse the node's attrs or shapes. */
export function loweringOf({ op, attrs, outputs }: RegionNode): Lowering<Attrs> | undefined {
  const family = FAMILIES.find(
    ({ lowerings, dtypes }) =>
      Object.hasOwn(lowerings, op) &&
      dtypes.includes((attrs.T as DType | undefined) ?? 'float32') &&
      outputs.every(({ dtype }) => dtypes.includes(dtype)),
  );
  return family?.lowerings[op as OpName] as Lowering<unknown> | undefined;
}

/** Steps are never empty, so the only empty tensors allowed are lists such as `axes`, and batch norm's unused slots. */
function hasEmptyData({ op, inputs, outputs }: RegionNode): boolean {
  const used = op.startsWith('FusedBatchNorm')
    ? [...inputs.slice(0, 3), outputs[0]]
    : [...inputs, ...outputs];
  return used.some(({ dims, dtype, constant }) => sizeOf(dims) === 0 && !(constant && isInteger(dtype)));
}

/** Adds the steps of one node, and gives a view of each output. Throws for a node that is not supported. */
export function lowerNode(b: StepBuilder, node: RegionNode, inputs: View[]): View[] {
  const { attrs, outputs } = node;
  const lowering = loweringOf(node);
  only(lowering && !hasEmptyData(node));
  b.nodes = originsOf(node);
  const views = [lowering(b, inputs, attrs, outputs[0].dims)].flat();
  return outputs.map(({ dims }, i) => {
    // A lowering leaves out the outputs that TensorFlow reserves for other devices.
    const view = views[i] ?? broadcastTo(b.map(0), dims);
    only(sameDims(view.dims, dims));
    return view;
  });
}

export const loweringError = ({ op, name }: RegionNode, cause: unknown): Error =>
  errorAt(`lowering ${op} "${name}"`, cause, { fallback: 'INTERNAL' });

export function lower(region: Region, target?: Target): LoweredRegion {
  const b = new StepBuilder(target?.copyCost);
  const views = new Map<RegionValue, View>();
  const viewOf = (value: RegionValue): View => {
    const view = views.get(value) ?? viewFor(value);
    views.set(value, view);
    return view;
  };
  const inputs = region.inputs.map(viewOf);
  const isOutput = new Set(region.outputs);
  const results = new Map<RegionValue, View>();
  for (const node of region.nodes) {
    try {
      for (const [i, view] of lowerNode(b, node, node.inputs.map(viewOf)).entries()) {
        const output = node.outputs[i];
        views.set(output, view);
        if (isOutput.has(output)) results.set(output, b.contiguous(view));
      }
    } catch (error) {
      throw loweringError(node, error);
    }
  }
  const fault = b.faults.length > 0 ? b.faults.reduce((any, next) => b.map(['or', any, next])) : undefined;
  return {
    inputs,
    fault,
    steps: b.steps,
    outputs: region.outputs.map((value) => results.get(value) ?? viewOf(value)),
  };
}
