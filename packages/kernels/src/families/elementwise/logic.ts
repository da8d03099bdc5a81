// Comparisons, logic, and choosing between two operands.
import { broadcastDims, canBroadcast } from '@tensorweave/op-defs';
import { type NumberArray, slotsPerElement, Tensor } from '@tensorweave/tensor';
import type { Kernel, KernelTable } from '../../kernel.js';
import { binary, type ElementwiseKernel } from '../../support/elementwise.js';
import { broadcastTo } from '../../support/move.js';
import { numbersOf, requireDims } from '../../support/operands.js';
import { scalar } from '../../support/results.js';

function comparison(test: (x: number | bigint, y: number | bigint) => boolean): ElementwiseKernel {
  return binary({ float: test, int: test, bigint: test, result: 'bool' });
}

/** `Equal` if `wanted` is true, and `NotEqual` if not. */
function equality(wanted: boolean): Kernel<{ incompatible_shape_error: boolean }> {
  const real = (x: number | bigint, y: number | bigint): boolean => (x === y) === wanted;
  const compare = binary({
    float: real,
    int: real,
    bigint: real,
    complex: (x, y) => (x.re === y.re && x.im === y.im) === wanted,
    string: (x, y) => (x.length === y.length && x.every((byte, i) => byte === y[i])) === wanted,
    result: 'bool',
  });
  return (inputs, { incompatible_shape_error }) =>
    incompatible_shape_error || canBroadcast(inputs[0].dims, inputs[1].dims)
      ? compare(inputs)
      : scalar('bool', Number(!wanted));
}

/** Each element of `condition` chooses the next of as many equal blocks, in operands of one shape. */
function choose(condition: Tensor, onTrue: Tensor, onFalse: Tensor): Tensor {
  const flags = numbersOf(condition);
  if (flags.length === 1) return flags[0] ? onTrue : onFalse;
  const block = (onTrue.size / flags.length) * slotsPerElement(onTrue.dtype);
  const chosen = numbersOf(onTrue);
  const out = onFalse.values.slice() as NumberArray;
  for (let i = 0; i < flags.length; i++) {
    if (flags[i]) for (let k = i * block; k < (i + 1) * block; k++) out[k] = chosen[k];
  }
  return new Tensor(onTrue.dtype, onTrue.dims, out);
}

export const elementwiseLogicKernels: KernelTable = {
  Equal: equality(true),
  NotEqual: equality(false),
  Less: comparison((x, y) => x < y),
  LessEqual: comparison((x, y) => x <= y),
  Greater: comparison((x, y) => x > y),
  GreaterEqual: comparison((x, y) => x >= y),
  LogicalAnd: binary({ int: (x, y) => x & y }),
  LogicalOr: binary({ int: (x, y) => x | y }),

  ApproximateEqual([x, y], { tolerance }) {
    requireDims(y, x.dims, 'y');
    return binary({ float: (a, b) => Math.abs(a - b) <= tolerance, result: 'bool' })([x, y]);
  },

  Select([condition, onTrue, onFalse]) {
    requireDims(onFalse, onTrue.dims, 'e');
    const choosesRows = condition.rank === 1 && onTrue.rank > 1;
    if (condition.rank > 0)
      requireDims(condition, choosesRows ? [onTrue.dims[0]] : onTrue.dims, 'the condition');
    return choose(condition, onTrue, onFalse);
  },

  SelectV2([condition, onTrue, onFalse]) {
    const dims = broadcastDims(condition.dims, broadcastDims(onTrue.dims, onFalse.dims));
    const flags = condition.size === 1 ? condition : broadcastTo(condition, dims);
    return choose(flags, broadcastTo(onTrue, dims), broadcastTo(onFalse, dims));
  },
};
