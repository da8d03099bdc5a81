// Turns a formula for one element into a kernel: picks the formula for the dtype, broadcasts, and rounds.
import { broadcastDims, broadcastStrides } from '@tensorweave/op-defs';
import {
  allocate,
  type Complex,
  type DType,
  dtypeKind,
  isHalf,
  roundToHalf,
  type Storage,
  sameDims,
  sizeOf,
  Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { arithmeticOf, type Workspace } from './arithmetic.js';
import { isBigInt } from './operands.js';

/** A kernel with one output and no use for attrs, so that other kernels can call it. */
export type ElementwiseKernel = (inputs: readonly Tensor[]) => Tensor;

/** Storing a result rounds or wraps it to the dtype, and turns a boolean into 0 or 1. */
export interface UnaryFormulas {
  readonly float?: (x: number) => number | boolean;
  /** For bools and integers of up to 32 bits. */
  readonly int?: (x: number) => number | boolean;
  readonly bigint?: (x: bigint) => bigint | number;
  readonly complex?: (x: Complex) => Complex;
  /** The result's dtype, where it is not the operand's. */
  readonly result?: DType;
}

export interface BinaryFormulas {
  readonly float?: (x: number, y: number) => number | boolean;
  /** For bools and integers of up to 32 bits. */
  readonly int?: (x: number, y: number) => number | boolean;
  readonly bigint?: (x: bigint, y: bigint) => bigint | boolean;
  readonly complex?: (x: Complex, y: Complex) => Complex | boolean;
  readonly string?: (x: Uint8Array, y: Uint8Array) => Uint8Array | boolean;
  /** The `float` formula as a loop of its own, which an engine compiles to far faster code than a shared one. */
  readonly float32?: RowLoop<Float32Array>;
  readonly result?: 'bool';
}

/** Fills `out[start..end)` from `x[i]` and `y[j]` onward. Each step is 1, or 0 for an operand that repeats. */
export type RowLoop<Values> = (
  out: Values,
  start: number,
  end: number,
  x: Values,
  i: number,
  xStep: number,
  y: Values,
  j: number,
  yStep: number,
) => void;

type Elements = Workspace<unknown>;
type Formula = (x: unknown, y?: unknown) => unknown;

function formulaFor(formulas: UnaryFormulas | BinaryFormulas, dtype: DType): Formula {
  const kind = dtypeKind(dtype);
  const key = isBigInt(dtype) ? 'bigint' : kind === 'uint' || kind === 'bool' ? 'int' : kind;
  const formula = (formulas as Record<string, Formula | undefined>)[key];
  if (formula) return formula;
  throw new TensorweaveError('NOT_FOUND', `there is no kernel for ${dtype}`);
}

const holdsPairs = (dtype: DType): boolean => dtype === 'complex64' || dtype === 'complex128';

function elementsOf(x: Tensor): Elements {
  return holdsPairs(x.dtype) ? arithmeticOf(x.dtype).read(x) : x.values;
}

function newElements(dtype: DType, size: number): Elements {
  if (!holdsPairs(dtype)) return allocate(dtype, size);
  const arithmetic = arithmeticOf(dtype);
  return arithmetic.filled(size, arithmetic.zero);
}

function toTensor(dtype: DType, dims: readonly number[], elements: Elements): Tensor {
  if (holdsPairs(dtype)) return arithmeticOf(dtype).toTensor(dims, elements as Workspace);
  if (isHalf(dtype)) roundToHalf(dtype, elements as Float32Array);
  return new Tensor(dtype, dims, elements as Storage);
}

/** Apart from the general loop so that it only ever sees one type of array. */
function mapFloat32(x: Tensor, formula: (x: number) => number): Tensor {
  const values = x.values as Float32Array;
  const out = new Float32Array(values.length);
  for (let i = 0; i < out.length; i++) out[i] = formula(values[i]);
  return new Tensor('float32', x.dims, out);
}

export function unary(formulas: UnaryFormulas): ElementwiseKernel {
  const { float, result } = formulas;
  return (inputs) => {
    const x = inputs[0];
    if (x.dtype === 'float32' && float && !result) return mapFloat32(x, float as (x: number) => number);
    const formula = formulaFor(formulas, x.dtype);
    const values = elementsOf(x);
    const out = newElements(result ?? x.dtype, x.size);
    for (let i = 0; i < x.size; i++) out[i] = formula(values[i]);
    return toTensor(result ?? x.dtype, x.dims, out);
  };
}

/** The dims that two operands broadcast to, which are usually those of one of them. */
function resultDims(x: Tensor, y: Tensor): readonly number[] {
  if (y.dims.length === 0 || sameDims(x.dims, y.dims)) return x.dims;
  return x.dims.length === 0 ? y.dims : broadcastDims(x.dims, y.dims);
}

/** Runs `loop` over the rows of a result of `dims`, each as long as the operands' layouts allow. */
function forEachRow<Values extends { readonly length: number }>(
  loop: RowLoop<Values>,
  out: Values,
  dims: readonly number[],
  x: Values,
  xDims: readonly number[],
  y: Values,
  yDims: readonly number[],
): void {
  const size = out.length;
  if ((x.length === size || x.length === 1) && (y.length === size || y.length === 1)) {
    loop(out, 0, size, x, 0, x.length === 1 ? 0 : 1, y, 0, y.length === 1 ? 0 : 1);
    return;
  }
  const xStrides = broadcastStrides(xDims, dims.length);
  const yStrides = broadcastStrides(yDims, dims.length);
  const last = [...dims].findLastIndex((dim) => dim !== 1);
  const xStep = xStrides[last];
  const yStep = yStrides[last];
  let outer = last;
  let row = dims[last];
  while (
    outer > 0 &&
    (dims[outer - 1] === 1 || (xStrides[outer - 1] === xStep * row && yStrides[outer - 1] === yStep * row))
  ) {
    row *= dims[--outer];
  }
  const index = new Array<number>(outer).fill(0);
  for (let start = 0, i = 0, j = 0; start < size; start += row) {
    loop(out, start, start + row, x, i, xStep, y, j, yStep);
    for (let axis = outer - 1; axis >= 0; axis--) {
      const step = ++index[axis] < dims[axis] ? 1 : 1 - dims[axis];
      i += step * xStrides[axis];
      j += step * yStrides[axis];
      if (step === 1) break;
      index[axis] = 0;
    }
  }
}

function loopOf(formula: Formula): RowLoop<Elements> {
  return (out, start, end, x, i, xStep, y, j, yStep) => {
    for (let k = start; k < end; k++, i += xStep, j += yStep) out[k] = formula(x[i], y[j]);
  };
}

export function binary(formulas: BinaryFormulas): ElementwiseKernel {
  const { float32, result } = formulas;
  const loops = new Map<DType, RowLoop<Elements>>();
  return (inputs) => {
    const x = inputs[0];
    const y = inputs[1];
    const dims = resultDims(x, y);
    const size = dims === x.dims ? x.size : sizeOf(dims);
    if (float32 && x.dtype === 'float32') {
      const out = allocate('float32', size);
      forEachRow(float32, out, dims, x.values as Float32Array, x.dims, y.values as Float32Array, y.dims);
      return new Tensor('float32', dims, out);
    }
    let loop = loops.get(x.dtype);
    if (!loop) {
      loop = loopOf(formulaFor(formulas, x.dtype));
      loops.set(x.dtype, loop);
    }
    const out = newElements(result ?? x.dtype, size);
    forEachRow(loop, out, dims, elementsOf(x), x.dims, elementsOf(y), y.dims);
    return toTensor(result ?? x.dtype, dims, out);
  };
}
