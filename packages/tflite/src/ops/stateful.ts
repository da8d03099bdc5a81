// Variables, hash tables and random numbers.
import { held, type Operands } from '../convert/operands.js';
import { variableDType } from '../convert/resources.js';
import { type Rule, type Rules, rule } from '../convert/rule.js';
import { asFloats } from '../convert/values.js';
import { storedConstant } from '../file/constants.js';
import { int32, int64, uint8 } from '../file/flatbuffer.js';
import { dtypeOf } from '../file/tensor-info.js';
import { isNarrowInteger, toStored } from '../graph/quantization.js';

const SEEDS = { seed: int64, seed2: int64 };

/** A constant that the initializer assigns is the variable's first value, so a saved model does not assign it again. */
function takeAsInitial(x: Operands): boolean {
  const [info, handle, { resources }] = [x.info(1), x.real(0), x.values];
  const isFirstUse = handle.consumers.length === 0 && !resources.initialValues.has(handle);
  if (!x.callees.isInitializing || !isFirstUse || x.values.sourceOf(info) !== info) return false;
  resources.initialize(handle, isNarrowInteger(info.dtype) ? asFloats(info, 0) : storedConstant(info));
  return true;
}

const random = (op: 'RandomUniform' | 'RandomStandardNormal'): Rule =>
  rule([op], (b, x) => b.op(op, [x.real(0)], { ...x.options(SEEDS), dtype: x.outputInfo().dtype }));

export const STATEFUL: Rules = {
  ASSIGN_VARIABLE: rule(['AssignVariableOp'], (b, x) => {
    if (takeAsInitial(x)) return [];
    return b.ops('AssignVariableOp', [
      x.real(0),
      toStored(b, x.steps(1), x.info(1), variableDType(x.info(1))),
    ]);
  }),
  HASHTABLE: rule(['HashTableV2'], (_, x) => {
    const { id, keyType, valueType } = x.options({ id: int32, keyType: uint8, valueType: uint8 });
    return held(
      x.values.resources.table(id, { key_dtype: dtypeOf(keyType), value_dtype: dtypeOf(valueType) }),
    );
  }),
  HASHTABLE_FIND: rule(['LookupTableFindV2'], (b, x) =>
    b.op('LookupTableFindV2', [x.real(0), x.real(1), x.scalar(2)]),
  ),
  HASHTABLE_IMPORT: rule(['LookupTableImportV2'], (b, x) =>
    b.ops('LookupTableImportV2', [x.real(0), x.real(1), x.real(2)]),
  ),
  HASHTABLE_SIZE: rule(['LookupTableSizeV2'], (b, x) =>
    b.op('Reshape', [b.op('LookupTableSizeV2', [x.real(0)]), [1]]),
  ),
  MULTINOMIAL: rule(['Multinomial'], (b, x) =>
    b.op('Multinomial', [x.real(0), x.scalar(1)], {
      ...x.options(SEEDS),
      output_dtype: x.outputInfo().dtype,
    }),
  ),
  RANDOM_STANDARD_NORMAL: random('RandomStandardNormal'),
  RANDOM_UNIFORM: random('RandomUniform'),
  READ_VARIABLE: rule(['ReadVariableOp'], (b, x) =>
    x.fromStored(b.op('ReadVariableOp', [x.real(0)], { dtype: variableDType(x.outputInfo()) })),
  ),
  VAR_HANDLE: rule(['VarHandleOp'], (_, x) => held(x.values.resources.variable(x.operator))),
};
