// A GraphDef's functions and their call sites, for adding inputs that must be passed down through calls.
import { traitsOf } from '@tensorweave/op-defs';
import {
  AttrValue,
  FunctionDef,
  FunctionDefLibrary,
  type GraphDef,
  NodeDef,
  OpDef,
  TensorShapeProto,
} from '@tensorweave/protos';

/** In place of a function's name: the graph itself. */
export const TOP_LEVEL = '';

export interface Site {
  /** The name of the function that has the node. */
  readonly scope: string;
  readonly node: NodeDef;
}

/** A tensor that is wanted inside the functions that its owner calls. */
export interface OuterTensor {
  readonly owner: string;
  /** As a node of the owner names it among its inputs. */
  readonly name: string;
  readonly arg: OpDef.ArgDef;
  /** Its id in the object graph. */
  readonly objectId: number;
}

export const dataInputsOf = ({ input }: NodeDef): string[] => input.filter((name) => name[0] !== '^');
const nodeNameOf = (input: string): string => input.replace(/^\^|:.*/g, '');

/** Edits copies, and leaves the messages that it was given as they are. */
export class CallGraph {
  readonly #graphDef: GraphDef;
  readonly #functions: Map<string, FunctionDef>;
  readonly #callers = new Map<string, Site[]>();
  readonly #editedNodes = new Map<NodeDef, NodeDef>();
  /** For each function, the parameters that it gains. */
  readonly #added = new Map<string, Set<OuterTensor>>();

