// Completes and checks a node's attrs, given the dtypes of its inputs.
import {
  baseDType,
  type GraphDType,
  invalidArgument,
  isRefDType,
  isTensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { checkAttr } from './attr-value.js';
import { type ArgDef, type Attrs, type AttrsLike, type AttrValue, argLength, type OpDef } from './op-def.js';

type OpenAttrs = Record<string, AttrValue>;

/** Far more than any real op has; it keeps a damaged file from asking for billions of tensors. */
const MAX_ARG_LENGTH = 2 ** 20;

/**
 * Gives every attr of the op: those `given`, checked; type and length attrs, read off the inputs; and
 * defaults for the rest. An attr whose name starts with `_` needs no definition and is kept as it is.
 */
export function resolveAttrs(def: OpDef, inputDTypes: readonly GraphDType[], given: AttrsLike = {}): Attrs {
  if (def.rules) return def.rules.resolveAttrs(inputDTypes, given);
  const attrs: OpenAttrs = {};
  for (const name of Object.keys(given)) {
    const value = given[name];
    if (value === undefined) continue;
    const attr = def.attrs.find((candidate) => candidate.name === name);
    if (attr) attrs[name] = checkAttr(attr, value);
    else if (name.startsWith('_')) Object.defineProperty(attrs, name, { value, enumerable: true });
    else
      throw invalidArgument(
        `there is no attr "${name}"; ${def.name} has ${def.attrs.map((known) => known.name).join(', ') || 'none'}`,
      );
  }
  if (def.standardType === 'Const' && isTensor(attrs.value)) {
    attrs.dtype ??= attrs.value.dtype;
    if (attrs.dtype !== attrs.value.dtype)
      throw invalidArgument(`attr "dtype" is ${attrs.dtype}, but the value is ${attrs.value.dtype}`);
  }

  const lengths = inputLengths(def, inputDTypes.length, attrs);
  let next = 0;
  for (const [index, arg] of def.inputs.entries()) {
    bindArg(arg, inputDTypes.slice(next, next + lengths[index]), attrs);
    next += lengths[index];
  }

  for (const attr of def.attrs) {
    const value = attrs[attr.name];
    if (value === undefined) {
      if (attr.default === undefined) throw invalidArgument(`attr "${attr.name}" is required`);
      attrs[attr.name] = attr.default;
    } else if (given[attr.name] === undefined) {
      checkAttr(attr, value);
    }
  }
  for (const arg of def.outputs) {
    if (argLength(arg, attrs) > MAX_ARG_LENGTH) {
      throw new TensorweaveError(
        'RESOURCE_EXHAUSTED',
        `output "${arg.name}" may have at most ${MAX_ARG_LENGTH} tensors, got ${argLength(arg, attrs)}`,
      );
    }
  }
  return attrs;
}

const lengthAttr = (arg: ArgDef): string | undefined => arg.numberAttr ?? arg.typeListAttr;

/** How many of the inputs belong to each arg. Lists whose length is not given share what is left over. */
function inputLengths(def: OpDef, count: number, attrs: OpenAttrs): number[] {
  const isOpen = (arg: ArgDef): boolean => {
    const name = lengthAttr(arg);
    return name !== undefined && attrs[name] === undefined;
  };
  let open = def.inputs.filter(isOpen);
  const openNames = (): Set<string | undefined> => new Set(open.map(lengthAttr));
  if (open.length > 1 && openNames().size > 1) {
    const names = openNames();
    for (const attr of def.attrs)
      if (names.has(attr.name) && attr.default !== undefined) attrs[attr.name] = attr.default;
    open = open.filter(isOpen);
    if (openNames().size > 1) {
      throw invalidArgument(
        `the attrs ${[...openNames()].join(', ')} are needed to tell the input lists apart`,
      );
    }
  }
  let fixed = 0;
  for (const arg of def.inputs) if (!isOpen(arg)) fixed += argLength(arg, attrs);
  const share = open.length === 0 ? 0 : (count - fixed) / open.length;
  if (share < 0 || !Number.isInteger(share) || fixed + share * open.length !== count) {
    const names = def.inputs.map((arg) => (lengthAttr(arg) ? `...${arg.name}` : arg.name)).join(', ');
    throw invalidArgument(`expected ${open.length === 0 ? `${fixed} ` : ''}inputs (${names}), got ${count}`);
  }
  return def.inputs.map((arg) => (isOpen(arg) ? share : argLength(arg, attrs)));
}

/** Sets the attrs that an arg's tensors determine, and checks the tensors against those already set. */
function bindArg(arg: ArgDef, dtypes: readonly GraphDType[], attrs: OpenAttrs): void {
  if (arg.numberAttr) attrs[arg.numberAttr] ??= dtypes.length;
  if (arg.typeListAttr) attrs[arg.typeListAttr] ??= dtypes.map((dtype) => baseDType(dtype));
  for (const [index, dtype] of dtypes.entries()) {
    const actual = baseDType(dtype);
    if (arg.typeAttr && (attrs[arg.typeAttr] ?? 'unknown') === 'unknown') attrs[arg.typeAttr] = actual;
    if (actual === 'unknown') continue;
    const expected = arg.typeListAttr
      ? (attrs[arg.typeListAttr] as GraphDType[])[index]
      : arg.typeAttr
        ? attrs[arg.typeAttr]
        : arg.dtype;
    if (actual !== expected && dtype !== expected) {
      const reason = arg.typeAttr ? ` (attr "${arg.typeAttr}")` : '';
      throw invalidArgument(`input "${arg.name}" must be ${expected}${reason}, got ${actual}`);
    }
    if (arg.isRef && !isRefDType(dtype)) {
      throw invalidArgument(`input "${arg.name}" must be a variable, of dtype ${actual}_ref, got ${dtype}`);
    }
  }
}
