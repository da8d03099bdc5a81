// A rule for each instruction that a generator can write. Each table of rules has the keys of one of the wasm package's
// tables of instructions, so an instruction without a rule is a type error.
import { CONTROL_OPCODES, type Code, END, f32x4, f64x2, i32, i32x4, i64x2, v128 } from '@tensorweave/wasm';
import { F32X4_RULES, F64X2_RULES, I32X4_RULES, I64X2_RULES } from './arithmetic-rules.js';
import { decode } from './decode.js';
import { EXTRACT_LANE, V128_RULES, WIDE_RULES } from './lane-rules.js';
import { CONTROL_RULES, I32_RULES } from './scalar-rules.js';
import type { Rule, Tree } from './selector.js';
import { WIDE_OPCODES } from './wide.js';

function named<Key extends string>(
  prefix: string,
  instructions: Record<Key, Code | { readonly opcode: Code }>,
  rules: Record<NoInfer<Key>, Rule>,
): [Code, Tree['kind']][] {
  return (Object.keys(instructions) as Key[]).map((key) => {
    const instruction: Code | { readonly opcode: Code } = instructions[key];
    return [
      typeof instruction === 'string' ? instruction : instruction.opcode,
      { ...rules[key], name: prefix + key },
    ];
  });
}

let byOpcode: ReadonlyMap<Code, Tree['kind']> | undefined;

/** The statements of a kernel's code, with its rule on each node. */
export function treesOf(code: Code): Tree[] {
  byOpcode ??= new Map([
    ...named('', { ...CONTROL_OPCODES, end: END }, CONTROL_RULES),
    ...named('i32.', i32, I32_RULES),
    ...named('v128.', v128, V128_RULES),
    ...named('i32x4.', i32x4, { ...I32X4_RULES, extractLane: EXTRACT_LANE }),
    ...named('f32x4.', f32x4, F32X4_RULES),
    ...named('i64x2.', i64x2, I64X2_RULES),
    ...named('f64x2.', f64x2, F64X2_RULES),
    ...named('wide.', WIDE_OPCODES, WIDE_RULES),
  ]);
  return decode(code, byOpcode);
}
