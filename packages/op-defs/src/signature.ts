// Reads an op's signature from one line of text:
//
//   Pack(values: N * T) -> (output: T); N: int >= 1; T: type; axis: int = 0
//   stateful Assign(ref: &T, value: T) -> (output_ref: &T); T: type in floating|int32
//
// An arg's type is a dtype or an attr's name; `N *` makes it a list and `&` a reference. An attr is
// `name: kind`, with `[]` for a list, then optionally `in a|b`, `>= minimum` and `= default` in JSON.
import { type DType, errorAt, invalidArgument, isDType, tensor } from '@tensorweave/tensor';
import { checkAttr } from './attr-value.js';
import { withMeaningOf } from './meaning.js';
import type { ArgDef, AttrDef, AttrKind, OpDef } from './op-def.js';

/** Short names for sets of dtypes, after `in`. */
export const DTYPE_GROUPS: Readonly<Record<string, readonly DType[]>> = {
  floating: ['float16', 'bfloat16', 'float32', 'float64'],
  integer: ['int8', 'int16', 'int32', 'int64', 'uint8', 'uint16', 'uint32', 'uint64'],
  complex: ['complex64', 'complex128'],
  quantized: ['qint8', 'qint16', 'qint32', 'quint8', 'quint16'],
};

const CLAUSE = /(?:"(?:\\.|[^"\\])*"|[^;"])+/g;
const HEAD = /^(stateful )?([\w>:.]+)\((.*?)\) -> \((.*)\)$/;
const ARG = /^(\w+): (&)?(?:(\w+) \* )?(\w+)$/;
const ATTR =
  /^(\w+): (string|int|float|bool|type|shape|tensor|func)(\[\])?(?: in (.+?))?(?: >= (-?\d+))?(?: = (.+))?$/;

function match(pattern: RegExp, text: string, example: string): (string | undefined)[] {
  const groups = pattern.exec(text.trim().replace(/\s*\n\s*/g, ' '));
  if (groups) return groups.slice(1);
  throw invalidArgument(`expected something like "${example}", got "${text.trim()}"`);
}

export function parseSignature(signature: string): OpDef {
  const [head = '', ...clauses] = signature.match(CLAUSE) ?? [];
  try {
    const [stateful, name = '', inputs = '', outputs = ''] = match(HEAD, head, 'Neg(x: T) -> (y: T)');
    const attrs = clauses.filter((clause) => clause.trim()).map(parseAttr);
    const parseArgs = (list: string): ArgDef[] =>
      list ? list.split(',').map((arg) => parseArg(arg, attrs)) : [];
    const def = { name, inputs: parseArgs(inputs), outputs: parseArgs(outputs), attrs };
    // As in TensorFlow, an op on a resource is stateful whether or not it says so.
    const hasResource = [...def.inputs, ...def.outputs].some(({ dtype }) => dtype === 'resource');
    return { ...def, isStateful: stateful !== undefined || hasResource };
  } catch (cause) {
    throw errorAt(`signature "${head.trim()}"`, cause, { fallback: 'INVALID_ARGUMENT' });
  }
}

/** The signatures of a family of TensorFlow's ops, each without its name: `{ Neg: '(x: T) -> (y: T); T: type' }`. */
export type OpTable = Readonly<Record<string, string>>;

export const parseRow = (table: OpTable, op: string): OpDef =>
  withMeaningOf(op, parseSignature(table[op].replace('(', `${op}(`)));

function parseArg(text: string, attrs: readonly AttrDef[]): ArgDef {
  const [name = '', ref, numberAttr, type = ''] = match(ARG, text, 'x: T');
  if (numberAttr && !attrs.some((attr) => attr.name === numberAttr && attr.kind === 'int')) {
    throw invalidArgument(`the length of "${name}" needs an attr "${numberAttr}: int"`);
  }
  const arg = { name, numberAttr, isRef: ref !== undefined };
  const attr = attrs.find((candidate) => candidate.name === type && candidate.kind === 'type');
  if (attr) return attr.isList ? { ...arg, typeListAttr: type } : { ...arg, typeAttr: type };
  if (isDType(type)) return { ...arg, dtype: type };
  throw invalidArgument(`the type of "${name}" must be a dtype or a type attr, got "${type}"`);
}

function parseAttr(text: string): AttrDef {
  const [name = '', kind, list, allowed, minimum, json] = match(ATTR, text, 'axis: int = 0');
  const def: AttrDef = {
    name,
    kind: kind as AttrKind,
    isList: list !== undefined,
    allowed: allowed
      ?.split('|')
      .flatMap((item) => (kind === 'type' && Object.hasOwn(DTYPE_GROUPS, item) ? DTYPE_GROUPS[item] : item)),
    minimum: minimum === undefined ? undefined : Number(minimum),
  };
  if (json === undefined) return def;
  // JSON has no infinities, so a float default may be the string "Infinity".
  const value = JSON.parse(json, (_, item) =>
    kind === 'float' && typeof item === 'string' ? Number(item) : item,
  );
  const given = kind === 'tensor' ? tensor(value.values, value) : value;
  return { ...def, default: checkAttr({ ...def, allowed: undefined, minimum: undefined }, given) };
}
