// Evenly spaced numbers.
import { roundingOf } from '@tensorweave/op-defs';
import { allocate, type DType, isHalf, type NumberArray, Tensor } from '@tensorweave/tensor';

/** The vector of `start + i * delta` for `i` below `count`, by the arithmetic of `dtype`. */
export function rangeTensor(
  dtype: DType,
  start: number | bigint,
  delta: number | bigint,
  count: number,
): Tensor {
  const values = allocate(dtype, count);
  if (typeof start === 'bigint') {
    for (let i = 0; i < count; i++) (values as BigInt64Array)[i] = start + BigInt(i) * BigInt(delta);
  } else {
    const [round, step] = [roundingOf(dtype), Number(delta)];
    for (let i = 0; i < count; i++)
      (values as NumberArray)[i] = isHalf(dtype) ? round(start + round(round(i) * step)) : start + i * step;
  }
  return new Tensor(dtype, [count], values);
}
