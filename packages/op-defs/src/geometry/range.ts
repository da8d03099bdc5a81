// Evenly spaced numbers.
import { type DType, invalidArgument, isHalf, roundToHalf } from '@tensorweave/tensor';

/** Rounds a result as arithmetic in a floating dtype would. */
export function roundingOf(dtype: DType): (value: number) => number {
  if (!isHalf(dtype)) return dtype === 'float32' ? Math.fround : Number;
  const cell = new Float32Array(1);
  return (value) => {
    cell[0] = value;
    roundToHalf(dtype, cell);
    return cell[0];
  };
}

/** How many steps of `delta` from `start` stay short of `limit`, by the arithmetic of `dtype`. */
export function rangeLength<V extends number | bigint>(dtype: DType, start: V, limit: V, delta: V): number {
  const step = Number(delta);
  if (step === 0) throw invalidArgument('delta must not be 0');
  const round = roundingOf(dtype);
  // Subtracting first keeps the distance between two large bigints exact.
  const steps = round(round(Number(limit - start)) / step);
  if (!(steps >= 0 && steps < 2 ** 63))
    throw invalidArgument(`steps of ${delta} from ${start} never reach ${limit}`);
  return Math.ceil(steps) + 0;
}
