// Matching and replacing by regular expression.
import { unchangedShape } from '../common.js';
import type { ShapeFunction, ShapeTable } from '../shape-function.js';
import { withRank } from '../vocabulary.js';

const withScalarPatterns: ShapeFunction<unknown> = (c) => {
  for (const shape of c.inputs.slice(1)) withRank(shape, 0, 'a pattern or rewrite');
  return [c.input(0)];
};

export const regexShapes: ShapeTable = {
  StaticRegexFullMatch: unchangedShape,
  StaticRegexReplace: unchangedShape,
  RegexFullMatch: withScalarPatterns,
  RegexReplace: withScalarPatterns,
};
