// Tensor lists, and TF1's tensor arrays: their lengths, and the dims that all their elements share.
import { isAtLeast, maximum } from '../arithmetic.js';
import { add, type Expr, same, toExpr } from '../expression.js';
import { commonDims, type Dims, type Facts, type ListFacts, type PartialDims, toDim } from '../facts.js';
import { attempt, need, type RuleContext, type RuleTable } from '../rule.js';

type Context = RuleContext<unknown>;

/** The element shape in an input: a vector, or the scalar -1 for any rank. */
const shapeIn = (c: Context, index: number): Dims | null =>
  c.dims(index).length === 0 ? null : c.items(index);

const holding = (list: ListFacts): Facts => ({ dims: [], list });
const listIn = (c: Context): ListFacts => need(c.input(0).list);
const rowsOf = (c: Context, index: number): PartialDims => c.input(index).dims?.slice(1) ?? null;

function written(list: ListFacts, element: PartialDims, length = list.length): Facts {
  return holding({ ...list, length, written: commonDims(list.written, element) });
}

/**
 * The dims of an element that is read. If none was written, it is zeros of the shape that the list and the op give,
 * which must then be complete. So a size of the written elements holds if that shape repeats it, or has a -1.
 */
function elementDims({ declared, written }: ListFacts, given: Dims | null): PartialDims {
  const shapes = [declared, given].filter((shape) => shape !== null);
  const sizesAt = (axis: number): Expr[] =>
    shapes.flatMap((shape) => shape[axis] ?? []).filter(({ value }) => value !== -1);
  const axes = [...need(shapes[0] ?? written).keys()];
  const isIncomplete = shapes.length === 0 || axes.some((axis) => sizesAt(axis).length === 0);
  return axes.map((axis) => {
    const [sizes, seen] = [sizesAt(axis), written?.[axis] ?? null];
    const holds = seen && (isIncomplete || sizes.every((size) => same(size, seen)));
    return (holds ? seen : sizes.find((size) => isAtLeast(size, 0))) ?? null;
  });
}

const stacked = (count: Expr, element: PartialDims | undefined) => [[count, ...need(element)]];

/** What a tensor array holds after the writes that its flow has been through. */
function arrayIn(c: Context): ListFacts & { isGrowable: boolean } {
  const list = need(c.input(-1).list);
  need(list.owner && list.owner === c.input(0).list?.owner);
  return { ...list, isGrowable: list.owner?.attrs.dynamic_size === true };
}

export const listRules = (): RuleTable => ({
  EmptyTensorList: (c) => [holding({ length: toExpr(0), declared: shapeIn(c, 0), written: undefined })],
  TensorListReserve: (c) => [
    holding({ length: toDim(c.item(1)), declared: shapeIn(c, 0), written: undefined }),
  ],
  TensorListFromTensor: (c) => [
    holding({ length: c.dims(0)[0], declared: shapeIn(c, 1), written: rowsOf(c, 0) }),
  ],
  TensorListScatterV2: (c) => [
    holding({ length: toDim(null), declared: shapeIn(c, 2), written: rowsOf(c, 0) }),
  ],
  TensorListScatterIntoExistingList: (c) => [written(listIn(c), rowsOf(c, 1), toDim(null))],
  TensorListResize: (c) => [holding({ ...listIn(c), length: toDim(c.item(1)) })],
  TensorListPushBack: (c) => [written(listIn(c), c.input(1).dims, add(listIn(c).length, 1))],
  TensorListSetItem(c) {
    const list = listIn(c);
    const length = c.attrs.resize_if_index_out_of_bounds
      ? maximum(list.length, add(c.item(1), 1))
      : list.length;
    return [written(list, c.input(2).dims, length)];
  },

  TensorListLength: (c) => [{ dims: [], items: [listIn(c).length] }],
  TensorListGetItem: (c) => [elementDims(listIn(c), shapeIn(c, 2))],
  TensorListGather: (c) => stacked(c.dims(1)[0], elementDims(listIn(c), shapeIn(c, 2))),
  TensorListStack: (c) => stacked(listIn(c).length, elementDims(listIn(c), shapeIn(c, 1))),
  TensorListConcatV2: (c) => [undefined, [listIn(c).length]],
  TensorListPopBack(c) {
    const list = listIn(c);
    return [
      holding({ ...list, length: toDim(add(list.length, -1)) }),
      attempt(() => elementDims(list, shapeIn(c, 1))),
    ];
  },

  TensorArrayV3(c) {
    const declared = c.attrs.element_shape.dims?.map((size) => toExpr(size ?? -1)) ?? null;
    const list = { length: toDim(c.item(0)), declared, written: undefined, owner: c.op };
    return [{ dims: null, list }, holding(list)];
  },
  TensorArrayWriteV3(c) {
    const array = arrayIn(c);
    return [
      written(
        array,
        c.input(2).dims,
        array.isGrowable ? maximum(array.length, add(c.item(1), 1)) : array.length,
      ),
    ];
  },
  TensorArrayScatterV3: (c) => [
    written(arrayIn(c), rowsOf(c, 2), arrayIn(c).isGrowable ? toDim(null) : undefined),
  ],
  TensorArraySizeV3: (c) => [{ dims: [], items: [arrayIn(c).length] }],
  TensorArrayReadV3: (c) => [elementDims(arrayIn(c), null)],
  TensorArrayConcatV3: (c) => [undefined, [arrayIn(c).length]],
  TensorArrayGatherV3(c) {
    const given = c.attrs.element_shape.dims?.map((size) => toExpr(size ?? -1)) ?? null;
    return stacked(c.dims(1)[0], elementDims(arrayIn(c), given));
  },
});
