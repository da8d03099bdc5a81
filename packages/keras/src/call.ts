// The arguments of one call of a layer, and the masks that go in and come out.
import { isGraphTensor } from '@tensorweave/graph-core';
import { invalidArgument, isTensor, type Tensor } from '@tensorweave/tensor';
import { identity } from '@tensorweave/unified-api';
import type { Call, Forward, Mask } from './layer.js';
import { flatten, mapNest, type Nest } from './nest.js';
import type { Run } from './state.js';

/** Whether it is a value or a graph tensor. */
export const isAnyTensor = (value: unknown): value is Tensor => isTensor(value) || isGraphTensor(value);

export const tensorsIn = (nest: unknown): Tensor[] => flatten(nest).filter(isAnyTensor);

export class LayerCall implements Call {
  readonly inputs: readonly Tensor[];
  readonly masks: readonly Mask[];
  readonly mask: Mask;
  readonly training: boolean;
  readonly maskOf: (tensor: Tensor) => Mask;

  constructor(
    run: Run,
    readonly args: readonly unknown[],
    readonly kwargs: Readonly<Record<string, unknown>>,
  ) {
    this.maskOf = (tensor) => run.masks.get(tensor);
    this.inputs = tensorsIn(args.length > 0 ? args[0] : kwargs.inputs);
    const given = flatten(kwargs.mask);
    this.masks = this.inputs.map((input, i) => (isAnyTensor(given[i]) ? given[i] : this.maskOf(input)));
    this.mask = this.masks[0];
    this.training = Boolean(kwargs.training ?? run.training);
  }

  get input(): Tensor {
    if (this.inputs.length > 0) return this.inputs[0];
    throw invalidArgument('its first argument must be a tensor');
  }

  readonly argument = (position: number, keyword: string): unknown =>
    this.args[position] ?? this.kwargs[keyword] ?? undefined;
}

/** Gives the outputs their masks. An input that is passed through keeps its own, for its other readers. */
export function withMasks(run: Run, call: Call, { mask }: Forward, result: Nest<Tensor>): Nest<Tensor> {
  const outputs = flatten(result);
  const masks = mask === 'keep' ? outputs.map(() => call.mask) : flatten(mask?.(call, outputs));
  const given = new Set(tensorsIn([call.args, call.kwargs]));
  return mapNest(result, (output, i) => {
    const own = masks[i] ?? undefined;
    if (run.masks.get(output) === own) return output;
    const distinct = given.has(output) || run.masks.has(output) ? identity(output) : output;
    if (own) run.masks.set(distinct, own);
    return distinct;
  });
}
