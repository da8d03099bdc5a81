// A `.tflite` file, which the tflite package converts.
import { errorAt, TensorShape } from '@tensorweave/tensor';
import type { TfliteSignature, TfliteValue } from '@tensorweave/tflite';
import { denseSpec, type ValueSpec } from '../model/signature-spec.js';
import type { FormatContext, ImportedModel, ModelFile } from './format.js';

function specOf({ tensor, dims, quantization }: TfliteValue): ValueSpec {
  const spec = denseSpec(tensor.op, tensor.index);
  // The file only fills in for inference, since it may give a size that depends on data as 1.
  const shape = spec.shape.dims ? spec.shape : TensorShape.ofRank(dims?.length ?? null);
  return { ...spec, shape, ...(quantization && { quantization }) };
}

const mapValues = <From, To>(record: Readonly<Record<string, From>>, change: (value: From) => To) =>
  Object.fromEntries(Object.entries(record).map(([key, value]) => [key, change(value)]));

const withSpecs = ({ inputs, outputs }: TfliteSignature) => ({
  inputs: mapValues(inputs, specOf),
  outputs: mapValues(outputs, specOf),
});

export async function readTflite({ name, bytes }: ModelFile, context: FormatContext): Promise<ImportedModel> {
  const { importTflite } = await import('@tensorweave/tflite');
  try {
    const model = await importTflite(bytes, context);
    return { ...model, signatures: mapValues(model.signatures, withSpecs) };
  } catch (cause) {
    throw errorAt(name, cause, { fallback: 'INVALID_ARGUMENT' });
  }
}
