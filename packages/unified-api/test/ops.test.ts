// Every op function, eagerly and traced. The expected values are TensorFlow 2.19's, to six digits.
import { type Tensor, tensor, tensorSpec } from '@tensorweave/tensor';
import * as tw from '@tensorweave/unified-api';
import { describe, expect, test } from 'vitest';
import * as OPS from '../src/ops/index.js';
import { expectError, int, MODES, plain } from './support.js';

const v = tensor([0.25, -0.5, 0.75]);
const p = tensor([0.5, 2, 4]);
const n = int([7, -7, 2]);
const b = tensor([true, false, true]);
const s = tensor([' Ab', 'c d']);
const z = tw.complex(v, p);
const m = tensor([1, 2, 3, 4, 6, 5], { shape: [2, 3] });
const hot = tensor([0, 1, 0, 1, 0, 0], { shape: [2, 3] });
const sq = tensor([4, 1, 1, 3], { shape: [2, 2] });
const img = tw.reshape(tw.range(0, 9), [1, 3, 3, 1]);
const k = tensor([1, 2, 3, 4], { shape: [2, 2, 1, 1] });
const rgb = tensor([0.2, 0.4, 0.9, 1, 0.5, 0], { shape: [1, 2, 3] });
const vol = tw.reshape(tw.range(0, 8), [1, 2, 2, 2, 1]);

/** The call, the dtype and shape of its result, and the elements. */
type Case = [call: () => Tensor, spec: string, elements: string | string[]];

