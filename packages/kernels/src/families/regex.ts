// Matching and replacing by regular expression. It is apart from the other string ops, as its library is large.
import { stringAttrFromBytes, stringAttrToBytes } from '@tensorweave/op-defs';
import { Tensor } from '@tensorweave/tensor';
import { compileRegex, replacer } from '../algorithms/regex.js';
import { defineFamily } from '../built-in.js';
import type { KernelTable } from '../kernel.js';
import { stringsOf } from '../support/operands.js';
import { mapStrings, scalarString } from '../support/strings.js';

function fullMatch(x: Tensor, pattern: string): Tensor {
  const regex = compileRegex(pattern);
  return new Tensor(
    'bool',
    x.dims,
    Uint8Array.from(stringsOf(x), (bytes) => Number(regex.matchesWhole(bytes))),
  );
}

export const regexKernels: KernelTable = defineFamily({
  StaticRegexFullMatch: ([x], { pattern }) => fullMatch(x, pattern),
  RegexFullMatch: ([x, pattern]) => fullMatch(x, stringAttrFromBytes(scalarString(pattern, 'pattern'))),

  StaticRegexReplace: ([x], { pattern, rewrite, replace_global }) =>
    mapStrings(x, replacer(compileRegex(pattern), stringAttrToBytes(rewrite), replace_global)),

  RegexReplace([x, pattern, rewrite], { replace_global }) {
    const regex = compileRegex(stringAttrFromBytes(scalarString(pattern, 'pattern')));
    return mapStrings(x, replacer(regex, scalarString(rewrite, 'rewrite'), replace_global));
  },
});
