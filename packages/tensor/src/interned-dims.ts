// Tensors share their dims, so the array must be frozen. Freezing costs half as much as a small op, and V8 reads a
// frozen array several times slower, so recent dims are interned: they are frozen once, and compared by identity.
import type { DType } from './dtype.js';
import { sizeOf, type TensorShape } from './shape.js';
import type { TensorSpec } from './spec.js';

export interface InternedDims {
  readonly frozen: readonly number[];
  /** The same dims, quick to read. They must not reach a user. */
  readonly plain: readonly number[];
  readonly size: number;
  shape: TensorShape | undefined;
  readonly specs: { [dtype in DType]?: TensorSpec };
}

const SLOTS = 1024;
const recent = /* @__PURE__ */ new Array<InternedDims | undefined>(SLOTS);
/** An elementwise op gives the dims that it took, which are then found without being read. */
let latest: InternedDims | undefined;

export function internDims(dims: readonly number[]): InternedDims {
  if (latest === undefined || latest.frozen !== dims) latest = lookUp(dims);
  return latest;
}

/** It has its own loops, since `hashDims` and `sameDims` see every kind of array, and V8 compiles them for all. */
function lookUp(dims: readonly number[]): InternedDims {
  const rank = dims.length;
  let slot = rank;
  for (let axis = 0; axis < rank; axis++) slot = (slot * 31 + dims[axis]) & (SLOTS - 1);
  const known = recent[slot];
  if (known?.frozen === dims) return known;
  if (known?.plain.length === rank) {
    let axis = 0;
    while (axis < rank && known.plain[axis] === dims[axis]) axis++;
    if (axis === rank) return known;
  }
  const plain = [...dims];
  const entry = {
    frozen: Object.freeze([...plain]),
    plain,
    size: sizeOf(plain),
    shape: undefined,
    specs: {},
  };
  recent[slot] = entry;
  return entry;
}
