// What Sequential and Functional models share.
import {
  type Dim,
  type DType,
  invalidArgument,
  isDType,
  isHalf,
  type Tensor,
  TensorweaveError,
} from '@tensorweave/tensor';
import { expandDims, squeeze } from '@tensorweave/unified-api';
import type { BuiltLayer } from '../built-layer.js';
import { isAnyTensor } from '../call.js';
import { quote } from '../errors.js';
import type { Call, Forward, Layer, LayerBuilder } from '../layer.js';
import { flatten, isRecord, type Nest } from '../nest.js';
import { policyOf } from '../policy.js';
import { castTo, currentRun } from '../state.js';

export class InputSpec {
  constructor(
    readonly name: string,
    readonly dtype: DType,
    /** Null if the file does not say. */
    readonly shape: readonly Dim[] | null,
  ) {}
}

export interface ModelForward extends Forward {
  readonly inputs: Nest<InputSpec>;
  /** How many calls of layers one call of it makes, with those of the models within it. */
  readonly callCount: number;
  /** The layers that the output of `layer`, which is within the model, depends on. */
  upstreamOf(layer: BuiltLayer): BuiltLayer[];
}

/** The keyword by which a model is told to give the output of one of its layers. */
export const UNTIL = '#until';

export const isModel = (layer: Layer): layer is Layer<ModelForward> => (layer as BuiltLayer).isModel;

/** Models that call the models within them twice would otherwise make a small file take forever. */
const MAX_CALLS = 1e6;

export function countCalls(called: readonly Layer[]): number {
  const callsOf = (layer: Layer): number =>
    isModel(layer)
      ? layer.forward.callCount
      : 1 + countCalls((layer as BuiltLayer).children.map((child) => child.layer));
  const count = called.reduce((sum, layer) => sum + callsOf(layer), 0);
  if (count <= MAX_CALLS) return count;
  throw new TensorweaveError('RESOURCE_EXHAUSTED', `its models make more than ${MAX_CALLS} calls of layers`);
}

export const holds = (outer: Layer, inner: unknown): boolean =>
  (outer as BuiltLayer).descendants().has(inner as BuiltLayer);

/** What Keras makes of a class's name to name its group: `PReLU` is `p_re_lu`, and `Conv2D` is `conv2d`. */
const snakeCase = (name: string): string =>
  name
    .replace(/\W+/g, '')
    .replace(/(.)([A-Z][a-z]+)/g, '$1_$2')
    .replace(/([a-z])([A-Z])/g, '$1_$2')
    .toLowerCase();

/** In a `.keras` file, the group of each layer of a list is its class and a count of the earlier ones of that class. */
export function numberedByClass(): (className: string) => string {
  const counts = new Map<string, number>();
  return (className) => {
    const name = snakeCase(className);
    const count = counts.get(name) ?? 0;
    counts.set(name, count + 1);
    return count === 0 ? name : `${name}_${count}`;
  };
}

export function buildLayers(model: LayerBuilder, specs: readonly unknown[]): Layer[] {
  const groupOf = numberedByClass();
  return specs.map((spec) => {
    const path: string[] = [];
    const layer = model.sublayer(spec, { path }) as BuiltLayer;
    // Keras 2 does not count a layer that an earlier model has too.
    if (layer.isOperation || (model.dialect === 'keras2' && layer.parent !== model)) return layer;
    const group = groupOf(layer.className);
    path.push(`layers/${group}`, `_layer_checkpoint_dependencies/${group}`);
    return layer;
  });
}

export function shapeFrom(json: unknown): Dim[] | null {
  if (json === undefined || json === null) return null;
  if (Array.isArray(json) && json.every((dim) => dim === null || (Number.isSafeInteger(dim) && dim >= 0)))
    return json;
  throw invalidArgument(`${quote(json)} is not the shape of an input`);
}

/** What an InputLayer says, or the first layer of a Sequential that has none. */
export function inputSpecOf({ config }: Layer, name: string): InputSpec {
  const { dtype, narrow } = policyOf(config.get('dtype'));
  const shape = shapeFrom(config.get('batch_shape') ?? config.get('batch_input_shape'));
  return new InputSpec(name, isDType(config.get('dtype')) ? (narrow ?? dtype) : dtype, shape);
}

/** One item of `given` for each input, in the order of `flatten`. An object has them by a dict's keys or by their names. */
export function matchInputs(given: unknown, inputs: Nest<InputSpec>): unknown[] {
  const names = flatten(inputs).map(({ name }) => name);
  const keys = isRecord(inputs) ? Object.keys(inputs).sort() : names;
  const has = (wanted: string[]): boolean => isRecord(given) && wanted.every((key) => key in given);
  const byKey = [keys, names].find(has)?.map((key) => (given as Record<string, unknown>)[key]);
  const items = byKey ?? (Array.isArray(given) ? given : []);
  // Plain data is arrays too, so only tensors are flattened.
  const tensors = flatten(byKey ?? given);
  if (tensors.length === names.length && tensors.every(isAnyTensor)) return tensors;
  if (names.length === 1 && !isRecord(given)) return [given];
  if (items.length === names.length) return items;
  throw invalidArgument(
    `the model takes ${names.length} inputs (${keys.join(', ')}), in an array or an object`,
  );
}

/** As Keras does, casts an input and adds or drops a last axis of 1. */
export function conform({ maskOf }: Call, x: Tensor, { dtype, shape }: InputSpec): Tensor {
  const { rank } = x.shape;
  let y = x.dtype === 'string' ? x : castTo(x, isHalf(dtype) ? 'float32' : dtype);
  if (shape && rank === shape.length + 1 && x.shape.dim(-1) === 1) y = squeeze(y, -1);
  else if (shape && rank === shape.length - 1 && shape.at(-1) === 1) y = expandDims(y, -1);
  const mask = maskOf(x);
  if (mask) currentRun().masks.set(y, mask);
  return y;
}

/** The outputs of a model keep the masks that its layers gave them. */
export const ownMasks: Forward['mask'] = ({ maskOf }, outputs) => outputs.map(maskOf);
