// What the native package builds its instruction sets from, and the engine of `tensorweave/slim`.
export { bytes, type Code, END, type FunctionDefinition, unsigned } from './assembler/encoding.js';
export { OPCODES as CONTROL_OPCODES } from './assembler/function-builder.js';
export type {
  InstructionSet,
  Kernel,
  KernelFunction,
  Traffic,
  WideInstructions,
} from './assembler/instruction-set.js';
export { f32x4, f64x2, i32, i32x4, i64x2, memoryArgument, v128 } from './assembler/instructions.js';
export { wasmOnOneThread } from './bare-engine.js';
export { SPARE_HEAP_BYTES } from './memory/heap.js';
export { warnOnce } from './warnings.js';
