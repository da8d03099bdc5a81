// A new op is one entry in each table. These tests list the ops that lack one, other than those named here.
import { standardGradients } from '@tensorweave/autodiff';
import { standardKernels } from '@tensorweave/kernels';
import { standardOps } from '@tensorweave/op-defs';
import { profile } from '@tensorweave/runtime';
import { standardShapes } from '@tensorweave/shape-registry';
import { ALL_MODES, runEverywhere } from '@tensorweave/unified-api-testutil';
import { expect, test } from 'vitest';
import { loweredOps, whereItRuns } from '../../codegen/op-support.js';
import { buildCase } from '../../oracle/cases.js';
import { FAMILIES, loadCases } from '../../oracle/recorded.js';
import { SHAPE_ONLY_OPS } from '../shape-only/cases.js';
import { answersOf, modelOf, needsGraph } from './support.js';

/** Whether an op's name matches one of some patterns, which are separated by white space. */
const anyOf = (patterns: string) => (op: string) =>
  new RegExp(`^(${patterns.trim().split(/\s+/).join('|')})$`).test(op);

const hasOnlyShapes = anyOf('CTCLossV2 Eig Encode(Jpeg|Png) For MatchingFiles SymbolicGradient');

/** Twins of ops that have a case and share their code, and ops that TensorFlow 2.19 cannot run as a case. */
const needsNoCase = anyOf(`
  (Sparse)?Apply.* LookupTableImport PlaceholderV2 RefSelect StackCloseV2 TensorArrayCloseV3 TopK MaxPoolGradGradWithArgmax
  _?FusedDepthwiseConv2dNative Prelu BatchNormWithGlobalNormalization IteratorGetNext PrintV2`);

/** Differentiating one of these is an error that names it. */
const hasNoGradient = anyOf(`
  (Sparse)?Apply.* Scatter(Max|Min|NdMax|NdMin|Update) StridedSliceAssign DestroyTemporaryVariable RefSelect Stack(Pop|Push)V2
  Adjust(Contrastv2|Hue|Saturation) ResizeArea CombinedNonMaxSuppression NonMaxSuppressionV5 AudioSpectrogram Mfcc
  .*Bincount Bitcast Dequantize ListDiff Unique.* Mod TruncateMod SparseReduceMax StatelessShuffle
  IteratorGetNext LookupTableExportV2 Parse(Single)?Example(V2)?
  CropAndResizeGrad.* Dilation2DBackprop.* IgammaGradA LRNGrad MaxPoolGrad(Grad)?WithArgmax RandomGammaGrad
  ResizeBicubicGrad .*FillEmptyRowsGrad SparseSegment.*Grad(V2)? SparseSliceGrad
  BlockLSTMGrad(V2)? Conv .*CountSparseOutput DecodeCSV Inplace.* Lu ParseSequenceExampleV2 ScaleAndTranslateGrad
  RaggedTensorToVariantGradient SparseReduce.*Sparse SparseSparse.* SparseSplit AnonymousMutableDenseHashTable`);

/** Whether both the op's inputs and its outputs may be of a dtype that carries a gradient. */
function mayPassGradients(op: string): boolean {
  const { inputs, outputs, attrs } = standardOps.get(op);
  const mayCarry = ({ dtype, typeAttr, typeListAttr }) => {
    const dtypes = dtype ? [dtype] : attrs.find(({ name }) => name === (typeAttr ?? typeListAttr)).allowed;
    return dtypes?.some((name) => /float|complex|resource|variant/.test(name)) ?? true;
  };
  return inputs.some(mayCarry) && outputs.some(mayCarry);
}

const withKernels = standardKernels.list().filter((op) => standardOps.has(op));

test('every op with a kernel has a shape function', () => {
  expect(withKernels.filter((op) => !standardShapes.has(op))).toEqual([]);
});

test('every op with a shape function or a gradient has a kernel', () => {
  const ops = [...standardShapes.list(), ...standardGradients.list()];
  expect(ops.filter((op) => !whereItRuns(op) && !hasOnlyShapes(op) && !SHAPE_ONLY_OPS.includes(op))).toEqual(
    [],
  );
});

test('every op with a kernel has a case that TensorFlow runs', async () => {
  const tested = new Set();
  for (const family of FAMILIES) {
    const answers = answersOf(family);
    for (const testCase of await loadCases(family)) {
      if (!answers[testCase.label]?.values) continue;
      for (const { type } of buildCase(testCase, 'full').graph.operations) tested.add(type);
    }
  }
  expect(withKernels.filter((op) => !tested.has(op) && !needsNoCase(op))).toEqual([]);
});

test('every lowering is reached by a case that TensorFlow runs', async () => {
  const unreached = new Set(loweredOps().filter((op) => !needsNoCase(op)));
  const modes = ALL_MODES.filter(({ compile }) => compile === 'always');
  for (const family of FAMILIES) {
    const answers = answersOf(family);
    for (const testCase of await loadCases(family)) {
      const values = answers[testCase.label]?.values;
      const built = values?.every(Boolean) && buildCase(testCase, 'full');
      if (!built || needsGraph(built) || !built.graph.operations.some(({ type }) => unreached.has(type)))
        continue;
      const { ops } = profile(() => runEverywhere(modelOf(built), Object.values(built.feeds), { modes }));
      const generated = ops.filter(({ backend }) => backend === 'wasm');
      for (const op of generated.flatMap((timing) => timing.op.split('+'))) unreached.delete(op);
    }
  }
  expect([...unreached]).toEqual([]);
});

test('every op with a kernel has a gradient, or is marked as not differentiable', () => {
  const lacking = withKernels.filter((op) => mayPassGradients(op) && !standardGradients.has(op));
  expect(lacking.filter((op) => !hasNoGradient(op))).toEqual([]);
});
