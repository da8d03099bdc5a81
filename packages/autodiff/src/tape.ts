// Gradients of code as it runs or is traced.
import { isGraphTensor } from '@tensorweave/graph-core';
import { checkNotNull, invalidArgument, isTensor, type Tensor } from '@tensorweave/tensor';
import {
  convertToTensor,
  type TensorHandle,
  Variable,
  withoutRecording,
  withRecorder,
} from '@tensorweave/unified-api';
import { Recording } from './recording.js';
import { type GradientOptions, registryOf, seedsOf } from './seeds.js';

/** What a gradient is taken with respect to: tensors and variables, alone or in arrays and plain objects. */
export type Sources = TensorHandle | Variable | object;

/** The structure of `S`, with a gradient for each tensor or variable, or null where nothing flows. */
export type GradientsOf<S> = S extends TensorHandle | Variable
  ? Tensor | null
  : S extends readonly (TensorHandle | Variable)[]
    ? { -readonly [Key in keyof S]: Tensor | null }
    : { -readonly [Key in keyof S]: GradientsOf<S[Key]> };

/** What is differentiated. Of several tensors, or of one with many elements, it is the sum. */
export type Target = TensorHandle | Variable | readonly (TensorHandle | Variable)[];

export interface TapeOptions extends Pick<GradientOptions, 'gradients'> {
  /** Whether a trainable variable is watched as soon as it is used. Default: true. */
  readonly watchAccessedVariables?: boolean | undefined;
}

const isHandle = (value: unknown): value is TensorHandle => isTensor(value) || isGraphTensor(value);

/** `sources`, with what `change` makes of each tensor and of each variable's handle. */
function mapSources(sources: unknown, change: (x: TensorHandle) => unknown): unknown {
  if (sources instanceof Variable) return change(sources.handle);
  if (isHandle(sources)) return change(sources);
  if (Array.isArray(sources)) return sources.map((item) => mapSources(item, change));
  if (sources && [Object.prototype, null].includes(Object.getPrototypeOf(sources)))
    return Object.fromEntries(Object.entries(sources).map(([key, item]) => [key, mapSources(item, change)]));
  throw invalidArgument(`a gradient is taken with respect to tensors and variables, got ${String(sources)}`);
}

/**
 * Records ops, eager or traced, and gives their gradients any number of times. Tapes nest, for higher derivatives.
 *
 * @example
 * const tape = new GradientTape();
 * const loss = tape.record(() => sum(square(w)));
 * const [dw] = tape.gradient(loss, [w]);
 */
export class GradientTape {
  readonly #options: TapeOptions;
  readonly #recording: Recording;

  constructor(options: TapeOptions = {}) {
    registryOf(checkNotNull(options));
    this.#options = { ...options };
    this.#recording = new Recording(options.watchAccessedVariables ?? true);
  }

  /** The variables that have been watched, by `watch` or by their use. */
  get watchedVariables(): Variable[] {
    return this.#recording.variables;
  }

  /** Follows these from now on. A tensor, or a variable that is not trainable, has a gradient only if it is watched. */
  watch(sources: Sources): this {
    mapSources(sources, (x) => this.#recording.watch(x));
    return this;
  }

  /** Runs `fn`, which must be synchronous, with the tape recording, and gives its result. */
  record<Result>(fn: () => Result): Result {
    return withRecorder(this.#recording, fn);
  }

  /** Runs `fn` unseen by this tape. */
  pause<Result>(fn: () => Result): Result {
    return withoutRecording(fn, this.#recording);
  }

  /** The gradient of `target` with respect to each of `sources`, in the same structure; null where nothing flows. */
  gradient<const S extends Sources>(
    target: Target,
    sources: S,
    options: GradientOptions = {},
  ): GradientsOf<S> {
    const xs: TensorHandle[] = [];
    mapSources(sources, (x) => xs.push(x));
    const ys = Array.isArray(target) ? target.map((y) => this.#valueOf(y)) : this.#valueOf(target);
    const registry = registryOf({ gradients: options.gradients ?? this.#options.gradients });
    const dxs = this.#recording.gradients(seedsOf(ys, options), xs, registry).values();
    return mapSources(sources, () => dxs.next().value) as GradientsOf<S>;
  }

  #valueOf(target: unknown): TensorHandle {
    if (target instanceof Variable) return this.record(() => convertToTensor(target));
    if (isHandle(target)) return target;
    throw invalidArgument(
      `what is differentiated must be a tensor or an array of tensors, got ${String(target)}`,
    );
  }
}

/**
 * Runs `fn`, and gives its result with the gradient of that with respect to each of `sources`.
 *
 * @example const { value, grads: [dw] } = valueAndGrad(() => mean(square(sub(matMul(x, w), y))), [w]);
 */
export function valueAndGrad<Value extends Target, const S extends Sources>(
  fn: () => Value,
  sources: S,
  options: GradientOptions = {},
): { value: Value; grads: GradientsOf<S> } {
  const tape = new GradientTape({ watchAccessedVariables: false }).watch(sources);
  const value = tape.record(fn);
  return { value, grads: tape.gradient(value, sources, options) };
}
