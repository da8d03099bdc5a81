// Matrix products. The batched ones are special cases of an einsum.
import { resolveEinsum } from '@tensorweave/op-defs';
import { sameDims, sizeOf } from '@tensorweave/tensor';
import type { StepBuilder } from '../ir/step-builder.js';
import { regroup, selectAxes, type View } from '../ir/view.js';
import { fused } from './fused.js';
import { type Lowerings, only } from './lowering.js';

/** A view with a label for each axis. */
interface Labelled {
  readonly view: View;
  readonly labels: readonly string[];
}

/** The view with an axis for each label, in order. A label that it lacks gets an axis of size 1. */
function arrange({ view, labels }: Labelled, order: readonly string[]): View {
  const axes = order.map((label) => labels.indexOf(label));
  const present = selectAxes(
    view,
    axes.filter((axis) => axis >= 0),
  );
  return regroup(
    present,
    axes.map((axis) => view.dims[axis] ?? 1),
  );
}

/** Drops axes of size 1, and sums over those whose labels are not `wanted`. */
function simplify(b: StepBuilder, { view, labels }: Labelled, wanted: readonly string[]): Labelled {
  only(new Set(labels).size === labels.length);
  const long = labels.filter((_, axis) => view.dims[axis] > 1);
  const summed = long.filter((label) => !wanted.includes(label)).map((label) => labels.indexOf(label));
  const kept = long.filter((label) => wanted.includes(label));
  const sums = summed.length > 0 ? b.reduce('reduceSum', view, summed) : view;
  return { view: arrange({ view: sums, labels }, kept), labels: kept };
}

function multiply(b: StepBuilder, left: Labelled, right: Labelled, output: readonly string[]): Labelled {
  const isShared = (label: string): boolean => left.labels.includes(label) && right.labels.includes(label);
  const batch = output.filter(isShared);
  const depth = left.labels.filter((label) => !output.includes(label));
  const rows = output.filter((label) => left.labels.includes(label) && !isShared(label));
  const columns = right.labels.filter((label) => !isShared(label));
  if (depth.length === 0)
    return { view: b.map(['mul', arrange(left, output), arrange(right, output)]), labels: output };

  const arranged = arrange(right, [...batch, ...depth, ...columns]);
  const leading = arranged.dims.slice(0, batch.length + depth.length);
  const columnDims = arranged.dims.slice(leading.length);
  const matrices = b.reshape(arranged, [...leading, sizeOf(columnDims)]);
  const product = b.product(arrange(left, [...batch, ...rows, ...depth]), matrices, batch.length);
  return {
    view: regroup(product, [...product.dims.slice(0, -1), ...columnDims]),
    labels: [...batch, ...rows, ...columns],
  };
}

function einsum(b: StepBuilder, equation: string, views: View[]): View {
  const { inputs, output } = resolveEinsum(
    equation,
    views.map(({ dims }) => dims),
  );
  only(new Set(output).size === output.length);
  const operands = views.map((view, i) =>
    simplify(b, { view, labels: inputs[i] }, [...output, ...(inputs[1 - i] ?? [])]),
  );
  return arrange(operands.length === 1 ? operands[0] : multiply(b, operands[0], operands[1], output), output);
}

function batchMatMul(
  b: StepBuilder,
  inputs: View[],
  { adj_x, adj_y }: { adj_x: boolean; adj_y: boolean },
): View {
  return einsum(b, `...${adj_x ? 'ki' : 'ik'},...${adj_y ? 'jk' : 'kj'}->...ij`, inputs);
}

function matMul(b: StepBuilder, [x, y]: View[], attrs: { transpose_a: boolean; transpose_b: boolean }): View {
  only(x.dims.length === 2 && y.dims.length === 2);
  const left = attrs.transpose_a ? selectAxes(x, [1, 0]) : x;
  const right = attrs.transpose_b ? selectAxes(y, [1, 0]) : y;
  only(left.dims[1] === right.dims[0]);
  return b.product(left, right, 0);
}

export const matmul: Lowerings = {
  MatMul: matMul,
  _FusedMatMul: fused(matMul),
  // The first version does not broadcast.
  BatchMatMul: (b, [x, y], attrs) => {
    only(sameDims(x.dims.slice(0, -2), y.dims.slice(0, -2)));
    return batchMatMul(b, [x, y], attrs);
  },
  BatchMatMulV2: batchMatMul,
  BatchMatMulV3: (b, inputs, attrs) => {
    only(attrs.Ta === 'float32' && attrs.Tb === 'float32');
    return batchMatMul(b, inputs, attrs);
  },
  Einsum: (b, inputs, { equation }) => einsum(b, equation, inputs),
};
