// Stochastic gradient descent.
import type { Tensor } from '@tensorweave/tensor';
import { mul, sub } from '@tensorweave/unified-api';
import { checkOptions, checkRange } from './checks.js';
import { Optimizer, type OptimizerOptions, type Update } from './optimizer.js';

export interface SGDOptions extends OptimizerOptions {
  /** The part of the last update that carries over to the next. Default: 0. */
  readonly momentum?: number | undefined;
  /** Looks one step of momentum ahead. Default: false. */
  readonly nesterov?: boolean | undefined;
}

/** Gradient descent, with a learning rate of 0.01 by default. With momentum it has the slot `'momentum'`. */
export class SGD extends Optimizer {
  readonly momentum: number;
  readonly nesterov: boolean;

  constructor(options: SGDOptions = {}) {
    const {
      learningRate = 0.01,
      weightDecay = 0,
      momentum = 0,
      nesterov = false,
    } = checkOptions(options, ['momentum', 'nesterov']);
    super(learningRate, weightDecay, momentum === 0 ? [] : ['momentum']);
    this.momentum = checkRange('momentum', momentum, 1);
    this.nesterov = nesterov;
  }

  protected beginStep(learningRate: Tensor): Update {
    const { momentum, nesterov } = this;
    return (variable, gradient) => {
      const descent = mul(gradient, learningRate);
      if (momentum === 0) {
        variable.assignSub(descent);
        return;
      }
      const slot = this.getSlot(variable, 'momentum');
      const velocity = slot.assign(sub(mul(slot, momentum), descent));
      variable.assignAdd(nesterov ? sub(mul(velocity, momentum), descent) : velocity);
    };
  }
}
