// The dtype in which operands meet. Keras 3 follows JAX's promotion lattice, in which a Python number is weakly typed.
import { type DType, dtypeSize, isComplex, isFloating, isInteger, type Tensor } from '@tensorweave/tensor';
import { cast, convertToTensor } from '@tensorweave/unified-api';

/** A tensor, or Python data that stands where one could. */
export type Operand = Tensor | number | boolean | string | readonly Operand[];

export const isTensorOperand = (value: unknown): value is Tensor =>
  typeof value === 'object' && value !== null && 'dtype' in value && 'shape' in value;

const leavesOf = (value: Operand): Operand[] => (Array.isArray(value) ? value.flatMap(leavesOf) : [value]);

/** JSON does not tell 2.0 from 2, so a whole number counts as an integer if int32 holds it. */
const isWhole = (value: Operand): boolean => typeof value === 'number' && (value | 0) === value;

function dtypeOfData(leaves: readonly Operand[]): DType {
  if (typeof leaves[0] === 'boolean') return 'bool';
  if (typeof leaves[0] === 'string') return 'string';
  return leaves.every(isWhole) ? 'int32' : 'float32';
}

const kindOf = (dtype: DType): number =>
  isComplex(dtype) ? 3 : isFloating(dtype) ? 2 : isInteger(dtype) ? 1 : 0;

function join(a: DType, b: DType): DType {
  if (a === b) return a;
  if (kindOf(a) !== kindOf(b)) return kindOf(a) > kindOf(b) ? a : b;
  const [narrow, wide] = (dtypeSize(a) ?? 0) < (dtypeSize(b) ?? 0) ? [a, b] : [b, a];
  const size = dtypeSize(wide) ?? 0;
  if (isFloating(a)) return dtypeSize(narrow) === size ? 'float32' : wide;
  const holdsBoth = a[0] === b[0] || (wide[0] !== 'u' && dtypeSize(narrow) !== size);
  return holdsBoth ? wide : (`int${Math.min(64, 16 * size)}` as DType);
}

function resultType(operands: readonly Operand[]): DType {
  const leaves = operands.flatMap(leavesOf);
  const strong = leaves.filter(isTensorOperand).map(({ dtype }) => dtype);
  const data = leaves.filter((leaf) => !isTensorOperand(leaf));
  if (strong.length === 0) return dtypeOfData(data);
  const dtype = strong.reduce(join);
  const weak = data.length > 0 ? dtypeOfData(data) : dtype;
  const isLargeIndex = dtype === 'int64' && data.every(Number.isSafeInteger);
  return kindOf(weak) > kindOf(dtype) && !isLargeIndex ? weak : dtype;
}

export const toDType = (value: Operand, dtype: DType): Tensor => cast(convertToTensor(value, dtype), dtype);

/** As Python converts data: whole numbers are int32. */
export const toTensor = (value: Operand): Tensor => toDType(value, resultType([value]));

/** The operands in their common dtype. */
export function promote(...operands: readonly Operand[]): Tensor[] {
  const dtype = resultType(operands);
  return operands.map((operand) => toDType(operand, dtype));
}

/** The same, with float32 in place of integers and bools. */
export function promoteToFloat(...operands: readonly Operand[]): Tensor[] {
  const dtype = resultType(operands);
  return operands.map((operand) => toDType(operand, kindOf(dtype) < 2 ? 'float32' : dtype));
}

export const toFloat = (value: Operand): Tensor => promoteToFloat(value)[0];

export const truth = (value: Operand): Tensor => cast(toTensor(value), 'bool');
