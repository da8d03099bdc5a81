// Lowers a region to a program of primitives, node by node.
import type { Attrs } from '@tensorweave/op-defs';
import { type DType, errorAt, isInteger, sameDims, sizeOf } from '@tensorweave/tensor';
import type { Program } from '../ir/step.js';
import { StepBuilder } from '../ir/step-builder.js';
import { broadcastTo, type View, viewFor } from '../ir/view.js';
import { originsOf } from '../passes/rewrite.js';
import type { Region, RegionNode, RegionValue } from '../region.js';
import { array } from './array.js';
import { convolutions } from './convolution.js';
import { floatElementwise, logical } from './elementwise.js';
import { bilinearResize, nearestResize } from './image.js';
import { type Lowering, type Lowerings, only } from './lowering.js';
import { matmul } from './matmul.js';
import { normalization } from './normalization.js';
import { pooling } from './pooling.js';
import { reductions, searches } from './reduction.js';

interface Entry {
  readonly lower: Lowering<Attrs>;
  /** What the op's `T` attr and its outputs may be. */
  readonly dtypes: readonly DType[];
}

function entries(dtypes: readonly DType[], families: readonly Lowerings[]): [string, Entry][] {
  return families.flatMap((family) =>
    Object.entries(family).map(([op, lower]): [string, Entry] => [
      op,
      { lower: lower as Lowering<unknown>, dtypes },
    ]),
  );
}

const LOWERINGS = new Map([
  ...entries(['float32'], [floatElementwise, reductions, normalization, matmul, convolutions, pooling]),
  ...entries(['float32', 'int32', 'bool'], [array, logical, nearestResize]),
  ...entries(['float32', 'int32', 'int64'], [searches]),
  // Narrow integers are widened as they are copied in.
  ...entries(['float32', 'int32', 'uint8'], [bilinearResize]),
]);

/** A quick test, which most nodes that cannot be lowered fail. */
export function hasLowering({ op, attrs, outputs }: RegionNode): boolean {
  const dtypes = LOWERINGS.get(op)?.dtypes ?? [];
  return (
    dtypes.includes((attrs.T as DType | undefined) ?? 'float32') &&
    outputs.every(({ dtype }) => dtypes.includes(dtype))
  );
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
  const { op, attrs, outputs } = node;
  only(hasLowering(node) && !hasEmptyData(node));
  b.nodes = originsOf(node);
  const views = [(LOWERINGS.get(op) as Entry).lower(b, inputs, attrs, outputs[0].dims)].flat();
  return outputs.map(({ dims }, i) => {
    // A lowering leaves out the outputs that TensorFlow reserves for other devices.
    const view = views[i] ?? broadcastTo(b.map(0), dims);
    only(sameDims(view.dims, dims));
    return view;
  });
}

export function lower(region: Region): Program {
  const b = new StepBuilder();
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
      throw errorAt(`${node.op} "${node.name}"`, error);
    }
  }
  return {
    inputs,
    steps: b.steps,
    outputs: region.outputs.map((value) => results.get(value) ?? viewOf(value)),
  };
}