  constructor(graphDef: GraphDef) {
    this.#graphDef = graphDef;
    this.#functions = new Map(graphDef.library?.function.map((fn) => [fn.signature?.name ?? '', fn]));
    for (const name of this.#functions.keys()) this.#callers.set(name, []);
    for (const site of this.sites())
      for (const callee of this.calleesOf(site.node)) this.#callers.get(callee)?.push(site);
  }

  getFunction(name: string): FunctionDef | undefined {
    return this.#functions.get(name);
  }

  nodesOf(scope: string): readonly NodeDef[] {
    return scope === TOP_LEVEL ? this.#graphDef.node : (this.#functions.get(scope)?.nodeDef ?? []);
  }

  sites(): Site[] {
    return [TOP_LEVEL, ...this.#functions.keys()].flatMap((scope) =>
      this.nodesOf(scope).map((node) => ({ scope, node })),
    );
  }

  calleesOf({ op, attr }: NodeDef): string[] {
    const refs = Object.values(attr).flatMap(({ func, list }) => func ?? list?.func ?? []);
    return [op, ...refs.map(({ name }) => name)].filter((name) => this.#functions.has(name));
  }

  /** Whether the owner is on every path of calls to the node, and has the tensor by then. */
  canPass(tensor: OuterTensor, start: Site): boolean {
    const sites = new Set([start]);
    for (const { scope, node } of sites) {
      if (scope === tensor.owner) {
        if (this.#dependsOn(tensor, node)) return false;
        continue;
      }
      const callers = this.#callers.get(scope);
      if (!callers) return false;
      for (const caller of callers) {
        const { op } = caller.node;
        if (!traitsOf(op).functional && !this.#functions.has(op)) return false;
        sites.add(caller);
      }
    }
    return true;
  }

  /** Gives a node these attrs and further inputs. Each function on the way from a tensor's owner gains a parameter. */
  extend({ scope, node }: Site, inputs: readonly OuterTensor[], attr: NodeDef['attr']): void {
    for (const tensor of inputs) this.#require(scope, tensor);
    this.#editedNodes.set(
      node,
      this.#withInputs({ scope, node: new NodeDef({ ...node, attr: { ...node.attr, ...attr } }) }, inputs),
    );
  }

  /** What a function has gained parameters for, in their order. */
  addedTo(name: string): OuterTensor[] {
    return [...(this.#added.get(name) ?? [])];
  }

  /** The nodes and the library, with all edits. */
  finish(): Pick<GraphDef, 'node' | 'library'> {
    const editNodes = (scope: string): NodeDef[] =>
      this.nodesOf(scope).map((node) => {
        const passed = this.#added.get(this.calleesOf(node)[0]);
        return (
          this.#editedNodes.get(node) ?? (passed ? this.#withInputs({ scope, node }, [...passed]) : node)
        );
      });
    const functions = [...this.#functions].map(([name, fn]) =>
      this.#withParameters(name, new FunctionDef({ ...fn, nodeDef: editNodes(name) })),
    );
    return {
      node: editNodes(TOP_LEVEL),
      library: new FunctionDefLibrary({ ...this.#graphDef.library, function: functions }),
    };
  }

  #dependsOn({ owner, name }: OuterTensor, node: NodeDef): boolean {
    const byName = new Map(this.nodesOf(owner).map((one) => [one.name, this.#editedNodes.get(one) ?? one]));
    const ancestors = new Set([nodeNameOf(name)]);
    for (const ancestor of ancestors)
      for (const input of byName.get(ancestor)?.input ?? []) ancestors.add(nodeNameOf(input));
    return ancestors.has(node.name);
  }

  /** The functions of one conditional or loop take the same inputs, so all of them gain the parameter. */
  #require(start: string, tensor: OuterTensor): void {
    const scopes = new Set([start]);
    for (const scope of scopes) {
      if (scope === tensor.owner || scope === TOP_LEVEL) continue;
      this.#added.set(scope, (this.#added.get(scope) ?? new Set<OuterTensor>()).add(tensor));
      for (const caller of this.#callers.get(scope) ?? [])
        for (const next of [caller.scope, ...this.calleesOf(caller.node)]) scopes.add(next);
    }
  }

  #nameIn(scope: string, tensor: OuterTensor): string {
    return scope === tensor.owner ? tensor.name : tensor.arg.name;
  }

  #withInputs({ scope, node }: Site, tensors: readonly OuterTensor[]): NodeDef {
    if (tensors.length === 0) return node;
    // What is recorded of the outputs would now be too short, and inference finds it again.
    const { _output_shapes, ...attr } = node.attr;
    const { functional } = traitsOf(node.op);
    const types = functional && functional !== 'While' ? 'Tin' : 'T';
    if (!this.#functions.has(node.op)) {
      const type = [...(attr[types]?.list?.type ?? []), ...tensors.map(({ arg }) => arg.type)];
      attr[types] = listAttr({ type });
    }
    const shapes = functional === 'While' ? attr.output_shapes?.list?.shape : undefined;
    if (shapes?.length) attr.output_shapes = listAttr({ shape: [...shapes, ...tensors.map(unknownShape)] });
    const input = node.input.toSpliced(
      dataInputsOf(node).length,
      0,
      ...tensors.map((tensor) => this.#nameIn(scope, tensor)),
    );
    return new NodeDef({ ...node, input, attr, experimentalType: undefined });
  }

  /** The body of a loop also returns its new parameters. */
  #withParameters(name: string, fn: FunctionDef): FunctionDef {
    const args = [...(this.#added.get(name) ?? [])].map(({ arg }) => arg);
    if (args.length === 0 || !fn.signature) return fn;
    const isBody = this.#callers.get(name)?.some(({ node }) => node.attr.body?.func?.name === name);
    const returned = isBody ? args : [];
    const { inputArg, outputArg } = fn.signature;
    fn.signature = new OpDef({
      ...fn.signature,
      inputArg: [...inputArg, ...args],
      outputArg: [
        ...outputArg,
        ...returned.map((arg) => new OpDef.ArgDef({ ...arg, name: `${arg.name}_out` })),
      ],
    });
    fn.ret = { ...fn.ret, ...Object.fromEntries(returned.map((arg) => [`${arg.name}_out`, arg.name])) };
    const shapes = fn.attr._input_shapes?.list?.shape;
    if (shapes)
      fn.attr = { ...fn.attr, _input_shapes: listAttr({ shape: [...shapes, ...args.map(unknownShape)] }) };
    return fn;
  }
}

const unknownShape = (): TensorShapeProto => new TensorShapeProto({ unknownRank: true });

export function listAttr(items: AttrValue.ListValue.$Properties): AttrValue {
  return new AttrValue({ list: new AttrValue.ListValue(items) });
}
