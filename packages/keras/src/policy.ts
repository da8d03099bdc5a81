// Dtype policies. A 16-bit one is a matter of speed on a GPU, and here float32 is both faster and more exact.
import { type DType, isDType, isHalf } from '@tensorweave/tensor';
import { isRecord } from './nest.js';

export interface Policy {
  readonly dtype: DType;
  /** The 16-bit dtype that Keras would compute in. */
  readonly narrow?: DType | undefined;
  /** How the weights are quantized, such as `int8`. */
  readonly quantization?: string | undefined;
}

/** From the `dtype` of a config: a name, such as `mixed_float16` or `int8_from_float32`, or an object that has one. */
export function policyOf(json: unknown, fallback: Policy = { dtype: 'float32' }): Policy {
  const { name, mode, source_name } = isRecord(json) ? Object(json.config) : Object({ name: json });
  const full = mode ? `${mode}_from_${source_name}` : name;
  if (typeof full !== 'string') return fallback;
  const [, quantization, dtype] = /^(?:(.+)_from_)?(?:mixed_)?(.*)$/s.exec(full) ?? [];
  if (!isDType(dtype)) return { dtype: 'float32', quantization };
  return isHalf(dtype) ? { dtype: 'float32', narrow: dtype, quantization } : { dtype, quantization };
}
