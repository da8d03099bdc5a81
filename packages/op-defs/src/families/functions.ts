// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const functionsOps: OpTable = {
  Case: 'stateful (branch_index: int32, input: Tin) -> (output: Tout); Tin: type[] >= 0; Tout: type[] >= 0; branches: func[] >= 1; output_shapes: shape[] = []',
  For: '(start: int32, limit: int32, delta: int32, input: T) -> (output: T); T: type[] >= 0; body: func',
  If: 'stateful (cond: Tcond, input: Tin) -> (output: Tout); Tcond: type; Tin: type[] >= 0; Tout: type[] >= 0; then_branch: func; else_branch: func; output_shapes: shape[] = []',
  PartitionedCall: '(args: Tin) -> (output: Tout); Tin: type[] >= 0; Tout: type[] >= 0; f: func; config: string = ""; config_proto: string = ""; executor_type: string = ""',
  StatefulPartitionedCall: 'stateful (args: Tin) -> (output: Tout); Tin: type[] >= 0; Tout: type[] >= 0; f: func; config: string = ""; config_proto: string = ""; executor_type: string = ""',
  StatelessCase: '(branch_index: int32, input: Tin) -> (output: Tout); Tin: type[] >= 0; Tout: type[] >= 0; branches: func[] >= 1; output_shapes: shape[] = []',
  StatelessIf: '(cond: Tcond, input: Tin) -> (output: Tout); Tcond: type; Tin: type[] >= 0; Tout: type[] >= 0; then_branch: func; else_branch: func; output_shapes: shape[] = []',
  StatelessWhile: '(input: T) -> (output: T); T: type[] >= 0; cond: func; body: func; output_shapes: shape[] = []; parallel_iterations: int = 10',
  SymbolicGradient: '(input: Tin) -> (output: Tout); Tin: type[] >= 1; Tout: type[] >= 1; f: func',
  While: 'stateful (input: T) -> (output: T); T: type[] >= 0; cond: func; body: func; output_shapes: shape[] = []; parallel_iterations: int = 10',
};
