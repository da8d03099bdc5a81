// Python differentiates a `While` only if its first two variables are an iteration counter and a bound, as its own are.
import { tensorToProto } from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';
import { AttrValue, type FunctionDef, NodeDef, OpDef, TensorShapeProto } from '@tensorweave/protos';
import { dtypeToNumber, tensor } from '@tensorweave/tensor';
import { listAttr } from '../tracing/call-graph.js';
import { normalized } from './folder-content.js';

/** TensorFlow's loops have this attr. */
const COUNTED = '_num_original_outputs';
const ADDED = ['tensorweave_counter', 'tensorweave_bound'];

const int32 = (): AttrValue => new AttrValue({ type: dtypeToNumber('int32') });

function constant(name: string, value: number): NodeDef {
  const attr = { dtype: int32(), value: { tensor: tensorToProto(tensor(value, { dtype: 'int32' })) } };
  return normalized(NodeDef, { name, op: 'Const', attr });
}

function addParameters(fn: FunctionDef, isBody: boolean): void {
  const signature = fn.signature as OpDef;
  if (signature.inputArg[0]?.name === ADDED[0]) return;
  const argsNamed = (suffix: string): OpDef.ArgDef[] =>
    ADDED.map((name) => new OpDef.ArgDef({ name: name + suffix, type: dtypeToNumber('int32') }));
  signature.inputArg.unshift(...argsNamed(''));
  fn.argAttr = Object.fromEntries(
    Object.entries(fn.argAttr).map(([i, attrs]) => [Number(i) + ADDED.length, attrs]),
  );
  fn.attr._input_shapes?.list?.shape.unshift(...ADDED.map(() => new TensorShapeProto()));
  if (!isBody) return;
  const [counter, bound] = ADDED;
  const input = [counter, `${counter}/one:output:0`];
  fn.nodeDef.push(
    constant(`${counter}/one`, 1),
    new NodeDef({ name: `${counter}/next`, op: 'AddV2', input, attr: { T: int32() } }),
  );
  signature.outputArg.unshift(...argsNamed('_out'));
  Object.assign(fn.ret, { [`${counter}_out`]: `${counter}/next:z:0`, [`${bound}_out`]: bound });
}

/** Edits the functions in place. */
export function addLoopCounters(functions: readonly FunctionDef[]): void {
  const byName = new Map(functions.map((fn) => [fn.signature?.name, fn]));
  for (const fn of functions) {
    const loops = fn.nodeDef.filter(({ op, attr }) => traitsOf(op).functional === 'While' && !attr[COUNTED]);
    if (loops.length === 0) continue;
    const names = new Set(loops.map(({ name }) => name));
    const shifted = (reference: string): string => {
      const [name, output, index] = reference.split(':');
      return index !== undefined && names.has(name)
        ? `${name}:${output}:${Number(index) + ADDED.length}`
        : reference;
    };
    for (const node of fn.nodeDef) node.input = node.input.map(shifted);
    for (const [name, reference] of Object.entries(fn.ret)) fn.ret[name] = shifted(reference);
    for (const loop of loops) {
      const { name, attr } = loop;
      const starts = [0, -1].map((value, i) => constant(`${name}/${ADDED[i]}`, value));
      fn.nodeDef.push(...starts);
      loop.input.unshift(...starts.map((start) => `${start.name}:output:0`));
      const type = [...ADDED.map(() => dtypeToNumber('int32')), ...(attr.T.list?.type ?? [])];
      attr.T = listAttr({ type });
      attr[COUNTED] = new AttrValue({ i: type.length });
      for (const shapes of [attr.output_shapes?.list?.shape, attr._output_shapes?.list?.shape])
        if (shapes?.length) shapes.unshift(...ADDED.map(() => new TensorShapeProto()));
      for (const role of ['cond', 'body'])
        addParameters(byName.get(attr[role].func?.name) as FunctionDef, role === 'body');
    }
  }
}
