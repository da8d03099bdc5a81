// A position in a dataset. It is a resource, so a traced function can take it and move it on.
import { invalidArgument, isTensorweaveError, type Tensor, TensorSpec } from '@tensorweave/tensor';
import { fromObject, TRACE_TYPE, type TraceType, type TracingContext } from '@tensorweave/trace-type';
import { withUserLine } from './call-site.js';
import { isTracing } from './context/scope.js';
import { executeOp } from './execute.js';
import { type Flattened, flatten } from './structure.js';
import { asTensor, type TensorHandle } from './values.js';

export function flattenSpecs(specs: unknown): Flattened<TensorSpec> {
  return flatten(specs, (value) => (value instanceof TensorSpec ? value : undefined));
}

/** A JavaScript loop cannot see where the data ends while it is traced. */
export function refuseLoopInTrace(): void {
  if (!isTracing()) return;
  throw withUserLine(
    invalidArgument(
      'a dataset cannot be looped over while tracing. Make its iterator outside the function, pass it in, and call next() on it',
    ),
  );
}

/** A JavaScript iterator. Inside a traced function, each `next()` takes one element whenever the function runs. */
export class DatasetIterator<Element = unknown> implements IterableIterator<Element> {
  readonly handle: Tensor;
  /** An element, with a spec in place of each tensor. */
  readonly elementSpec: unknown;
  readonly #specs: Flattened<TensorSpec>;
  readonly #type: TraceType;

  /** @internal */
  constructor(handle: TensorHandle, elementSpec: unknown) {
    this.handle = asTensor(handle);
    this.elementSpec = elementSpec;
    this.#specs = flattenSpecs(elementSpec);
    this.#type = fromObject(elementSpec);
  }

  /** The next element. Throws `OUT_OF_RANGE` at the end. */
  getNext(): Element {
    const { leaves, structure } = this.#specs;
    const attrs = {
      output_types: leaves.map(({ dtype }) => dtype),
      output_shapes: leaves.map(({ shape }) => shape),
    };
    return structure.pack(executeOp('IteratorGetNext', [this.handle], attrs)) as Element;
  }

  /** While tracing, `done` is always false, and at the end of the data the call throws `OUT_OF_RANGE`. */
  next(): IteratorResult<Element> {
    try {
      return { done: false, value: this.getNext() };
    } catch (error) {
      if (isTensorweaveError(error) && error.code === 'OUT_OF_RANGE') return { done: true, value: undefined };
      throw error;
    }
  }

  [Symbol.iterator](): this {
    refuseLoopInTrace();
    return this;
  }

  [TRACE_TYPE](context: TracingContext): TraceType {
    return context.resource(this, 'Iterator', this.#type);
  }
}
