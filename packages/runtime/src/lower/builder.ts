// Turns the ops of one frame into nodes: inlines calls, drops identities, and spells out reads of TF1 variables.
import type { GraphTensor, Operation } from '@tensorweave/graph-core';
import { type Attrs, argDTypes, type FunctionRef, isStandardOp, traitsOf } from '@tensorweave/op-defs';
import { baseDType, type DType, invalidArgument, isRefDType, type Tensor } from '@tensorweave/tensor';
import { nodeError } from '../errors.js';
import {
  CALL,
  CHECK_DTYPE,
  constantValue,
  Effect,
  FRAME,
  greatestEffect,
  MERGE,
  NO_VALUES,
  type Node,
  newValue,
  type Program,
  readsOf,
  rewire,
  SWITCH,
  type Value,
} from '../program.js';
import { calleesOf } from './callees.js';
import { effectOf } from './effects.js';
import { Frame } from './frames.js';
import { ownOpError } from './missing-ops.js';
import { plainType } from './order.js';

/** What a builder needs from outside its frame. */
export interface Surroundings {
  readonly required: ReadonlySet<Operation>;
  /** Whether the op has the kernel that comes with it, so that we may assume what it does. */
  isBuiltIn(op: string): boolean;
  /** The program of a function, and whether it is complete: one that calls itself is not yet. */
  callee(caller: Operation, fn: FunctionRef): { program: Program; isComplete: boolean };
}

/** Calls that nest can double a program at each level, so inlining stops here. */
const MAX_INLINED_NODES = 50_000;

/** A reference runs as its variable's handle. A value of unknown dtype is opaque until it is seen. */
function runtimeDType({ dtype }: GraphTensor): DType {
  return isRefDType(dtype) ? 'resource' : dtype === 'unknown' ? 'variant' : dtype;
}

export class ProgramBuilder {
  private readonly inputs: Value[] = [];
  private readonly nodes: Node[] = [];
  private readonly values = new Map<GraphTensor, Value>();
  /** Values given from outside: feeds, and in a loop, what enters it or comes round from the last iteration. */
  private readonly given = new Map<GraphTensor, Value>();
  private readonly maybeDead = new Set<Value>();
  /** For an op that may be dead: the values that are all live exactly when it is. */
  private readonly liveness = new Map<Operation, readonly Value[]>();

  constructor(private readonly surroundings: Surroundings) {}

  addInput(tensor: GraphTensor, dtype: DType): Value {
    const value = newValue(dtype);
    this.inputs.push(value);
    this.given.set(tensor, value);
    return value;
  }

  addMembers({ members }: Frame): void {
    for (const member of members) {
      if (member instanceof Frame) this.addLoop(member);
      else this.addOp(member);
    }
  }

  /** The value of a tensor; for a TF1 variable, what it holds at this point. */
  read(tensor: GraphTensor): Value {
    const value = this.valueOf(tensor);
    if (!isRefDType(tensor.dtype) || value.dtype !== 'resource') return value;
    const dtype = baseDType(tensor.dtype);
    return this.emit(tensor.op, 'ReadVariableOp', [value], [dtype], {
      attrs: { dtype },
      effect: Effect.Ordered,
    })[0];
  }

  finish(outputs: readonly Value[]): Program {
    const { inputs, nodes } = this;
    return { inputs, nodes, outputs, hasDeadValues: this.maybeDead.size > 0, effect: greatestEffect(nodes) };
  }

  private valueOf(tensor: GraphTensor): Value {
    const value = this.given.get(tensor) ?? this.values.get(tensor);
    if (value) return value;
    throw invalidArgument(`"${tensor.name}" is inside a while loop, and has no value outside it`);
  }

  /** The values of an op's inputs, in the form and of the dtypes that its signature asks for. */
  private inputsOf(op: Operation): Value[] {
    const isPlain = (input: GraphTensor): boolean => this.valueOf(input).dtype === input.dtype;
    if (!op.def || op.inputs.every(isPlain)) return op.inputs.map((input) => this.read(input));
    const dtypes = argDTypes(op.def.inputs, op.attrs);
    return op.inputs.map((input, i) => {
      const dtype = dtypes[i];
      if (isRefDType(dtype)) return this.valueOf(input);
      const value = this.read(input);
      if (value.dtype === dtype || dtype === 'unknown') return value;
      return this.emit(op, CHECK_DTYPE, [value], [dtype], { effect: Effect.None })[0];
    });
  }

  private addOp(op: Operation): void {
    const inputs = this.inputsOf(op);
    // A Merge waits for its control inputs, but does not die with them.
    const guards =
      this.maybeDead.size === 0 || plainType(op) === 'Merge'
        ? NO_VALUES
        : op.controlInputs.flatMap((control) => this.liveness.get(control) ?? []);
    const outputs = this.lower(op, inputs, guards);
    for (let i = 0; i < op.outputCount; i++) this.values.set(op.outputs[i], outputs[i]);

    if (this.maybeDead.size === 0 || plainType(op) === 'ControlTrigger') return;
    const signs = plainType(op) === 'Switch' || outputs.length === 0 ? [...inputs, ...guards] : [outputs[0]];
    this.liveness.set(
      op,
      [...new Set(signs)].filter((value) => this.maybeDead.has(value)),
    );
  }

