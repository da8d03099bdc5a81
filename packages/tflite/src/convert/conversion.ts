// Turns the subgraphs of one file into a graph, operator by operator.
import { type BareGraph, type GraphTensor, isGraphTensor, type Operation } from '@tensorweave/graph-core';
import { errorAt, limits, sizeOf } from '@tensorweave/tensor';
import { corrupt, itemAt, overLimit } from '../errors.js';
import type { Operator, Subgraph } from '../file/model.js';
import type { TensorInfo } from '../file/tensor-info.js';
import { Builder, opNameFor } from '../graph/builder.js';
import type { Body } from '../graph/control-flow.js';
import { fromStored, toStored } from '../graph/quantization.js';
import { type Callees, Operands } from './operands.js';
import { Resources } from './resources.js';
import type { Rule } from './rule.js';
import { Values } from './values.js';

/** A subgraph is converted anew for each call of it, which a file could otherwise make take for ever. */
const MAX_CALLS_PER_OPERATOR = 64;

export class Conversion {
  readonly graph: BareGraph;
  readonly resources: Resources;
  readonly initializers: Operation[] = [];
  readonly #initialized = new Set<Subgraph>();
  readonly #callers = new Set<Subgraph>();
  #operatorsLeft: number;
  #weightBytes = 0;

  constructor(
    private readonly subgraphs: readonly Subgraph[],
    private readonly ruleFor: (operator: Operator) => Rule,
    private readonly createGraph: () => BareGraph,
  ) {
    this.graph = createGraph();
    this.resources = new Resources(this.graph, subgraphs, this.#spendOn);
    this.#operatorsLeft =
      MAX_CALLS_PER_OPERATOR * subgraphs.reduce((sum, { operators }) => sum + operators.length, 0);
  }

  /** Adds a subgraph to the main graph, and gives the tensor for each of its inputs and outputs. */
  addEntry(subgraph: Subgraph): Record<'inputs' | 'outputs', ReadonlyMap<TensorInfo, GraphTensor>> {
    const b = new Builder(this.graph, this.createGraph);
    const inputs = parametersOf(b, subgraph);
    const results = this.#convert(subgraph, b, inputs, false);
    return {
      inputs: new Map(subgraph.inputs.map((info, i) => [info, inputs[i]])),
      outputs: new Map(subgraph.outputs.map((info, i) => [info, b.output(opNameFor(info.name), results[i])])),
    };
  }

  readonly #spendOn = ({ dims }: TensorInfo): void => {
    this.#weightBytes += Float32Array.BYTES_PER_ELEMENT * sizeOf(dims);
    if (this.#weightBytes > limits.maxWeightBytes)
      throw overLimit('maxWeightBytes', `the weights take ${this.#weightBytes} bytes`);
  };

  #convert(
    subgraph: Subgraph,
    b: Builder,
    args: readonly GraphTensor[],
    isInitializing: boolean,
  ): GraphTensor[] {
    const { name, inputs, outputs, operators } = subgraph;
    if (this.#callers.has(subgraph)) throw corrupt(`subgraph "${name}" calls itself`);
    if (this.#callers.size >= limits.maxNesting) throw overLimit('maxNesting', 'its subgraphs nest too deep');
    if (args.length !== inputs.length)
      throw corrupt(`subgraph "${name}" takes ${inputs.length} inputs, and is given ${args.length}`);
    this.#operatorsLeft -= operators.length;
    if (this.#operatorsLeft < 0)
      throw corrupt('its subgraphs call each other far more often than its size allows');

    const values = new Values(b, this.resources, this.#spendOn);
    const callees = this.#calleesFrom(b, isInitializing);
    const outerScope = b.scope;
    this.#callers.add(subgraph);
    for (const [i, info] of inputs.entries()) {
      b.scope = scopeFor(info.name);
      values.set(info, fromStored(b, args[i], info));
    }
    for (const operator of operators) this.#convertOperator(new Operands(operator, values, callees));
    const results = outputs.map((info) => {
      b.scope = scopeFor(info.name);
      return toStored(b, values.held(info), info);
    });
    this.#callers.delete(subgraph);
    b.scope = outerScope;
    return results;
  }

  #convertOperator(operands: Operands): void {
    const { operator, values } = operands;
    const name = operator.outputs[0]?.name;
    values.b.scope = scopeFor(name || operator.name);
    try {
      const outputs = [this.ruleFor(operator).convert(values.b, operands)].flat();
      for (const [output, value] of outputs.slice(0, operator.outputs.length).entries()) {
        const { held } = isGraphTensor(value) ? operands.result(value, { output }) : value;
        values.set(operator.outputs[output], held);
      }
    } catch (cause) {
      throw errorAt(name ? `${operator.name} "${name}"` : operator.name, cause, {
        fallback: 'INVALID_ARGUMENT',
      });
    }
  }

  #calleesFrom(b: Builder, isInitializing: boolean): Callees {
    const at = (index: number): Subgraph => itemAt(this.subgraphs, index, 'subgraph');
    return {
      isInitializing,
      inline: (index, args) => this.#convert(at(index), b, args, isInitializing),
      body: (index): Body => {
        const [subgraph, builder] = [at(index), b.body()];
        const inputs = parametersOf(builder, subgraph);
        return {
          name: subgraph.name,
          builder,
          inputs,
          outputs: this.#convert(subgraph, builder, inputs, false),
        };
      },
      initializer: (index) => {
        if (this.#initialized.has(at(index))) return;
        this.#initialized.add(at(index));
        const builder = new Builder(this.graph, this.createGraph);
        this.#convert(at(index), builder, [], true);
        this.initializers.push(...builder.effects());
      },
    };
  }
}

const scopeFor = (name: string): string => `${opNameFor(name)}/`;

const parametersOf = (b: Builder, { inputs }: Subgraph): GraphTensor[] =>
  inputs.map(({ name, dtype, signature }) => b.placeholder(opNameFor(name), dtype, signature));
