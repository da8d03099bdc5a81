// The instructions that wide vectors add to WebAssembly's, under a prefix that it leaves unused.
import { bytes, type Code, i32, memoryArgument, unsigned, type WideInstructions } from '@tensorweave/wasm';
import { WIDE_PREFIX } from './decode.js';

export const WIDE_OPCODES = {
  swapGroups: bytes(WIDE_PREFIX, 0),
  firstLanes: bytes(WIDE_PREFIX, 1),
  storeMasked: bytes(WIDE_PREFIX, 2),
  prefetch: bytes(WIDE_PREFIX, 3),
} satisfies Record<keyof WideInstructions, Code>;

export const WIDE: WideInstructions = {
  swapGroups: (value, distance) => ({
    type: 'v128',
    code: value.code + WIDE_OPCODES.swapGroups + unsigned(distance),
  }),
  firstLanes: (count) => ({
    type: 'v128',
    code: (typeof count === 'number' ? i32.const(count) : count).code + WIDE_OPCODES.firstLanes,
  }),
  storeMasked: (address, offset, value, mask) => ({
    effect: address.code + value.code + mask.code + WIDE_OPCODES.storeMasked + memoryArgument(offset),
  }),
  prefetch: (address, offset) => ({ effect: address.code + WIDE_OPCODES.prefetch + memoryArgument(offset) }),
};
