// Writes files that no converter would.
import { Builder } from 'flatbuffers';
import { builtinNames } from '../src/file/operator-names.js';

/** A table is the array of its fields, and a plain object `{ tables }` is a vector of them. */
function add(builder, value, written) {
  if (!written.has(value)) written.set(value, addAnew(builder, value, written));
  return written.get(value);
}

function addAnew(builder, value, written) {
  if (typeof value === 'string') return builder.createString(value);
  if (value instanceof Uint8Array) return builder.createByteVector(value);
  if (Array.isArray(value)) {
    const isInline = (field) => ['number', 'bigint', 'undefined'].includes(typeof field);
    const offsets = value.map((field) => (isInline(field) ? 0 : add(builder, field, written)));
    builder.startObject(value.length);
    for (const [slot, field] of value.entries()) {
      // The low byte comes first, so this serves for a byte too.
      if (typeof field === 'number') builder.addFieldInt32(slot, field, 0);
      else if (typeof field === 'bigint') builder.addFieldInt64(slot, field, 0n);
      else builder.addFieldOffset(slot, offsets[slot], 0);
    }
    return builder.endObject();
  }
  const items = value.tables?.map((table) => add(builder, table, written)) ?? [...value];
  builder.startVector(4, items.length, 4);
  const method = value.tables ? 'addOffset' : value instanceof Float32Array ? 'addFloat32' : 'addInt32';
  for (const item of items.reverse()) builder[method](item);
  return builder.endVector();
}

const _ = undefined;
export const ints = (...values) => Int32Array.from(values);

export const TYPES = { float32: 0, int32: 2, string: 5, bool: 6, int8: 9 };

export const tensorTable = ({ shape = [], type = TYPES.float32, buffer = 0, name = '', ...more }) => [
  ints(...shape),
  type,
  buffer,
  name,
  more.quantization,
  more.isVariable,
  more.sparsity,
  _,
  1,
];

/** An operator is `[name, inputs, outputs, options]`. Buffers count from 1. */
export function writeModel({ subgraphs, buffers = [], signatures = [], version = 3 }) {
  const names = [...new Set(subgraphs.flatMap(({ operators = [] }) => operators.map(([name]) => name)))];
  const codeOf = (name) => (typeof name === 'number' ? name : builtinNames().indexOf(name));
  const operatorTable = ([name, inputs, outputs, options]) => [
    names.indexOf(name),
    ints(...inputs),
    ints(...outputs),
    _,
    ...(options instanceof Uint8Array ? [_, options] : [options]),
    ...(name === 'STABLEHLO_COMPOSITE' ? [_, _, _, _, _, _, 1, options] : []),
  ];
  const subgraphTable = ({ tensors, inputs = [], outputs = [], operators = [] }) => [
    { tables: tensors },
    ints(...inputs),
    ints(...outputs),
    { tables: operators.map(operatorTable) },
  ];
  const builder = new Builder();
  const model = [
    version,
    { tables: names.map((name) => (codeOf(name) < 0 ? [codeOf('CUSTOM'), name] : [_, _, _, codeOf(name)])) },
    { tables: subgraphs.map(subgraphTable) },
    _,
    { tables: [[], ...buffers] },
    _,
    _,
    { tables: signatures },
  ];
  builder.finish(add(builder, model, new Map()), 'TFL3');
  return builder.asUint8Array();
}
