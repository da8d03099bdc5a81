import type { Tensor } from '@tensorweave/tensor';
import { type ExecutionContext, executeStandardOp } from '@tensorweave/unified-api';
import { expectTypeOf } from 'vitest';
import {
  ALL_MODES,
  type AsyncExecutionContext,
  checkGradients,
  type Model,
  runEverywhere,
  runModel,
} from '../src/index.js';

type Outputs = (Tensor | null)[];
declare const context: ExecutionContext;
declare const remote: AsyncExecutionContext;
const model: Model = (_, [x]) => executeStandardOp('TopKV2', [x, 1], { sorted: true });
const modes = [...ALL_MODES, { name: 'mine', context: () => remote }];

expectTypeOf(runModel(model, context, [1])).toEqualTypeOf<Outputs>();
expectTypeOf(runModel(model, remote, [1])).toEqualTypeOf<Promise<Outputs>>();
expectTypeOf(runEverywhere(model, [1], { modes: ALL_MODES })).toEqualTypeOf<Outputs>();
expectTypeOf(runEverywhere(model, [1], { modes })).toEqualTypeOf<Promise<Outputs>>();
expectTypeOf(checkGradients(model, [1], { modes })).toEqualTypeOf<Promise<void>>();
