export type {
  CompiledRegion,
  Engine,
  EngineFactory,
  EngineOptions,
  Selector,
  StepListener,
} from './engine.js';
export {
  argumentsOf,
  type Call,
  type Expr,
  isCall,
  isCostly,
  isReducer,
  type Operation,
  REDUCERS,
  type Reducer,
  type Store,
} from './ir/expression.js';
export {
  type Body,
  bodyOf,
  type Loop,
  type PackedProduct,
  type PackedStep,
  readsOf,
  viewsOf,
  WINDOW_COMBINERS,
  type Window,
} from './ir/step.js';
export {
  type ConstantBuffer,
  coalesce,
  ELEMENT_BYTES,
  isContiguous,
  type Layout,
  type Mix,
  offsetOf,
  type Packing,
  regroup,
  restride,
  sameView,
  selectAxes,
  type TensorBuffer,
  type View,
} from './ir/view.js';
export type { Placement } from './passes/place-buffers.js';
export type { Region, RegionNode, RegionValue } from './region.js';
export { type Schedule, scheduleRegion } from './schedule.js';
export { canLower, estimateWork } from './selection.js';
export type { Target } from './target.js';
