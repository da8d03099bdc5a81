// The update rule of each training algorithm. Names are those of the ops' inputs.
import type { OptimizerAlgorithm } from '@tensorweave/op-defs';
import { invalidArgument, type NumberArray } from '@tensorweave/tensor';

export interface OptimizerOptions {
  readonly use_nesterov?: boolean;
  readonly update_slots?: boolean;
  readonly multiply_linear_by_lr?: boolean;
  readonly isSparse?: boolean;
}

/** Updates, in place, the weights `w` and then the slots, which are all as long as the gradient. */
export type UpdateRule = (
  variables: readonly NumberArray[],
  grad: NumberArray,
  scalars: Readonly<Record<string, number>>,
  options: OptimizerOptions,
) => void;

/** Moves `x` toward 0 by `amount`, and no further. */
const shrink = (x: number, amount: number): number => Math.sign(x) * Math.max(Math.abs(x) - amount, 0);

const adagrad: UpdateRule = ([w, accum], grad, { lr, epsilon = 0 }, { update_slots }) => {
  for (let i = 0; i < grad.length; i++) {
    if (update_slots) accum[i] += grad[i] * grad[i];
    w[i] -= (grad[i] * lr) / (Math.sqrt(accum[i]) + epsilon);
  }
};

/** AMSGrad has a third slot, for the greatest second moment so far. */
const adam: UpdateRule = ([w, m, v, vhat], grad, scalars, { use_nesterov }) => {
  const { lr, beta1, beta2, beta1_power, beta2_power, epsilon } = scalars;
  const alpha = (lr * Math.sqrt(1 - beta2_power)) / (1 - beta1_power);
  for (let i = 0; i < grad.length; i++) {
    const g = grad[i];
    const first = m[i] + (g - m[i]) * (1 - beta1);
    let second = v[i] + (g * g - v[i]) * (1 - beta2);
    m[i] = first;
    v[i] = second;
    if (vhat) vhat[i] = second = Math.max(vhat[i], second);
    const direction = use_nesterov ? g * (1 - beta1) + beta1 * first : first;
    w[i] -= (direction * alpha) / (Math.sqrt(second) + epsilon);
  }
};

const ftrl: UpdateRule = ([w, accum, linear], grad, scalars, { multiply_linear_by_lr, isSparse }) => {
  const { lr, l1, l2, lr_power, l2_shrinkage = 0 } = scalars;
  // TensorFlow checks these only for a sparse gradient.
  if (isSparse) {
    if (!(lr > 0 || (multiply_linear_by_lr && lr === 0)))
      throw invalidArgument(`lr must be positive, got ${lr}`);
    if (!(Math.min(l1, l2, l2_shrinkage) >= 0)) throw invalidArgument('regularization must not be negative');
    if (!(lr_power <= 0)) throw invalidArgument(`lr_power must not be positive, got ${lr_power}`);
  }
  const [scale, rate] = multiply_linear_by_lr ? [lr, 1] : [1, lr];
  for (let i = 0; i < grad.length; i++) {
    const before = accum[i] ** -lr_power;
    accum[i] += grad[i] * grad[i];
    const after = accum[i] ** -lr_power;
    linear[i] += (grad[i] + 2 * l2_shrinkage * w[i]) * scale - ((after - before) / rate) * w[i];
    const excess = shrink(linear[i], l1 * scale);
    w[i] = excess === 0 ? 0 : -excess / (after / rate + 2 * l2 * scale);
  }
};

/** Steps by the gradient times a factor that depends on whether its sign is that of its running mean. */
const signRule =
  (factor: (agreement: number, scalars: Readonly<Record<string, number>>) => number): UpdateRule =>
  ([w, m], grad, scalars) => {
    const { lr, beta, sign_decay } = scalars;
    for (let i = 0; i < grad.length; i++) {
      m[i] = m[i] * beta + grad[i] * (1 - beta);
      w[i] -= lr * factor(sign_decay * Math.sign(grad[i]) * Math.sign(m[i]), scalars) * grad[i];
    }
  };

