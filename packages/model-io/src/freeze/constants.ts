// Turns variables into constants. A handle becomes the value that it points at, and so passes through calls, branches
// and loops in the same position: only the dtypes change, and each function is copied for the values that it is given.
import {
  type BareGraph,
  createFunction,
  dropMissingColocations,
  functionalKindOf,
  functionRefsOf,
  functionsCalledBy,
  type GraphFunction,
  type GraphTensor,
  likeness,
  type Operation,
  targetsOf,
  validName,
} from '@tensorweave/graph-core';
import { copyInOrder, Inertness } from '@tensorweave/graph-passes';
import { type AttrsLike, argDTypes, traitsOf } from '@tensorweave/op-defs';
import { isRefDType, type Tensor, TensorShape, TensorweaveError, tensor } from '@tensorweave/tensor';
import { unimplemented } from '../errors.js';
import { isVariableOp } from '../model/walk.js';

export interface FrozenVariable {
  readonly name: string;
  readonly value: Tensor;
}

/** Where a new op goes, and what it takes from the one that it replaces. */
interface Place {
  readonly graph: BareGraph;
  readonly op: Operation;
  readonly controlInputs: readonly Operation[];
}

/** The op under its own name, or with `part`, a helper of it. */
function add(
  { graph, op, controlInputs }: Place,
  type: string,
  inputs: readonly GraphTensor[],
  attrs?: AttrsLike,
  part?: string,
): Operation {
  const name = part ? `${op.name}/frozen_${part}` : op.name;
  const added = graph.createOp(type, inputs, {
    name: validName(name),
    attrs,
    device: op.device,
    controlInputs,
  });
  if (!graph.findOperation(name)) added.takeName(name);
  return added;
}

const isTrue = (place: Place): Operation => add(place, 'Const', [], { value: tensor(true) });

/** What each op that reads a variable is, on its value. */
const READERS: Readonly<Record<string, (place: Place, inputs: readonly GraphTensor[]) => Operation>> = {
  ReadVariableOp: (place, inputs) => add(place, 'Identity', inputs),
  ResourceGather(place, inputs) {
    const { batch_dims } = place.op.attrs;
    const value = tensor(batch_dims as number, { dtype: 'int32' });
    return add(place, 'GatherV2', [...inputs, add(place, 'Const', [], { value }, 'axis').outputs[0]], {
      batch_dims,
    });
  },
  ResourceGatherNd: (place, inputs) => add(place, 'GatherNd', inputs),
  VariableShape: (place, inputs) => add(place, 'Shape', inputs, { out_type: place.op.attrs.out_type }),
  VarIsInitializedOp: isTrue,
  IsVariableInitialized: isTrue,
  DisableCopyOnRead: (place) => add(place, 'NoOp', []),
};

const WRITES = /Assign|Apply|Scatter|CountUpTo|Destroy|^Rng|^Stateful(?!Partitioned)/;

export const cannotFreeze = (reason: string): Error => new TensorweaveError('FAILED_PRECONDITION', reason);

export class Freezer {
  /** The tensors that were handles, each with a variable that it may be. */
  readonly #variables = new Map<GraphTensor, FrozenVariable>();
  /** By a function and the values among its arguments; undefined while it is being copied. */
  readonly #copies = new Map<GraphFunction, Map<string, GraphFunction | undefined>>();
  readonly #inertness = new Inertness();
  #functionCount = 0;

  /** `variableOf` is asked about every op, so that it can refuse other state too. */
  constructor(private readonly variableOf: (op: Operation) => FrozenVariable | undefined) {}

  /** A new graph of what `roots` need. The ops keep their names. */
  freeze(source: BareGraph, roots: readonly Operation[]): BareGraph {
    const graph = source.emptyLike();
    this.#copy(graph, roots, new Map());
    return graph;
  }

