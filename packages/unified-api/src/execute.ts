// Runs any op in the current context, turning plain data and variables into the tensors that it needs.
import {
  type ArgDef,
  type AttrsLike,
  type OpAttrsLike,
  type OpDef,
  type OpName,
  standardOps,
} from '@tensorweave/op-defs';
import { type DType, errorAt, invalidArgument, Tensor, type TensorValue, tensor } from '@tensorweave/tensor';
import { withUserLine } from './call-site.js';
import { currentContext } from './context/current.js';
import { executeIn } from './context/dispatch.js';
import {
  asTensor,
  describe,
  dtypeOf,
  isTensorHandle,
  isTensorSource,
  type TensorHandle,
  type TensorLike,
  TO_TENSOR,
} from './values.js';

/** The dtype of a tensor or variable, or of the first one in an array; undefined for plain data. */
export function ownDType(value: TensorLike): DType | undefined {
  if (typeof value !== 'object') return undefined;
  if (!Array.isArray(value))
    return isTensorHandle(value) || isTensorSource(value) ? dtypeOf(value) : undefined;
  for (const item of value) {
    const dtype = ownDType(item);
    if (dtype) return dtype;
  }
  return undefined;
}

/**
 * A tensor of the current context for anything that an op accepts. Plain data takes `dtype` if one is given, a
 * variable is read, and an array with tensors in it is stacked. A tensor comes back as it is, whatever its dtype.
 */
export function convertToTensor(value: TensorLike, dtype?: DType): Tensor {
  if (isTensorHandle(value)) return asTensor(value);
  if (isTensorSource(value)) return value[TO_TENSOR]();
  const own = ownDType(value);
  if (own)
    return op(
      'Pack',
      (value as readonly TensorLike[]).map((item) => convertToTensor(item, own)),
    );
  return asTensor(currentContext().constant(tensor(value as TensorValue, { dtype })));
}

/** Converts values that must share a dtype: that of the first tensor among them, if there is one. */
export function convertAll(values: readonly TensorLike[]): Tensor[] {
  const dtype = ownDType(values);
  return values.map((value) => convertToTensor(value, dtype));
}

/**
 * Runs any op by its name in TensorFlow, or traces it. Type and length attrs follow from the inputs, and plain
 * data takes the dtype that the op's signature asks for. A list input is passed as its items, in line.
 *
 * @example const [values, indices] = executeOp('TopKV2', [x, 3], { sorted: true });
 */
export function executeOp(type: string, inputs: readonly TensorLike[] = [], attrs?: AttrsLike): Tensor[] {
  if (!Array.isArray(inputs)) {
    throw invalidArgument(`the inputs of ${type} must be an array, got ${describe(inputs)}`);
  }
  return executeIn(currentContext(), type, handlesFor(type, inputs.slice(), attrs), attrs).map(asTensor);
}

/** `executeOp` for one of TensorFlow's ops, whose name and attrs the compiler checks. */
export const executeStandardOp: <Op extends OpName>(
  type: Op,
  inputs?: readonly TensorLike[],
  attrs?: OpAttrsLike<Op>,
) => Tensor[] = executeOp;

/** The first output of an op. This is the path of every op function, so with tensors it adds no allocation. */
export function op(type: string, inputs: readonly TensorLike[], attrs?: AttrsLike): Tensor {
  return executeIn(currentContext(), type, handlesFor(type, inputs, attrs), attrs)[0] as Tensor;
}

function handlesFor(
  type: string,
  inputs: readonly TensorLike[],
  attrs: AttrsLike | undefined,
): readonly TensorHandle[] {
  for (let i = 0; i < inputs.length; i++) {
    if (!(inputs[i] instanceof Tensor)) return convertInputs(type, inputs, attrs);
  }
  return inputs as readonly Tensor[];
}

function convertInputs(type: string, inputs: readonly TensorLike[], attrs: AttrsLike = {}): TensorHandle[] {
  const def = (currentContext().graphOptions?.ops ?? standardOps).get(type);
  const args = def ? argsOfInputs(def, inputs.length) : [];
  return inputs.map((input, index) => {
    if (isTensorHandle(input)) return input;
    const arg: ArgDef | undefined = args[index];
    // The same as `v.handle`, for ops such as ResourceGather.
    if (isTensorSource(input)) return arg?.dtype === 'resource' ? input.handle : input[TO_TENSOR]();
    try {
      const siblings = inputs.filter((_, i) => arg?.typeAttr && args[i].typeAttr === arg.typeAttr);
      return convertToTensor(input, def && arg && dtypeFor(def, arg, input, siblings, attrs));
    } catch (cause) {
      throw withUserLine(errorAt(`${type}: input ${arg ? `"${arg.name}"` : index}`, cause));
    }
  });
}

/** The arg that each input belongs to, if lists share what the other args leave; none if they cannot. */
function argsOfInputs({ inputs: args }: OpDef, count: number): readonly ArgDef[] {
  const isList = ({ numberAttr, typeListAttr }: ArgDef): boolean => Boolean(numberAttr ?? typeListAttr);
  const lists = args.filter(isList).length;
  if (lists === 0) return args.length === count ? args : [];
  const length = (count - args.length) / lists + 1;
  if (!Number.isInteger(length) || length < 0) return [];
  return args.flatMap((arg) => new Array<ArgDef>(isList(arg) ? length : 1).fill(arg));
}

/** The dtype that plain data takes as an input; undefined leaves it to the data. */
function dtypeFor(
  def: OpDef,
  { dtype, typeAttr }: ArgDef,
  value: TensorLike,
  siblings: readonly TensorLike[],
  attrs: AttrsLike,
): DType | undefined {
  if (!typeAttr) return dtype;
  const fixed = (attrs[typeAttr] as DType | undefined) ?? ownDType(siblings);
  if (fixed) return fixed;
  // Bare numbers have no dtype of their own, and follow any data beside them that has.
  const typed = [value, ...siblings]
    .map(firstElement)
    .find((item) => item !== undefined && typeof item !== 'number');
  if (typed !== undefined) return tensor(typed as TensorValue).dtype;
  const { allowed, default: usual } = def.attrs.find(({ name }) => name === typeAttr) ?? {};
  if (!allowed || allowed.includes('float32')) return usual as DType | undefined;
  return (allowed.includes('int32') ? 'int32' : (usual ?? allowed[0])) as DType;
}

/** As little of some data as shows its dtype. */
function firstElement(value: TensorLike): unknown {
  let item: unknown = value;
  while (Array.isArray(item)) item = item[0];
  return ArrayBuffer.isView(item) ? (item as Uint8Array).subarray(0, 0) : item;
}
