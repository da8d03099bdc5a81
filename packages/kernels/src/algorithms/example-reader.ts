// Reads `tf.train.Example` messages, which come from outside and may be anything:
//   Example { Features features = 1 }        Features { map<string, Feature> feature = 1 }
//   Feature { oneof { BytesList = 1, FloatList = 2, Int64List = 3 } }, each list being { repeated value = 1 }
import { checkTensorSize, type DType, invalidArgument } from '@tensorweave/tensor';
import { binaryText, NO_BYTES } from '../support/strings.js';

const [VARINT, FIXED64, DELIMITED, FIXED32] = [0, 1, 2, 5];
const MAX_VARINT_BYTES = 10;
const LIST_DTYPES: readonly (DType | undefined)[] = [undefined, 'string', 'float32', 'int64'];

const malformed = (reason: string): Error => invalidArgument(`it is not a serialized Example: ${reason}`);

class WireReader {
  private at = 0;

  constructor(private readonly bytes: Uint8Array) {}

  get isDone(): boolean {
    return this.at === this.bytes.length;
  }

  take(length: number): Uint8Array {
    if (length > this.bytes.length - this.at) throw malformed('it ends in the middle of a field');
    this.at += length;
    return this.bytes.subarray(this.at - length, this.at);
  }

  /** Exact up to 2^53, which is enough for tags and lengths. */
  varint(): number {
    let value = 0;
    for (let i = 0, scale = 1; i < MAX_VARINT_BYTES && !this.isDone; i++, scale *= 128) {
      const byte = this.bytes[this.at++];
      value += (byte & 0x7f) * scale;
      if (byte < 0x80) return value;
    }
    throw malformed('a number has no end');
  }

  int64(): bigint {
    const start = this.at;
    const rough = this.varint();
    if (Number.isSafeInteger(rough)) return BigInt(rough);
    const bytes = this.bytes.subarray(start, this.at);
    return BigInt.asIntN(
      64,
      bytes.reduceRight((value, byte) => (value << 7n) | BigInt(byte & 0x7f), 0n),
    );
  }

  /** The bytes of a field's value, without its length. */
  payload(wireType: number): Uint8Array {
    if (wireType === DELIMITED) return this.take(this.varint());
    if (wireType === FIXED32 || wireType === FIXED64) return this.take(wireType === FIXED32 ? 4 : 8);
    if (wireType !== VARINT) throw malformed(`a field has wire type ${wireType}`);
    const start = this.at;
    this.varint();
    return this.bytes.subarray(start, this.at);
  }
}

function forEachField(
  message: Uint8Array,
  visit: (field: number, payload: Uint8Array, wireType: number) => void,
): void {
  for (const reader = new WireReader(message); !reader.isDone; ) {
    const tag = reader.varint();
    visit(Math.floor(tag / 8), reader.payload(tag % 8), tag % 8);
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

/**
 * The features that are `wanted`, by the `binaryText` of their names. One that holds no list is left out.
 * Of two with the same name the last counts, so that Examples can be merged by concatenation.
 */
export function readExample(serialized: Uint8Array, wanted: ReadonlySet<string>): Map<string, Feature> {
  const features = new Map<string, Feature>();
  const readEntry = (field: number, entry: Uint8Array, wireType: number): void => {
    if (field !== 1 || wireType !== DELIMITED) throw malformed(`its features have field ${field}`);
    const parts = [NO_BYTES, NO_BYTES];
    forEachField(entry, (part, payload, partType) => {
      if ((part !== 1 && part !== 2) || partType !== DELIMITED) throw malformed(`an entry has field ${part}`);
      parts[part - 1] = payload;
    });
    const name = binaryText(parts[0]);
    const feature = wanted.has(name) && readFeature(parts[1]);
    if (feature) features.set(name, feature);
  };
  forEachField(serialized, (field, payload, wireType) => {
    if (field === 1 && wireType === DELIMITED) forEachField(payload, readEntry);
  });
  return features;
}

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
      for (const reader = new WireReader(payload); !reader.isDone; )
        checkTensorSize('variant', values.push(reader.int64()));
    } else {
      if (payload.length % 4 !== 0) throw malformed('a list of floats ends in the middle of one');
      checkTensorSize('variant', values.length + payload.length / 4);
      const view = new DataView(payload.buffer, payload.byteOffset, payload.length);
      for (let at = 0; at < payload.length; at += 4) values.push(view.getFloat32(at, true));
    }
  });
  return values;
}
