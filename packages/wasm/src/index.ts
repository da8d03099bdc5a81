export { WasmEngine, type WasmEngineOptions, wasm } from './engine.js';
export type { CompiledRegion, Region, RegionNode, RegionValue, StepListener } from './region.js';
export { isWasmAvailable, supports, worthCompiling } from './support.js';
