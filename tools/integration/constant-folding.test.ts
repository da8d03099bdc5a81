// Which graphs fold constants with the runtime's kernels. No import decides it.
import * as core from '@tensorweave/graph-core';
import { evaluateConstantOp } from '@tensorweave/runtime';
import * as tw from 'tensorweave';
import { expect, onTestFinished, test } from 'vitest';

/** Adds `Fill(Cast(Sqrt([9])))`, whose shape is [3] with kernels and [?] without. */
function addFill(graph) {
  const add = (type, inputs, attrs) => graph.createOp(type, inputs, { attrs }).outputs[0];
  const nine = add('Const', [], { value: tw.tensor([9]) });
  const dims = add('Cast', [add('Sqrt', [nine])], { DstT: 'int32' });
  return add('Fill', [dims, add('Const', [], { value: tw.tensor(0) })]);
}

/** A graph with the Fill both in itself and in the function `fill`. */
function source() {
  const [graph, body] = [new core.Graph(), new core.Graph()];
  graph.addFunction(core.createFunction('fill', body, { outputs: [addFill(body)] }));
  addFill(graph);
  graph.createOp('fill');
  return graph;
}

const sizesIn = (graph) =>
  [graph.getTensor('Fill'), graph.getTensor('fill'), graph.getFunction('fill').outputs[0]].map(
    ({ shape }) => shape.dims[0],
  );

test.each([
  ["graph-core's Graph", () => new core.Graph(), null],
  ["graph-core's Graph with the kernels", () => new core.Graph({ evaluator: evaluateConstantOp }), 3],
  ["the umbrella's Graph", () => new tw.Graph(), 3],
  ["the umbrella's Graph with no evaluator", () => new tw.Graph({ evaluator: null }), null],
  ["a session's graph", () => new tw.Session(new core.Graph()).graph, 3],
  [
    "a session's graph with no evaluator",
    () => new tw.Session(new tw.Graph({ evaluator: null })).graph,
    null,
  ],
])('%s', (_, create, size) => {
  expect(addFill(create()).shape.dims).toEqual([size]);
});

test.each([
  ["graph-core's importGraphDef", (graph) => core.importGraphDef(core.exportGraphDef(graph)), null],
  ['importGraphDef', (graph) => tw.importGraphDef(tw.exportGraphDef(graph)), 3],
  ['importMetaGraph', (graph) => tw.importMetaGraph(tw.exportMetaGraph(graph)), 3],
  [
    'an import with no evaluator',
    (graph) => tw.importGraphDef(tw.toGraphDef(graph), { evaluator: null }),
    null,
  ],
  ['loadModel', async (graph) => (await tw.loadModel(tw.exportGraphDef(graph))).graph, 3],
])('%s treats calls and function bodies alike', async (_, read, size) => {
  expect(sizesIn(await read(source()))).toEqual([size, size, size]);
});

test('a trace folds', () => {
  const traced = tw.function((x) => tw.tensor(addFill(x.graph).dims));
  expect(traced(tw.tensor(0)).array()).toEqual([3]);
});

test("the umbrella's tryEvaluateConstant folds in any graph that allows it", () => {
  const valueIn = (graph, { tryEvaluateConstant }) => tryEvaluateConstant(addFill(graph))?.array();
  expect(valueIn(new core.Graph(), core)).toBeUndefined();
  expect(valueIn(new core.Graph(), tw)).toEqual([0, 0, 0]);
  expect(valueIn(new tw.Graph({ evaluator: null }), tw)).toBeUndefined();
});

test('setConstantEvaluator replaces the kernels, but not the option, until it is undone', () => {
  const fills = [new tw.Graph(), new tw.Graph({ evaluator: evaluateConstantOp })].map(addFill);
  const sizes = () => fills.map(({ shape }) => shape.dims[0]);
  expect(sizes()).toEqual([3, 3]);
  const previous = core.setConstantEvaluator(() => undefined);
  onTestFinished(() => void core.setConstantEvaluator(previous));
  expect(sizes()).toEqual([null, 3]);
  core.setConstantEvaluator(previous);
  expect(sizes()).toEqual([3, 3]);
});

test('a graph of either package is an instance of either Graph', () => {
  class Mine extends tw.Graph {}
  expect(new core.Graph()).toBeInstanceOf(tw.Graph);
  expect(new Mine()).toBeInstanceOf(core.Graph);
  expect(new tw.Graph()).not.toBeInstanceOf(Mine);
});

test("the umbrella's importers read the text format", () => {
  const text = 'node { name: "a" op: "NoOp" }';
  for (const graph of [tw.importGraphDef(text), tw.importMetaGraph(`graph_def { ${text} }`)])
    expect(graph.operations.map(({ name }) => name)).toEqual(['a']);
});
