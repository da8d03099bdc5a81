// Makes the op that stands for a fed tensor, in any op set.
import {
  type Attrs,
  argDTypes,
  type OpDef,
  type OpRegistry,
  resolveAttrs,
  withMeaningOf,
} from '@tensorweave/op-defs';
import { baseDType, type GraphDType, isTensorweaveError, type TensorShape } from '@tensorweave/tensor';
import type { BareGraph } from './bare-graph.js';
import type { GraphTensor } from './graph-tensor.js';
import { NO_OPERATIONS, Operation } from './operation.js';

/** TensorFlow's Placeholder, for a set that has no such op. */
const fallbackFor = (ops: OpRegistry): OpDef =>
  withMeaningOf('Placeholder', {
    name: ops.has('Placeholder') ? 'tf::Placeholder' : 'Placeholder',
    inputs: [],
    outputs: [{ name: 'output', typeAttr: 'dtype', isRef: false }],
    attrs: [
      { name: 'dtype', kind: 'type', isList: false },
      { name: 'shape', kind: 'shape', isList: false },
    ],
    isStateful: false,
  });

/** Adds a Placeholder, or an op with the role of one, whose name must be free. */
export function addParameter(
  graph: BareGraph,
  name: string,
  dtype: GraphDType,
  shape: TensorShape,
): GraphTensor {
  const [def, attrs] = parameterOp(graph.ops, { dtype: baseDType(dtype), shape });
  const op = new Operation(graph, name, def.name, def, Object.freeze(attrs), [], NO_OPERATIONS, '');
  // Another op's shape function, if it has one, may not read the attr.
  if (def.rules || !graph.ops.has(def.name)) op.tensors[0].declared = { shape };
  graph.attach(op);
  return op.tensors[0];
}

function parameterOp(ops: OpRegistry, attrs: Attrs): [OpDef, Attrs] {
  const standard = ops.get('Placeholder');
  if (standard?.standardType === 'Placeholder' && !standard.rules) return [standard, attrs];
  for (const def of ops.list().map((name) => ops.get(name) as OpDef)) {
    if (def.standardType !== 'Placeholder') continue;
    try {
      const own = resolveAttrs(def, [], Object.fromEntries(def.attrs.map(({ name }) => [name, attrs[name]])));
      if (argDTypes(def.outputs, own)[0] === attrs.dtype) return [def, own];
    } catch (error) {
      // It needs other attrs, which a function's signature does not hold.
      if (!isTensorweaveError(error)) throw error;
    }
  }
  return [fallbackFor(ops), attrs];
}
