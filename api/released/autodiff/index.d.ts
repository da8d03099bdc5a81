/// <reference lib="esnext.disposable" />
import { Tensor } from "@tensorweave/tensor";
import { TensorLike, TensorHandle, Variable } from "@tensorweave/unified-api";
import { Operation, GraphFunction, GraphTensor } from "@tensorweave/graph-core";
import { Registry, OpName, OpAttrs, Attrs, RegisterOptions } from "@tensorweave/op-defs";
interface WithGradient<Value extends Tensor | readonly Tensor[]> {
    readonly value: Value;
    gradient(...dys: Tensor[]): Tensor | null | readonly (Tensor | null)[];
}
declare function customGradient<Args extends Tensor[], Value extends Tensor | readonly Tensor[]>(fn: (...args: Args) => WithGradient<Value>): (...args: {
    [Key in keyof Args]: TensorLike;
}) => Value;
declare class GradientRegistry extends Registry<GradientEntry> {
    constructor(gradients?: GradientTable, base?: GradientRegistry);
    register<Op extends string>(op: Op, gradient: GradientEntry<Op extends OpName ? OpAttrs[Op] : Attrs>, options?: RegisterOptions): this;
    extend(): GradientRegistry;
}
interface Step<A = Attrs> {
    readonly type: string;
    readonly inputs: readonly TensorHandle[];
    readonly outputs: readonly TensorHandle[];
    readonly attrs: A;
    readonly operation?: Operation | undefined;
    readonly functions?: readonly GraphFunction[] | undefined;
}
declare class GradientContext<A = Attrs> implements Step<A> {
    readonly dys: readonly (TensorHandle | null)[];
    readonly wanted: readonly boolean[];
    readonly registry: GradientRegistry;
    readonly type: string;
    readonly inputs: readonly TensorHandle[];
    readonly outputs: readonly TensorHandle[];
    readonly attrs: A;
    get dy(): TensorHandle;
    get filledDys(): TensorHandle[];
}
type InputGradient = TensorHandle | (() => TensorHandle | null) | null;
type Gradient<A = Attrs> = (c: GradientContext<A>) => TensorHandle | readonly InputGradient[];
declare const NOT_DIFFERENTIABLE = "not differentiable";
type GradientEntry<A = Attrs> = Gradient<A> | typeof NOT_DIFFERENTIABLE;
type GradientTable = {
    readonly [Op in OpName]?: GradientEntry<OpAttrs[Op]>;
};
interface GradientOptions {
    readonly gradYs?: TensorLike | readonly (TensorLike | null)[] | undefined;
    readonly gradients?: GradientRegistry | undefined;
}
declare function gradients(ys: TensorHandle | readonly TensorHandle[], xs: TensorHandle | Variable | readonly (TensorHandle | Variable)[], options?: GradientOptions): (GraphTensor | null)[];
type GradientLike = TensorLike | null;
type Schedule = (step: Tensor) => TensorLike;
interface OptimizerOptions {
    readonly learningRate?: number | Schedule | undefined;
    readonly weightDecay?: number | undefined;
}
interface Slot {
    readonly variable: Variable;
    readonly name: string;
    readonly slot: Variable;
}
type Update = (variable: Variable, gradient: Tensor) => void;
declare abstract class Optimizer {
    #private;
    readonly iterations: Variable;
    protected constructor(learningRate: number | Schedule, weightDecay: number, slotNames: readonly string[]);
    protected abstract beginStep(learningRate: Tensor): Update;
    get learningRate(): number;
    set learningRate(value: number);
    get variables(): Variable[];
    get slots(): Slot[];
    getSlot(variable: Variable, name: string): Variable;
    minimize(loss: () => Tensor, variables?: readonly Variable[]): Tensor;
    applyGradients(gradients: readonly GradientLike[], variables: readonly Variable[]): void;
    applyGradients(pairs: Iterable<readonly [
        gradient: GradientLike,
        variable: Variable
    ]>): void;
}
interface AdamOptions extends OptimizerOptions {
    readonly beta1?: number | undefined;
    readonly beta2?: number | undefined;
    readonly epsilon?: number | undefined;
    readonly amsgrad?: boolean | undefined;
}
declare class Adam extends Optimizer {
    readonly beta1: number;
    readonly beta2: number;
    readonly epsilon: number;
    readonly amsgrad: boolean;
    constructor(options?: AdamOptions);
    protected beginStep(learningRate: Tensor): Update;
}
declare class AdamW extends Adam {
    constructor(options?: AdamOptions);
}
interface SGDOptions extends OptimizerOptions {
    readonly momentum?: number | undefined;
    readonly nesterov?: boolean | undefined;
}
declare class SGD extends Optimizer {
    readonly momentum: number;
    readonly nesterov: boolean;
    constructor(options?: SGDOptions);
    protected beginStep(learningRate: Tensor): Update;
}
declare const standardGradients: GradientRegistry;
type Sources = TensorHandle | Variable | object;
type GradientsOf<S> = S extends TensorHandle | Variable ? Tensor | null : S extends readonly (TensorHandle | Variable)[] ? {
    -readonly [Key in keyof S]: Tensor | null;
} : {
    -readonly [Key in keyof S]: GradientsOf<S[Key]>;
};
type Target = TensorHandle | Variable | readonly (TensorHandle | Variable)[];
interface TapeOptions extends Pick<GradientOptions, "gradients"> {
    readonly watchAccessedVariables?: boolean | undefined;
}
declare class GradientTape {
    #private;
    constructor(options?: TapeOptions);
    get watchedVariables(): Variable[];
    watch(sources: Sources): this;
    record<Result>(fn: () => Result): Result;
    pause<Result>(fn: () => Result): Result;
    gradient<const S extends Sources>(target: Target, sources: S, options?: GradientOptions): GradientsOf<S>;
}
declare function valueAndGrad<Value extends Target, const S extends Sources>(fn: () => Value, sources: S, options?: GradientOptions): {
    value: Value;
    grads: GradientsOf<S>;
};
export { Adam, AdamW, GradientContext, GradientRegistry, GradientTape, NOT_DIFFERENTIABLE, Optimizer, SGD, customGradient, gradients, standardGradients, valueAndGrad };
export type { AdamOptions, Gradient, GradientOptions, GradientsOf, InputGradient, OptimizerOptions, SGDOptions, Schedule, Slot, Sources, TapeOptions, Target, Update, WithGradient };
