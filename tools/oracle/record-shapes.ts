// Records what TensorFlow infers for the ops that have only a shape function: `npm run record:shapes`.
import { writeFileSync } from 'node:fs';
import { toGraphDef } from '@tensorweave/graph-core';
import { GraphDef } from '@tensorweave/protos';
import { buildShapeCase, CASES, labelOf, RECORDED_SHAPES } from '../integration/shape-only/cases.js';
import { askTensorFlow } from './ask.js';
import { type Inferred, toBase64 } from './recorded.js';

/** TensorFlow takes these only in a graph from before it removed them. */
const REMOVED =
  /^(Random(Poisson|Crop)|MatrixExponential|StatefulStandardNormal|QuantizeAndDequantize|AudioSummary|\w*(Record|Identity|Line)Reader)$/;
const OLD = { versions: { producer: 7, minConsumer: 0, badConsumers: [] } };

const cases = CASES.map(buildShapeCase).map(({ graph, type, name, outputCount }) => ({
  graph: toBase64(GraphDef.encode({ ...toGraphDef(graph), ...(REMOVED.test(type) && OLD) }).finish()),
  fetches: Array.from({ length: outputCount }, (_, index) => `${name}:${index}`),
}));
const answers = askTensorFlow<{ inferred?: Inferred[]; error?: string; message?: string }[]>({
  ask: 'cases',
  cases,
});

const lines = answers.map(({ inferred, error, message }, i) => {
  // A case that is refused by mistake tests nothing, so each refusal is shown.
  if (error) console.log(`${labelOf(CASES[i])}\n    ${error}: ${message?.slice(0, 200)}`);
  return `${JSON.stringify(labelOf(CASES[i]))}: ${JSON.stringify(error ?? inferred?.map(({ shape }) => shape))}`;
});
writeFileSync(RECORDED_SHAPES, `{\n${lines.join(',\n')}\n}\n`);
