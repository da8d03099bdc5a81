// TensorLists and optionals. A list's handle data is the shape that it was declared with, not that of the
// elements seen so far: a later one may be of any shape that the declaration allows.
import { tensorListType } from '@tensorweave/handle-data';
import { type DType, invalidArgument, TensorShape } from '@tensorweave/tensor';
import { scalarShapes } from '../common.js';
import type { InferenceContext, TensorFacts } from '../context.js';
import { handleTo, heldShape, innerHandleData } from '../handles.js';
import type { InferredOutput, ShapeFunction, ShapeTable } from '../shape-function.js';
import { concatDims, withMaxRank, withMinRank, withRank } from '../vocabulary.js';

type ListAttrs = { element_dtype: DType };
type ListContext = InferenceContext<ListAttrs>;

/** The element shape that an input gives: a vector, or the scalar -1 for an unknown rank. */
function givenShape(c: ListContext, index: number): TensorShape {
  if (withMaxRank(c.input(index), 1, 'element_shape')?.length !== 0) return c.inputAsShape(index);
  const value = c.int(index);
  if (value === -1) return TensorShape.UNKNOWN;
  throw invalidArgument(`a scalar element_shape must be the constant -1, got ${value ?? 'an unknown value'}`);
}

const declaredShape = (c: ListContext): TensorShape =>
  heldShape(c.handleData(0), c.attrs.element_dtype, 'the list');

/** What both the list in input 0 and the element shape in input `index` say. */
const elementShape = (c: ListContext, index: number): TensorShape =>
  declaredShape(c).merge(givenShape(c, index));

function newList({ attrs: { element_dtype: dtype } }: ListContext, shape: TensorShape): TensorFacts {
  return handleTo({ dtype, shape, type: tensorListType(dtype) });
}

/** An edited copy of the list in input 0. */
function sameList(c: ListContext): TensorFacts {
  const shape = declaredShape(c);
  const handleData = c.handleData(0);
  return handleData?.shapeAndType.length ? { shape: TensorShape.SCALAR, handleData } : newList(c, shape);
}

const listOfShapeIn =
  (index: number): ShapeFunction<ListAttrs> =>
  (c) => [newList(c, givenShape(c, index))];

/** One or more elements of the list in input 0, which may be lists themselves. */
const elements = (c: ListContext, shape: TensorShape | TensorShape['dims']): InferredOutput => ({
  shape,
  handleData: innerHandleData(c.handleData(0)),
});

function concatenated(c: ListContext, given: TensorShape): InferredOutput[] {
  return [concatDims([null], declaredShape(c).merge(given).dims?.slice(1)), [null]];
}

export const tensorListShapes: ShapeTable = {
  EmptyTensorList: listOfShapeIn(0),
  TensorListReserve: listOfShapeIn(0),
  TensorListScatter: listOfShapeIn(2),
  TensorListScatterV2: listOfShapeIn(2),

  TensorListFromTensor(c) {
    const shape = givenShape(c, 1);
    shape.merge(c.input(0).dims?.slice(1) ?? null);
    return [newList(c, shape)];
  },

  TensorListSplit(c) {
    const shape = givenShape(c, 1);
    shape.merge(concatDims([null], withMinRank(c.input(0), 1, 'the tensor')?.slice(1)));
    withRank(c.input(2), 1, 'lengths');
    return [newList(c, shape)];
  },

  TensorListScatterIntoExistingList(c) {
    withMinRank(c.input(1), 1, 'the tensor');
    withRank(c.input(2), 1, 'indices');
    return [sameList(c)];
  },

  TensorListSetItem(c) {
    declaredShape(c).merge(c.input(2));
    return [sameList(c)];
  },

  TensorListResize(c) {
    withRank(c.input(1), 0, 'size');
    return [{ shape: [], handleData: c.handleData(0) }];
  },

  TensorListPushBack: (c) => [sameList(c)],
  TensorListPopBack: (c) => [sameList(c), elements(c, declaredShape(c))],

  TensorListPushBackBatch(c) {
    withMinRank(c.input(1), 1, 'the tensor');
    return [{ ...sameList(c), shape: withRank(c.input(0), 1, 'input_handles') }];
  },

  TensorListConcatLists(c) {
    const shape = declaredShape(c).merge(heldShape(c.handleData(1), c.attrs.element_dtype, 'the list'));
    return [{ ...newList(c, shape), shape: c.input(0).merge(c.input(1)) }];
  },

  TensorListLength: scalarShapes,

  TensorListElementShape(c) {
    const { rank } = heldShape(c.handleData(0));
    return [rank === null ? null : [rank]];
  },

  TensorListGetItem: (c) => [elements(c, elementShape(c, 2))],
  TensorListGather: (c) => [elements(c, concatDims(c.input(1).dims, elementShape(c, 2).dims))],

  TensorListStack(c) {
    const count = c.attrs.num_elements;
    return [elements(c, concatDims([count < 0 ? null : count], elementShape(c, 1).dims))];
  },

  TensorListConcat: (c) => concatenated(c, c.attrs.element_shape),
  TensorListConcatV2: (c) => concatenated(c, givenShape(c, 1)),

  OptionalFromValue: (c) => [
    {
      shape: [],
      handleData: { isSet: true, shapeAndType: c.inputs.map((shape, i) => ({ dtype: c.dtype(i), shape })) },
    },
  ],
  OptionalNone: scalarShapes,
  OptionalHasValue: scalarShapes,
  OptionalGetValue: (c) => c.attrs.output_shapes,
  FakeParam: (c) => [c.attrs.shape],
};
