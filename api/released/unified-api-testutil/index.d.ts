/// <reference lib="esnext.disposable" />
import { GradientOptions } from "@tensorweave/autodiff";
import { Variable, TensorHandle, ExecutionContext, TensorLike, GraphContext, ImmediateContext } from "@tensorweave/unified-api";
import { Tensor, TensorValue } from "@tensorweave/tensor";
import { EagerOptions } from "@tensorweave/runtime";
interface Tolerance {
    readonly rtol?: number | undefined;
    readonly atol?: number | undefined;
}
type Expected = Tensor | Variable | TensorValue | null;
interface Difference {
    readonly message: string;
    readonly index?: readonly number[];
}
declare class MismatchError extends Error {
    readonly name = "MismatchError";
    readonly index: readonly number[] | undefined;
    constructor({ message, index }: Difference, where?: string);
}
declare function findDifference(actual: TensorHandle | Variable | null, expected: Expected, tolerance?: Tolerance): Difference | undefined;
declare function assertClose(actual: TensorHandle | Variable | null, expected: Expected, tolerance?: Tolerance): void;
type Model = (ctx: ExecutionContext, inputs: Tensor[]) => readonly (Tensor | null)[];
interface RunModelOptions {
    readonly useFunction?: boolean | undefined;
}
declare function runModel(model: Model, ctx: ExecutionContext, inputs: readonly TensorLike[], { useFunction }?: RunModelOptions): (Tensor | null)[];
interface Mode extends EagerOptions, RunModelOptions {
    readonly name: string;
}
declare const ALL_MODES: readonly Mode[];
interface ModeOptions extends Pick<EagerOptions, "kernels" | "threads"> {
    readonly modes?: readonly Mode[] | undefined;
}
interface EverywhereOptions extends ModeOptions, Tolerance {
    readonly expected?: readonly Expected[] | undefined;
}
declare function runEverywhere(model: Model, inputs: readonly TensorLike[], options?: EverywhereOptions): (Tensor | null)[];
interface GradientCheckOptions extends ModeOptions, Tolerance, Pick<GradientOptions, "gradients"> {
    readonly wrt?: readonly number[] | undefined;
    readonly step?: number | undefined;
}
declare function checkGradients(model: Model, inputs: readonly TensorLike[], options?: GradientCheckOptions): void;
declare function buildImmediateExecutionContext(options?: EagerOptions): ImmediateContext;
declare function buildFunction(name: string): GraphContext;
declare function createParamsForInputs(ctx: ExecutionContext, inputs: readonly TensorLike[]): Tensor[];
declare function getValue(handle: TensorHandle | Variable | null | undefined): Tensor;
interface TensorMatchers<Result = unknown> {
    toBeCloseToTensor(expected: Expected, tolerance?: Tolerance): Result;
}
declare const tensorMatchers: {
    toBeCloseToTensor(actual: TensorHandle | Variable | null, expected: Expected, tolerance?: Tolerance): {
        pass: boolean;
        message: () => string;
    };
};
export { ALL_MODES, MismatchError, assertClose, buildFunction, buildImmediateExecutionContext, checkGradients, createParamsForInputs, findDifference, getValue, runEverywhere, runModel, tensorMatchers };
export type { Difference, EverywhereOptions, Expected, GradientCheckOptions, Mode, ModeOptions, Model, RunModelOptions, TensorMatchers, Tolerance };
