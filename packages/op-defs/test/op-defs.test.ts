import { expect, test } from 'vitest';
import { argDTypes, resolveAttrs, standardOps } from '../src/index.js';

const resolve = (op, dtypes, attrs) => resolveAttrs(standardOps.get(op), dtypes, attrs);

test('every standard signature parses', () => {
  const names = standardOps.list();
  expect(names.length).toBeGreaterThan(1000);
  expect(names.map((name) => standardOps.get(name).name)).toEqual(names);
});

test('types and lengths come from the inputs, and defaults fill the rest', () => {
  expect(resolve('Pack', ['int32', 'int32_ref'])).toEqual({ N: 2, T: 'int32', axis: 0 });
  expect(resolve('DynamicStitch', ['int32', 'int32', 'bool', 'bool'])).toEqual({ N: 2, T: 'bool' });
  expect(resolve('IdentityN', ['bool', 'string'])).toEqual({ T: ['bool', 'string'] });
});

test('values take their standard form', () => {
  expect(resolve('Placeholder', [], { dtype: 'int8', shape: [null, 2] }).shape.dims).toEqual([null, 2]);
  expect(resolve('LeakyRelu', ['float32']).alpha).toBe(Math.fround(0.2));
  expect(resolve('Unpack', ['float32'], { num: 2n }).num).toBe(2);
});

test('output dtypes follow from the attrs', () => {
  const { outputs } = standardOps.get('Assign');
  expect(argDTypes(outputs, resolve('Assign', ['int32_ref', 'int32']))).toEqual(['int32_ref']);
});

test.each([
  ['AddV2', ['float32'], {}, 'expected 2 inputs (x, y), got 1'],
  ['AddV2', ['float32', 'int32'], {}, 'input "y" must be float32 (attr "T"), got int32'],
  ['Sqrt', ['bool'], {}, 'attr "T": must be one of float16'],
  ['Assign', ['int32', 'int32'], {}, 'input "ref" must be a variable'],
  ['Cast', ['int32'], {}, 'attr "DstT" is required'],
  ['Neg', ['int32'], { axis: 1 }, 'there is no attr "axis"; Neg has T'],
  ['Pack', ['int32'], { axis: 0.5 }, 'attr "axis": expected a value of kind int, got 0.5'],
  ['Pack', [], { T: 'int32' }, 'attr "N": must be at least 1, got 0'],
  ['Unpack', ['int32'], { num: 2 ** 40 }, 'may have at most'],
])('%s of %j with %j is refused', (op, dtypes, attrs, message) => {
  expect(() => resolve(op, dtypes, attrs)).toThrow(message);
});

test('an extension holds its own ops and leaves the standard registry alone', () => {
  const ops = standardOps.extend().register('Tag(x: T) -> (y: string); T: type; mark: string = "a;b"');
  expect(resolveAttrs(ops.get('Tag'), ['bool'])).toEqual({ T: 'bool', mark: 'a;b' });
  expect([ops.has('Neg'), standardOps.has('Tag'), standardOps.has('constructor')]).toEqual([
    true,
    false,
    false,
  ]);
  expect(() => ops.register('Neg(x: bool) -> ()')).toThrow('already has a signature');
  expect(() => ops.register('Odd(x: U) -> ()')).toThrow('must be a dtype or a type attr, got "U"');
});

test('an op on a resource is stateful whether or not its signature says so', () => {
  const ops = standardOps
    .extend()
    .register('Bump(v: resource) -> ()')
    .register('Halve(x: float32) -> (y: float32)');
  expect([ops.get('Bump').isStateful, ops.get('Halve').isStateful]).toEqual([true, false]);
});
