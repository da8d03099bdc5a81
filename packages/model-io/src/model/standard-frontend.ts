// What a model has of the op API: its values, lifted calls, objects and inner tensors. A page fetches it beside the weights.
import { handleTo } from '@tensorweave/kernels';
import type { Tensor } from '@tensorweave/tensor';
import { convertToTensor, RaggedTensor, Variable } from '@tensorweave/unified-api';
import { createObject } from '../objects/load.js';
import { LiftedCalls } from '../tracing/lifted-calls.js';
import { findInnerRun } from './inner-runs.js';
import type { Frontend } from './toolkit.js';

export const standardFrontend: Frontend = {
  toTensor: convertToTensor,
  isRagged: (value) => value instanceof RaggedTensor,
  createRagged: (values, rowSplits) => RaggedTensor.fromRowSplits(values as Tensor | RaggedTensor, rowSplits),
  createVariable: (resource, info) => Variable.fromHandle(handleTo(resource), info),
  findInnerRun,
  createLiftedCalls: (instance) => new LiftedCalls(instance),
  createObject,
};
