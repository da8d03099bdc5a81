// Reductions and scans.
import type { GraphTensor } from '@tensorweave/graph-core';
import type { OpName } from '@tensorweave/op-defs';
import type { Operands } from '../convert/operands.js';
import { type Rule, type Rules, rule } from '../convert/rule.js';
import { bool } from '../file/flatbuffer.js';
import type { Builder, Input } from '../graph/builder.js';

/** TFLite lets an axis be named twice. */
function axesOf(x: Operands): Input {
  const axes = x.constant(1);
  if (axes?.dtype !== 'int32') return x.real(1);
  const rank = x.dims(0).length;
  const given = [...axes.data('int32')];
  return [...new Set(given.filter((axis) => !(axis < 0 && given.includes(axis + rank))))];
}

const reduce = (op: OpName, b: Builder, x: Operands, value: GraphTensor): GraphTensor =>
  b.op(op, [value, axesOf(x)], x.options({ keep_dims: bool }));

/** For a reduction that commutes with a positive scale. */
const onSteps = (op: OpName): Rule =>
  rule([op], (b, x) => x.result(reduce(op, b, x, x.steps(0)), { scale: x.scale(0) }));

const search = (op: 'ArgMax' | 'ArgMin'): Rule =>
  rule([op], (b, x) => b.op(op, [x.steps(0), x.scalar(1)], { output_type: x.outputInfo().dtype }));

export const REDUCTIONS: Rules = {
  ARG_MAX: search('ArgMax'),
  ARG_MIN: search('ArgMin'),
  CUMSUM: rule(['Cumsum'], (b, x) =>
    b.op('Cumsum', [x.real(0), x.scalar(1)], x.options({ exclusive: bool, reverse: bool })),
  ),
  MEAN: onSteps('Mean'),
  REDUCE_ALL: onSteps('All'),
  REDUCE_ANY: onSteps('Any'),
  REDUCE_MAX: onSteps('Max'),
  REDUCE_MIN: onSteps('Min'),
  REDUCE_PROD: rule(['Prod'], (b, x) => reduce('Prod', b, x, x.real(0))),
  SUM: onSteps('Sum'),
};
