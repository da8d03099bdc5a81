export { type NativeOptions, native, nativeInstructionSets } from './engine.js';
