// Adam (Kingma and Ba, 2014), and AdamW (Loshchilov and Hutter, 2017).
import type { Tensor } from '@tensorweave/tensor';
import { add, cast, div, maximum, mul, pow, sqrt, square, sub } from '@tensorweave/unified-api';
import { checkOptions, checkRange } from './checks.js';
import { Optimizer, type OptimizerOptions, type Update } from './optimizer.js';

export interface AdamOptions extends OptimizerOptions {
  /** The decay of the gradient's moving average. Default: 0.9. */
  readonly beta1?: number | undefined;
  /** The decay of its square's moving average. Default: 0.999. */
  readonly beta2?: number | undefined;
  /** Added to the root of the second average, before that is corrected for bias. Default: 1e-7. */
  readonly epsilon?: number | undefined;
  /** Divides by the greatest second average so far, kept in the slot `'vhat'`. Default: false. */
  readonly amsgrad?: boolean | undefined;
}

const OPTION_NAMES = ['beta1', 'beta2', 'epsilon', 'amsgrad'] as const;

/** Adam, with a learning rate of 0.001 by default. Its slots are the moving averages `'m'` and `'v'`. */
export class Adam extends Optimizer {
  readonly beta1: number;
  readonly beta2: number;
  readonly epsilon: number;
  readonly amsgrad: boolean;

  constructor(options: AdamOptions = {}) {
    const {
      learningRate = 0.001,
      weightDecay = 0,
      beta1 = 0.9,
      beta2 = 0.999,
      epsilon = 1e-7,
      amsgrad = false,
    } = checkOptions(options, OPTION_NAMES);
    super(learningRate, weightDecay, amsgrad ? ['m', 'v', 'vhat'] : ['m', 'v']);
    this.beta1 = checkRange('beta1', beta1, 1);
    this.beta2 = checkRange('beta2', beta2, 1);
    this.epsilon = checkRange('epsilon', epsilon);
    this.amsgrad = amsgrad;
  }

  protected beginStep(learningRate: Tensor): Update {
    const { beta1, beta2, epsilon } = this;
    const step = cast(add(this.iterations, 1), learningRate.dtype);
    // The averages start at zero, a bias that this corrects.
    const stepSize = div(mul(learningRate, sqrt(sub(1, pow(beta2, step)))), sub(1, pow(beta1, step)));

    return (variable, gradient) => {
      const average = (name: string, sample: Tensor, decay: number): Tensor => {
        const slot = this.getSlot(variable, name);
        return slot.assignAdd(mul(sub(sample, slot), 1 - decay));
      };
      const m = average('m', gradient, beta1);
      let v = average('v', square(gradient), beta2);
      if (this.amsgrad) {
        const greatest = this.getSlot(variable, 'vhat');
        v = greatest.assign(maximum(greatest, v));
      }
      variable.assignSub(div(mul(m, stepSize), add(sqrt(v), epsilon)));
    };
  }
}

/** Adam with a `weightDecay` of 0.004 by default, which acts on the variables and not through their gradients. */
export class AdamW extends Adam {
  constructor(options: AdamOptions = {}) {
    super({ ...options, weightDecay: checkOptions(options, OPTION_NAMES).weightDecay ?? 0.004 });
  }
}