  #copy(
    graph: BareGraph,
    roots: readonly Operation[],
    parameters: ReadonlyMap<Operation, FrozenVariable | undefined>,
  ): ReturnType<typeof copyInOrder> {
    const copied = copyInOrder(roots, (op, inputs, waitsFor) => {
      // Most of these only ordered the reads of variables.
      const controlInputs = waitsFor.filter((other) => !this.#inertness.has(other));
      const place = { graph, op, controlInputs };
      const variable = parameters.has(op) ? parameters.get(op) : this.variableOf(op);
      const copy = variable ? this.#valueOf(variable, place) : this.#convert(place, inputs);
      return { op: copy, outputs: copy.tensors };
    });
    for (const op of graph.operations) dropMissingColocations(op);
    return copied;
  }

  #valueOf(variable: FrozenVariable, place: Place): Operation {
    const { value } = variable;
    const op = isVariableOp(place.op)
      ? add(place, 'Const', [], { value })
      : add(place, 'Placeholder', [], { dtype: value.dtype, shape: value.shape });
    this.#variables.set(op.tensors[0], variable);
    return op;
  }

  #convert(place: Place, inputs: readonly GraphTensor[]): Operation {
    const { graph, op, controlInputs } = place;
    if (functionalKindOf(op)) return this.#convertFunctional(place, inputs);
    // An op that takes a TF1 variable where it could take a value only reads it.
    const wanted = op.def ? argDTypes(op.def.inputs, op.attrs) : op.inputs.map(({ dtype }) => dtype);
    const variable = inputs
      .map((input, i) =>
        wanted[i] === 'resource' || isRefDType(wanted[i]) ? this.#variables.get(input) : undefined,
      )
      .find(Boolean);
    if (!variable) {
      for (const { fn } of functionsCalledBy(op)) graph.addFunction(fn);
      const copy = likeness(op, graph, graph.names.find(op.name), inputs, controlInputs);
      graph.attach(copy);
      return copy;
    }
    if (Object.hasOwn(READERS, op.type)) return this.#declaredAs(op, READERS[op.type](place, inputs));

    const type = traitsOf(op.type).valueForm ?? op.type;
    const { isIdentity, controlFlow } = traitsOf(type);
    if (!isIdentity && !controlFlow) {
      if (WRITES.test(type)) throw cannotFreeze(`it writes the variable "${variable.name}", in ${op}`);
      throw unimplemented(
        `${op} takes the variable "${variable.name}", and has no form that takes a constant`,
      );
    }
    const { T, ...attrs } = op.attrs;
    const copy = add(place, type, inputs, attrs);
    for (const output of copy.tensors) {
      const source = isIdentity ? this.#variables.get(inputs[output.index]) : variable;
      if (source && output.dtype !== op.tensors[output.index].dtype) this.#variables.set(output, source);
    }
    return copy;
  }

  #convertFunctional(place: Place, inputs: readonly GraphTensor[]): Operation {
    const { op } = place;
    const kind = functionalKindOf(op);
    const callees = functionsCalledBy(op);
    const absent = functionRefsOf(op).find(({ ref }) => !callees.some(({ fn }) => fn.name === ref.name));
    if (absent) throw new TensorweaveError('NOT_FOUND', `${op}: there is no function "${absent.ref.name}"`);
    const variables = inputs
      .map((input, i) => (op.inputs[i].dtype === 'resource' ? this.#variables.get(input) : undefined))
      .slice(kind === 'If' || kind === 'Case' ? 1 : 0);
    const copies = callees.map(({ role, fn }) => ({ role, fn: this.#specialize(fn, variables) }));
    const results = copies.filter(({ role }) => role !== 'cond').map(({ fn }) => fn.outputs);
    const dtypes = [...results, ...(kind === 'While' ? [inputs] : [])].map((all) =>
      all.map(({ dtype }) => dtype),
    );
    if (
      op.tensors.some(
        ({ dtype, index }) => dtype === 'resource' && dtypes.some((all) => all[index] !== dtypes[0][index]),
      )
    )
      throw unimplemented(`${op} gives one of several handles, and they differ in what they point at`);

    const isDirect = !traitsOf(op.type).functional;
    const { T, Tin, ...attrs }: Record<string, unknown> = isDirect ? {} : op.attrs;
    for (const { role, fn } of copies) attrs[role] = kind === 'Case' ? copies.map((branch) => branch.fn) : fn;
    if (kind !== 'While') attrs.Tout = dtypes[0];
    const isValue = (index: number): boolean =>
      this.#variables.has(results[0][index]) && op.tensors[index].dtype === 'resource';
    if (Array.isArray(attrs.output_shapes))
      attrs.output_shapes = attrs.output_shapes.map((shape, i) => (isValue(i) ? TensorShape.UNKNOWN : shape));
    const copy = add(place, isDirect ? 'StatefulPartitionedCall' : op.type, inputs, attrs);
    for (const output of copy.tensors.filter(({ index }) => isValue(index)))
      this.#variables.set(output, this.#variables.get(results[0][output.index]) as FrozenVariable);
    return this.#declaredAs(op, copy);
  }

  #declaredAs(op: Operation, copy: Operation): Operation {
    for (const { dtype, index, declared } of op.tensors)
      if (copy.tensors[index].dtype === dtype) copy.tensors[index].declared = declared;
    return copy;
  }

  #specialize(fn: GraphFunction, variables: readonly (FrozenVariable | undefined)[]): GraphFunction {
    const copies = this.#copies.get(fn) ?? new Map<string, GraphFunction | undefined>();
    const key = variables
      .map((variable) => variable && `${variable.value.dtype}${variable.value.shape}`)
      .join();
    const known = copies.get(key);
    if (known) return known;
    if (copies.has(key)) throw unimplemented(`function "${fn.name}" calls itself`);
    this.#copies.set(fn, copies.set(key, undefined));

    const graph = fn.graph.emptyLike();
    const ends = [...fn.inputs, ...fn.outputs].map(({ op }) => op);
    const targets = targetsOf(fn);
    const parameters = new Map(fn.inputs.map(({ op }, i) => [op, variables[i]]));
    const { opOf, tensorOf } = this.#copy(graph, [...ends, ...targets], parameters);
    const copy = createFunction(`${fn.name.replace(/\W/g, '_')}_frozen_${this.#functionCount++}`, graph, {
      inputs: fn.inputs.map(tensorOf),
      outputs: fn.outputs.map(tensorOf),
      controlOutputs: fn.controlOutputs.map(opOf).filter((op) => !this.#inertness.has(op)),
    });
    copies.set(key, copy);
    return copy;
  }
}
