/// <reference lib="esnext.disposable" />
declare function checkUsage<T>(fn: () => T): T;
type AnyFunction = (...args: never[]) => unknown;
declare function shouldUseResult<F extends AnyFunction>(fn: F, context?: ClassMethodDecoratorContext): F;
declare function shouldUseResult<D extends PropertyDescriptor>(target: object, key: string | symbol, method: D): D;
declare function mustUseResultOrFatal<F extends AnyFunction>(fn: F, context?: ClassMethodDecoratorContext): F;
declare function mustUseResultOrFatal<D extends PropertyDescriptor>(target: object, key: string | symbol, method: D): D;
interface UnusedReport {
    readonly message: string;
    readonly fatal: boolean;
}
type Reporter = (report: UnusedReport) => void;
declare function setReporter(next?: Reporter | null): Reporter | undefined;
type Callable = ((...args: never[]) => unknown) | (abstract new (...args: never[]) => unknown);
interface ShouldUseOptions {
    readonly fatal?: boolean;
    readonly createdBy?: Callable;
}
declare function setShouldUseEnabled(next: boolean): boolean;
declare function addShouldUseWarning<T>(value: T, options?: ShouldUseOptions): T;
declare function unwrap<T>(value: T): T;
declare function markUsed(value: unknown, ...args: unknown[]): unknown;
export { addShouldUseWarning, checkUsage, markUsed, mustUseResultOrFatal, setReporter, setShouldUseEnabled, shouldUseResult, unwrap };
export type { Reporter, ShouldUseOptions, UnusedReport };
