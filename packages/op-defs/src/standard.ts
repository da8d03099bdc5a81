import * as families from './families.generated.js';
import { OpRegistry } from './op-registry.js';

/** TensorFlow 2.19's ops, but for those of TPUs and XLA, and the fused ops of TensorFlow.js models. */
export const standardOps: OpRegistry = new OpRegistry(Object.assign({}, ...Object.values(families)));
