// Makes a function of the part of a model's graph that a call needs, so that traces and tapes can take it as one op.

import {
  BareGraph,
  createFunction,
  type GraphFunction,
  type GraphTensor,
  importGraphDefInto,
  type Operation,
  shapeToProto,
  toGraphDef,
} from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';
import type { NodeDef, VersionDef } from '@tensorweave/protos';
import { foldWithKernels } from '@tensorweave/runtime';
import { type GraphDType, isRefDType, TensorShape } from '@tensorweave/tensor';
import { unimplemented } from '../errors.js';
import type { Description } from '../model/description.js';
import { ancestorsOf, isResourceOp, isVariableOp } from '../model/walk.js';
import { unfuse } from '../tfjs/unfuse.js';
import { withAssetReader } from './asset-reader.js';
import { dataInputsOf } from './call-graph.js';
import { type Node, RenamedLibrary } from './library.js';
import { readNode, typeAttr, withHandles } from './references.js';
import { type BoundGraph, type VariableFinder, withSavedGradients } from './saved-gradients.js';

export interface Lifted {
  /** It takes the feeds, and then a handle for each of `resources`. */
  readonly fn: GraphFunction;
  /** The ops of the variables and tables that it uses. */
  readonly resources: readonly Operation[];
}

export interface GraphRequest {
  readonly feeds: readonly GraphTensor[];
  readonly fetches: readonly GraphTensor[];
  readonly targets: readonly Operation[];
}

const SCOPE = 'tensorweave_call';

/** A model that was loaded and saved again makes a table by calling a function, which finds it by name in the session. */
function holdsState(op: Operation): boolean {
  if (isVariableOp(op)) return true;
  const mayBeTable = /^(Mutable\w*)?HashTable/.test(op.type) || traitsOf(op.type).functional === 'call';
  if (!isResourceOp(op) || op.outputs.length > 1 || !mayBeTable) return false;
  if (op.outputs[0].dtype === 'resource') return true;
  throw unimplemented(`${op} is a table from before TensorFlow 1.2, which a function cannot hold`);
}

const writes = ({ type, def }: Operation): boolean =>
  type !== 'ReadVariableOp' && (!def || def.isStateful || def.inputs.some(({ isRef }) => isRef));

function placeholder(name: string, dtype: GraphDType, shape: TensorShape): Node {
  return { name, op: 'Placeholder', attr: { dtype: typeAttr(dtype), shape: { shape: shapeToProto(shape) } } };
}

export class Lifter {
  /** Of the graph, when its nodes were read. */
  readonly version: number;
  readonly #nodes: ReadonlyMap<string, NodeDef>;
  readonly #versions: VersionDef | null | undefined;
  readonly #renamed: RenamedLibrary;
  readonly #capturesOfFunction: BoundGraph['capturesOf'];
  #functions: BareGraph | undefined;
  #count = 0;

  constructor(
    private readonly description: Description,
    findVariable: VariableFinder,
    assets: ReadonlyMap<string, Uint8Array>,
  ) {
    const graphDef = description.graphDef ?? toGraphDef(description.graph);
    this.version = description.graph.version;
    const bound = withSavedGradients(graphDef, description, findVariable);
    this.#nodes = new Map(bound.node.map((node) => [node.name, node]));
    this.#versions = graphDef.versions;
    this.#renamed = new RenamedLibrary(withAssetReader(bound, assets));
    this.#capturesOfFunction = bound.capturesOf;
  }

