// Writes the generated files of op-defs and of `tensorweave/slim`, from TensorFlow's op registry: `npm run generate:op-defs`.
import { writeFileSync } from 'node:fs';
import type { AttrDef, AttrKind } from '../../packages/op-defs/src/op-def.js';
import { DTYPE_GROUPS, parseSignature } from '../../packages/op-defs/src/signature.js';
import { askTensorFlow } from '../oracle/ask.js';
import { FAMILIES } from './families.js';
import { SLIM_FOLDER, slimSources } from './slim.js';

interface DumpedArg {
  name: string;
  type: string;
  count: string;
  isRef: boolean;
}
interface DumpedAttr {
  name: string;
  type: string;
  allowed: string[];
  minimum?: number;
  default?: unknown;
}
interface DumpedOp {
  name: string;
  isStateful: boolean;
  inputs: DumpedArg[];
  outputs: DumpedArg[];
  attrs: DumpedAttr[];
}

/** Ops that only TensorFlow's own rewrites and accelerators use. Graphs with them still import and export. */
const LEFT_OUT = /^_(?!Fused(Conv2D|MatMul|DepthwiseConv2dNative)$)|TPU|^Xla|^Experimental|SparseCore/;

/** Ops that only the TensorFlow.js converter writes. */
const TFJS_SIGNATURES = [
  'Prelu(x: T, alpha: T) -> (y: T); T: type in floating = "float32"',
  'FusedDepthwiseConv2dNative(input: T, filter: T, args: num_args * T) -> (output: T); T: type in floating; ' +
    'num_args: int >= 0; strides: int[]; padding: string in SAME|VALID|EXPLICIT; explicit_paddings: int[] = []; ' +
    'data_format: string in NHWC|NCHW = "NHWC"; dilations: int[] = [1,1,1,1]; fused_ops: string[] = []; ' +
    'epsilon: float = 0.0001; leakyrelu_alpha: float = 0.2',
];

/** Int attrs that use all 64 bits. */
const WIDE_INTS = /^(seed2?|key|hash_key)$/;
const TYPES: Record<AttrKind, string> = {
  string: 'string',
  int: 'number',
  float: 'number',
  bool: 'boolean',
  type: 'DType',
  shape: 'TensorShape',
  tensor: 'Tensor',
  func: 'FunctionRef',
};

function grouped(dtypes: string[]): string[] {
  const groups = Object.entries(DTYPE_GROUPS).filter(([, members]) =>
    members.every((dtype) => dtypes.includes(dtype)),
  );
  const covered = new Set<string>(groups.flatMap(([, members]) => members));
  return [...groups.map(([name]) => name), ...new Set(dtypes.filter((dtype) => !covered.has(dtype)).sort())];
}

function attrText(attr: DumpedAttr): string {
  const type = attr.type.replace(/^list\((\w+)\)$/, '$1[]');
  const allowed = type.startsWith('type') ? grouped(attr.allowed) : attr.allowed;
  return [
    `${attr.name}: ${type}`,
    allowed.length > 0 && `in ${allowed.join('|')}`,
    'minimum' in attr && `>= ${attr.minimum}`,
    'default' in attr && `= ${JSON.stringify(attr.default)}`,
  ]
    .filter(Boolean)
    .join(' ');
}

function signatureText(op: DumpedOp): string {
  const args = (list: DumpedArg[]): string =>
    list
      .map(({ name, type, count, isRef }) => `${name}: ${isRef ? '&' : ''}${count && `${count} * `}${type}`)
      .join(', ');
  const head = `${op.isStateful ? 'stateful ' : ''}${op.name}(${args(op.inputs)}) -> (${args(op.outputs)})`;
  return [head, ...op.attrs.map(attrText)].join('; ');
}

function attrType({ name, kind, isList, allowed }: AttrDef): string {
  const options =
    kind === 'string' && allowed
      ? allowed.map((item) => `'${item}'`)
      : kind === 'int' && WIDE_INTS.test(name)
        ? ['number', 'bigint']
        : [TYPES[kind]];
  const element = options.join(' | ');
  return isList ? `readonly ${options.length > 1 ? `(${element})` : element}[]` : element;
}

function write(file: string, lines: string[]): void {
  const header =
    "// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.";
  writeFileSync(
    new URL(`../../packages/op-defs/src/${file}`, import.meta.url),
    [header, ...lines, ''].join('\n'),
  );
}

const dumped = askTensorFlow<DumpedOp[]>({ ask: 'signatures' }).filter((op) => !LEFT_OUT.test(op.name));
const ops = [...dumped.map(signatureText), ...TFJS_SIGNATURES]
  .map((text) => ({ text, def: parseSignature(text) }))
  .sort((a, b) => (a.def.name < b.def.name ? -1 : 1));

const claimed = new Set(FAMILIES.flatMap((family) => family.ops));
const others = ops.map(({ def }) => def.name).filter((name) => !claimed.has(name));
const families = [...FAMILIES, { name: 'other', prefix: 'other', ops: others }];

for (const family of families) {
  write(`families/${family.name}.ts`, [
    "import type { OpTable } from '../signature.js';",
    '',
    `export const ${family.prefix}Ops: OpTable = {`,
    ...ops
      .filter(({ def }) => family.ops.includes(def.name))
      .map(
        ({ text, def }) => `  ${def.name}: '${text.replace(`${def.name}(`, '(').replace(/['\\]/g, '\\$&')}',`,
      ),
    '};',
  ]);
}
write(
  'families.generated.ts',
  families.map(({ name, prefix }) => `export { ${prefix}Ops } from './families/${name}.js';`),
);
write('attrs.generated.ts', [
  "import type { DType, Tensor, TensorShape } from '@tensorweave/tensor';",
  "import type { FunctionRef } from './op-def.js';",
  '',
  '/** The resolved attrs of each standard op. */',
  'export interface OpAttrs {',
  ...ops.map(
    ({ def }) =>
      `  ${def.name}: { ${def.attrs.map((attr) => `${attr.name}: ${attrType(attr)}`).join('; ')} };`,
  ),
  '}',
  '',
  'export type OpName = keyof OpAttrs;',
]);

for (const [path, text] of slimSources()) writeFileSync(new URL(path, SLIM_FOLDER), text);