// biome-ignore format: one case a line
const FAMILIES: Record<string, Case[]> = {
  'creation': [
    [() => tw.scalar(3, 'int32'), 'int32[]', "3"],
    [() => tw.tensor1d([1, 2]), 'float32[2]', "1 2"],
    [() => tw.tensor2d([1, 2], [2, 1]), 'float32[2,1]', "1 2"],
    [() => tw.tensor3d([[[1]]]), 'float32[1,1,1]', "1"],
    [() => tw.tensor4d([1], [1, 1, 1, 1], 'int32'), 'int32[1,1,1,1]', "1"],
    [() => tw.fill([2], 7, 'int32'), 'int32[2]', "7 7"],
    [() => tw.fill(tw.shape(v), true), 'bool[3]', "1 1 1"],
    [() => tw.zeros(v.shape), 'float32[3]', "0 0 0"],
    [() => tw.zeros([1], 'string'), 'string[1]', [""]],
    [() => tw.ones([2], 'bool'), 'bool[2]', "1 1"],
    [() => tw.zerosLike(n), 'int32[3]', "0 0 0"],
    [() => tw.onesLike(v), 'float32[3]', "1 1 1"],
    [() => tw.range(0, 1, 0.25), 'float32[4]', "0 0.25 0.5 0.75"],
    [() => tw.range(3, 0), 'float32[3]', "3 2 1"],
    [() => tw.range(0, tw.size(v)), 'int32[3]', "0 1 2"],
    [() => tw.linspace(0, 1, 3), 'float32[3]', "0 0.5 1"],
    [() => tw.oneHot([2, 0], 3), 'float32[2,3]', "0 0 1 1 0 0"],
    [() => tw.eye(2, 3, [1]), 'float32[1,2,3]', "1 0 0 0 1 0"],
    [() => tw.diag([1, 2]), 'float32[2,2]', "1 0 0 2"],
  ],
  'random': [
    [() => tw.randomUniform([3], 2, 5, 'float32', 7), 'float32[3]', "4.24124 4.01654 2.17334"],
    [() => tw.randomUniformInt([4], 0, 100, [7, 0]), 'int32[4]', "83 72 18 72"],
    [() => tw.randomNormal([3], 1, 2, 'float32', 7), 'float32[3]', "-0.348346 0.282615 -2.75916"],
    [() => tw.randomStandardNormal([2], 'float64', 7), 'float64[2]', "0.0511174 -0.211379"],
    [() => tw.truncatedNormal([3], 0, 2, 'float32', 7), 'float32[3]', "-1.34835 -0.717385 -3.75916"],
    [() => tw.multinomial(v, 5, 7), 'int32[5]', "2 1 2 2 2"],
    [() => tw.randomShuffle(p, 7), 'float32[3]', "4 2 0.5"],
    [() => tw.dropout(m, 0.5, null, 7), 'float32[2,3]', "2 4 0 8 0 10"],
  ],
  'elementwise': [
    [() => tw.abs(v), 'float32[3]', "0.25 0.5 0.75"],
    [() => tw.neg(v), 'float32[3]', "-0.25 0.5 -0.75"],
    [() => tw.sign(v), 'float32[3]', "1 -1 1"],
    [() => tw.reciprocal(v), 'float32[3]', "4 -2 1.33333"],
    [() => tw.square(v), 'float32[3]', "0.0625 0.25 0.5625"],
    [() => tw.exp(v), 'float32[3]', "1.28403 0.606531 2.117"],
    [() => tw.expm1(v), 'float32[3]', "0.284025 -0.393469 1.117"],
    [() => tw.log1p(v), 'float32[3]', "0.223144 -0.693147 0.559616"],
    [() => tw.floor(v), 'float32[3]', "0 -1 0"],
    [() => tw.ceil(v), 'float32[3]', "1 -0 1"],
    [() => tw.round(v), 'float32[3]', "0 -0 1"],
    [() => tw.sin(v), 'float32[3]', "0.247404 -0.479426 0.681639"],
    [() => tw.cos(v), 'float32[3]', "0.968912 0.877583 0.731689"],
    [() => tw.tan(v), 'float32[3]', "0.255342 -0.546302 0.931596"],
    [() => tw.asin(v), 'float32[3]', "0.25268 -0.523599 0.848062"],
    [() => tw.acos(v), 'float32[3]', "1.31812 2.0944 0.722734"],
    [() => tw.atan(v), 'float32[3]', "0.244979 -0.463648 0.643501"],
    [() => tw.sinh(v), 'float32[3]', "0.252612 -0.521095 0.822317"],
    [() => tw.cosh(v), 'float32[3]', "1.03141 1.12763 1.29468"],
    [() => tw.tanh(v), 'float32[3]', "0.244919 -0.462117 0.635149"],
    [() => tw.asinh(v), 'float32[3]', "0.247466 -0.481212 0.693147"],
    [() => tw.atanh(v), 'float32[3]', "0.255413 -0.549306 0.972955"],
    [() => tw.erf(v), 'float32[3]', "0.276326 -0.5205 0.711156"],
    [() => tw.erfc(v), 'float32[3]', "0.723674 1.5205 0.288844"],
    [() => tw.sqrt(p), 'float32[3]', "0.707107 1.41421 2"],
    [() => tw.rsqrt(p), 'float32[3]', "1.41421 0.707107 0.5"],
    [() => tw.log(p), 'float32[3]', "-0.693147 0.693147 1.38629"],
    [() => tw.lgamma(p), 'float32[3]', "0.572365 0 1.79176"],
    [() => tw.digamma(p), 'float32[3]', "-1.96351 0.422784 1.25612"],
    [() => tw.add(v, p), 'float32[3]', "0.75 1.5 4.75"],
    [() => tw.sub(v, p), 'float32[3]', "-0.25 -2.5 -3.25"],
    [() => tw.mul(v, p), 'float32[3]', "0.125 -1 3"],
    [() => tw.div(v, p), 'float32[3]', "0.5 -0.25 0.1875"],
    [() => tw.floorDiv(v, p), 'float32[3]', "0 -1 0"],
    [() => tw.mod(v, p), 'float32[3]', "0.25 1.5 0.75"],
    [() => tw.maximum(v, p), 'float32[3]', "0.5 2 4"],
    [() => tw.minimum(v, p), 'float32[3]', "0.25 -0.5 0.75"],
    [() => tw.squaredDifference(v, p), 'float32[3]', "0.0625 6.25 10.5625"],
    [() => tw.atan2(v, p), 'float32[3]', "0.463648 -0.244979 0.185348"],
    [() => tw.xlogy(v, p), 'float32[3]', "-0.173287 -0.346574 1.03972"],
    [() => tw.equal(n, 2), 'bool[3]', "0 0 1"],
    [() => tw.notEqual(n, 2), 'bool[3]', "1 1 0"],
    [() => tw.less(n, 2), 'bool[3]', "0 1 0"],
    [() => tw.lessEqual(n, 2), 'bool[3]', "0 1 1"],
    [() => tw.greater(n, 2), 'bool[3]', "1 0 0"],
    [() => tw.greaterEqual(n, 2), 'bool[3]', "1 0 1"],
    [() => tw.logicalAnd(b, true), 'bool[3]', "1 0 1"],
    [() => tw.logicalOr(b, true), 'bool[3]', "1 1 1"],
    [() => tw.logicalXor(b, true), 'bool[3]', "0 1 0"],
    [() => tw.real(z), 'float32[3]', "0.25 -0.5 0.75"],
    [() => tw.imag(z), 'float32[3]', "0.5 2 4"],
    [() => tw.conj(z), 'complex64[3]', "0.25 -0.5 -0.5 -2 0.75 -4"],
    [() => tw.abs(z), 'float32[3]', "0.559017 2.06155 4.06971"],
    [() => tw.acosh(m), 'float32[2,3]', "0 1.31696 1.76275 2.06344 2.47789 2.29243"],
    [() => tw.pow(p, v), 'float32[3]', "0.840896 0.707107 2.82843"],
    [() => tw.sub(1, n), 'int32[3]', "-6 8 -1"],
    [() => tw.add(1n, 2), 'int64[]', "3"],
    [() => tw.add('a', s), 'string[2]', ["a Ab", "ac d"]],
    [() => tw.div(n, 2), 'int32[3]', "3 -4 1"],
    [() => tw.divNoNan(v, [1, 0, 2]), 'float32[3]', "0.25 0 0.375"],
    [() => tw.bitwiseAnd(n, 3), 'int32[3]', "3 1 2"],
    [() => tw.bitwiseOr(n, 3), 'int32[3]', "7 -5 3"],
    [() => tw.bitwiseXor(n, 3), 'int32[3]', "4 -6 1"],
    [() => tw.addN([v, p, v]), 'float32[3]', "1 1 5.5"],
    [() => tw.clipByValue(v, 0, 0.5), 'float32[3]', "0.25 0 0.5"],
    [() => tw.logicalNot(b), 'bool[3]', "0 1 0"],
    [() => tw.isNaN(tw.log(v)), 'bool[3]', "0 1 0"],
    [() => tw.isInf(tw.div(v, [1, 0, 1])), 'bool[3]', "0 1 0"],
    [() => tw.isFinite(tw.log(v)), 'bool[3]', "1 0 1"],
    [() => tw.where(b, n, 0), 'int32[3]', "7 0 2"],
    [() => tw.cast(p, 'int32'), 'int32[3]', "0 2 4"],
    [() => tw.cast(16777217, 'int32'), 'int32[]', "16777217"],
    [() => tw.bitcast(n, 'uint32'), 'uint32[3]', "7 4294967289 2"],
    [() => tw.complex(v, p), 'complex64[3]', "0.25 0.5 -0.5 2 0.75 4"],
  ],
  'shapes and slices': [
    [() => tw.shape(m), 'int32[2]', "2 3"],
    [() => tw.size(m), 'int32[]', "6"],
    [() => tw.rank(m), 'int32[]', "2"],
    [() => tw.reshape(m, [3, null]), 'float32[3,2]', "1 2 3 4 6 5"],
    [() => tw.reshape(m, [tw.size(v), -1]), 'float32[3,2]', "1 2 3 4 6 5"],
    [() => tw.expandDims(v, -1), 'float32[3,1]', "0.25 -0.5 0.75"],
    [() => tw.squeeze(k), 'float32[2,2]', "1 2 3 4"],
    [() => tw.broadcastTo(v, [1, 3]), 'float32[1,3]', "0.25 -0.5 0.75"],
    [() => tw.ensureShape(v, [null]), 'float32[3]', "0.25 -0.5 0.75"],
    [() => tw.identity(v), 'float32[3]', "0.25 -0.5 0.75"],
    [() => tw.clone(v), 'float32[3]', "0.25 -0.5 0.75"],
    [() => tw.stopGradient(v), 'float32[3]', "0.25 -0.5 0.75"],
    [() => tw.checkNumerics(v), 'float32[3]', "0.25 -0.5 0.75"],
    [() => tw.transpose(m), 'float32[3,2]', "1 4 2 6 3 5"],
    [() => tw.reverse(m, 1), 'float32[2,3]', "3 2 1 5 6 4"],
    [() => tw.reverse(m), 'float32[2,3]', "5 6 4 3 2 1"],
    [() => tw.tile(n, [2]), 'int32[6]', "7 -7 2 7 -7 2"],
    [() => tw.pad(n, [[1, 0]]), 'int32[4]', "0 7 -7 2"],
    [() => tw.pad(n, [[0, 1]], 9), 'int32[4]', "7 -7 2 9"],
    [() => tw.mirrorPad(n, [[1, 1]], 'reflect'), 'int32[5]', "-7 7 -7 2 -7"],
    [() => tw.roll(n, 1), 'int32[3]', "2 7 -7"],
    [() => tw.spaceToDepth(tw.reshape(k, [1, 2, 2, 1]), 2), 'float32[1,1,1,4]', "1 2 3 4"],
    [() => tw.depthToSpace(tw.reshape(k, [1, 1, 1, 4]), 2), 'float32[1,2,2,1]', "1 2 3 4"],
    [() => tw.spaceToBatchND(m, [2], [[0, 1]]), 'float32[4,2]', "1 3 4 5 2 0 6 0"],
    [() => tw.batchToSpaceND(m, [2], [[0, 1]]), 'float32[1,5]', "1 4 2 6 3"],
    [() => tw.slice(m, 1), 'float32[1,3]', "4 6 5"],
    [() => tw.slice(m, [0, 1], [1]), 'float32[1,2]', "2 3"],
    [() => tw.stridedSlice(m, [0, 2], [2, 0], [1, -1]), 'float32[2,2]', "3 2 5 6"],
    [() => tw.stridedSlice(v, [1], [3]), 'float32[2]', "-0.5 0.75"],
    [() => tw.concat([m, [[0], [9]]], 1), 'float32[2,4]', "1 2 3 0 4 6 5 9"],
    [() => tw.concat([v]), 'float32[3]', "0.25 -0.5 0.75"],
    [() => tw.stack([v, p], 1), 'float32[3,2]', "0.25 0.5 -0.5 2 0.75 4"],
    [() => tw.split(m, 3, 1)[2], 'float32[2,1]', "3 5"],
    [() => tw.split(v, [1, -1])[1], 'float32[2]', "-0.5 0.75"],
    [() => tw.unstack(m, 1)[1], 'float32[2]', "2 6"],
    [() => tw.gather(m, [2, 0], 1), 'float32[2,2]', "3 1 5 4"],
    [() => tw.gatherND(m, [[1, 2]]), 'float32[1]', "5"],
    [() => tw.scatterND([[2], [2]], [1, 2], [3]), 'float32[3]', "0 0 3"],
    [() => tw.tensorScatterUpdate(n, [[1]], [5]), 'int32[3]', "7 5 2"],
    [() => tw.tensorScatterAdd(n, [[1]], [5]), 'int32[3]', "7 -2 2"],
    [() => tw.argWhere(b), 'int64[2,1]', "0 2"],
    [() => tw.booleanMask(m, [false, true]), 'float32[1,3]', "4 6 5"],
    [() => tw.topk(m, 2).indices, 'int32[2,2]', "2 1 1 2"],
    [() => tw.sort(m), 'float32[2,3]', "1 2 3 4 5 6"],
    [() => tw.unique([3, 1, 3]).indices, 'int32[3]', "0 1 0"],
    [() => tw.searchSorted(p, [2, 5], 'right'), 'int32[2]', "2 3"],
    [() => tw.bincount([1, 1, 0], [], 3), 'float32[3]', "1 2 0"],
    [() => tw.unsortedSegmentSum(p, [1, 0, 1], 2), 'float32[2]', "2 4.5"],
  ],
  'reductions': [
    [() => tw.sum(m), 'float32[]', "21"],
    [() => tw.sum(b), 'int32[]', "2"],
    [() => tw.mean(m, -1, true), 'float32[2,1]', "2 5"],
    [() => tw.prod(m, [0]), 'float32[3]', "4 12 15"],
    [() => tw.max(m, 0), 'float32[3]', "4 6 5"],
    [() => tw.min(m, null, true), 'float32[1,1]', "1"],
    [() => tw.all(b), 'bool[]', "0"],
    [() => tw.any(b), 'bool[]', "1"],
    [() => tw.argMax(m, 1), 'int32[2]', "2 1"],
    [() => tw.argMin(v), 'int32[]', "1"],
    [() => tw.cumsum(m, 1, true), 'float32[2,3]', "0 1 3 0 4 10"],
    [() => tw.cumprod(p, 0, false, true), 'float32[3]', "4 8 4"],
    [() => tw.logSumExp(tw.mul(m, 100), 1), 'float32[2]', "300 600"],
    [() => tw.moments(m, 1).variance, 'float32[2]', "0.666667 0.666667"],
    [() => tw.moments(m, 1).mean, 'float32[2]', "2 5"],
    [() => tw.norm(m), 'float32[]', "9.53939"],
    [() => tw.norm(m, 1, [0, 1]), 'float32[]', "8"],
    [() => tw.norm(m, Infinity, [-2, -1], true), 'float32[1,1]', "15"],
    [() => tw.norm(m, 'fro', [0, 1]), 'float32[]', "9.53939"],
    [() => tw.norm(v, 1), 'float32[]', "1.5"],
    [() => tw.norm(m, 3, 1), 'float32[2]', "3.30193 7.39864"],
    [() => tw.norm(v, Infinity), 'float32[]', "0.75"],
  ],
  'linear algebra': [
    [() => tw.matMul(sq, m), 'float32[2,3]', "8 14 17 13 20 18"],
    [() => tw.matMul(m, m, false, true), 'float32[2,2]', "14 31 31 77"],
    [() => tw.matMul(tw.stack([m]), sq, true), 'float32[1,3,2]', "8 13 14 20 17 18"],
    [() => tw.dot(v, p), 'float32[]', "2.125"],
    [() => tw.dot(m, v), 'float32[2]', "1.5 1.75"],
    [() => tw.outerProduct([1, 2], v), 'float32[2,3]', "0.25 -0.5 0.75 0.5 -1 1.5"],
    [() => tw.einsum('ij, jk', sq, m), 'float32[2,3]', "8 14 17 13 20 18"],
    [() => tw.einsum('ij,jk,k->i', sq, m, v), 'float32[2]', "7.75 6.75"],
    [() => tw.linalg.bandPart(m, 0, 1), 'float32[2,3]', "1 2 0 0 6 5"],
    [() => tw.linalg.diagPart(sq), 'float32[2]', "4 3"],
    [() => tw.linalg.trace(sq), 'float32[]', "7"],
    [() => tw.linalg.det(sq), 'float32[]', "11"],
    [() => tw.linalg.inv(sq), 'float32[2,2]', "0.272727 -0.0909091 -0.0909091 0.363636"],
    [() => tw.linalg.solve(sq, m), 'float32[2,3]', "-0.0909091 0 0.363636 1.36364 2 1.54545"],
    [() => tw.linalg.triangularSolve(sq, m), 'float32[2,3]', "0.25 0.5 0.75 1.25 1.83333 1.41667"],
    [() => tw.linalg.cholesky(sq), 'float32[2,2]', "2 0 0.5 1.65831"],
    [() => tw.matMul(...tw.linalg.qr(sq)), 'float32[2,2]', "4 1 1 3"],
    [() => tw.fft(z), 'complex64[3]', "0.5 6.5 -1.60705 -1.41747 1.85705 -3.58253"],
    [() => tw.ifft(z), 'complex64[3]', "0.166667 2.16667 0.619017 -1.19418 -0.535684 -0.472489"],
    [() => tw.rfft(v), 'complex64[2]', "0.5 0 0.125 1.08253"],
    [() => tw.irfft(z), 'float32[4]', "0 -1.125 0.5 0.875"],
  ],
  'networks': [
    [() => tw.relu(v), 'float32[3]', "0.25 0 0.75"],
    [() => tw.leakyRelu(v), 'float32[3]', "0.25 -0.1 0.75"],
    [() => tw.elu(v), 'float32[3]', "0.25 -0.393469 0.75"],
    [() => tw.selu(v), 'float32[3]', "0.262675 -0.691758 0.788026"],
    [() => tw.sigmoid(v), 'float32[3]', "0.562177 0.377541 0.679179"],
    [() => tw.softplus(v), 'float32[3]', "0.825939 0.474077 1.13687"],
    [() => tw.softsign(v), 'float32[3]', "0.2 -0.333333 0.428571"],
    [() => tw.swish(v), 'float32[3]', "0.140544 -0.18877 0.509384"],
    [() => tw.gelu(v), 'float32[3]', "0.149677 -0.154269 0.580029"],
    [() => tw.softmax(v), 'float32[3]', "0.320401 0.151347 0.528252"],
    [() => tw.relu6(tw.mul(p, 2)), 'float32[3]', "1 4 6"],
    [() => tw.prelu(v, 0.1), 'float32[3]', "0.25 -0.05 0.75"],
    [() => tw.logSigmoid(v), 'float32[3]', "-0.575939 -0.974077 -0.386871"],
    [() => tw.gelu(v, true), 'float32[3]', "0.149675 -0.154286 0.579961"],
    [() => tw.logSoftmax(m, 0), 'float32[2,3]', "-3.04859 -4.01815 -2.12693 -0.0485873 -0.01815 -0.126928"],
    [() => tw.biasAdd(m, v), 'float32[2,3]', "1.25 1.5 3.75 4.25 5.5 5.75"],
    [() => tw.batchNorm(m, v, p, 1, 2), 'float32[2,3]', "3.1192 4.53465 3.24972 11.596 10.1901 5.24947"],
    [() => tw.layerNorm(m), 'float32[2,3]', "-1.22383 0 1.22383 -1.22383 1.22383 0"],
    [() => tw.l2Normalize(v), 'float32[3]', "0.267261 -0.534522 0.801784"],
    [() => tw.localResponseNormalization(rgb, 1), 'float32[1,2,3]', "0.182574 0.282138 0.641223 0.666667 0.333333 0"],
    [() => tw.inTopK(m, [0, 1]), 'bool[2]', "0 1"],
    [() => tw.conv2d(img, k, 2, 'same'), 'float32[1,2,2,1]', "27 17 20 8"],
    [() => tw.conv2d(tw.squeeze(img, 0), k, [2, 3], 1), 'float32[2,2,1]', "0 6 30 29"],
    [() => tw.conv2d(img, k, 1, 'valid', 'NHWC', 2), 'float32[1,1,1,1]', "54"],
    [() => tw.depthwiseConv2d(img, k), 'float32[1,2,2,1]', "27 37 57 67"],
    [() => tw.separableConv2d(img, k, [[[[2]]]]), 'float32[1,2,2,1]', "54 74 114 134"],
    [() => tw.conv1d(m, [[[1], [2], [3]], [[4], [5], [6]]], 1, 1), 'float32[3,1]', "32 90 31"],
    [() => tw.conv3d(vol, tw.ones([2, 1, 2, 1, 1])), 'float32[1,1,2,1,1]', "10 18"],
    [() => tw.conv2dTranspose([[[2]]], k, [2, 2, 1], 2), 'float32[2,2,1]', "2 4 6 8"],
    [() => tw.maxPool(img, 2, 1), 'float32[1,2,2,1]', "4 5 7 8"],
    [() => tw.avgPool(img, 2, 2, 'same'), 'float32[1,2,2,1]', "2 3.5 6.5 8"],
    [() => tw.maxPool3d(vol, 2), 'float32[1,1,1,1,1]', "7"],
    [() => tw.avgPool3d(vol, 2), 'float32[1,1,1,1,1]', "3.5"],
  ],
  'losses': [
    [() => tw.losses.computeWeightedLoss(m, [[2], [0]]), 'float32[]', "4"],
    [() => tw.losses.computeWeightedLoss(m, [[2], [1]], 'mean'), 'float32[]', "3"],
    [() => tw.losses.absoluteDifference(v, p, null, 'sum'), 'float32[]', "6"],
    [() => tw.losses.meanSquaredError(v, p), 'float32[]', "5.625"],
    [() => tw.losses.huberLoss(v, p, null, 1, 'none'), 'float32[3]', "0.03125 2 2.75"],
    [() => tw.losses.hingeLoss([0, 1, 1], v), 'float32[]', "1"],
    [() => tw.losses.logLoss([0, 1, 1], tw.abs(v)), 'float32[]', "0.422837"],
    [() => tw.losses.cosineDistance(hot, m, 1), 'float32[]', "-2"],
    [() => tw.losses.sigmoidCrossEntropy(hot, m, null, 0.1), 'float32[]', "2.51102"],
    [() => tw.losses.softmaxCrossEntropy(hot, m, [1, 3], 0.1), 'float32[]', "4.16521"],
    [() => tw.losses.sparseSoftmaxCrossEntropy([1, 0], m), 'float32[]', "1.90761"],
    [() => tw.losses.sparseSoftmaxCrossEntropy([[1, 0]], [m], null, 'none'), 'float32[1,2]', "1.40761 2.40761"],
  ],
  'images': [
    [() => tw.image.resizeBilinear(img, [2, 2], false, true), 'float32[1,2,2,1]', "1 2.5 5.5 7"],
    [() => tw.image.resizeBicubic(img, [2, 2]), 'float32[1,2,2,1]', "0 1.59375 4.78125 6.375"],
    [() => tw.image.resizeNearestNeighbor(rgb, [1, 1]), 'float32[1,1,3]', "0.2 0.4 0.9"],
    [() => tw.image.cropAndResize(img, [[0, 0, 0.5, 1]], [0], [2, 2]), 'float32[1,2,2,1]', "0 2 3 5"],
    [() => tw.image.nonMaxSuppression([[0, 0, 1, 1], [0, 0, 1, 0.9], [2, 2, 3, 3]], v, 3), 'int32[2]', "2 0"],
    [() => tw.image.flipLeftRight(rgb), 'float32[1,2,3]', "1 0.5 0 0.2 0.4 0.9"],
    [() => tw.image.flipUpDown(img), 'float32[1,3,3,1]', "6 7 8 3 4 5 0 1 2"],
    [() => tw.image.rgbToGrayscale(rgb), 'float32[1,2,1]', "0.39718 0.5924"],
    [() => tw.image.grayscaleToRGB([[[0.5]]]), 'float32[1,1,3]', "0.5 0.5 0.5"],
    [() => tw.image.rgbToHSV(rgb), 'float32[1,2,3]', "0.619048 0.777778 0.9 0.0833333 1 1"],
    [() => tw.image.hsvToRGB(rgb), 'float32[1,2,3]', "0.828 0.9 0.54 0 0 0"],
    [() => tw.image.adjustContrast(rgb, 2), 'float32[1,2,3]', "-0.2 0.35 1.35 1.4 0.55 -0.45"],
  ],
  'strings': [
    [() => tw.string.asString(n), 'string[3]', ["7", "-7", "2"]],
    [() => tw.string.toNumber(['1.5']), 'float32[1]', "1.5"],
    [() => tw.string.join([s, '!'], '-'), 'string[2]', [" Ab-!", "c d-!"]],
    [() => tw.string.length(s), 'int32[2]', "3 3"],
    [() => tw.string.lower(s), 'string[2]', [" ab", "c d"]],
    [() => tw.string.upper(s), 'string[2]', [" AB", "C D"]],
    [() => tw.string.strip(s), 'string[2]', ["Ab", "c d"]],
    [() => tw.string.substr(s, 1, 2), 'string[2]', ["Ab", " d"]],
    [() => tw.string.staticRegexReplace(s, '[a-c]', '_'), 'string[2]', [" A_", "_ d"]],
    [() => tw.string.stringSplit(s, ' ').values, 'string[3]', ["Ab", "c", "d"]],
    [() => tw.string.stringToHashBucketFast(s, 100), 'int64[2]', "75 94"],
  ],
};

