import { createHandleData, formatHandleData } from '@tensorweave/handle-data';
import { standardOps } from '@tensorweave/op-defs';
import { ShapeRegistry, standardShapes, unchangedShape, unknownShapes } from '@tensorweave/shape-registry';
import { tensor } from '@tensorweave/tensor';
import { expect, test } from 'vitest';

const shapesOf = (outputs) => outputs.map(({ shape }) => String(shape)).join(' ');
const withCode = (code: string, message: string) =>
  expect.objectContaining({ code, message: expect.stringContaining(message) });

test('shape functions are registered, looked up and listed', () => {
  const shapes = new ShapeRegistry().register('Neg', unchangedShape).register('Abs', unknownShapes);
  expect([shapes.lookup('Neg'), shapes.list(), shapes.has('toString')]).toEqual([
    unchangedShape,
    ['Abs', 'Neg'],
    false,
  ]);
  expect(() => shapes.register('Exp', [2])).toThrow('must be a function');
});

test('a second registration of a name is refused unless it asks to replace', () => {
  const shapes = standardShapes.extend();
  expect(() => shapes.register('Neg', unknownShapes)).toThrow(withCode('ALREADY_EXISTS', '"Neg"'));
  shapes.register('Neg', unknownShapes, { replace: true });
  expect([shapes, standardShapes].map((each) => shapesOf(each.infer('Neg', [[2]])))).toEqual(['?', '[2]']);
});

test("an op with no function falls to the registry's default, and with no default to an error naming the op", () => {
  const shapes = new ShapeRegistry();
  expect(() => shapes.lookup('Cube')).toThrow(withCode('NOT_FOUND', '"Cube"'));
  const { version } = shapes;
  shapes.setDefault(unchangedShape);
  expect(shapesOf(shapes.extend().infer('Cube', [[2, 3]]))).toBe('[2,3]');
  expect(shapes.version).toBeGreaterThan(version);
});

test('a user can extend a registry with their own op', () => {
  const ops = standardOps.extend().register('Repeat(x: T) -> (y: T); T: type; times: int = 2');
  const shapes = standardShapes.extend().register('Repeat', (c) => [[c.attrs.times, ...c.input(0).dims]]);
  expect(shapesOf(shapes.infer('Repeat', [[null]], { ops }))).toBe('[2,?]');
  expect([shapes.has('MatMul'), standardShapes.has('Repeat')]).toEqual([true, false]);
});

test("one op's shapes are inferred with no graph, from shapes and values", () => {
  expect(
    shapesOf(
      standardShapes.infer(
        'MatMul',
        [
          [null, 3],
          [5, 3],
        ],
        { attrs: { transpose_b: true } },
      ),
    ),
  ).toBe('[?,5]');
  expect(shapesOf(standardShapes.infer('Reshape', [[4, 6], tensor([-1, 8], { dtype: 'int32' })]))).toBe(
    '[3,8]',
  );
  expect(() =>
    standardShapes.infer('MatMul', [
      [2, 3],
      [4, 5],
    ]),
  ).toThrow(withCode('INVALID_ARGUMENT', 'input shapes: [2,3], [4,5]'));
});

test('a shape function returns shapes and optionally handle data', () => {
  const handleData = createHandleData([{ dtype: 'int64', shape: [4] }]);
  const shapes = new ShapeRegistry().register('Open', () => [{ shape: [], handleData }, [2]]);
  const outputs = shapes.infer('Open', []);
  expect([shapesOf(outputs), outputs.map((each) => formatHandleData(each.handleData))]).toEqual([
    '[] [2]',
    ['{int64[4]}', 'none'],
  ]);
});

test('returning the wrong number of shapes is an error naming the op, the function and both counts', () => {
  const twoShapes = () => [[], []];
  const shapes = new ShapeRegistry().register('Neg', twoShapes);
  expect(() => shapes.infer('Neg', [[]])).toThrow(
    'shape function "twoShapes" returned 2 shapes, but op Neg has 1 outputs',
  );
});

test.each([[undefined], [[3]]])('inputs that are no list of shapes are refused: %j', (inputs) =>
  expect(() => standardShapes.infer('Neg', inputs)).toThrow(withCode('INVALID_ARGUMENT', 'must be an array')),
);