  private lower(op: Operation, inputs: readonly Value[], guards: readonly Value[]): readonly Value[] {
    const plain = plainType(op);
    const { controlFlow } = traitsOf(op);
    const routes = controlFlow === 'Switch' || controlFlow === 'Merge';
    // Frames are explicit in a program, so the ops at their borders have nothing left to do.
    const type = routes ? (controlFlow === 'Switch' ? SWITCH : MERGE) : controlFlow ? 'Identity' : plain;
    const mayBeDead = guards.length > 0 || inputs.some((input) => this.maybeDead.has(input));
    if (type === 'NoOp' || type === 'ControlTrigger') return NO_VALUES;
    if (type === 'Const' && !mayBeDead) return [constantValue(constantOf(op))];
    if (type === 'Placeholder' && !isStandardOp(op)) throw invalidArgument(`${op} must be fed a value`);
    // With several inputs, one that is dead makes every output dead.
    if (
      type !== undefined &&
      traitsOf(type).isIdentity &&
      (!isStandardOp(op) || this.surroundings.isBuiltIn(type)) &&
      (inputs.length === 1 ? guards.length === 0 : !mayBeDead)
    )
      return inputs;

    const dtypes = op.outputCount === 0 ? [] : op.outputs.map(runtimeDType);
    const least = this.surroundings.required.has(op) ? Effect.Required : Effect.None;
    const callees = calleesOf(op);
    if (!callees) {
      const effect = routes || type === 'Identity' ? Effect.None : effectOf(op, inputs);
      if (type === undefined && this.surroundings.isBuiltIn(op.type)) throw ownOpError(op.type);
      return this.emit(op, type ?? op.type, inputs, dtypes, { guards, effect: effect || least });
    }

    const lowered = callees.functions.map((fn) => this.surroundings.callee(op, fn));
    const bodies = lowered.map(({ program }) => program);
    const [{ program, isComplete }] = lowered;
    if (
      callees.op === CALL &&
      isComplete &&
      !mayBeDead &&
      !program.hasDeadValues &&
      this.nodes.length + program.nodes.length <= MAX_INLINED_NODES
    ) {
      return this.inline(op, program, inputs);
    }
    return this.emit(op, callees.op, inputs, dtypes, {
      guards,
      bodies,
      effect: greatestEffect(bodies) || least,
    });
  }

  private inline(call: Operation, callee: Program, args: readonly Value[]): Value[] {
    const renamed = new Map(callee.inputs.map((input, i) => [input, args[i]]));
    const rename = (value: Value): Value => renamed.get(value) ?? value;
    for (const node of callee.nodes)
      this.nodes.push({ ...rewire(node, renamed, rename), name: `${call.name}/${node.name}` });
    return callee.outputs.map(rename);
  }

  /**
   * One iteration takes a value for each Enter and each NextIteration, and gives one for each NextIteration
   * and each Exit. What an iteration does not have is dead, so `Merge` and `Switch` need no special rules.
   */
  private addLoop(frame: Frame): void {
    const { enters, nextIterations, exits } = frame;
    const iteration = new ProgramBuilder(this.surroundings);
    for (const op of [...enters, ...nextIterations]) {
      const value = iteration.addInput(op.outputs[0], runtimeDType(op.outputs[0]));
      iteration.maybeDead.add(value);
      iteration.liveness.set(op, [value]);
    }
    iteration.addMembers(frame);
    const body = iteration.finish([...nextIterations, ...exits].map((op) => iteration.resultOf(op)));

    const outputs = this.emit(
      enters[0],
      FRAME,
      enters.map((op) => this.resultOf(op)),
      exits.map((op) => runtimeDType(op.outputs[0])),
      {
        attrs: { isConstant: enters.map((op) => op.attrs.is_constant as boolean) },
        bodies: [body],
        effect: body.effect || Effect.Required,
      },
    );
    for (const [i, op] of exits.entries()) {
      this.values.set(op.outputs[0], outputs[i]);
      this.maybeDead.add(outputs[i]);
      this.liveness.set(op, [outputs[i]]);
    }
  }

  /** What an op of this frame computed, even if its output is also one of the frame's inputs. */
  private resultOf(op: Operation): Value {
    return this.values.get(op.outputs[0]) as Value;
  }

  private emit(
    source: Operation,
    op: string,
    inputs: readonly Value[],
    dtypes: readonly DType[],
    more: { effect: Effect; attrs?: Attrs; guards?: readonly Value[]; bodies?: readonly Program[] },
  ): Value[] {
    const { effect, attrs = source.attrs, guards = NO_VALUES, bodies } = more;
    const outputs = dtypes.map((dtype) => newValue(dtype));
    const node: Node = { name: source.name, op, attrs, inputs, outputs, guards, effect, bodies, source };
    this.nodes.push(node);
    if (
      op === SWITCH ||
      (this.maybeDead.size > 0 && readsOf(node).some((value) => this.maybeDead.has(value)))
    ) {
      for (const output of outputs) this.maybeDead.add(output);
    }
    return outputs;
  }
}

/** A Const's value is decoded on first use, which fails if it is damaged or too large. */
function constantOf(op: Operation): Tensor {
  try {
    return op.attrs.value as Tensor;
  } catch (cause) {
    throw nodeError({ op: op.type, name: op.name, source: op }, [], cause);
  }
}
