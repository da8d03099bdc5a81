// Element types: their names, their numbers in TensorFlow's files, and their sizes.
import { invalidArgument } from './errors.js';

/** What the elements of a dtype are. Quantized dtypes count as the integers that hold them. */
export type DTypeKind = 'float' | 'int' | 'uint' | 'complex' | 'bool' | 'string' | 'handle';

/** Name: [number in TensorFlow's DataType enum, kind, bits per element]. */
const DTYPES = {
  float32: [1, 'float', 32],
  float64: [2, 'float', 64],
  int32: [3, 'int', 32],
  uint8: [4, 'uint', 8],
  int16: [5, 'int', 16],
  int8: [6, 'int', 8],
  string: [7, 'string', 0],
  complex64: [8, 'complex', 64],
  int64: [9, 'int', 64],
  bool: [10, 'bool', 8],
  qint8: [11, 'int', 8],
  quint8: [12, 'uint', 8],
  qint32: [13, 'int', 32],
  bfloat16: [14, 'float', 16],
  qint16: [15, 'int', 16],
  quint16: [16, 'uint', 16],
  uint16: [17, 'uint', 16],
  complex128: [18, 'complex', 128],
  float16: [19, 'float', 16],
  resource: [20, 'handle', 0],
  variant: [21, 'handle', 0],
  uint32: [22, 'uint', 32],
  uint64: [23, 'uint', 64],
  float8_e5m2: [24, 'float', 8],
  float8_e4m3fn: [25, 'float', 8],
  float8_e4m3fnuz: [26, 'float', 8],
  float8_e4m3b11fnuz: [27, 'float', 8],
  float8_e5m2fnuz: [28, 'float', 8],
  int4: [29, 'int', 4],
  uint4: [30, 'uint', 4],
} as const satisfies Record<string, readonly [number, DTypeKind, number]>;

/** An element type, by its name in TensorFlow's Python API. The 8-bit floats and 4-bit integers exist in graphs only. */
export type DType = keyof typeof DTYPES;

/** The dtype of a graph edge: also a TF1 reference to a variable, or unknown, as for an unregistered op. */
export type GraphDType = DType | `${DType}_ref` | 'unknown';

const REF_SUFFIX = '_ref';
const REF_OFFSET = 100;
const NAMES = new Map<number, GraphDType>([[0, 'unknown']]);
const NUMBERS = new Map<GraphDType, number>();
for (const name of Object.keys(DTYPES) as DType[]) {
  NAMES.set(DTYPES[name][0], name).set(DTYPES[name][0] + REF_OFFSET, `${name}${REF_SUFFIX}`);
}
for (const [number, name] of NAMES) NUMBERS.set(name, number);

export function isDType(value: unknown): value is DType {
  return typeof value === 'string' && Object.hasOwn(DTYPES, value);
}

export function isGraphDType(value: unknown): value is GraphDType {
  return NUMBERS.has(value as GraphDType);
}

/** Returns `value` if it names a dtype. */
export function checkDType(value: unknown): DType {
  if (isDType(value)) return value;
  throw invalidArgument(`expected a dtype such as 'float32', 'int64' or 'string', got '${String(value)}'`);
}

export function isRefDType(dtype: GraphDType): dtype is `${DType}_ref` {
  return dtype.endsWith(REF_SUFFIX);
}

/** `'float32'` for both `'float32'` and `'float32_ref'`. */
export function baseDType(dtype: DType | `${DType}_ref`): DType;
export function baseDType(dtype: GraphDType): DType | 'unknown';
export function baseDType(dtype: GraphDType): GraphDType {
  return isRefDType(dtype) ? (dtype.slice(0, -REF_SUFFIX.length) as DType) : dtype;
}

/** The dtype's number in TensorFlow's DataType enum; 0 for `'unknown'`. */
export function dtypeToNumber(dtype: GraphDType): number {
  return NUMBERS.get(dtype) ?? DTYPES[checkDType(dtype)][0];
}

/** The dtype with this number in TensorFlow's DataType enum; `'unknown'` for 0 and for a number not in it. */
export function dtypeFromNumber(number: number): GraphDType {
  return NAMES.get(number) ?? 'unknown';
}

export function dtypeKind(dtype: DType): DTypeKind {
  return DTYPES[dtype][1];
}

/** Bytes per element in a file; 0 for strings and handles, whose size varies. */
export function dtypeSize(dtype: DType): number {
  return Math.ceil(DTYPES[dtype][2] / 8);
}

/** Whether the dtype is a real floating-point type. */
export function isFloating(dtype: DType): boolean {
  return DTYPES[dtype][1] === 'float';
}

export function isInteger(dtype: DType): boolean {
  return DTYPES[dtype][1] === 'int' || DTYPES[dtype][1] === 'uint';
}

export function isComplex(dtype: DType): boolean {
  return DTYPES[dtype][1] === 'complex';
}

/** The least and greatest value of an integer dtype. */
export function integerRange(dtype: DType): [min: bigint, max: bigint] {
  const count = 1n << BigInt(DTYPES[dtype][2]);
  return dtypeKind(dtype) === 'int' ? [-count / 2n, count / 2n - 1n] : [0n, count - 1n];
}
