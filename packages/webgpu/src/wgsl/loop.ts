// Elementwise loops: an invocation for each element.
import { coalesce, type Loop, regroup, viewsOf } from '@tensorweave/compiler';
import { sizeOf } from '@tensorweave/tensor';
import { Block, operandsOf } from './formula.js';
import { type Context, type Launch, Shader } from './shader.js';

const WORKGROUP_SIZE = 128;

/** Runs the code that `body` gives at each index of `dims`. Neighbouring invocations differ along the last axis. */
export function forEachIndex(
  shader: Shader,
  dims: readonly number[],
  body: (indices: string[]) => string,
): Launch {
  const size = Math.min(WORKGROUP_SIZE, shader.context.workgroupSize);
  const count = sizeOf(dims);
  const [unravel, indices] = shader.unravel('index', dims);
  return shader.finish(
    size,
    Math.ceil(count / size),
    `let index = group * ${size}u + thread;
    if (index >= ${shader.parameter(count)}) { break; }
    ${unravel}
    ${body(indices)}`,
  );
}

export function loopLaunch(loop: Loop, context: Context): Launch {
  const shader = new Shader(context);
  const dims = coalesce(loop.dims, viewsOf(loop));
  const operandOf = operandsOf(shader, (view) => regroup(view, dims));
  return forEachIndex(
    shader,
    dims,
    (indices) => new Block(shader, operandOf, indices).store(loop.stores).code,
  );
}
