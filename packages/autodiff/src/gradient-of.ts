// Finds the gradient of one step: the one that its node names, or else that of its type.
import { GRADIENT_ATTRS, traitsOf } from '@tensorweave/op-defs';
import { TensorweaveError } from '@tensorweave/tensor';
import { currentContext } from '@tensorweave/unified-api';
import { functionGradient } from './calls/custom.js';
import type { GradientEntry, Step } from './gradient.js';
import type { GradientRegistry } from './registry.js';

/** Never undefined for a node that names a gradient: one that is missing is an error when it is reached. */
export function gradientOf({ type, origin }: Step, registry: GradientRegistry): GradientEntry | undefined {
  if (origin?.getAttr(GRADIENT_ATTRS.function)) return functionGradient;
  const name = origin?.getAttr(GRADIENT_ATTRS.registeredName);
  const op = { type, def: (origin?.graph ?? currentContext().graphOptions)?.ops?.get(type) };
  // TensorFlow names a gradient on every call op, and itself ignores that name on loading.
  if (typeof name !== 'string' || traitsOf(op).functional === 'call') return registry.entryFor(op);
  // `tf.custom_gradient` numbers its names, so one entry for the stem serves them all.
  const stem = name.replace(/-\d+$/, '');
  return (
    registry.get(name) ??
    registry.get(stem) ??
    (() => {
      throw new TensorweaveError(
        'NOT_FOUND',
        `it has the custom gradient "${name}", which was not saved with it in a form that can be used here. Save the ` +
          'model with experimental_custom_gradients=True and differentiate a call of its signature, or supply the ' +
          `gradient with standardGradients.register('${stem}', ...)`,
      );
    })
  );
}
