// Turns a list of NodeDefs, in any order, into operations. The graph is untouched until they are attached.
import { argLength, type OpDef, type TypedOp, traitsOf } from '@tensorweave/op-defs';
import type { NodeDef } from '@tensorweave/protos';
import { errorAt, invalidArgument } from '@tensorweave/tensor';
import type { BareGraph } from '../bare-graph.js';
import { OUTPUT_SHAPES } from '../declared.js';
import { GraphTensor } from '../graph-tensor.js';
import { outputIndex, splitReference } from '../names.js';
import { NO_OPERATIONS, Operation } from '../operation.js';
import { cycleError, isBackEdge, isMerge } from '../order.js';
import { type Walk, walkFrom } from '../walk.js';
import { keepEncoded, readAttrs, withPrefixedAttrs } from './node.js';
import type { OutputBudget } from './output-budget.js';

export interface NodeImport {
  readonly graph: BareGraph;
  readonly nodes: readonly NodeDef[];
  readonly producer: number;
  readonly useOutputShapes: boolean;
  readonly budget: OutputBudget;
  /** Whether inputs are written as in a function's body: `node:output:0`. */
  readonly inFunction: boolean;
  /** Empty, or ending in a slash. */
  readonly prefix: string;
  /** Inputs that stand for something outside the list, by their text: an input map, or a function's parameters. */
  readonly outside: ReadonlyMap<string, readonly GraphTensor[] | Operation>;
  signatureOf(type: string): OpDef | undefined;
}

/** Sentinels in a node's dependencies, for inputs that need not be built first. */
const OUTSIDE = -1;
const BACK_EDGE = -2;

export class NodeImporter implements Walk<number> {
  /** The ops, in the order of their nodes. */
  readonly operations: Operation[];
  readonly #job: NodeImport;
  readonly #indices = new Map<string, number>();
  /** By Merge node: its inputs, and the positions in them that its back edges will fill. */
  readonly #loops = new Map<number, { inputs: GraphTensor[]; edges: Map<number, string> }>();
  /** How many TF1 loops enclose each op's outputs; tracked only inside a `controlDependencies` scope. */
  readonly #loopDepths = new Map<Operation, number>();

