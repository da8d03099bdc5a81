// The hexadecimal strings are what TensorFlow 2.19 serialized.
import {
  decodeHandleData,
  decodeResourceHandle,
  decodeShapeInferenceResult,
  encodeHandleData,
  encodeResourceHandle,
  encodeShapeInferenceResult,
  NO_HANDLE_DATA,
  TensorShape,
  tensorListType,
} from '@tensorweave/handle-data';
import { describe, expect, test } from 'vitest';

const bytes = (text: string) => Buffer.from(text, 'hex');
const hex = (data: Uint8Array) => Buffer.from(data).toString('hex');
const UNSET = { typeId: 'TFT_UNSET', args: [] } as const;

describe("HandleData reads and writes TensorFlow's bytes", () => {
  test.each([
    [
      'unknown dims',
      'float32',
      [2, null, 0],
      UNSET,
      '080112190a1312020802120b08ffffffffffffffffff01120010012200',
    ],
    ['an unknown rank', 'float32', null, UNSET, '080112080a02180110012200'],
    ['a scalar', 'float32', [], UNSET, '080112060a0010012200'],
    [
      'a list of float32',
      'float32',
      [3],
      tensorListType('float32'),
      '080112170a04120208031001220d08e907120808e807120308d201',
    ],
    [
      'a list of int64',
      'int64',
      [3],
      tensorListType('int64'),
      '080112170a04120208031009220d08e907120808e807120308d001',
    ],
    ['a list of variants', 'variant', [3], tensorListType('variant'), '0801120d0a04120208031015220308e907'],
    [
      'a list of qint8',
      'qint8',
      [3],
      tensorListType('qint8'),
      '080112140a0412020803100b220a08e907120508e8071200',
    ],
  ] as const)('%s', (_, dtype, dims, type, encoded) => {
    const shapeAndType = [{ dtype, shape: new TensorShape(dims), type }];
    expect(decodeHandleData(bytes(encoded))).toEqual({ isSet: true, shapeAndType });
    expect(hex(encodeHandleData([{ dtype, shape: dims, type }]))).toBe(encoded);
    expect(hex(encodeHandleData(decodeHandleData(bytes(encoded))))).toBe(encoded);
  });

  test.each([
    ['unknown fields at every level', '080112160a0a1205080298060198060210012203980603980604980605'],
    [
      'a named dim beyond 2^53, unknown enum values and an absent shape',
      '0801122e0a1312110881808080808080804012056261746368104d22150801120e08e13c20fbffffffffffffffff011a015412021001',
    ],
  ])('%s', (_, encoded) => {
    const input = bytes(encoded);
    const decoded = decodeHandleData(input);
    input.fill(0);
    expect(hex(encodeHandleData(decoded))).toBe(encoded);
  });

  test('no bytes are handle data that is not set', () => {
    expect(decodeHandleData(new Uint8Array(0))).toEqual(NO_HANDLE_DATA);
    expect(encodeHandleData(NO_HANDLE_DATA)).toHaveLength(0);
  });
});

test('CppShapeInferenceResult is read and written', () => {
  const encoded = '0a00220e0801120a0a041202080410032200';
  const result = decodeShapeInferenceResult(bytes(encoded));
  expect(result).toMatchObject({
    shape: { dims: [] },
    handleData: { shapeAndType: [{ dtype: 'int32', shape: { dims: [4] } }] },
  });
  expect(hex(encodeShapeInferenceResult(result))).toBe(encoded);
});

test('ResourceHandleProto is read and written', () => {
  const encoded = '0a062f6370753a301201631a017620feffffffffffffffff012a0356617232080801120412020803';
  const handle = {
    device: '/cpu:0',
    container: 'c',
    name: 'v',
    hashCode: 2n ** 64n - 2n,
    maybeTypeName: 'Var',
    dtypesAndShapes: [{ dtype: 'float32' as const, shape: new TensorShape([3]) }],
  };
  expect(decodeResourceHandle(bytes(encoded))).toEqual(handle);
  expect(hex(encodeResourceHandle(handle))).toBe(encoded);
});

test.each(['080112', '08011205', '00', '0f'])('damaged bytes are DATA_LOSS: %s', (encoded) => {
  expect(() => decodeHandleData(bytes(encoded))).toThrow(expect.objectContaining({ code: 'DATA_LOSS' }));
});

test('what is not handle data is refused with the form that it should have', () => {
  expect(() => encodeHandleData(undefined)).toThrow('handle data must be { isSet, shapeAndType');
  expect(() => encodeHandleData([{ dtype: 'float', shape: [] }])).toThrow(
    "entry 0 needs a dtype such as 'float32', got float",
  );
  expect(() => encodeResourceHandle(null)).toThrow('the fields of a ResourceHandleProto, got null');
  expect(() => encodeShapeInferenceResult(null)).toThrow('the fields of a CppShapeInferenceResult, got null');
  expect(() => decodeHandleData('0801')).toThrow('expected the bytes of a HandleData, got string');
});