const sourceOf = (call: Case[0]): string =>
  String(call)
    .replace(/^\(\) => |__vi\w+\.|tw\./g, '')
    .replace(/\s+/g, ' ');

describe.each(MODES)('%s', (_, wrap) => {
  describe.each(Object.entries(FAMILIES))('%s', (_, cases) => {
    test.each(cases.map((row) => [sourceOf(row[0]), ...row] as const))('%s', (_, call, spec, elements) => {
      const result = wrap(call)();
      expect(`${result.dtype}${result.shape}`).toBe(spec);
      if (Array.isArray(elements)) return expect(result.data()).toEqual(elements);
      const close = (value: number): unknown =>
        expect.closeTo(value, 4.5 - Math.log10(Math.max(1, Math.abs(value))));
      expect(Array.from(result.data() as Float32Array, Number)).toEqual(
        elements.split(' ').map(Number).map(close),
      );
    });
  });

  test('executeOp runs any op, and gives plain data the dtype that the signature asks for', () => {
    const run = wrap((x: Tensor) => [
      ...tw.executeOp('TopKV2', [x, 2]),
      ...tw.executeOp('ConcatV2', [x, [1], 0]),
      ...tw.executeOp('Pack', [1, 2], { T: 'int64' }),
    ]);
    expect(plain(run(n))).toEqual([
      [7, 2],
      [0, 2],
      [7, -7, 2, 1],
      [1n, 2n],
    ]);
  });

  test('a number that the other operand cannot hold is refused, as are mixed dtypes', () => {
    expectError(
      wrap(() => tw.add(n, 0.5)),
      'INVALID_ARGUMENT',
      /AddV2: input "y".*int32.*0\.5/,
    );
    expectError(
      wrap(() => tw.add(n, v)),
      'INVALID_ARGUMENT',
      /must be int32.*got float32/,
    );
    expectError(
      wrap(() => tw.neg(undefined as never)),
      'INVALID_ARGUMENT',
      /Neg: input "x".*undefined/,
    );
    expectError(
      wrap(() => tw.executeOp('Nothing', [v])),
      'NOT_FOUND',
      'Nothing',
    );
  });

  test('labels of another shape than the predictions are refused', () => {
    expectError(
      wrap(() => tw.losses.meanSquaredError(v, tw.expandDims(v, 1))),
      'INVALID_ARGUMENT',
      '[3] and [3,1]',
    );
  });

  test('a random op repeats itself with a seed, and never without', () => {
    const draw = wrap(() => [
      tw.randomNormal([8], 0, 1, 'float32', 1),
      tw.randomNormal([8]),
      tw.randomNormal([8]),
    ]);
    const [first, second] = [draw(), draw()].map(plain) as number[][][];
    expect(second[0]).toEqual(first[0]);
    expect(second[1]).not.toEqual(first[1]);
    expect(first[2]).not.toEqual(first[1]);
  });

  test('a seed may be a tensor', () => {
    const draw = wrap((step: Tensor) => tw.randomUniform([4], 0, 1, 'float32', step));
    expect(draw(int(7)).array()).toEqual(tw.randomUniform([4], 0, 1, 'float32', 7).array());
    expect(draw(int(8)).array()).not.toEqual(draw(int(7)).array());
  });

  test('ops chain with pipe', () => {
    expect(wrap((x: Tensor) => x.pipe(tw.mul, 4).pipe(tw.relu))(v).array()).toEqual([1, 0, 3]);
  });
});

