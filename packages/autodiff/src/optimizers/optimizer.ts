// What all optimizers share: the step count, the learning rate, and the slots that they keep for each variable.
import { type DType, invalidArgument, type Tensor, TensorweaveError, tensor } from '@tensorweave/tensor';
import {
  cast,
  convertToTensor,
  currentContext,
  GraphContext,
  initScope,
  mul,
  type TensorLike,
  Variable,
  withoutRecording,
  zeros,
  zerosLike,
} from '@tensorweave/unified-api';
import { GradientTape } from '../tape.js';
import { checkedGradient, checkRange, checkVariables, type GradientLike, pairsOf } from './checks.js';

/** The learning rate, given how many steps have been taken as a float32 scalar. Use op functions, so that it traces. */
export type Schedule = (step: Tensor) => TensorLike;

export interface OptimizerOptions {
  readonly learningRate?: number | Schedule | undefined;
  /** Before each update, a variable shrinks by `weightDecay * learningRate` of itself. */
  readonly weightDecay?: number | undefined;
}

/** State that an optimizer keeps for one variable, such as its momentum. */
export interface Slot {
  readonly variable: Variable;
  readonly name: string;
  readonly slot: Variable;
}

/** Applies one step's gradient to one variable. */
export type Update = (variable: Variable, gradient: Tensor) => void;

/** Updates variables from their gradients, eagerly or inside a traced function. Formulas and defaults are Keras's. */
export abstract class Optimizer {
  /** How many steps have been taken. */
  readonly iterations: Variable;
  readonly #rate: Variable | Schedule;
  readonly #weightDecay: number;
  readonly #slotNames: readonly string[];
  readonly #slots = new Map<Variable, Map<string, Variable>>();

  protected constructor(learningRate: number | Schedule, weightDecay: number, slotNames: readonly string[]) {
    const state = (name: string, value: Tensor): Variable => new Variable(value, { name, trainable: false });
    this.iterations = state('iterations', tensor(0n));
    this.#rate =
      typeof learningRate === 'function'
        ? learningRate
        : state('learning_rate', tensor(checkRange('learningRate', learningRate)));
    this.#weightDecay = checkRange('weightDecay', weightDecay);
    this.#slotNames = slotNames;
  }

  /**
   * The rule for one step, for the variables of one dtype. `learningRate` has that dtype, and `iterations` does not
   * yet count this step.
   */
  protected abstract beginStep(learningRate: Tensor): Update;

  /** That of the next step. It is held in a variable, so a new one also reaches functions that are traced already. */
  get learningRate(): number {
    return initScope(() => this.#readRate().item() as number);
  }

  set learningRate(value: number) {
    if (typeof this.#rate === 'function')
      throw new TensorweaveError(
        'FAILED_PRECONDITION',
        'the learning rate follows a schedule, and cannot be set',
      );
    this.#rate.assign(checkRange('learningRate', value));
  }

  /** All of the optimizer's state. */
  get variables(): Variable[] {
    const rate = typeof this.#rate === 'function' ? [] : [this.#rate];
    return [this.iterations, ...rate, ...this.slots.map(({ slot }) => slot)];
  }

  /** The slots that have been made so far. */
  get slots(): Slot[] {
    return [...this.#slots].flatMap(([variable, slots]) =>
      [...slots].map(([name, slot]) => ({ variable, name, slot })),
    );
  }

  /** A slot of a variable, such as Adam's `'m'`. It starts as zeros when first asked for, also inside a trace. */
  getSlot(variable: Variable, name: string): Variable {
    if (!this.#slotNames.includes(name))
      throw new TensorweaveError(
        'NOT_FOUND',
        `there is no slot "${name}"; this optimizer has ${this.#slotNames.join(', ') || 'none'}`,
      );
    const { original } = checkVariables([variable])[0];
    const slots = this.#slots.get(original) ?? new Map<string, Variable>();
    let slot = slots.get(name);
    if (!slot) {
      const { shape, dtype, device } = original;
      const options = { name: `${original.name}/${name}`, shape, device, trainable: false };
      slot = initScope(
        () => new Variable(shape.knownDims ? zeros(shape, dtype) : zerosLike(original), options),
      );
      this.#slots.set(original, slots.set(name, slot));
    }
    return slot;
  }

  /**
   * Takes one step down the gradient of `loss`, and returns the loss from before the step.
   * `variables` defaults to the trainable ones that `loss` uses.
   */
  minimize(loss: () => Tensor, variables?: readonly Variable[]): Tensor {
    const tape = new GradientTape({ watchAccessedVariables: variables === undefined });
    const value = tape.watch(checkVariables(variables ?? [])).record(loss);
    const trained = variables ? [...new Set(variables)] : tape.watchedVariables;
    this.applyGradients(tape.gradient(value, trained), trained);
    return value;
  }

  /** Takes one step, given gradients and their variables as two arrays or as pairs. A null gradient is skipped. */
  applyGradients(gradients: readonly GradientLike[], variables: readonly Variable[]): void;
  applyGradients(pairs: Iterable<readonly [gradient: GradientLike, variable: Variable]>): void;
  applyGradients(first: Iterable<unknown>, second?: readonly Variable[]): void {
    const pairs = pairsOf(first, second).flatMap(([gradient, variable]) =>
      gradient === null ? [] : { variable, gradient: checkedGradient(gradient, variable) },
    );
    if (pairs.length === 0)
      throw invalidArgument(
        'no variable has a gradient; check that the loss is computed from them, inside the function that is differentiated',
      );
    const context = currentContext();
    if (context instanceof GraphContext && context.name === undefined) {
      throw new TensorweaveError(
        'FAILED_PRECONDITION',
        'nothing in a hand-built graph would run the updates; take the step in a traced function, and call that',
      );
    }
    withoutRecording(() => this.#step(pairs));
  }

  #step(pairs: readonly { variable: Variable; gradient: Tensor }[]): void {
    const rate = this.#readRate();
    const rules = new Map<DType, Update>();
    for (const { variable, gradient } of pairs) {
      const { dtype } = variable;
      const update = rules.get(dtype) ?? this.beginStep(cast(rate, dtype));
      rules.set(dtype, update);
      if (this.#weightDecay > 0) variable.assignSub(mul(mul(variable, this.#weightDecay), cast(rate, dtype)));
      update(variable, gradient);
    }
    this.iterations.assignAdd(1);
  }

  #readRate(): Tensor {
    return typeof this.#rate === 'function'
      ? convertToTensor(this.#rate(cast(this.iterations, 'float32')))
      : this.#rate.read();
  }
}
