// Lazy tensors, whose storage is made when it is first read. Nobody can tell one from another tensor, so a kernel may
// return one that is cheaper than its elements, for the few kernels that know its form.
import type { DType } from './dtype.js';
import { internDims } from './interned-dims.js';
import type { Storage } from './storage.js';
import { Tensor } from './tensor.js';

/** @internal What a lazy tensor holds in place of its storage. */
export interface Deferred {
  /** The same storage each time, which is never written afterwards. */
  resolve(): Storage;
}

const DEFERRED = Symbol('deferred');

/** @internal */
export function deferredTensor(dtype: DType, dims: readonly number[], deferred: Deferred): Tensor {
  const { frozen, size } = internDims(dims);
  const tensor = Object.assign(Object.create(Tensor.prototype), { dtype, dims: frozen, size });
  // An own, enumerable property, so that structured cloning and deep equality see it.
  Object.defineProperty(tensor, 'values', { get: () => deferred.resolve(), enumerable: true });
  tensor.cachedShape = undefined;
  return Object.defineProperty(tensor, DEFERRED, { value: deferred, configurable: true });
}

/** @internal Undefined for an ordinary tensor. */
export const deferredOf = (x: Tensor): Deferred | undefined => (x as { [DEFERRED]?: Deferred })[DEFERRED];

/** @internal Another object with the same value. A lazy tensor stays lazy. */
export function renewed(x: Tensor): Tensor {
  const deferred = deferredOf(x);
  return deferred ? deferredTensor(x.dtype, x.dims, deferred) : new Tensor(x.dtype, x.dims, x.values);
}
