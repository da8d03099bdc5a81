import { standardOps } from '@tensorweave/op-defs';
import { any, constant, op, program } from '../../oracle/cases.js';

const SPECIAL_SCALARS = { lr_power: -0.4, epsilon: 0.01, global_step: 3 };

/** Takes two steps, with inputs that the op's signature calls for, and checks the variable and its slots. */
function train(type, attrs = {}, { dtype = 'float32', ...given } = {}) {
  return program(`${op(type, [], attrs).label} ${dtype} ${JSON.stringify(given)}`, (add) => {
    const reads = [];
    const inputs = standardOps.get(type).inputs.map(({ name, isRef, dtype: fixed }, i) => {
      if (name === 'indices') return given.indices ?? [2, 0];
      if (name === 'grad' || name === 'delta')
        return any(dtype, given.grad ?? [type.includes('Sparse') ? 2 : 3, 2]);
      if (!isRef && fixed !== 'resource')
        return constant(given[name] ?? SPECIAL_SCALARS[name] ?? 0.9 - i / 12, fixed ?? dtype);
      const [handle] = add(isRef ? 'VariableV2' : 'VarHandleOp', [], {
        dtype,
        shape: [3, 2],
        shared_name: name,
      });
      add(isRef ? 'Assign' : 'AssignVariableOp', [
        handle,
        any(dtype, [3, 2], name === 'mg' ? [0, 0.5] : [1, 2]),
      ]);
      reads.push(() => (isRef ? add('Snapshot', [handle]) : add('ReadVariableOp', [handle], { dtype })));
      return handle;
    });
    add(type, inputs, attrs);
    return [...add(type, inputs, attrs), ...reads.flatMap((read) => read())];
  });
}

const SPARSE_TOO = [
  'Adadelta',
  'Adagrad',
  'AdagradDA',
  'AdagradV2',
  'CenteredRMSProp',
  'Ftrl',
  'FtrlV2',
  'KerasMomentum',
  'Momentum',
  'ProximalAdagrad',
  'ProximalGradientDescent',
  'RMSProp',
];
const DENSE_ONLY = ['AdaMax', 'Adam', 'AdamWithAmsgrad', 'AddSign', 'GradientDescent', 'PowerSign'];

export default [
  ...[...SPARSE_TOO, ...DENSE_ONLY].map((name) => train(`ResourceApply${name}`)),
  ...SPARSE_TOO.map((name) => train(`ResourceSparseApply${name}`)),
  ...['ApplyGradientDescent', 'ApplyMomentum', 'ApplyAdam', 'SparseApplyAdagrad'].map((type) => train(type)),
  ...['Adam', 'Momentum', 'KerasMomentum'].map((name) =>
    train(`ResourceApply${name}`, { use_nesterov: true }),
  ),
  ...['float16', 'bfloat16', 'float64'].map((dtype) => train('ResourceApplyAdam', {}, { dtype })),
  train('ResourceApplyAdagradV2', { update_slots: false }),
  train('ResourceApplyFtrlV2', { multiply_linear_by_lr: true }),
  ...['Apply', 'SparseApply'].flatMap((form) => [
    ...[{ lr_power: 1 }, { lr: -1 }, { l1: -1 }, { l2: -1 }, { l2_shrinkage: -1 }].map((given) =>
      train(`Resource${form}FtrlV2`, {}, given),
    ),
    ...[{ lr: -1 }, { l1: -1 }, { l2: -1 }].map((given) =>
      train(`Resource${form}ProximalAdagrad`, {}, given),
    ),
  ]),
  train('ResourceApplyMomentum', {}, { grad: [2, 3] }),
  train('ResourceApplyMomentum', {}, { lr: [1] }),
  train('ResourceSparseApplyMomentum', {}, { indices: [1, 1] }),
  train('ResourceSparseApplyMomentum', {}, { indices: [1, 3] }),
];
