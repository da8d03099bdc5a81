// Layers that the user supplies.
import { describe, invalidArgument, type Tensor } from '@tensorweave/tensor';
import type { LayerClass } from './layer.js';

/** The last argument of a custom layer's call. */
export interface CustomCallOptions {
  readonly training: boolean;
  /** The mask of the first input, which the outputs keep if they still have its dims. */
  readonly mask: Tensor | undefined;
  /** The other keyword arguments that the model gives the layer. */
  readonly [keyword: string]: unknown;
}

/** What a layer takes is known only to its model: a tensor, an array or a dict of them, or an option. */
export type CustomArgument = Tensor & readonly Tensor[] & CustomCallOptions;

/**
 * Gives a layer's function from its config and its weights, which are in Keras's order. The function takes the arguments
 * of Python's `call`, and then `{ training, mask }`. Both run whenever the model is traced.
 *
 * @example (config, weights) => (x) => mul(x, weights[0])
 */
export type CustomLayer = (
  config: Readonly<Record<string, ConfigValue>>,
  weights: readonly Tensor[],
) => (...args: CustomArgument[]) => Tensor | readonly Tensor[] | Readonly<Record<string, Tensor>>;

/** It may be any JSON, so it passes for the usual kinds. */
export type ConfigValue = number & string & boolean & readonly number[];

/** By a layer's name, its class, or the name that it was registered under. */
export type CustomLayers = Readonly<Record<string, CustomLayer>>;

export function customClass(custom: CustomLayer): LayerClass {
  return (layer) => {
    const weights = layer.otherWeights();
    return {
      call({ args, kwargs, training, mask }) {
        const values = weights.map((weight) => weight.read());
        const forward = typeof custom === 'function' && custom(layer.config.json as never, values);
        if (typeof forward !== 'function')
          throw invalidArgument(
            `"layers" must have (config, weights) => (x) => y for it, got ${describe(forward || custom)}`,
          );
        return forward(...([...args, { ...kwargs, training, mask }] as CustomArgument[]));
      },
      mask: ({ mask }, outputs) =>
        outputs.map(({ shape }) => {
          const rank = mask?.shape.rank ?? 0;
          return (shape.rank ?? 0) > rank && mask?.shape.isCompatibleWith(shape.dims?.slice(0, rank) ?? null)
            ? mask
            : undefined;
        }),
    };
  };
}
