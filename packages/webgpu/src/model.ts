// A model on the GPU. It is loaded on the host, which checks each call and lifts it into a function.
import {
  type AsyncModel,
  type AsyncSignature,
  dictionary,
  instanceOf,
  type Model,
  type Signature,
} from '@tensorweave/model-io';
import { checkNotNull, TensorweaveError } from '@tensorweave/tensor';
import { type CallOptions, type PreparedCall, withValues } from '@tensorweave/unified-api';
import { Functions } from './functions.js';
import type { PlanOptions, Queue } from './queue.js';

export function modelOn(queue: Queue, model: Model, options: PlanOptions): AsyncModel {
  const { format, tags, tensorflowVersion, signatureSpecs, signatures } = model;
  // A model's kernels include those that read its assets and decode images.
  let functions: Functions | undefined = new Functions(queue, {
    ...options,
    kernels: instanceOf(model)?.description.kernels,
  });

  async function run<Result>(prepare: () => PreparedCall<Result>, callOptions: CallOptions): Promise<Result> {
    if (!functions) throw new TensorweaveError('FAILED_PRECONDITION', 'the model has been disposed');
    checkNotNull(callOptions);
    const call = withValues(prepare(), 'on a GPU');
    return call.pack(await functions.run(call, callOptions));
  }

  function twinOf(signature: Signature): AsyncSignature {
    const call = (inputs?: Parameters<Signature>[0], callOptions: CallOptions = {}) =>
      run(() => signature.prepareCall(inputs), callOptions);
    return Object.assign(call, { spec: signature.spec }) as AsyncSignature;
  }

  function dispose(): void {
    functions?.dispose();
    functions = undefined;
    void queue.inTurn(() => model.dispose());
  }

  return {
    format,
    tags,
    tensorflowVersion,
    signatureSpecs,
    signatures: dictionary(Object.entries(signatures).map(([name, signature]) => [name, twinOf(signature)])),
    run: (fetches, runOptions = {}) => run(() => model.prepareCall(fetches, runOptions), runOptions),
    dispose,
    [Symbol.dispose]: dispose,
  };
}
