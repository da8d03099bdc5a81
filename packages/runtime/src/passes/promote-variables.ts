// Variable promotion: turns reads of variables into plain values. A read after a write is the value written
// (store-to-load forwarding); a read before any is the value on entry, frozen as a constant unless it has changed of late.
import { VariableResource } from '@tensorweave/kernels';
import type { Attrs } from '@tensorweave/op-defs';
import { deferredOf, sameDims, sizeOf, type Tensor, tensor } from '@tensorweave/tensor';
import type { Environment } from '../environment.js';
import {
  constantValue,
  Effect,
  hasSizedInputs,
  type Node,
  newValue,
  type Program,
  type Value,
} from '../program.js';
import type { Assumptions } from './assumptions.js';
import type { ChangingVariables, VariableSource } from './changing-variables.js';
import { TRAINING_FORMULAS } from './training-formulas.js';

interface Tracked {
  readonly source: VariableSource;
  readonly variable: VariableResource;
  /** What it holds at this point of the program. */
  content: Value | 'as on entry' | 'unknown';
}

export interface PromotionContext {
  readonly program: Program;
  readonly inputs: readonly Value[];
  readonly sample: readonly Tensor[];
  readonly assumptions: Assumptions;
  readonly changing: ChangingVariables;
  readonly environment: Environment;
  /** Adds a node to the new program, through the rules. */
  add(node: Node): readonly Value[];
  /** Adds a node as it is. */
  keep(node: Node): void;
}

const FORMULA_OPS = ['AddV2', 'Sub', 'Mul', 'RealDiv', 'Sqrt'];

const UPDATES: Readonly<Record<string, string>> = {
  AssignAddVariableOp: 'AddV2',
  AssignSubVariableOp: 'Sub',
};

/** Below this many weights, a training op's own kernel is as fast. */
const MIN_SPLIT_SIZE = 1024;

export class VariablePromoter {
  private readonly byHandle = new Map<Value, Tracked>();
  private readonly byVariable = new Map<VariableResource, Tracked>();
  private readonly inputIndex: Map<Value, number>;
  /** The variables that the program plainly writes, by source or by name: no use trying them as constants. */
  private readonly written = new Set<VariableSource | string>();
  private hasLostTrack = false;

  constructor(private readonly context: PromotionContext) {
    const { program, inputs } = context;
    this.inputIndex = new Map(inputs.map((input, i) => [input, i]));
    const writers = program.nodes.filter(
      ({ effect, bodies }) => effect === Effect.WritesVariables && !bodies,
    );
    const handles = new Set(
      writers.flatMap((node) => node.inputs.filter(({ dtype }) => dtype === 'resource')),
    );
    for (const [i, input] of program.inputs.entries()) if (handles.has(input)) this.written.add(i);
    for (const { constant } of handles)
      if (constant) this.written.add(constant.values[0] as VariableResource);
    for (const { outputs, attrs, source } of program.nodes) {
      if (handles.has(outputs[0])) this.written.add((attrs.shared_name as string | undefined) || source.name);
    }
  }

  /** The rule: replaces reads, and splits compound ops so that their arithmetic can be fused. */
  promote(node: Node): readonly Value[] | undefined {
    const { op, inputs, attrs } = node;
    if (node.effect < Effect.Ordered || node.guards.length > 0 || inputs[0]?.dtype !== 'resource')
      return undefined;
    if (Object.hasOwn(TRAINING_FORMULAS, op)) return this.splitTraining(node);
    if (op !== 'ReadVariableOp' && op !== 'ResourceGather' && !Object.hasOwn(UPDATES, op)) return undefined;
    const content = this.contentOf(node, inputs[0]);
    if (!content || content.dtype !== attrs.dtype) return undefined;
    if (op === 'ReadVariableOp') return [content];

    const [handle, operand] = inputs;
    if (op === 'ResourceGather') {
      if (attrs.batch_dims !== 0 || !this.context.environment.isBuiltIn('GatherV2')) return undefined;
      const axis = constantValue(tensor(0, { dtype: 'int32' }));
      return [
        this.compute(node, 'GatherV2', [content, operand, axis], {
          batch_dims: 0,
          Tparams: content.dtype,
          Tindices: operand.dtype,
          Taxis: 'int32',
        }),
      ];
    }
    if (
      !this.context.environment.isBuiltIn(UPDATES[op]) ||
      content.dtype !== 'float32' ||
      !content.dims ||
      !operand.dims ||
      operand.isSparse ||
      !sameDims(content.dims, operand.dims)
    )
      return undefined;
    return this.assign(node, handle, this.compute(node, UPDATES[op], [content, operand]));
  }

