export type { Gpu } from './device/adapter.js';
export { WebGpu, type WebGpuOptions } from './web-gpu.js';
