// Puts a SavedModel's custom gradients in the form that autodiff reads. In the file, a node has only a name, which the
// library maps to a function, and only the object graph says what that function captures and which of its results are
// None. Here the node names the function and takes its captures as inputs, so it can be copied, replayed and saved.
import { currentName, type Operation } from '@tensorweave/graph-core';
import { argLength, GRADIENT_ATTRS } from '@tensorweave/op-defs';
import {
  AttrValue,
  type CapturedTensor,
  type GraphDef,
  NameAttrList,
  type NodeDef,
  OpDef,
  type SavedObjectGraph,
  type StructuredValue,
} from '@tensorweave/protos';
import { decodeUtf8 } from '@tensorweave/tensor';
import type { Description } from '../model/description.js';
import { CallGraph, dataInputsOf, listAttr, type OuterTensor, type Site, TOP_LEVEL } from './call-graph.js';

/** Gives the op of the variable or table that has an id in the object graph. */
export type VariableFinder = (objectId: number) => Operation | undefined;

function registeredNameOf({ attr }: NodeDef): string | undefined {
  const name = attr[GRADIENT_ATTRS.registeredName]?.s;
  return name ? decodeUtf8(name) : undefined;
}

/** How many results of a function stand for one gradient: none, a tensor, or the parts of an `IndexedSlices`. */
function resultCountOf({ noneValue, typeSpecValue }: StructuredValue): number {
  return noneValue ? 0 : typeSpecValue?.numFlatComponents || 1;
}

class GradientBinder {
  readonly calls: CallGraph;
  /** By owner and name, so that a function takes each once. */
  readonly #tensors = new Map<string, OuterTensor>();
  /** By object id: the tensor that the graph passes for a variable, table or asset when it calls a function. */
  readonly #passed = new Map<number, string>();

  constructor(
    graphDef: GraphDef,
    private readonly objects: SavedObjectGraph,
    private readonly description: Description,
    private readonly findVariable: VariableFinder,
  ) {
    this.calls = new CallGraph(graphDef);
    for (const node of graphDef.node) {
      const ids = objects.concreteFunctions[this.calls.calleesOf(node)[0]]?.boundInputs ?? [];
      const inputs = dataInputsOf(node);
      for (const [i, id] of ids.entries()) this.#passed.set(id, inputs[inputs.length - ids.length + i]);
    }
  }

  /** A node that cannot be bound keeps only its gradient's name, which is an error when a gradient reaches it. */
  bind(site: Site, functionName: string): void {
    const signature = this.calls.getFunction(functionName)?.signature;
    const { boundInputs, outputSignature } = this.objects.concreteFunctions[functionName] ?? {};
    if (!signature || !boundInputs || !outputSignature) return;
    // Only an IdentityN takes any number of inputs.
    if (boundInputs.length > 0 && site.node.op !== 'IdentityN') return;

    const resultCount = signature.inputArg.length - boundInputs.length;
    const { listValue, tupleValue } = outputSignature;
    const targets = ((listValue ?? tupleValue)?.values ?? [outputSignature]).flatMap((gradient, input) =>
      new Array<number>(resultCountOf(gradient)).fill(input),
    );
    if (resultCount < 0 || targets.length !== signature.outputArg.length) return;
    const captures = boundInputs.flatMap((id, i) => {
      const tensor = this.#tensorOf(id, site, signature.inputArg[resultCount + i]);
      return tensor && this.calls.canPass(tensor, site) ? tensor : [];
    });
    if (captures.length < boundInputs.length) return;
    this.calls.extend(site, captures, {
      [GRADIENT_ATTRS.function]: new AttrValue({ func: new NameAttrList({ name: functionName }) }),
      [GRADIENT_ATTRS.resultCount]: new AttrValue({ i: resultCount }),
      [GRADIENT_ATTRS.targets]: listAttr({ i: targets }),
    });
  }

  #tensorOf(id: number, site: Site, parameter: OpDef.ArgDef): OuterTensor | undefined {
    const { capturedTensor, constant } = this.objects.nodes[id] ?? {};
    const owner = capturedTensor ? this.#ownerOf(capturedTensor, site) : TOP_LEVEL;
    const constantName = constant?.operation && currentName(this.description.graph, constant.operation);
    const name = capturedTensor
      ? this.#inputNameOf(owner, capturedTensor.name)
      : (this.#passed.get(id) ?? constantName ?? this.findVariable(id)?.name);
    if (name === undefined) return undefined;
    const key = `${owner} ${name}`;
    const tensor = this.#tensors.get(key) ?? {
      owner,
      name,
      objectId: id,
      arg: new OpDef.ArgDef({ ...parameter, name: `gradient_capture_${this.#tensors.size}` }),
    };
    this.#tensors.set(key, tensor);
    return tensor;
  }

  /** A function that was differentiated before it was saved has a copy, and the file names only one of the two. */
  #ownerOf({ concreteFunction }: CapturedTensor, { scope, node }: Site): string {
    const name = registeredNameOf(node);
    const hasTwin = this.calls.nodesOf(concreteFunction).some((other) => registeredNameOf(other) === name);
    return hasTwin ? scope : concreteFunction;
  }

  /** From `Exp:0`, as a graph names a tensor, to `Exp:y:0` or the name of a parameter, as a FunctionDef does. */
  #inputNameOf(owner: string, tensorName: string): string | undefined {
    const [name, port] = tensorName.split(':');
    const { graph, inputs } = this.description.graph.getFunction(owner) ?? {};
    const op = graph?.findOperation(name);
    if (!op) return undefined;
    if (inputs?.some((input) => input.op === op)) return name;
    let position = Number(port);
    for (const arg of op.def?.outputs ?? []) {
      if (position < argLength(arg, op.attrs)) return `${name}:${arg.name}:${position}`;
      position -= argLength(arg, op.attrs);
    }
    return undefined;
  }
}

export interface BoundGraph extends Pick<GraphDef, 'node' | 'library'> {
  /** The objects that a function now takes after its bound inputs. */
  capturesOf?(functionName: string): number[];
}

/** The nodes and library of a model's graph, with each saved gradient bound to its nodes. */
export function withSavedGradients(
  graphDef: GraphDef,
  description: Description,
  findVariable: VariableFinder,
): BoundGraph {
  const objects = description.imported.metaGraphDef?.objectGraphDef;
  const saved = graphDef.library?.registeredGradients ?? [];
  if (!objects || saved.length === 0) return graphDef;
  // An op's own gradient, as in `gradient_override_map({'Sign': 'Identity'})`, is saved for one dtype and shape only.
  const functions = new Map(
    saved.flatMap(({ registeredOpType: name, gradientFunc }) =>
      description.graph.ops.has(name) ? [] : [[name as string | undefined, gradientFunc]],
    ),
  );
  const binder = new GradientBinder(graphDef, objects, description, findVariable);
  for (const site of binder.calls.sites()) {
    const name = functions.get(registeredNameOf(site.node));
    const isBound = GRADIENT_ATTRS.function in site.node.attr;
    if (name && !isBound && binder.calls.calleesOf(site.node).length === 0) binder.bind(site, name);
  }
  const { calls } = binder;
  return { ...calls.finish(), capturesOf: (name) => calls.addedTo(name).map(({ objectId }) => objectId) };
}
