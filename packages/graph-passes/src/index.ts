// Rewrites graphs: patterns, rules, and the standard passes.

/** @internal */
export * from './internal.js';
export { type OptimizeReport, optimizeGraph } from './optimize.js';
export { eliminateCommonSubexpressions } from './passes/eliminate-common-subexpressions.js';
export { foldBatchNorms } from './passes/fold-batch-norms.js';
export { foldConstants } from './passes/fold-constants.js';
export { inlineFunctions } from './passes/inline-functions.js';
export { removeIdentities } from './passes/remove-identities.js';
export { type OpPatternOptions, type Pattern, pattern } from './pattern.js';
export { type Replacement, type RewriteOptions, type Rule, rewrite, rule } from './rewrite.js';
export type { RewriteSite } from './site.js';
