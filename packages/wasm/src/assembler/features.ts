// Finds out what this JavaScript engine can compile, by compiling a tiny module.
import { encodeModule } from './encoding.js';
import { FunctionBuilder } from './function-builder.js';
import { f32x4, type Vec } from './instructions.js';

/** Gives a test, run once on first use, of whether an instruction compiles. */
function probe(instruction: (x: Vec) => Vec): () => boolean {
  const compiles = (): boolean => {
    const f = new FunctionBuilder(0);
    f.let(instruction(f.float(1)));
    try {
      // Validation would not do: a content security policy forbids only compiling.
      new WebAssembly.Module(encodeModule(f.finish(), false));
      return true;
    } catch {
      return false;
    }
  };
  let answer: boolean | undefined;
  return () => {
    answer ??= compiles();
    return answer;
  };
}

export const hasSimd = probe((x) => f32x4.add(x, x));
export const hasRelaxedSimd = probe((x) => f32x4.relaxedMadd(x, x, x));

/** `a * b + c`, rounded once where the instruction set has that. A number is a float32. */
export function multiplyAdd(f: FunctionBuilder, a: Vec, b: Vec | number, c: Vec | number): Vec {
  const [factor, term] = [b, c].map((x) => (typeof x === 'number' ? f.float(x) : x));
  return f.hasMultiplyAdd ? f32x4.relaxedMadd(a, factor, term) : f32x4.add(term, f32x4.mul(a, factor));
}
