/// <reference lib="esnext.disposable" />
import { Attrs } from "@tensorweave/op-defs";
import { Tensor, DType } from "@tensorweave/tensor";
interface RegionValue {
    readonly dtype: DType;
    readonly dims: readonly number[];
    readonly constant?: Tensor;
}
interface RegionNode {
    readonly name: string;
    readonly op: string;
    readonly attrs: Attrs;
    readonly inputs: readonly RegionValue[];
    readonly outputs: readonly RegionValue[];
}
interface Region {
    readonly inputs: readonly RegionValue[];
    readonly nodes: readonly RegionNode[];
    readonly outputs: readonly RegionValue[];
}
type StepListener = (nodes: readonly RegionNode[], milliseconds: number) => void;
interface CompiledRegion {
    run(inputs: readonly Tensor[], onStep?: StepListener): Tensor[];
}
interface WasmEngineOptions {
    readonly threads?: number | undefined;
    readonly checkDeadline?: () => void;
}
declare class WasmEngine {
    #private;
    constructor({ threads, checkDeadline }?: WasmEngineOptions);
    compile(region: Region): CompiledRegion;
    dispose(): void;
}
declare function isWasmAvailable(): boolean;
declare function supports(node: RegionNode): boolean;
declare function worthCompiling(nodes: readonly RegionNode[]): boolean;
export { WasmEngine, isWasmAvailable, supports, worthCompiling };
export type { CompiledRegion, Region, RegionNode, RegionValue, StepListener, WasmEngineOptions };
