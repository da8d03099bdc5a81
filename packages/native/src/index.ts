export { type NativeOptions, native, nativeInstructionSets } from './engine.js';
export type { InstructionSetName } from './host/processor.js';
