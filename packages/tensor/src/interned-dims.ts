// Tensors share their dims, so the array must be frozen. Freezing costs half as much as a small op, and V8 reads a
// frozen array several times slower, so recent dims are interned: they are frozen once, and compared by identity.
import type { DType } from './dtype.js';
import { hashDims, sameDims, sizeOf, type TensorShape } from './shape.js';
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

function lookUp(dims: readonly number[]): InternedDims {
  const slot = hashDims(dims) % SLOTS;
  const known = recent[slot];
  if (known !== undefined && (known.frozen === dims || sameDims(known.plain, dims))) return known;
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