export const UPDATE_RULES: Readonly<Record<OptimizerAlgorithm, UpdateRule>> = {
  Adagrad: adagrad,
  AdagradV2: adagrad,
  Adam: adam,
  AdamWithAmsgrad: adam,
  Ftrl: ftrl,
  FtrlV2: ftrl,
  AddSign: signRule((agreement, { alpha }) => alpha + agreement),
  PowerSign: signRule((agreement, { logbase }) => Math.exp(logbase * agreement)),

  GradientDescent([w], grad, { alpha }) {
    for (let i = 0; i < grad.length; i++) w[i] -= alpha * grad[i];
  },

  ProximalGradientDescent([w], grad, { alpha, l1, l2 }) {
    for (let i = 0; i < grad.length; i++) {
      w[i] = shrink(w[i] - alpha * grad[i], alpha * Math.max(l1, 0)) / (1 + alpha * l2);
    }
  },

  Momentum([w, accum], grad, { lr, momentum }, { use_nesterov }) {
    for (let i = 0; i < grad.length; i++) {
      accum[i] = accum[i] * momentum + grad[i];
      w[i] -= lr * (use_nesterov ? grad[i] + accum[i] * momentum : accum[i]);
    }
  },

  KerasMomentum([w, accum], grad, { lr, momentum }, { use_nesterov }) {
    for (let i = 0; i < grad.length; i++) {
      accum[i] = accum[i] * momentum - grad[i] * lr;
      w[i] += use_nesterov ? accum[i] * momentum - grad[i] * lr : accum[i];
    }
  },

  Adadelta([w, accum, accumUpdate], grad, { lr, rho, epsilon }) {
    for (let i = 0; i < grad.length; i++) {
      accum[i] = accum[i] * rho + grad[i] * grad[i] * (1 - rho);
      const update = (Math.sqrt(accumUpdate[i] + epsilon) / Math.sqrt(accum[i] + epsilon)) * grad[i];
      w[i] -= update * lr;
      accumUpdate[i] = accumUpdate[i] * rho + update * update * (1 - rho);
    }
  },

  ProximalAdagrad([w, accum], grad, { lr, l1, l2 }) {
    if (!(lr > 0)) throw invalidArgument(`lr must be positive, got ${lr}`);
    if (!(Math.min(l1, l2) >= 0)) throw invalidArgument('regularization must not be negative');
    for (let i = 0; i < grad.length; i++) {
      accum[i] += grad[i] * grad[i];
      const rate = lr / Math.sqrt(accum[i]);
      w[i] = shrink(w[i] - rate * grad[i], rate * l1) / (1 + rate * l2);
    }
  },

  AdagradDA([w, sum, squares], grad, { lr, l1, l2, global_step: step }) {
    for (let i = 0; i < grad.length; i++) {
      sum[i] += grad[i];
      squares[i] += grad[i] * grad[i];
      w[i] = (-lr * shrink(sum[i], step * Math.max(l1, 0))) / (l2 * step * lr + Math.sqrt(squares[i]));
    }
  },

  AdaMax([w, m, v], grad, { lr, beta1, beta2, beta1_power, epsilon }) {
    for (let i = 0; i < grad.length; i++) {
      m[i] += (grad[i] - m[i]) * (1 - beta1);
      v[i] = Math.max(beta2 * v[i], Math.abs(grad[i]));
      w[i] -= (lr / (1 - beta1_power)) * (m[i] / (v[i] + epsilon));
    }
  },

  RMSProp([w, ms, mom], grad, { lr, rho, momentum, epsilon }) {
    for (let i = 0; i < grad.length; i++) {
      ms[i] += (grad[i] * grad[i] - ms[i]) * (1 - rho);
      mom[i] = mom[i] * momentum + (grad[i] * lr) / Math.sqrt(ms[i] + epsilon);
      w[i] -= mom[i];
    }
  },

  CenteredRMSProp([w, mg, ms, mom], grad, { lr, rho, momentum, epsilon }) {
    for (let i = 0; i < grad.length; i++) {
      ms[i] += (grad[i] * grad[i] - ms[i]) * (1 - rho);
      mg[i] += (grad[i] - mg[i]) * (1 - rho);
      mom[i] = mom[i] * momentum + (grad[i] * lr) / Math.sqrt(ms[i] - mg[i] * mg[i] + epsilon);
      w[i] -= mom[i];
    }
  },
};
