// Short ways to build graphs by hand.
import { createFunction, Graph, isGraphTensor } from '@tensorweave/graph-core';
import { isTensor, tensor } from '@tensorweave/tensor';

export const int = (value) => tensor(value, { dtype: 'int32' });

/** `op(type, inputs, attrs, options)` gives the first output, or the op if it has none. Other inputs become constants. */
export function builder(graph = new Graph()) {
  const all = (type, inputs = [], attrs = {}, options = {}) =>
    graph.createOp(type, inputs.map(toInput), { attrs, ...options });
  const op = (...args) => {
    const added = all(...args);
    return added.outputs[0] ?? added;
  };
  const toInput = (input) =>
    isGraphTensor(input) ? input : op('Const', [], { value: isTensor(input) ? input : tensor(input) });
  const input = (name, dtype = 'float32', shape = null) => op('Placeholder', [], { dtype, shape }, { name });
  const variable = (name, shape = null) =>
    op('VarHandleOp', [], { dtype: 'float32', shape, shared_name: name }, { name });
  const read = (handle, after = []) =>
    op('ReadVariableOp', [handle], { dtype: 'float32' }, { controlInputs: after });

  /** Adds a function to the library, and gives its name. */
  function define(name, dtypes, body) {
    const inner = builder();
    const inputs = dtypes.map((dtype, i) => inner.input(`arg${i}`, dtype));
    graph.addFunction(createFunction(name, inner.graph, { inputs, outputs: body(inner, ...inputs) }));
    return name;
  }
  return { graph, op, all, input, variable, read, define };
}

/** A TF1 loop over one value: `while (test(x)) x = step(x)`. Both get `enter`, which brings in an outer tensor. */
export function tf1Loop({ op, all }, frame_name, start, test, step) {
  const enter = (value) => op('Enter', [value], { frame_name, is_constant: true });
  const first = op('Enter', [start], { frame_name });
  const merge = all('Merge', [first, first]);
  const [done, again] = all('Switch', [
    merge.outputs[0],
    op('LoopCond', [test(merge.outputs[0], enter)]),
  ]).outputs;
  merge.updateInput(1, op('NextIteration', [step(op('Identity', [again]), enter)]));
  return op('Exit', [done]);
}

export const withCode = (code, message = '') => ({
  asymmetricMatch: (error) => error.code === code && error.message.includes(message),
});
