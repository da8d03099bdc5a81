// What each op has, read from the registries, and the page that lists it.
import { NOT_DIFFERENTIABLE, standardGradients } from '@tensorweave/autodiff';
import { standardKernels } from '@tensorweave/kernels';
import { standardOps } from '@tensorweave/op-defs';
import { standardShapes } from '@tensorweave/shape-registry';
import { familyOf as loweringFamilyOf } from '../../packages/compiler/src/lowering/index.js';
import { imageKernels } from '../../packages/model-io/src/images/kernels.js';
import { fileKernels, ModelStore } from '../../packages/model-io/src/model/file-kernels.js';
import { vocabularyKernels } from '../../packages/model-io/src/model/vocabulary-kernels.js';
import { familyOf } from './families.js';

export const OPS_PAGE = new URL('../../docs/ops.md', import.meta.url);

/** Calls and control flow, which the runtime runs without a kernel. */
const CONTROL_FLOW =
  /^((Stateful)?PartitionedCall|(Stateless)?(If|Case|While)|(Ref)?(Enter|Exit|Merge|NextIteration|Switch)|LoopCond|ControlTrigger)$/;

const store = new ModelStore();
const modelKernels = { ...fileKernels(store), ...vocabularyKernels(store), ...imageKernels };

/** Where an op can run: anywhere, only in a loaded model, or (undefined) nowhere. */
export function whereItRuns(op: string): 'anywhere' | 'model' | undefined {
  if (standardKernels.has(op) || CONTROL_FLOW.test(op)) return 'anywhere';
  return Object.hasOwn(modelKernels, op) ? 'model' : undefined;
}

/** The ops for which the `wasm` backend can generate code. */
export const loweredOps = (): string[] =>
  standardOps.list().filter((op) => loweringFamilyOf(op) !== undefined);

const mark = (has: boolean): string => (has ? 'yes' : '');

/** The cell of each column for an op, which is empty if the op lacks that part. */
const COLUMNS: Record<string, (op: string) => string> = {
  'Shape function': (op) => mark(standardShapes.has(op)),
  Kernel: (op) => (whereItRuns(op) === 'model' ? 'model' : mark(whereItRuns(op) === 'anywhere')),
  SIMD: (op) => mark(loweringFamilyOf(op) !== undefined),
  Gradient: (op) =>
    standardGradients.get(op) === NOT_DIFFERENTIABLE ? 'stops' : mark(standardGradients.has(op)),
};

const row = (cells: readonly string[]): string => `| ${cells.join(' | ')} |`;

export function renderOpsPage(): string {
  const [titles, columns] = [Object.keys(COLUMNS), Object.values(COLUMNS)];
  const known = standardOps.list();
  const listed = known.filter((op) => columns.some((cell) => cell(op)));
  const [shapes, kernels, simd, gradients] = columns.map((cell) => listed.filter(cell).length);
  return `# Ops

<!-- Written by \`npm run generate:ops-page\`. To change it, edit tools/codegen/op-support.ts. -->

Tensorweave knows the signatures of ${known.length} ops, so a graph with any of them can be built, imported and exported. The
${listed.length} below have more. [\`tensorweave check\`](cli.md) says whether a model needs one that is missing, and you can
[add your own](extending.md).

| Column | Ops | Meaning |
| --- | --- | --- |
| Shape function | ${shapes} | Its output shapes are inferred. |
| Kernel | ${kernels} | It runs on both backends, [as in TensorFlow](../packages/kernels/README.md#where-results-differ-from-tensorflows). \`model\`: only in a loaded model, and [within its bounds](formats.md#a-model-is-untrusted-data). |
| SIMD | ${simd} | The \`wasm\` backend generates code for it, [for some dtypes and attrs](../packages/wasm/README.md#what-is-compiled). |
| Gradient | ${gradients} | It can be [differentiated](gradients.md). \`stops\`: no gradient flows through it, and that is no error. |

An op's family is the [subpath](../packages/op-defs/README.md#families) that has it.

${row(['Op', 'Family', ...titles])}
${row(['---', '---', ...titles.map(() => '---')])}
${listed.map((op) => row([`\`${op}\``, familyOf(op), ...columns.map((cell) => cell(op))])).join('\n')}
`;
}
