// Generated from TensorFlow 2.19's op registry by `npm run generate:op-defs`. Do not edit.
import type { OpTable } from '../signature.js';

export const regexOps: OpTable = {
  RegexFullMatch: '(input: string, pattern: string) -> (output: bool)',
  RegexReplace: '(input: string, pattern: string, rewrite: string) -> (output: string); replace_global: bool = true',
  StaticRegexFullMatch: '(input: string) -> (output: bool); pattern: string',
  StaticRegexReplace: '(input: string) -> (output: string); pattern: string; rewrite: string; replace_global: bool = true',
};
