// The signature of an op of one's own. Its inputs take any dtype, and its outputs' dtypes come from a rule.
import {
  type AttrDef,
  type AttrKind,
  type Attrs,
  type AttrsLike,
  type AttrValue,
  checkAttr,
  type OpDef,
  withMeaningOf,
} from '@tensorweave/op-defs';
import { InferenceContext } from '@tensorweave/shape-registry';
import {
  baseDType,
  checkDType,
  type DType,
  describe,
  type GraphDType,
  invalidArgument,
  isTensor,
  type Tensor,
  type TensorShape,
  type TensorValue,
  tensor,
} from '@tensorweave/tensor';
import type { KnownValue, OwnRules } from '../inference/values.js';
import type { AttrSpec, Entry, KnownOutput } from './entry.js';
import { type Role, roleOf } from './roles.js';

const ENTRY_KEYS = ['inputs', 'outputs', 'attrs', 'dtype', 'shape', 'value', 'role', 'stateful'];

export function checkKeys(object: unknown, what: string, known?: readonly string[]): void {
  if (typeof object !== 'object' || object === null || Array.isArray(object))
    throw invalidArgument(`${what} must be an object, got ${describe(object)}`);
  const unknown = known && Object.keys(object).find((key) => !known.includes(key));
  if (unknown) throw invalidArgument(`${what} has no "${unknown}", only ${known?.join(', ')}`);
}

interface Arg {
  readonly name: string;
  readonly isOptional: boolean;
  readonly isList: boolean;
  /** The hidden attr that lists the dtypes of its tensors. */
  readonly typeListAttr: string;
  readonly isRef: false;
}

interface OwnAttr extends AttrDef {
  readonly isOptional: boolean;
}

function argsOf(specs: readonly string[], what: 'inputs' | 'outputs'): Arg[] {
  if (!Array.isArray(specs))
    throw invalidArgument(`${what} must be an array of names, got ${describe(specs)}`);
  return specs.map((spec, i) => {
    const [, list, name, optional] = /^(\.{3})?(\w+)(\?)?$/.exec(spec) ?? [];
    const isMisplaced = list ? i < specs.length - 1 : !optional && specs[i - 1]?.endsWith('?');
    if (!name || isMisplaced || (optional && what === 'outputs') || specs.indexOf(spec) < i) {
      const example = what === 'inputs' ? "'x', 'optional?', '...list'" : "'y', '...list'";
      throw invalidArgument(`${what} are distinct names in the order ${example}, got ${describe(spec)}`);
    }
    return { name, isOptional: !!optional, isList: !!list, typeListAttr: `_${what}_${i}`, isRef: false };
  });
}

function attrOf(name: string, spec: AttrSpec): OwnAttr {
  if (typeof spec !== 'string') checkKeys(spec, `attr "${name}"`, ['type', 'default', 'allowed', 'minimum']);
  const {
    type,
    default: usual,
    ...limits
  } = typeof spec === 'string' ? { type: spec, default: undefined } : spec;
  const [, kind, list, optional] =
    /^(string|int|float|bool|type|shape|tensor|func)(\[\])?(\?)?$/.exec(type) ?? [];
  if (!kind)
    throw invalidArgument(
      `attr "${name}" needs a type such as 'int', 'float[]' or 'string?', got ${describe(type)}`,
    );
  const def = { ...limits, name, kind: kind as AttrKind, isList: !!list, isOptional: !!optional };
  return usual === undefined ? def : { ...def, default: checkAttr(def, usual) };
}

export function signatureOf(name: string, entry: Entry): OpDef {
  checkKeys(entry, 'an entry', ENTRY_KEYS);
  checkKeys(entry.attrs ?? {}, 'attrs');
  const { dtype, value, stateful = false } = entry;
  if (dtype !== undefined && typeof dtype !== 'function') checkDType(dtype);
  if (value !== undefined && typeof value !== 'function')
    throw invalidArgument(`value must be a function, got ${describe(value)}`);
  const inputs = argsOf(entry.inputs ?? [], 'inputs');
  const outputs = argsOf(entry.outputs ?? ['output'], 'outputs');
  const attrs = Object.entries(entry.attrs ?? {}).map(([attr, spec]) => attrOf(attr, spec));
  const role = roleOf(entry);
  if (role) checkRole(role, inputs, outputs, attrs);

  const rules: OwnRules = {
    resolveAttrs(inputDTypes, given) {
      const resolved = resolveDeclared(name, attrs, given);
      const dtypes = inputDTypes.map((input) => baseDType(input));
      bind(resolved, inputs, dtypes, 'inputs');
      const result =
        typeof dtype === 'function'
          ? dtype({ attrs: resolved, inputs: dtypes })
          : (dtype ?? usualDType(entry, attrs, resolved, dtypes));
      const each = Array.isArray(result) ? result : outputs.map(() => result);
      return bind(
        resolved,
        outputs,
        each.map((one) => (one === 'unknown' ? one : checkDType(one))),
        'outputs',
      );
    },
    evaluate:
      value &&
      ((node, tensors) => {
        const known = value(new InferenceContext(node)) ?? tensors.map(() => undefined);
        if (Array.isArray(known) && known.length === tensors.length)
          return tensors.map((output, i) => toKnownValue(known[i], output));
        throw invalidArgument(
          `its value rule must give an array with an item for each of its ${tensors.length} outputs`,
        );
      }),
  };
  return withMeaningOf(role?.meaning, { name, inputs, outputs, attrs, isStateful: stateful, rules });
}

