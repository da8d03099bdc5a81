// Copies ops into a graph, with While, If and lists in place of TensorFlow 1's frames, switches and tensor arrays.
import {
  dependenciesFirst,
  type Graph,
  type GraphFunction,
  type GraphTensor,
  type Operation,
} from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';
import { baseDType, TensorweaveError } from '@tensorweave/tensor';
import { withGraph } from '@tensorweave/unified-api';
import { branchAttrs, branchType } from '../calls/branch-op.js';
import { Draft, type Facts, inGraph } from '../calls/draft.js';
import { haveState } from '../calls/state.js';
import { castTo, run } from '../support/ops.js';
import { arrayOf, onList } from './arrays.js';
import { isBackEdge, isLoopSwitch, type Region, roleOf, sourcesOf } from './regions.js';

type Item = Operation | Region;

const isRegion = (item: Item): item is Region => 'closers' in item;

/** What a region takes from outside. Each of `tensors` comes in through an Enter or a Switch, or is read directly. */
function boundaryOf({ closers, members }: Region) {
  const inside = [...members, ...closers];
  const tensors = [...new Set(inside.flatMap(({ inputs }) => inputs))].filter(({ op }) => !members.has(op));
  const controls = inside.flatMap(({ controlInputs }) => controlInputs).filter((op) => !members.has(op));
  const isGate = (op: Operation): boolean =>
    roleOf(op) === (roleOf(closers[0]) === 'Exit' ? 'Enter' : 'Switch');
  const gates = [...tensors.map(({ op }) => op), ...controls].filter(isGate);
  return {
    tensors,
    values: tensors.map((x) => (isGate(x.op) ? x.op.inputs[0] : x)),
    controls: [
      ...new Set([
        ...controls.filter((op) => !isGate(op)),
        ...gates.flatMap((op) => (controls.includes(op) ? sourcesOf(op) : op.controlInputs)),
      ]),
    ],
  };
}

export class Rewriter {
  /** What stands for each tensor that is given or done, and what an op that waited for another now waits for. */
  readonly #tensors = new Map<GraphTensor, GraphTensor>();
  readonly #ops = new Map<Operation, readonly Operation[]>();

  constructor(
    private readonly graph: Graph,
    private readonly regions: ReadonlyMap<Operation, Region>,
    /** In the ops' own graph, only what must change is made anew, and a conditional outside all loops stays. */
    private readonly isInPlace = false,
  ) {}

  /** The copy of `x` is `copy`, and its op is not to be copied or waited for. */
  give(x: GraphTensor, copy: GraphTensor): void {
    this.#tensors.set(x, copy);
    this.#ops.set(x.op, []);
  }

  copyOf(x: GraphTensor): GraphTensor {
    return this.#tensors.get(x) ?? x;
  }

