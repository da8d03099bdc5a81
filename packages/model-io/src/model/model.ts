// A loaded model, as its user sees it.
import type { Graph } from '@tensorweave/graph-core';
import type { TensorRef } from '@tensorweave/runtime';
import { isTensorweaveError, type Tensor } from '@tensorweave/tensor';
import type { PreparedCall, Variable } from '@tensorweave/unified-api';
import { listNames, notFound } from '../errors.js';
import type { ModelFormat } from '../formats/format.js';
import type { LoadedObject } from '../objects/types.js';
import { type ResolveName, withGraphNames } from './aliases.js';
import type { ModelDescription } from './description.js';
import type { Instance, ModelRunOptions } from './instance.js';
import { createSignature, type Signature } from './signature.js';
import { dictionary, requestOf, type SignatureSpec } from './signature-spec.js';

const instances = new WeakMap<object, Instance>();

/** What is behind a loaded model, to save it; undefined for any other value. */
export function instanceOf(value: object): Instance | undefined {
  const instance = instances.get(value);
  instance?.checkNotSlim();
  return instance;
}

/** What `loadModel` gives. Its variables and tables keep their state from call to call. */
export class Model implements ModelDescription {
  readonly format: ModelFormat;
  readonly tags: readonly string[];
  readonly tensorflowVersion: string | undefined;
  readonly graph: Graph;
  readonly #instance: Instance;
  readonly #resolveName: ResolveName | undefined;
  #specs: unknown;
  #signatures: Readonly<Record<string, Signature>> | undefined;
  #object: LoadedObject | undefined;

  /** @internal */
  constructor(instance: Instance) {
    const { description } = instance;
    this.format = description.format;
    this.tags = description.tags;
    this.tensorflowVersion = description.tensorflowVersion;
    this.graph = description.graph;
    this.#instance = instance;
    this.#resolveName = description.imported.resolveName;
    instances.set(this, instance);
  }

  get signatureSpecs(): Readonly<Record<string, SignatureSpec>> {
    return this.#instance.description.signatureSpecs;
  }

  /**
   * They can be called inside a traced function and under a tape too.
   *
   * @example const { probabilities } = model.signatures.serving_default({ image });
   */
  get signatures(): Readonly<Record<string, Signature>> {
    // Renaming an op gives new specs.
    if (this.#specs !== this.signatureSpecs) this.#signatures = undefined;
    this.#specs = this.signatureSpecs;
    const { version } = this.graph;
    this.#signatures ??= dictionary(
      Object.entries(this.signatureSpecs).map(([name, spec]) => [
        name,
        createSignature(spec, this.graph, this.#instance.frontend, (request) =>
          this.#instance.prepare(request, version),
        ),
      ]),
    );
    return this.#signatures;
  }

  /**
   * What `tf.saved_model.load` gives: the saved module, with its functions, variables, tables and other members. It can
   * be called if it has `__call__`. For a model with no object graph, it has only the signatures and the variables.
   *
   * @example const features = model.object.encoder(x, kwargs({ training: true }));
   */
  get object(): LoadedObject {
    this.#instance.checkNotSlim();
    this.#object ??= this.#instance.frontend.createObject?.(this.#instance, this);
    return this.#object as LoadedObject;
  }

  /**
   * Runs any part of the graph, as `Session.run` does. A tensor inside a called function goes by its name there,
   * such as `sequential/dense/Relu:0`, or by the end of that. A TensorFlow.js model also takes the names of its signature.
   *
   * @example const [y] = model.run(['y:0'], { feeds: { 'x:0': x }, timeoutMs: 1000 });
   */
  run(fetches: readonly TensorRef[], options?: ModelRunOptions): Tensor[] {
    return this.#withNames('run', fetches, options);
  }

  /** Does all that `run` does, but run the graph. This is how a cluster takes a call. */
  prepareCall(
    fetches: readonly TensorRef[],
    options?: Omit<ModelRunOptions, 'timeoutMs'>,
  ): PreparedCall<Tensor[]> {
    return this.#withNames('prepareCall', fetches, options);
  }

  #withNames<Method extends 'run' | 'prepareCall'>(
    method: Method,
    given: readonly TensorRef[],
    givenOptions?: ModelRunOptions,
  ): ReturnType<Instance[Method]> {
    const [fetches, options] = this.#resolveName
      ? withGraphNames(this.#resolveName, given, givenOptions)
      : [given, givenOptions];
    try {
      return this.#instance[method](fetches, options) as never;
    } catch (error) {
      // Names are looked up before anything runs, so only a run that has not begun is tried again.
      const isMissing = isTensorweaveError(error) && error.code === 'NOT_FOUND';
      const inner = isMissing && this.#instance.frontend.findInnerRun?.(this.#instance, fetches, options);
      if (!inner) throw error;
      return inner[0][method](inner[1], inner[2]) as never;
    }
  }

  /** Each has a name of its own. What is assigned to one, the next call and the next save see. */
  get variables(): readonly Variable[] {
    return this.#instance.variables.list();
  }

  get trainableVariables(): Variable[] {
    return this.variables.filter(({ trainable }) => trainable);
  }

  /** By its name, or by its path from `object`, such as `blocks/1/w`. Throws `NOT_FOUND` if there is none. */
  getVariable(name: string): Variable {
    const variable = this.#instance.variables.find(name);
    if (variable) return variable;
    throw notFound(
      `the model has no variable "${name}"; it has ${listNames(this.variables.map((other) => other.name))}`,
    );
  }

  missingOps(signature: string): string[] {
    return this.#instance.missingOps(
      requestOf(this.#instance.description.getSignatureSpec(signature), this.graph),
    );
  }

  /** Frees the model's memory now, without waiting for the garbage collector. It cannot run afterwards. */
  dispose(): void {
    this.#instance.dispose();
  }

  [Symbol.dispose](): void {
    this.dispose();
  }
}
