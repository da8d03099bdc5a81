// An array library in the style of JAX: immutable arrays, mutable refs, and `jit`.
import { BareGraph, isGraphTensor, topologicalOrder } from '@tensorweave/graph-core/bare';
import { checkUsage, shouldUseResult } from '@tensorweave/should-use';
import { isTensor, Tensor, tensor, tensorSpec } from '@tensorweave/tensor';
import {
  FunctionCache,
  makeCacheKey,
  PlaceholderContext,
  ResourceType,
  TRACE_FIELDS,
  TRACE_TYPE,
} from '@tensorweave/trace-type';
import { holding, kernels, opSet } from './ops.js';

export class NDArray {
  /** As an argument of `jit`, an array has the type of its value: its shape. */
  static [TRACE_FIELDS] = ['value'];

  /** `value` is a tensor, or inside `jit` a graph tensor. */
  constructor(value) {
    this.value = value;
  }

  get shape() {
    return this.value.dims;
  }

  toJS() {
    return this.value.array();
  }
}

export class Ref {
  constructor(value) {
    this.value = value;
  }

  /** Which ref is passed does not matter to `jit`, but which arguments are the same ref does. */
  [TRACE_TYPE](context) {
    return context.resource(this.value, 'Ref', tensorSpec(this.value.handleData.shapeAndType[0].shape));
  }
}

export const array = (data) => new NDArray(isTensor(data) ? data : tensor(data, { dtype: 'float32' }));
const valueIn = (x) => (x instanceof NDArray || x instanceof Ref ? x : array(x)).value;

export function ref(data) {
  const content = valueIn(data);
  return new Ref({ dtype: 'resource', shape: [], handleData: holding(content.shape), content });
}

/** The graph that `jit` is tracing into. */
let graph;

const compute = (type, inputs, attrs, dims) =>
  new Tensor('float32', dims, kernels[type](inputs, attrs, dims));

function staged(value) {
  if (isGraphTensor(value)) return value;
  if (!isTensor(value)) throw new TypeError('inside jit, a ref must be an argument');
  return graph.createOp('Literal', [], { attrs: { value } }).outputs[0];
}

/** Computes an op, or inside `jit` adds it to the graph. One shape function checks it either way. */
export function bind(type, operands, attrs = {}) {
  const inputs = operands.map(valueIn);
  if (graph)
    return new NDArray(graph.createOp(type, inputs.map(staged), { attrs, checkShapes: true }).outputs[0]);
  if (inputs.some(isGraphTensor)) throw new TypeError('an array escaped from jit; return it instead');
  const [{ shape }] = opSet.shapes.infer(type, inputs, { attrs, ops: opSet.ops });
  return new NDArray(compute(type, inputs, attrs, shape.dims));
}

export const add = (x, y) => bind('mini::add', [x, y]);
export const mul = (x, y) => bind('mini::mul', [x, y]);
export const sum = (x) => bind('mini::sum', [x]);
export const dot = (...operands) => bind('mini::dot', operands);
export const size = (x, axis) => bind('Size', [x], { axis });
export const zeros = (length) => bind('Zeros', [length]);
export const read = (cell) => bind('Read', [cell]);
export const write = (cell, x) => void bind('Write', [cell, x]);

/** A copy of `x` with one element changed. Whoever drops the copy meant to change `x`, and is told so. */
export const update = shouldUseResult(function update(x, index, element) {
  return bind('Update', [x, element], { index });
});

/** Traces `fn` for arguments of one type, and gives a function from the leaves of a call to its result. */
function compile(fn, key) {
  const parameters = [];
  const placeholders = new PlaceholderContext((type) => {
    const isRef = type instanceof ResourceType;
    const attrs = isRef ? { dtype: 'resource', shape: [] } : { dtype: type.dtype, shape: type.shape };
    const [parameter] = graph.createOp('Input', [], { attrs }).outputs;
    if (isRef) parameter.setHandleData(holding(type.spec.shape));
    parameters.push(parameter);
    return isRef ? new Ref(parameter) : parameter;
  });
  const result = checkUsage(() => fn(...key.placeholderValue(placeholders)));
  const isList = Array.isArray(result);
  const outputs = (isList ? result : [result]).map((x) => staged(valueIn(x)));

  // Effects run in the order of the program, and ops that nothing needs do not run. All dims must be known by now.
  const effects = graph.operations.filter((op) => op.def.isStateful);
  const steps = topologicalOrder([...effects, ...outputs.map(({ op }) => op)])
    .filter(({ type }) => type !== 'Input')
    .map(({ type, inputs, attrs, outputs: [output] }) => ({
      type,
      inputs,
      attrs,
      output,
      dims: output.dims,
    }));

  return (leaves) => {
    const values = new Map(parameters.map((parameter, i) => [parameter, leaves[i]]));
    for (const { type, inputs, attrs, output, dims } of steps) {
      const operands = inputs.map((input) => values.get(input));
      values.set(output, type === 'Literal' ? attrs.value : compute(type, operands, attrs, dims));
    }
    const results = outputs.map((output) => new NDArray(values.get(output)));
    return isList ? results : results[0];
  };
}

/** Traces `fn` once for each type of arguments. It gives an array, or a list of them. */
export function jit(fn) {
  const cache = new FunctionCache({ name: fn.name });
  return (...args) => {
    if (graph) return fn(...args);
    const { key, leaves } = makeCacheKey(args);
    let run = cache.lookup(key);
    if (!run) {
      graph = new BareGraph(opSet);
      try {
        run = compile(fn, key);
      } finally {
        graph = undefined;
      }
      cache.add(key, run);
    }
    return run(leaves);
  };
}