test('every op function has a case', () => {
  const source = Object.values(FAMILIES)
    .flat()
    .map(([call]) => String(call))
    .join();
  const functions = [OPS, OPS.image, OPS.linalg, OPS.losses, OPS.string].flatMap((family) =>
    Object.entries(family).flatMap(([name, value]) => (typeof value === 'function' ? name : [])),
  );
  // It works only in a hand-built graph, and is tested there.
  expect(functions.filter((name) => !new RegExp(`\\.${name}\\b`).test(source))).toEqual(['placeholder']);
});

test.each<[string, (x: Tensor) => Tensor]>([
  ['sum', (x) => tw.sum(x)],
  ['transpose', (x) => tw.transpose(x)],
  ['matMul', (x) => tw.matMul(x, x, true)],
  ['logSumExp', (x) => tw.logSumExp(x, -1)],
  ['sort', (x) => tw.sort(x)],
  ['rfft', (x) => tw.irfft(tw.rfft(x))],
  ['dropout', (x) => tw.dropout(x, 0.5, null, 1)],
  ['softmaxCrossEntropy', (x) => tw.losses.softmaxCrossEntropy(hot, x, null, 0.1)],
])('%s works on a traced tensor of unknown rank', (_, fn) => {
  expect(
    tw
      .function(fn, { inputSignature: [tensorSpec(null)] })(m)
      .array(),
  ).toEqual(fn(m).array());
});
