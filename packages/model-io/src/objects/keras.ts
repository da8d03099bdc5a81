// Makes `model.object` for a Keras model: a function, with the members that a Keras model has in Python.
import type { KerasModule, ModelState } from '@tensorweave/keras';
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { initScope, type Variable } from '@tensorweave/unified-api';
import type { Instance } from '../model/instance.js';
import { Kwargs } from './kwargs.js';

/** What `saveModel` writes of it. */
const SAVED_MEMBERS = ['__call__', 'variables', 'trainable_variables', 'non_trainable_variables'] as const;
const OTHER_MEMBERS = ['name', 'layers', 'get_layer', 'trainable'] as const;

export function stateOf(instance: Instance): ModelState {
  const handles = new Map<unknown, Tensor>();
  return {
    variableOf({ op }): Variable {
      instance.checkAlive();
      return instance.variables.variableOf(instance.variables.resources.get(op) as never);
    },
    tableOf(handle) {
      if (!handles.has(handle))
        handles.set(
          handle,
          initScope(() => instance.session.run([handle])[0]),
        );
      return handles.get(handle) as Tensor;
    },
  };
}

/** Binds `(inputs, training = false)` as Python does. */
function bind(args: readonly unknown[]): [inputs: unknown, training: unknown] {
  const last = args.at(-1);
  const positional = last instanceof Kwargs ? args.slice(0, -1) : args;
  const keywords = last instanceof Kwargs ? last.values : {};
  const { inputs = positional[0], training = positional[1], ...others } = keywords;
  if (positional.length <= 2 && Object.keys(others).length === 0 && inputs !== undefined)
    return [inputs, training ?? false];
  throw invalidArgument('a Keras model takes (inputs, training), with several inputs in one array or object');
}

/** `modules` is told of the result, and of each part that is cut from it. */
export function kerasObject(module: KerasModule, modules: WeakSet<object>): object {
  const object = (...args: unknown[]): unknown => module.call(...bind(args));
  for (const name of [...SAVED_MEMBERS, ...OTHER_MEMBERS]) {
    Object.defineProperty(object, name, {
      enumerable: SAVED_MEMBERS.includes(name as never),
      get: () => module[name],
      set: name === 'trainable' ? (value) => Object.assign(module, { trainable: value }) : undefined,
    });
  }
  modules.add(object);
  return Object.defineProperty(object, 'upTo', {
    value: (layer: string) => kerasObject(module.upTo(layer), modules),
  });
}