  copiesOf(ops: readonly Operation[]): Operation[] {
    return ops.flatMap((op) => this.#ops.get(op) ?? []);
  }

  /** Copies `roots` and what they need, as far as the ops that are given or not `isInside`. */
  copy(roots: readonly Operation[], isInside: (op: Operation) => boolean = () => true): this {
    const itemsOf = (ops: readonly Operation[]): Item[] =>
      ops
        .filter((op) => isInside(op) && !this.#ops.has(op))
        .map((op) => (this.isInPlace && roleOf(op) === 'Merge' ? op : (this.regions.get(op) ?? op)));
    const needsOf = (item: Item): Item[] => {
      if (!isRegion(item)) return itemsOf(sourcesOf(item));
      const { values, controls } = boundaryOf(item);
      return itemsOf([...values.concat(item.predicate ?? []).map(({ op }) => op), ...controls]);
    };
    for (const item of dependenciesFirst(itemsOf(roots), needsOf)) {
      if (!isRegion(item)) this.#copyOp(item);
      else if (item.predicate) this.#addIf(item, item.predicate);
      else this.#addWhile(item);
    }
    return this;
  }

  #record(op: Operation, outputs: readonly GraphTensor[], done: readonly Operation[]): void {
    const isReplaced = this.isInPlace && !done.includes(op);
    if (isReplaced && op.outputs.every(({ dtype }, i) => dtype === outputs[i].dtype)) {
      for (const [i, y] of op.outputs.entries()) outputs[i].setShape(y.shape);
      op.rewire([], []);
      op.extend('IdentityN', outputs, {});
      this.#ops.set(op, [op]);
      return;
    }
    this.#ops.set(op, done);
    for (const [i, y] of op.outputs.entries()) {
      if (outputs[i].dtype === y.dtype && outputs[i] !== y) outputs[i].setShape(y.shape);
      this.#tensors.set(y, outputs[i]);
    }
  }

  #copyOp(op: Operation): void {
    const { graph } = this;
    const [inputs, controlInputs, array] = [
      op.inputs.map((x) => this.copyOf(x)),
      this.copiesOf(op.controlInputs),
      arrayOf(op),
    ];
    if (array) {
      const results = withGraph(graph, () =>
        graph.controlDependencies(controlInputs, () => onList(op, array, inputs)),
      );
      const outputs = results.map((y) => inGraph(graph, y));
      this.#record(
        op,
        outputs,
        outputs.map((y) => y.op),
      );
      return;
    }
    const isPassedOn = roleOf(op) === 'NextIteration' || roleOf(op) === 'LoopCond';
    let copy = op;
    if (isPassedOn) copy = graph.createOp('Identity', inputs, { controlInputs });
    else if (inputs.some(({ dtype }, i) => dtype !== op.inputs[i].dtype)) {
      // A flow has become a list, or a reference its value.
      const isRetyped = baseDType(inputs[0].dtype) !== baseDType(op.inputs[0].dtype);
      const attrs = isRetyped ? {} : op.attrs;
      copy = graph.createOp(traitsOf(op.type).valueForm ?? op.type, inputs, { attrs, controlInputs });
    } else if (!this.isInPlace) copy = graph.copyOp(op, inputs, controlInputs);
    if (op.outputCount > 0) this.#record(op, copy.outputs, [copy]);
    else this.#ops.set(op, [copy]);
  }

  /** A function of part of a region. Each of `aliases` lists the tensors in it that are that parameter. */
  #extract(
    { name, members }: Region,
    role: string,
    parameters: readonly Facts[],
    aliases: readonly (readonly GraphTensor[])[],
    results: readonly GraphTensor[],
  ): GraphFunction {
    const draft = new Draft({ name: name.replace(/\W/g, '_'), graph: this.graph }, role);
    const inner = new Rewriter(draft.graph, this.regions);
    for (const [i, facts] of parameters.entries()) {
      const parameter = draft.addParameter(facts);
      for (const x of aliases[i]) inner.give(x, parameter);
    }
    inner.copy(
      results.map(({ op }) => op),
      (op) => members.has(op),
    );
    return draft.addOutputs(() => results.map((y) => inner.copyOf(y))).finish();
  }

  #addIf(region: Region, predicate: GraphTensor): void {
    const { tensors, values, controls } = boundaryOf(region);
    const distinct = [...new Set(values)];
    const args = distinct.map((x) => this.copyOf(x));
    const aliases = distinct.map((value) => tensors.filter((_, i) => values[i] === value));
    const branches = [1, 0].map((side) =>
      this.#extract(
        region,
        side ? 'then' : 'else',
        args,
        aliases,
        region.choices.map((pair) => pair[side]),
      ),
    );
    const type = branchType('If', branches);
    const test = this.copyOf(predicate);
    const op = this.graph.createOp(type, [test, ...args], {
      attrs: branchAttrs(type, branches),
      controlInputs: this.copiesOf(controls),
    });
    for (const [i, merge] of region.closers.entries()) {
      const isTrueFirst = merge.inputs[0] === region.choices[i][1];
      const arrived = withGraph(this.graph, () =>
        castTo(isTrueFirst ? run('LogicalNot', [test]) : test, 'int32'),
      );
      this.#record(merge, [op.outputs[i], inGraph(this.graph, arrived)], [op]);
    }
  }

  #addWhile(region: Region): void {
    const { tensors: entered, values, controls } = boundaryOf(region);
    const members = [...region.members];
    // A variable is Enter, Merge and Switch, then the body and NextIteration; a constant is only an Enter.
    const merges = entered.map((x) =>
      members.find((op) => roleOf(op) === 'Merge' && op.inputs.includes(x) && op.inputs.some(isBackEdge)),
    );
    const switches = merges.map((merge) =>
      members.filter((op) => isLoopSwitch(op) && op.inputs[0].op === merge),
    );
    const positions = region.closers.map(({ inputs: [x] }) =>
      switches.findIndex((own) => own.includes(x.op) && x.index === 0),
    );
    if (
      positions.includes(-1) ||
      entered.some(({ op }, i) => roleOf(op) !== 'Enter' || (!merges[i] && !op.attrs.is_constant))
    )
      throw new TensorweaveError(
        'UNIMPLEMENTED',
        `the loop that ends in "${region.name}" is not laid out as tf.while_loop does it`,
      );

    const args = values.map((x) => this.copyOf(x));
    const parameters = args.map((arg, i): Facts => {
      const variable = arg.dtype === 'variant' ? undefined : merges[i]?.outputs[0];
      return { dtype: arg.dtype, shape: (variable ?? arg).shape, handleData: arg.handleData };
    });
    const aliases = entered.map((x, i) => [
      merges[i]?.outputs[0] ?? x,
      ...switches[i].map(({ outputs }) => outputs[1]),
    ]);
    const cond = this.#extract(region, 'test', parameters, aliases, [switches[positions[0]][0].inputs[1]]);
    const body = this.#extract(
      region,
      'body',
      parameters,
      aliases,
      entered.map((x, i) => merges[i]?.inputs.find(isBackEdge) ?? x),
    );
    const op = this.graph.createOp(haveState([cond, body]) ? 'While' : 'StatelessWhile', args, {
      attrs: { cond, body, output_shapes: parameters.map(({ shape }) => shape) },
      controlInputs: this.copiesOf(controls),
    });
    for (const [i, exit] of region.closers.entries()) this.#record(exit, [op.outputs[positions[i]]], [op]);
  }
}