function checkRole(
  { inputs: count, attr }: Role,
  inputs: readonly Arg[],
  outputs: readonly Arg[],
  attrs: readonly OwnAttr[],
): void {
  const isPlain = [...inputs, ...outputs].every((arg) => !arg.isList && !arg.isOptional);
  if (count !== undefined && !(isPlain && inputs.length === count && outputs.length === 1))
    throw invalidArgument(`its role needs ${count} inputs and one output`);
  if (
    attr &&
    !attrs.some(
      ({ name, kind, isList, isOptional }) => name === attr[0] && kind === attr[1] && !isList && !isOptional,
    )
  )
    throw invalidArgument(`its role needs the attr ${attr[0]}: '${attr[1]}'`);
}

function resolveDeclared(op: string, defs: readonly OwnAttr[], given: AttrsLike): Record<string, AttrValue> {
  const attrs: Record<string, AttrValue> = {};
  for (const def of defs) {
    const value =
      Object.hasOwn(given, def.name) && given[def.name] !== undefined
        ? checkAttr(def, given[def.name])
        : def.default;
    if (value !== undefined) attrs[def.name] = value;
  }
  for (const [name, value] of Object.entries(given)) {
    if (value === undefined || Object.hasOwn(attrs, name)) continue;
    if (name[0] !== '_')
      throw invalidArgument(
        `there is no attr "${name}"; ${op} has ${defs.map((def) => def.name).join(', ') || 'none'}`,
      );
    Object.defineProperty(attrs, name, { value, enumerable: true, configurable: true });
  }
  const missing = defs.find(({ name, isOptional }) => !isOptional && !Object.hasOwn(attrs, name));
  if (missing) throw invalidArgument(`attr "${missing.name}" is required`);
  return attrs;
}

function usualDType(
  { role }: Entry,
  defs: readonly AttrDef[],
  attrs: Attrs,
  inputs: readonly GraphDType[],
): unknown {
  if (role === 'constant') return (attrs.value as Tensor).dtype;
  const hasAttr = defs.some(({ name, kind }) => name === 'dtype' && kind === 'type');
  return (hasAttr ? attrs.dtype : undefined) ?? inputs[0] ?? 'float32';
}

/** Shares dtypes out among args, in attrs that are not enumerable, and so are neither shown nor exported. */
function bind(attrs: Attrs, args: readonly Arg[], dtypes: readonly GraphDType[], what: string): Attrs {
  const least = args.filter((arg) => !arg.isOptional && !arg.isList).length;
  if (dtypes.length < least || (dtypes.length > args.length && !args.at(-1)?.isList)) {
    const names = args.map(
      ({ name, isList, isOptional }) => `${isList ? '...' : ''}${name}${isOptional ? '?' : ''}`,
    );
    throw invalidArgument(`expected ${what} (${names.join(', ')}), got ${dtypes.length}`);
  }
  for (const [i, { typeListAttr, isList }] of args.entries())
    Object.defineProperty(attrs, typeListAttr, {
      value: dtypes.slice(i, isList ? undefined : i + 1),
      enumerable: false,
    });
  return attrs;
}

function toKnownValue(
  known: KnownOutput,
  { dtype, shape }: { dtype: GraphDType; shape: TensorShape },
): KnownValue {
  if (known === undefined || known === null) return {};
  const isPartial = Array.isArray(known) && known.includes(null);
  if (isPartial && shape.isCompatibleWith([known.length])) return { items: known as (number | null)[] };
  const value =
    isTensor(known) || isPartial ? undefined : tensor(known as TensorValue, { dtype: dtype as DType });
  const result = isTensor(known) ? known : value;
  if (result?.dtype === dtype && shape.isCompatibleWith(result.shape)) return { value: result };
  const got = result ? `${result.dtype}${result.shape}` : `${(known as unknown[]).length} elements`;
  throw invalidArgument(`its value rule gave ${got} for an output of ${dtype}${shape}`);
}
