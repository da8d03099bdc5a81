// For sibling packages alone. These names are left out of the types, and may change in any release.
export { likeness } from './edit/copy.js';
export {
  COLOCATION_PREFIX,
  colocationsOf,
  dropMissingColocations,
  setColocations,
} from './edit/edit-index.js';
export { cutOut } from './edit/extract.js';
export { functionsNeededBy, setFunctions } from './edit/functions.js';
export { isInInterface, operationOf, targetsOf } from './edit/remove.js';
export { MAX_GROWTH_ELEMENTS, sameAttrs } from './equivalences.js';
export { evaluatorOf } from './inference/evaluator.js';
export { validName } from './names.js';
export { attrFromProto } from './proto/attr.js';
