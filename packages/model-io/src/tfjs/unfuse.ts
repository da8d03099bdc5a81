// Spells out the ops that only TensorFlow.js has, or that TensorFlow runs only for some attrs, in plain ops.
import { tensorToProto } from '@tensorweave/graph-core';
import type { AttrValue, GraphDef, MessageInit, NodeDef } from '@tensorweave/protos';
import { decodeUtf8, dtypeToNumber, type TensorValue, tensor } from '@tensorweave/tensor';

type Node = MessageInit<NodeDef>;
type AttrMap = Record<string, MessageInit<AttrValue>>;

const WINDOW_ATTRS = ['strides', 'padding', 'explicit_paddings', 'data_format', 'dilations'];
const DEPTHWISE = { op: 'DepthwiseConv2dNative', output: 'output', attrs: WINDOW_ATTRS };
const PRODUCTS = new Map([
  ['_FusedConv2D', { op: 'Conv2D', output: 'output', attrs: WINDOW_ATTRS }],
  ['_FusedMatMul', { op: 'MatMul', output: 'product', attrs: ['transpose_a', 'transpose_b'] }],
  ['FusedDepthwiseConv2dNative', DEPTHWISE],
  ['_FusedDepthwiseConv2dNative', DEPTHWISE],
]);

/** By lower-case name: the op and its output. */
const ACTIVATIONS = new Map([
  ['relu', ['Relu', 'activations']],
  ['relu6', ['Relu6', 'activations']],
  ['elu', ['Elu', 'activations']],
  ['leakyrelu', ['LeakyRelu', 'activations']],
  ['softplus', ['Softplus', 'activations']],
  ['sigmoid', ['Sigmoid', 'y']],
  ['tanh', ['Tanh', 'y']],
]);

const stepsOf = ({ attr }: Node): string[] =>
  attr?.fused_ops?.list?.s?.map((step) => decodeUtf8(step).toLowerCase()) ?? [];

/** Only TensorFlow itself fuses any other step, and so it can run the op as it is. */
function isFused(node: Node): boolean {
  const isKnown = (step: string): boolean => ACTIVATIONS.has(step) || /^(biasadd|add|prelu|noop)$/.test(step);
  return node.op === 'Prelu' || (PRODUCTS.has(node.op as string) && stepsOf(node).every(isKnown));
}

/** The last node is an Identity that takes the fused node's name. */
function expand(node: Node, inFunction: boolean): Node[] {
  const { name, op } = node;
  const [input, attr] = [node.input ?? [], node.attr ?? {}];
  const nodes: Node[] = [];
  const T = attr.T ?? { type: dtypeToNumber('float32') };
  const controls = input.filter((one) => one[0] === '^');
  const add = (type: string, output: string, inputs: string[], attrs: AttrMap = { T }): string => {
    const part = `${name}/unfused_${nodes.length}`;
    nodes.push({ name: part, op: type, input: [...inputs, ...controls], attr: attrs });
    return inFunction ? `${part}:${output}:0` : part;
  };
  const pick = (names: readonly string[]): AttrMap =>
    Object.fromEntries([['T', T], ...names.filter((one) => attr[one]).map((one) => [one, attr[one]])]);
  const relu = (x: string): string => add('Relu', 'activations', [x]);
  const prelu = (x: string, alpha: string): string =>
    add('Sub', 'z', [relu(x), add('Mul', 'z', [alpha, relu(add('Neg', 'y', [x]))])]);
  const int32 = { type: dtypeToNumber('int32') };
  const integers = (values: TensorValue): string => {
    const value = { tensor: tensorToProto(tensor(values, { dtype: 'int32' })) };
    return add('Const', 'output', [], { dtype: int32, value });
  };
  /** Under NCHW, a vector gains two axes to line up with the channels. Its rank may be known only in a run. */
  const alongChannels = (x: string): string => {
    if (!attr.data_format?.s || decodeUtf8(attr.data_format.s) !== 'NCHW') return x;
    const byRank = integers([0, 2, 0, 0, 0].map((added) => [[0, added]]));
    const paddings = add('Gather', 'output', [byRank, add('Rank', 'output', [x])], {
      Tparams: int32,
      Tindices: int32,
    });
    const shape = add('PadV2', 'output', [add('Shape', 'output', [x]), paddings, integers(1)], { T: int32 });
    return add('Reshape', 'output', [x, shape]);
  };

  const [first, second, ...args] = input.filter((one) => one[0] !== '^');
  const product = PRODUCTS.get(op as string);
  let result = product
    ? add(product.op, product.output, [first, second], pick(product.attrs))
    : prelu(first, second);
  for (const key of stepsOf(node)) {
    const activation = ACTIVATIONS.get(key);
    const slope: AttrMap = key === 'leakyrelu' && attr.leakyrelu_alpha ? { alpha: attr.leakyrelu_alpha } : {};
    if (activation) result = add(activation[0], activation[1], [result], { T, ...slope });
    else if (key === 'prelu') result = prelu(result, alongChannels(args.shift() as string));
    else if (key === 'biasadd') result = add('AddV2', 'z', [result, alongChannels(args.shift() as string)]);
    else if (key === 'add') result = add('AddV2', 'z', [result, args.shift() as string]);
  }
  return [...nodes, { name, op: 'Identity', input: [result], attr: { T } }];
}

export function unfuse(graphDef: MessageInit<GraphDef>): MessageInit<GraphDef> {
  const expandAll = (nodes: readonly Node[] | null | undefined, inFunction: boolean): Node[] =>
    nodes?.flatMap((node) => (isFused(node) ? expand(node, inFunction) : node)) ?? [];
  const functions = graphDef.library?.function?.map((fn) => {
    // A body names a node's output, and an Identity's has another name than the fused op's.
    const fused = new Set(fn.nodeDef?.filter(isFused).map(({ name }) => name));
    const rename = (reference: string): string => {
      const [name, output] = reference.split(':');
      return output !== undefined && fused.has(name) ? `${name}:output:0` : reference;
    };
    return {
      ...fn,
      nodeDef: expandAll(fn.nodeDef, true).map((node) => ({ ...node, input: node.input?.map(rename) })),
      ret: Object.fromEntries(Object.entries(fn.ret ?? {}).map(([key, value]) => [key, rename(value)])),
    };
  });
  return {
    ...graphDef,
    node: expandAll(graphDef.node, false),
    library: { ...graphDef.library, function: functions },
  };
}
