// Ops on the bits of a value.
import { bitcastDims } from '@tensorweave/op-defs';
import { dtypeKind, dtypeSize, tensorFromBytes } from '@tensorweave/tensor';
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { binary, type ElementwiseKernel, unary } from '../support/elementwise.js';

function countOnes(x: number): number {
  let count = 0;
  for (let rest = x | 0; rest !== 0; rest &= rest - 1) count++;
  return count;
}

/** A count outside `[0, width)` is taken as the nearest one inside. */
function shift(
  int: (x: number, count: number, isSigned: boolean) => number,
  bigint: (x: bigint, count: bigint) => bigint,
): ElementwiseKernel {
  return (inputs) => {
    const { dtype } = inputs[0];
    const [widest, isSigned] = [8 * dtypeSize(dtype) - 1, dtypeKind(dtype) === 'int'];
    return binary({
      int: (x, count) => int(x, Math.max(0, Math.min(count, widest)), isSigned),
      bigint: (x, count) => bigint(x, count < 0n ? 0n : count > 63n ? 63n : count),
    })(inputs);
  };
}

export const bitwiseKernels: KernelTable = defineFamily({
  BitwiseAnd: binary({ int: (x, y) => x & y, bigint: (x, y) => x & y }),
  BitwiseOr: binary({ int: (x, y) => x | y, bigint: (x, y) => x | y }),
  BitwiseXor: binary({ int: (x, y) => x ^ y, bigint: (x, y) => x ^ y }),
  Invert: unary({ int: (x) => ~x, bigint: (x) => ~x }),
  LeftShift: shift(
    (x, count) => x << count,
    (x, count) => x << count,
  ),
  RightShift: shift(
    (x, count, isSigned) => (isSigned ? x >> count : x >>> count),
    (x, count) => x >> count,
  ),

  PopulationCount(inputs) {
    const mask = 2 ** (8 * dtypeSize(inputs[0].dtype)) - 1;
    return unary({
      int: (x) => countOnes(x & mask),
      bigint: (x) => countOnes(Number(x >> 32n)) + countOnes(Number(BigInt.asIntN(32, x))),
      result: 'uint8',
    })(inputs);
  },

  Bitcast: ([x], { type }) =>
    tensorFromBytes(x.bytes(), { dtype: type, shape: bitcastDims(x.dims, x.dtype, type) }),
});
