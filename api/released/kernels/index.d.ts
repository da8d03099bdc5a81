/// <reference lib="esnext.disposable" />
import { DType, Tensor, TensorShape } from "@tensorweave/tensor";
import { OpAttrs, Attrs, OpName, Registry, RegisterOptions } from "@tensorweave/op-defs";
interface LookupTableOptions {
    readonly keyDType: DType;
    readonly valueDType: DType;
    readonly valueDims?: readonly number[];
    readonly isMutable: boolean;
}
declare class LookupTable {
    readonly name: string;
    readonly keyDType: DType;
    readonly valueDType: DType;
    readonly valueDims: readonly number[];
    readonly isMutable: boolean;
    private readonly width;
    private offsets;
    private slots;
    private freeOffsets;
    constructor(name: string, { keyDType, valueDType, valueDims, isMutable }: LookupTableOptions);
    get isInitialized(): boolean;
    get size(): number;
    find(keys: Tensor, defaults: Tensor): Tensor;
    insert(keys: Tensor, values: Tensor): void;
    remove(keys: Tensor): void;
    import(keys: Tensor, values: Tensor): void;
    export(): [
        keys: Tensor,
        values: Tensor
    ];
    checkDTypes(key: DType, value: DType): void;
    private initialize;
    private checkEntries;
    private initialized;
    private editable;
}
declare function tableOf(handle: Tensor): LookupTable;
type VocabularyAttrs = OpAttrs["InitializeTableFromTextFileV2"];
declare function initializeTableFromText(table: LookupTable, file: Uint8Array, attrs: VocabularyAttrs): void;
declare const ANONYMOUS_NAME = "cd2c89b7-88b7-44c8-ad83-06c2a9158347";
declare class VariableResource {
    readonly name: string;
    readonly dtype: DType;
    readonly shape: TensorShape;
    revision: number;
    private held;
    constructor(name: string, dtype: DType, shape?: TensorShape);
    get value(): Tensor | undefined;
    set value(value: Tensor | undefined);
    read(): Tensor;
}
declare class IteratorResource {
    readonly next: () => readonly Tensor[] | undefined;
    constructor(next: () => readonly Tensor[] | undefined);
}
declare class ResourceManager {
    private readonly containers;
    getOrCreate(container: string, name: string, create: () => object): object;
    clear(): void;
}
declare function handleTo(target: object, dtype?: "resource" | "variant"): Tensor;
declare function targetOf<Target>(handle: Tensor, type: abstract new (...args: never[]) => Target, what: string): Target;
declare function variableOf(handle: Tensor): VariableResource;
interface KernelContext {
    readonly nodeName: string;
    readonly resources: ResourceManager;
    state<State>(create: () => State): State;
    checkDeadline(): void;
}
type Kernel<A = Attrs> = (inputs: readonly Tensor[], attrs: A, context: KernelContext) => Tensor | readonly Tensor[];
type KernelTable = {
    readonly [Op in OpName]?: Kernel<OpAttrs[Op]>;
};
declare class KernelRegistry extends Registry<Kernel> {
    constructor(kernels?: KernelTable, base?: KernelRegistry);
    register<Op extends string>(op: Op, kernel: Kernel<Op extends OpName ? OpAttrs[Op] : Attrs>, options?: RegisterOptions): this;
    extend(): KernelRegistry;
}
declare const standardKernels: KernelRegistry;
declare function isBuiltInKernel(op: string, kernel: Kernel | undefined): boolean;
export { ANONYMOUS_NAME, IteratorResource, KernelRegistry, LookupTable, ResourceManager, VariableResource, handleTo, initializeTableFromText, isBuiltInKernel, standardKernels, tableOf, targetOf, variableOf };
export type { Kernel, KernelContext, KernelTable, LookupTableOptions };
