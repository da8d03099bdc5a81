// The ways in which JSON names its inputs: TensorFlow Serving's two request bodies, and a plain object.
import { invalidArgument } from '@tensorweave/tensor';
import { listNames } from '../format.js';
import { isElement, isObject, type JsonObject } from './json.js';

/** One value for whichever input it is given to, or values by name. */
export type Content = { readonly only: unknown } | { readonly named: ReadonlyMap<string, unknown> };

const isNamed = (value: unknown): value is JsonObject => isObject(value) && !isElement(value);

/** Many models have an input named `inputs`, so that key alone among others does not make a request. */
function isRequestBody(json: unknown): json is JsonObject {
  if (!isObject(json)) return false;
  return (
    'instances' in json || ('inputs' in json && ('signature_name' in json || Object.keys(json).length === 1))
  );
}

/** The signature that a request body asks for. */
export function signatureIn(json: unknown): string | undefined {
  return (isRequestBody(json) && typeof json.signature_name === 'string' && json.signature_name) || undefined;
}

const byColumn = (value: unknown): Content =>
  isNamed(value) ? { named: new Map(Object.entries(value)) } : { only: value };

/** Each instance is one row of the batch. */
function byRow(instances: readonly unknown[]): Content {
  if (!instances.some(isNamed)) return { only: instances };
  const namesIn = (instance: unknown): string[] => (isNamed(instance) ? Object.keys(instance).sort() : []);
  const [first, ...others] = instances.map((instance) => listNames(namesIn(instance)));
  const odd = others.findIndex((names) => names !== first);
  if (odd >= 0)
    throw invalidArgument(
      `every instance must have the same inputs, but instance 0 has ${first} and instance ${odd + 1} has ${others[odd]}`,
    );
  const column = (name: string): unknown[] => instances.map((instance) => (instance as JsonObject)[name]);
  return { named: new Map(namesIn(instances[0]).map((name) => [name, column(name)])) };
}

export function contentOf(json: unknown): Content {
  if (Array.isArray(json)) return byRow(json);
  if (!isRequestBody(json)) return byColumn(json);
  if (!('instances' in json)) return byColumn(json.inputs);
  if ('inputs' in json)
    throw invalidArgument('it has both "instances" and "inputs", and a request may have only one');
  if (!Array.isArray(json.instances))
    throw invalidArgument('"instances" must be a list, with one item for each row');
  return byRow(json.instances);
}