  /** A function of the model's library, and the objects that it takes after its bound inputs, for custom gradients. */
  liftFunction(name: string): { fn: GraphFunction | undefined; captures: readonly number[] } {
    this.#functions ??= this.#import([]);
    const fn = this.#functions.getFunction(name + this.#renamed.suffix);
    return { fn, captures: this.#capturesOfFunction?.(name) ?? [] };
  }

  lift({ feeds, fetches, targets }: GraphRequest): Lifted {
    const parameters = new Map(feeds.map((feed, i) => [feed, `${SCOPE}/input_${i}`]));
    const nameOf = (tensor: GraphTensor): string => parameters.get(tensor) ?? tensor.name;
    const isHandle = (tensor: GraphTensor): boolean => isRefDType(tensor.dtype) && !parameters.has(tensor);
    const roots = [...fetches.filter((fetch) => !parameters.has(fetch)).map(({ op }) => op), ...targets];
    const forward = [...ancestorsOf(roots, new Set(feeds))];
    const captured = forward
      .flatMap((op) => this.#capturesOf(op))
      .filter((tensor) => !parameters.has(tensor));
    const needed = new Set([
      ...forward,
      ...ancestorsOf(
        captured.map(({ op }) => op),
        new Set(feeds),
      ),
    ]);
    const kept = this.description.graph.operations.filter((op) => needed.has(op));
    const resources = kept.filter(holdsState);
    const ops = kept.filter((op) => !holdsState(op));

    const results = fetches.map((fetch, i) => {
      const name = `${SCOPE}/output_${i}`;
      return isHandle(fetch)
        ? readNode(name, fetch.name, fetch.dtype)
        : { name, op: 'Identity', input: [nameOf(fetch)], attr: { T: typeAttr(fetch.dtype) } };
    });
    const body = ops.flatMap((op): Node[] => {
      // Only a control edge leads to it: it is fed, and so has nothing to do.
      if (op.outputs.length === 1 && parameters.has(op.outputs[0])) {
        return [{ name: op.name, op: 'NoOp', input: [`^${nameOf(op.outputs[0])}`] }];
      }
      const { op: type, attr: all } = this.#renamed.node(this.#nodes.get(op.name) as NodeDef);
      // The nodes that it was placed with may not be here.
      const { _class, ...attr } = all ?? {};
      const input = [
        ...[...op.inputs, ...this.#capturesOf(op)].map(nameOf),
        ...op.controlInputs.map(({ name }) => `^${name}`),
      ];
      return withHandles(op, { name: op.name, op: type, input, attr }, op.inputs.map(isHandle));
    });
    const inputs = [
      ...feeds.map((feed) => placeholder(nameOf(feed), feed.dtype, feed.shape)),
      ...resources.map(({ name }) => placeholder(name, 'resource', TensorShape.UNKNOWN)),
    ];

    const graph = this.#import([...inputs, ...body, ...results]);
    const tensorOf = ({ name }: Node): GraphTensor => graph.getTensor(name as string);
    for (const [i, feed] of feeds.entries()) tensorOf(inputs[i]).setShape(feed.shape);
    for (const { name, attrs } of resources.filter(isVariableOp)) {
      graph
        .getTensor(name)
        .setHandleData([{ dtype: attrs.dtype as GraphDType, shape: attrs.shape as TensorShape }]);
    }
    // Writes must happen even if the caller drops the results. Within TensorFlow 1's control flow, an op may not run.
    const hasBranches = ops.some(({ type }) => traitsOf(type).controlFlow === 'Switch');
    const effects = hasBranches ? (ops.some(writes) ? results : []) : ops.filter(writes);
    const fn = createFunction(`model${this.#renamed.suffix}_${this.#count++}`, graph, {
      inputs: inputs.map(tensorOf),
      outputs: results.map(tensorOf),
      controlOutputs: [
        ...new Set([...effects, ...targets].map(({ name }) => graph.getOperation(name as string))),
      ],
    });
    return { fn, resources };
  }

  #import(node: readonly Node[]): BareGraph {
    const { ops, shapes, evaluator } = this.description.graph;
    // Plain ops have gradients, and TensorFlow runs them if the function is saved. The runtime fuses them again.
    const graphDef = unfuse({ node, library: this.#renamed.library, versions: this.#versions });
    return importGraphDefInto(foldWithKernels(new BareGraph({ ops, shapes, evaluator })), graphDef);
  }

  /** The inputs that a call has gained for the custom gradients inside it. */
  #capturesOf({ name, inputs, graph }: Operation): GraphTensor[] {
    const added = dataInputsOf(this.#nodes.get(name) as NodeDef).slice(inputs.length);
    return added.map((input) => graph.getTensor(input));
  }
}
