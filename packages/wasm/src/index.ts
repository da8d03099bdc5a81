export type { CompiledRegion, Region, RegionNode, RegionValue, StepListener } from '@tensorweave/compiler';
export { WasmEngine, type WasmEngineOptions, wasm } from './engine.js';
/** @internal */
export * from './internal.js';
export { isWasmAvailable, supports, worthCompiling } from './support.js';