  /** Leaves the op whole if no engine would fuse its parts, if its work is small, or if its kernel has an error to give. */
  private splitTraining(node: Node): readonly Value[] | undefined {
    const { inputs, attrs } = node;
    const handles = inputs.filter(({ dtype }) => dtype === 'resource');
    const names = node.source.def?.inputs.map(({ name }) => name) ?? [];
    const gradient = names.findIndex((name) => name === 'grad' || name === 'delta');
    const dims = inputs[gradient]?.dims;
    const { environment } = this.context;
    if (node.op === 'ResourceApplyGradientDescent' && inputs[gradient].isSparse) return undefined;
    if (!FORMULA_OPS.every((op) => environment.isBuiltIn(op))) return undefined;
    if (!environment.engine || attrs.T !== 'float32' || !dims) return undefined;
    if (sizeOf(dims) < MIN_SPLIT_SIZE && !environment.alwaysCompiles && !environment.deviceLinker)
      return undefined;
    if (new Set(handles.map((handle) => this.track(handle))).size < handles.length) return undefined;

    const values = inputs.map((input, i) => (i < handles.length ? this.contentOf(node, input) : input));
    const fits = (value: Value | undefined, i: number): value is Value =>
      value?.dtype === 'float32' &&
      value.dims !== undefined &&
      sameDims(value.dims, i < handles.length || i === gradient ? dims : []);
    if (!values.every(fits)) return undefined;

    const operation =
      (op: string) =>
      (...operands: (Value | number)[]): Value =>
        this.compute(
          node,
          op,
          operands.map((operand) => (typeof operand === 'number' ? constantValue(tensor(operand)) : operand)),
        );
    const [add, sub, mul, div, sqrt] = FORMULA_OPS.map(operation);
    const named = Object.fromEntries(values.map((value, i) => [names[i], value]));
    return TRAINING_FORMULAS[node.op]({ add, sub, mul, div, sqrt }, named, attrs).flatMap((value, i) =>
      this.assign(node, handles[i], value),
    );
  }

  /** Adds a pure part of `whole`, whose result has the dtype of its first input. */
  private compute(whole: Node, op: string, inputs: Value[], attrs: Attrs = { T: inputs[0].dtype }): Value {
    return this.context.add({
      ...whole,
      op,
      attrs,
      inputs,
      outputs: [newValue(inputs[0].dtype)],
      effect: Effect.None,
    })[0];
  }

  private assign(whole: Node, handle: Value, value: Value): readonly Value[] {
    const attrs = { dtype: value.dtype, validate_shape: false };
    return this.context.add({ ...whole, op: 'AssignVariableOp', attrs, inputs: [handle, value] });
  }

  /** Follows what a node that will run does to the variables. */
  noteKept(node: Node): void {
    if (node.effect !== Effect.WritesVariables) return;
    const targets = node.inputs
      .filter(({ dtype }) => dtype === 'resource')
      .map((handle) => this.track(handle));
    if (node.bodies || !node.source.def || !targets.every((target) => target !== undefined)) {
      this.hasLostTrack = true;
      for (const tracked of this.byVariable.values()) tracked.content = 'unknown';
      return;
    }
    // An unsized value may turn out dead, and then nothing is assigned.
    const isSure = hasSizedInputs(node) || !this.context.program.hasDeadValues;
    for (const target of targets)
      target.content =
        node.op === 'AssignVariableOp' && this.context.environment.isBuiltIn(node.op) && isSure
          ? node.inputs[1]
          : 'unknown';
  }

  private contentOf(reader: Node, handle: Value): Value | undefined {
    const tracked = this.track(handle);
    if (!tracked || tracked.content === 'unknown') return undefined;
    if (tracked.content !== 'as on entry') return tracked.content;
    const { source, variable } = tracked;
    if (!variable.value) return undefined;

    const { assumptions, changing, keep } = this.context;
    const isOnHost = deferredOf(variable.value) !== undefined || variable.value.values !== undefined;
    const mayBeConstant = isOnHost && !this.written.has(source) && !this.written.has(variable.name);
    const isConstant = mayBeConstant && !changing.has(source);
    if (mayBeConstant && !isConstant) assumptions.watch(source);
    assumptions.assumeContent(source, variable.value, isConstant);
    if (isConstant) {
      tracked.content = constantValue(variable.value);
    } else {
      // The assumption makes this read safe, and nothing before it writes the variable, so it may move up.
      const { dtype, dims } = variable.value;
      tracked.content = newValue(dtype, dims);
      keep({
        ...reader,
        op: 'ReadVariableOp',
        attrs: { dtype },
        inputs: [handle],
        outputs: [tracked.content],
        effect: Effect.None,
      });
    }
    return tracked.content;
  }

  /** The variable behind a handle, if that is known before the run. */
  private track(handle: Value): Tracked | undefined {
    const known = this.byHandle.get(handle);
    if (known) return known;
    const index = handle.constant ? undefined : this.inputIndex.get(handle);
    const variable = (index === undefined ? handle.constant : this.context.sample[index])?.values[0];
    if (!(variable instanceof VariableResource)) return undefined;

    const source = index ?? variable;
    const earlier = this.byVariable.get(variable);
    this.context.assumptions.assumeIdentity(source, earlier?.source);
    const tracked: Tracked = earlier ?? {
      source,
      variable,
      content: this.hasLostTrack ? 'unknown' : 'as on entry',
    };
    this.byHandle.set(handle, tracked);
    this.byVariable.set(variable, tracked);
    return tracked;
  }
}
