// Reads `tf.train.Example` messages, which come from outside and may be anything:
//   Example { Features features = 1 }        Features { map<string, Feature> feature = 1 }
//   Feature { oneof { BytesList = 1, FloatList = 2, Int64List = 3 } }, each list being { repeated value = 1 }
//   SequenceExample { Features context = 1, FeatureLists = 2 }, which maps names to { repeated Feature = 1 }
import { type Int64, int64ToBigInt, wireReader } from '@tensorweave/protos';
import { checkTensorSize, type DType, invalidArgument, isTensorweaveError } from '@tensorweave/tensor';
import { binaryText, NO_BYTES } from '../support/strings.js';

const VARINT = 0;
const FIXED64 = 1;
const DELIMITED = 2;
const FIXED32 = 5;
const LIST_DTYPES: readonly (DType | undefined)[] = [undefined, 'string', 'float32', 'int64'];

const malformed = (reason: string): Error => invalidArgument(`it is not a serialized Example: ${reason}`);

/** Gives `visit` each field's value as bytes, without its length. Like TensorFlow's parser, this refuses groups. */
function forEachField(
  message: Uint8Array,
  visit: (field: number, payload: Uint8Array, wireType: number) => void,
): void {
  const reader = wireReader(message);
  try {
    while (reader.pos < reader.len) {
      const tag = reader.uint32();
      const wireType = tag & 7;
      const length = wireType === DELIMITED ? reader.uint32() : wireType === FIXED32 ? 4 : 8;
      const start = reader.pos;
      if (wireType === VARINT) reader.uint32();
      else if (wireType === DELIMITED || wireType === FIXED32 || wireType === FIXED64) reader.skip(length);
      else throw malformed(`a field has wire type ${wireType}`);
      visit(tag >>> 3, message.subarray(start, reader.pos), wireType);
    }
  } catch (error) {
    if (isTensorweaveError(error)) throw error;
    throw malformed(error instanceof RangeError ? 'it ends in the middle of a field' : 'a number has no end');
  }
}

/** A feature whose values have not been read yet. */
export interface Feature {
  readonly dtype: DType;
  readonly list: Uint8Array;
}

function readFeature(message: Uint8Array): Feature | undefined {
  let feature: Feature | undefined;
  forEachField(message, (field, list, wireType) => {
    const dtype = LIST_DTYPES[field];
    if (!dtype || wireType !== DELIMITED) throw malformed(`a feature has field ${field}`);
    feature = { dtype, list };
  });
  return feature;
}

/** What `read` makes of the `wanted` entries of the map in one field of a message. Of two with the same name the last counts. */
function readMap<Value>(
  serialized: Uint8Array,
  mapField: number,
  wanted: ReadonlySet<string>,
  read: (message: Uint8Array) => Value | undefined,
): Map<string, Value> {
  const values = new Map<string, Value>();
  const readEntry = (field: number, entry: Uint8Array, wireType: number): void => {
    if (field !== 1 || wireType !== DELIMITED) throw malformed(`its features have field ${field}`);
    const parts = [NO_BYTES, NO_BYTES];
    forEachField(entry, (part, payload, partType) => {
      if ((part !== 1 && part !== 2) || partType !== DELIMITED) throw malformed(`an entry has field ${part}`);
      parts[part - 1] = payload;
    });
    const name = binaryText(parts[0]);
    const value = wanted.has(name) && read(parts[1]);
    if (value) values.set(name, value);
  };
  forEachField(serialized, (field, payload, wireType) => {
    if (field === mapField && wireType === DELIMITED) forEachField(payload, readEntry);
  });
  return values;
}

/**
 * The features of an Example, or of a SequenceExample's context, that are `wanted`, by the `binaryText` of their
 * names. One that holds no list is left out. Examples can be merged by concatenation.
 */
export const readExample = (serialized: Uint8Array, wanted: ReadonlySet<string>): Map<string, Feature> =>
  readMap(serialized, 1, wanted, readFeature);

/** The feature lists of a SequenceExample, likewise. A step that holds no list is undefined. */
export const readFeatureLists = (
  serialized: Uint8Array,
  wanted: ReadonlySet<string>,
): Map<string, (Feature | undefined)[]> =>
  readMap(serialized, 2, wanted, (list) => {
    const steps: (Feature | undefined)[] = [];
    forEachField(list, (field, payload, wireType) => {
      if (field !== 1 || wireType !== DELIMITED) throw malformed(`a feature list has field ${field}`);
      checkTensorSize('variant', steps.push(readFeature(payload)));
    });
    return steps;
  });

export type FeatureValue = Uint8Array | number | bigint;

/** Numbers may be packed in one field, or have a field each. */
export function featureValues({ dtype, list }: Feature): FeatureValue[] {
  const values: FeatureValue[] = [];
  const unpacked = dtype === 'string' ? DELIMITED : dtype === 'int64' ? VARINT : FIXED32;
  forEachField(list, (field, payload, wireType) => {
    if (field !== 1 || (wireType !== DELIMITED && wireType !== unpacked)) {
      throw malformed(`a list of ${dtype} has field ${field} of wire type ${wireType}`);
    }
    if (dtype === 'string') {
      checkTensorSize(dtype, values.push(payload));
    } else if (dtype === 'int64') {
      for (const reader = wireReader(payload); reader.pos < reader.len; )
        checkTensorSize('variant', values.push(int64ToBigInt(reader.int64() as Int64)));
    } else {
      if (payload.length % 4 !== 0) throw malformed('a list of floats ends in the middle of one');
      checkTensorSize('variant', values.length + payload.length / 4);
      const view = new DataView(payload.buffer, payload.byteOffset, payload.length);
      for (let at = 0; at < payload.length; at += 4) values.push(view.getFloat32(at, true));
    }
  });
  return values;
}
