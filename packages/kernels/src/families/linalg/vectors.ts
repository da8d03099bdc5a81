// Products of vectors in space.
import type { KernelTable } from '../../kernel.js';
import { arithmeticOf } from '../../support/arithmetic.js';
import { requireDims } from '../../support/operands.js';

export const linalgVectorKernels: KernelTable = {
  Cross([a, b]) {
    for (const x of [a, b]) requireDims(x, [...a.dims.slice(0, -1), 3], 'each operand');
    const { filled, multiply, read, subtract, toTensor, zero } = arithmeticOf(a.dtype);
    const [u, v, product] = [read(a), read(b), filled(a.size, zero)];
    for (let i = 0; i < a.size; i++) {
      const start = i - (i % 3);
      const [j, k] = [start + ((i + 1) % 3), start + ((i + 2) % 3)];
      product[i] = subtract(multiply(u[j], v[k]), multiply(u[k], v[j]));
    }
    return toTensor(a.dims, product);
  },
};
