// TensorFlow 1's dataflow conditionals and loops, and the tensor arrays and stacks that its loops use.
import { type HandleData, relaxHandleData } from '@tensorweave/handle-data';
import { TensorShape } from '@tensorweave/tensor';
import { scalarShapes, unknownShapes } from '../common.js';
import type { InferenceContext, TensorFacts } from '../context.js';
import { handleTo, heldShape } from '../handles.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, withMinRank, withRank } from '../vocabulary.js';

const passOn: ShapeFunction<unknown> = (c) => [c.facts(0)];

const switchShapes: ShapeFunction<unknown> = (c) => {
  withRank(c.input(1), 0, 'pred');
  return [c.facts(0), c.facts(0)];
};

/** What holds for every input from `first` on. */
function anyInput(c: InferenceContext<unknown>, first: number): TensorFacts {
  return c.inputs
    .map((_, i) => c.facts(i))
    .slice(first)
    .reduce((a, b) => {
      const handleData = relaxHandleData(a.handleData, b.handleData);
      return { shape: a.shape.relax(b.shape), handleData: handleData.isSet ? handleData : undefined };
    });
}

const mergeShapes: ShapeFunction<unknown> = (c) => [anyInput(c, 0), []];

/** The handle of a tensor array or a stack was once a container and a name, and kept that shape. */
const HANDLE_SHAPE = new TensorShape([2]);

/** Checks the handle in input 0 and the scalars in the given inputs, and gives the handle's data. */
function checkArray(c: InferenceContext<unknown>, ...scalars: number[]): HandleData | undefined {
  HANDLE_SHAPE.merge(c.input(0));
  for (const index of scalars) withRank(c.input(index), 0, `input ${index}`);
  return c.handleData(0);
}

export const tf1Shapes: ShapeTable = {
  Switch: switchShapes,
  RefSwitch: switchShapes,
  Merge: mergeShapes,
  RefMerge: mergeShapes,
  Enter: passOn,
  RefEnter: passOn,
  Exit: passOn,
  RefExit: passOn,
  NextIteration: passOn,
  RefNextIteration: passOn,
  RefIdentity: passOn,
  ControlTrigger: scalarShapes,
  LoopCond: (c) => [withRank(c.input(0), 0)],

  RefSelect(c) {
    withRank(c.input(0), 0, 'index');
    return [anyInput(c, 1)];
  },

  TensorArrayV3(c) {
    withRank(c.input(0), 0, 'size');
    const { dtype, element_shape: shape, identical_element_shapes } = c.attrs;
    const isDescribed = shape.isFullyDefined || identical_element_shapes;
    return [{ ...(isDescribed && handleTo({ dtype, shape })), shape: HANDLE_SHAPE }, []];
  },

  TensorArrayGradV3: (c) => [{ shape: HANDLE_SHAPE, handleData: checkArray(c) }, []],

  TensorArrayWriteV3(c) {
    heldShape(checkArray(c, 1, 3)).merge(c.input(2));
    return [[]];
  },

  TensorArrayReadV3: (c) => [heldShape(checkArray(c, 1, 2))],

  TensorArrayGatherV3(c) {
    const data = checkArray(c, 2);
    const element = data?.shapeAndType.length ? heldShape(data) : c.attrs.element_shape;
    return [concatDims(withRank(c.input(1), 1, 'indices'), element.dims)];
  },

  TensorArrayScatterV3(c) {
    const element = heldShape(checkArray(c, 3));
    const value = withMinRank(c.input(2), 1, 'value');
    new TensorShape(withRank(c.input(1), 1, 'indices')).merge(value?.slice(0, 1) ?? null);
    element.merge(value?.slice(1) ?? null);
    return [[]];
  },

  TensorArrayConcatV3(c) {
    checkArray(c, 1);
    return [concatDims([null], c.attrs.element_shape_except0.dims), [null]];
  },

  TensorArraySplitV3(c) {
    checkArray(c, 3);
    withRank(c.input(2), 1, 'lengths');
    return [[]];
  },

  TensorArraySizeV3(c) {
    checkArray(c);
    return [[]];
  },

  TensorArrayCloseV3(c) {
    checkArray(c);
    return [];
  },

  StackV2: () => [HANDLE_SHAPE],
  StackPushV2: (c) => [c.facts(1)],
  StackPopV2: unknownShapes,
  StackCloseV2: scalarShapes,
};