  constructor(job: NodeImport) {
    this.#job = job;
    const { nodes, graph, prefix } = job;
    this.operations = new Array(nodes.length);
    for (let index = 0; index < nodes.length; index++) {
      const { name, op, input } = nodes[index];
      if (!name || name[0] === '^' || name.includes(':'))
        throw invalidArgument(`node ${index} has the invalid name "${name}"`);
      if (!op) throw invalidArgument(`node "${name}" has no op`);
      if (this.#indices.set(name, index).size <= index)
        throw invalidArgument(`duplicate node name "${name}"`);
      if (graph.findOperation(prefix + name)) {
        throw invalidArgument(`duplicate node name "${prefix}${name}": the graph already has such an op`);
      }
      job.budget.earn(1 + input.length);
    }
    for (let index = 0; index < nodes.length; index++) walkFrom(index, this);
    this.#closeLoops();
  }

  has(name: string): boolean {
    return this.#indices.has(name);
  }

  /** The op that a node became. */
  operation(name: string): Operation {
    const index = this.#indices.get(name);
    if (index === undefined) throw invalidArgument(`there is no node "${name}"`);
    return this.operations[index];
  }

  /** The tensors that an input's text stands for: one, unless it names a whole list in a function's body. */
  tensors(reference: string): readonly GraphTensor[] {
    const outside = this.#job.outside.get(reference);
    return Array.isArray(outside) ? outside : this.outputs(reference);
  }

  /** Like `tensors`, whatever the input map says. */
  outputs(reference: string): readonly GraphTensor[] {
    const [name, port] = splitReference(reference);
    return this.#outputsAt(this.operation(name), port, reference);
  }

  isDone(index: number): boolean {
    return index < 0 || this.operations[index] !== undefined;
  }

  dependencies(index: number): readonly number[] {
    const { nodes, outside } = this.#job;
    const node = nodes[index];
    return node.input.map((reference) => {
      if (outside.size > 0 && outside.has(reference)) return OUTSIDE;
      const isControl = reference[0] === '^';
      const name = isControl ? reference.slice(1) : splitReference(reference)[0];
      const source = this.#indices.get(name);
      if (source === undefined) {
        throw invalidArgument(
          `${node.op} "${node.name}": missing input "${reference}": there is no node "${name}"`,
        );
      }
      return !isControl && isMerge(node.op) && isBackEdge(this.#typed(nodes[source]), this.#typed(node))
        ? BACK_EDGE
        : source;
    });
  }

  #typed({ op }: NodeDef): TypedOp {
    return { type: op, def: this.#job.signatureOf(op) };
  }

  breakCycle(cycle: readonly number[]): void {
    throw cycleError(cycle.map((index) => this.#job.nodes[index].name));
  }

  visit(index: number, sources: readonly number[]): void {
    try {
      this.operations[index] = this.#build(index, sources);
    } catch (cause) {
      throw this.#errorAt(index, cause);
    }
  }

  #errorAt(index: number, cause: unknown): Error {
    const { op, name, input } = this.#job.nodes[index];
    const details = input.length ? `\n  inputs: ${input.slice(0, 20).join(', ')}` : '';
    return errorAt(`${op} "${name}"`, cause, { details, fallback: 'INVALID_ARGUMENT' });
  }

  #build(index: number, sources: readonly number[]): Operation {
    const { graph, nodes, prefix, outside, producer, useOutputShapes } = this.#job;
    const def = this.#job.signatureOf(nodes[index].op);
    const node = prefix
      ? withPrefixedAttrs(nodes[index], def, prefix, (name) => this.has(name))
      : nodes[index];
    const found: GraphTensor[] = [];
    let controls: Operation[] | undefined;
    let edges: Map<number, string> | undefined;
    for (let i = 0; i < sources.length; i++) {
      const reference = node.input[i];
      const source = sources[i];
      if (reference[0] === '^') {
        controls ??= [];
        controls.push(source === OUTSIDE ? (outside.get(reference) as Operation) : this.operations[source]);
      } else if (source === BACK_EDGE) {
        edges ??= new Map();
        edges.set(found.length++, reference);
      } else {
        const tensors =
          source === OUTSIDE
            ? this.tensors(reference)
            : this.#outputsAt(this.operations[source], splitReference(reference)[1], reference);
        for (const tensor of tensors) found.push(tensor);
      }
    }
    // An array grown by push has spare capacity, which a million ops would each keep.
    const inputs = found.slice();
    if (edges) this.#loops.set(index, { inputs, edges });
    const attrs = readAttrs(node, def, edges ? [...inputs] : inputs, producer);
    const depth = this.#loopDepthOf(inputs, controls);
    const inherited = depth > 0 ? NO_OPERATIONS : graph.scope.controlInputs;
    const controlInputs = controls ? [...new Set([...controls, ...inherited])] : inherited;
    const op = new Operation(
      graph,
      prefix + node.name,
      node.op,
      def,
      attrs,
      inputs,
      controlInputs,
      node.device || graph.scope.device,
    );
    this.#job.budget.spend(op.tensors.length);
    if (!def) this.#growOutputs(op, node.attr[OUTPUT_SHAPES]?.list?.shape.length ?? 0);
    keepEncoded(op, node, useOutputShapes);
    this.#recordLoopDepth(op, depth);
    return op;
  }

  /** A control edge may not enter a TF1 loop, so the ops in one wait for a scope through the loop's inputs. */
  #loopDepthOf(inputs: readonly GraphTensor[], controls: readonly Operation[] | undefined): number {
    if (this.#loopDepths.size === 0) return 0;
    const source = inputs.find((input) => input !== undefined)?.op ?? controls?.[0];
    return (source && this.#loopDepths.get(source)) ?? 0;
  }

  #recordLoopDepth(op: Operation, depthOfInputs: number): void {
    if (this.#job.graph.scope.controlInputs.length === 0) return;
    const { controlFlow } = traitsOf(op);
    const depth = depthOfInputs + Number(controlFlow === 'Enter') - Number(controlFlow === 'Exit');
    if (depth > 0) this.#loopDepths.set(op, depth);
  }

  #closeLoops(): void {
    for (const [index, { inputs, edges }] of this.#loops) {
      try {
        for (const [position, reference] of edges) [inputs[position]] = this.tensors(reference);
        this.operations[index].checkInputs(inputs);
      } catch (cause) {
        throw this.#errorAt(index, cause);
      }
    }
  }

  #outputsAt(op: Operation, port: string | undefined, reference: string): readonly GraphTensor[] {
    if (this.#job.inFunction && port !== undefined && Number.isNaN(outputIndex(port))) {
      return this.#namedOutputs(op, port, reference);
    }
    const index = outputIndex(port);
    if (!op.def && index >= 0) this.#growOutputs(op, index + 1);
    if (index < op.tensors.length) return [op.tensors[index]];
    throw invalidArgument(`bad output index in "${reference}": ${op} has ${op.tensors.length} outputs`);
  }

  /** The outputs that `name` or `name:index` stands for. */
  #namedOutputs(op: Operation, port: string, reference: string): readonly GraphTensor[] {
    if (!op.def) {
      const ports = op.extras?.ports ?? new Map<string, number>();
      op.extras = { ...op.extras, ports };
      const index = ports.get(port) ?? ports.size;
      ports.set(port, index);
      // With no signature, nothing says which of the recorded shapes belongs to which name.
      if (op.tensors.length > 1 && op.tensors[index]) op.tensors[index].declared = undefined;
      this.#growOutputs(op, index + 1);
      return [op.tensors[index]];
    }
    const [name, item] = splitReference(port);
    let start = 0;
    for (const arg of op.def.outputs) {
      const length = argLength(arg, op.attrs);
      if (arg.name === name && item === undefined) return op.tensors.slice(start, start + length);
      if (arg.name === name && outputIndex(item) < length) return [op.tensors[start + outputIndex(item)]];
      start += length;
    }
    const names = op.def.outputs.map((arg) => arg.name).join(', ');
    throw invalidArgument(
      `bad output in "${reference}": ${op} has ${op.tensors.length} outputs, named ${names}`,
    );
  }

  /** An op with no signature has as many outputs as the file shows. */
  #growOutputs(op: Operation, count: number): void {
    const outputs = op.tensors as GraphTensor[];
    this.#job.budget.spend(count - outputs.length);
    while (outputs.length < count) outputs.push(new GraphTensor(op, outputs.length, 'unknown'));
  }
}
