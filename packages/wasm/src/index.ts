export type { CompiledRegion, Region, RegionNode, RegionValue, StepListener } from '@tensorweave/compiler';
export type { WasmEngineOptions } from './bare-engine.js';
export { WasmEngine, wasm } from './engine.js';
/** @internal */
export * from './internal.js';
export { isWasmAvailable, supports, worthCompiling } from './support.js';
