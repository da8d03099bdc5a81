import {
  ancestorsOf,
  BareGraph,
  createFunction,
  currentName,
  exportGraphDef,
  exportGraphDefText,
  exportMetaGraph,
  extractSubgraph,
  Graph,
  importGraphDef,
  importMetaGraph,
  knownShape,
  memoizeByFunction,
  toGraphDef,
} from '@tensorweave/graph-core';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { apply, constant, define, expectError, placeholder, variable } from './support.js';

const names = (items) => items.map(({ name }) => name);
const reimport = (graph) => importGraphDef(exportGraphDef(graph));
const call = (fn, x) => apply('PartitionedCall', [x], { f: fn, Tout: ['float32'] });

/** x → Neg → Exp → Abs */
function chain() {
  const graph = new Graph();
  const x = placeholder(graph, [2]);
  const neg = apply('Neg', [x]);
  const exp = apply('Exp', [neg]);
  return { graph, x, neg, exp, abs: apply('Abs', [exp]) };
}

/** A graph that calls `outer`, which calls `inner`. */
function nested(imported) {
  const inner = define('inner', ['float32'], (x) => [apply('Neg', [x])]);
  const outer = define('outer', ['float32'], (x) => [call(inner, x)]);
  const { graph } = call(outer, placeholder(new Graph(), [2]));
  return imported ? reimport(graph) : graph;
}

describe.each([
  ['built', (graph) => graph],
  ['imported', reimport],
  ['cloned', (graph) => graph.clone()],
])('a %s graph refuses', (_, from) => {
  test.each([
    (op) => (op.name = 'a'),
    (op) => (op.graph = new Graph()),
    (op) => (op.type = 'Neg'),
    (op) => (op.inputs[0] = op.outputs[0]),
    (op) => op.inputs.pop(),
    (op) => op.outputs.pop(),
    (op) => op.controlInputs.push(op),
    (op) => (op.attrs.T = 'int32'),
    (op) => op.attrs.squeeze_dims.push(1),
    (op) => (op.outputs[0].dtype = 'int32'),
    (op) => (op.outputs[0].op = op),
    (op) => (op.outputs[0].index = 1),
    (op) => op.graph.operations.reverse(),
    (op) => op.graph.getFunction('inner').outputs.pop(),
  ])('%s', (corrupt) => {
    const graph = nested(false);
    const x = graph.getTensor('x');
    graph.createOp('Squeeze', [x], { attrs: { squeeze_dims: [] }, controlInputs: [x] });
    expect(() => corrupt(from(graph).getOperation('Squeeze'))).toThrow(TypeError);
  });
});

describe('cycles', () => {
  test('an op can neither read nor wait for itself, nor wait for what it leads to', () => {
    const { neg, abs } = chain();
    expectError(() => neg.op.updateInput(0, neg), 'INVALID_ARGUMENT', '"Neg" needs "Neg"');
    expectError(() => neg.op.addControlInput(neg), 'INVALID_ARGUMENT', '"Neg" needs "Neg"');
    expectError(() => neg.op.addControlInput(abs), 'INVALID_ARGUMENT', '"Abs" needs "Exp" needs "Neg"');
  });

  test('one that updateInput closed stops an export and fails validation, until it is opened', () => {
    const { graph, x, neg, exp, abs } = chain();
    neg.op.updateInput(0, exp);
    for (const check of [() => exportGraphDef(graph), () => graph.validate()])
      expectError(check, 'INVALID_ARGUMENT', '"Neg" needs "Exp" needs "Neg"');
    neg.op.updateInput(0, x);
    graph.validate();
    expectError(() => x.op.addControlInput(abs), 'INVALID_ARGUMENT', 'illegal cycle');
  });

  test('they are still found after thousands of insertions at one place', () => {
    const { x, abs } = chain();
    for (let i = 0; i < 3000; i++) abs.op.updateInput(0, apply('Neg', [abs.op.inputs[0]]));
    for (const op of ancestorsOf([abs.op]))
      expect(op.rank).toBeGreaterThan(op.inputs[0]?.op.rank ?? -Infinity);
    expectError(() => x.op.addControlInput(abs), 'INVALID_ARGUMENT', 'illegal cycle');
  });
});

describe('replaceAllUsesWith', () => {
  test('moves the readers and their shapes', () => {
    const { graph, x, abs } = chain();
    const square = apply('Mul', [x, x]);
    expect(abs.shape.dims).toEqual([2]);
    const z = placeholder(graph, [7]);
    x.replaceAllUsesWith(z);
    expect([x.consumers, names(z.consumers), abs.shape.dims]).toEqual([[], ['Neg', 'Mul'], [7]]);
    expect(names(square.op.inputs)).toEqual([z.name, z.name]);
  });

  test('refuses a cycle or a dtype and changes nothing, and spares `except`', () => {
    const { graph, neg, exp } = chain();
    const relu = apply('Relu', [neg]);
    const [tanh, integer] = [apply('Tanh', [relu]), constant(graph, 1)];
    const before = exportGraphDefText(graph);
    expectError(() => neg.replaceAllUsesWith(tanh), 'INVALID_ARGUMENT', '"Tanh" needs "Relu" needs "Tanh"');
    expectError(() => neg.replaceAllUsesWith(integer), 'INVALID_ARGUMENT', 'uses of "Neg:0"', 'int32');
    expect(exportGraphDefText(graph)).toBe(before);
    neg.replaceAllUsesWith(tanh, { except: [relu.op] });
    expect(names([relu.op.inputs[0], exp.op.inputs[0]])).toEqual(['Neg:0', 'Tanh:0']);
  });

  test.each([false, true])("changes a function's result (imported: %s)", (imported) => {
    const graph = nested(imported);
    const y = graph.getTensor('PartitionedCall');
    expect(y.shape.dims).toEqual([2]);
    const inner = graph.getFunction('inner');
    const [[x], [old]] = [inner.inputs, inner.outputs];
    expectError(() => inner.graph.remove(old.op), 'FAILED_PRECONDITION', 'function "inner"');
    old.replaceAllUsesWith(apply('Pack', [x, x]));
    inner.graph.remove(old.op);
    expect([y.shape.dims, reimport(graph).getTensor(y.name).shape.dims]).toEqual([
      [2, 2],
      [2, 2],
    ]);
  });
});

describe('rename', () => {
  test('keeps the order, and takes colocations and collections along', () => {
    const { graph, neg, exp } = chain();
    for (const { op } of [neg, exp]) op.setAttr('_class', ['loc:@Neg']);
    graph.addToCollection('kept', neg);
    const copy = importMetaGraph(exportMetaGraph(graph));
    copy.getOperation('Neg').rename('minus');
    expect(names(copy.operations)).toEqual(['x', 'minus', 'Exp', 'Abs']);
    expect([copy.findOperation('Neg'), names(copy.getCollection('kept'))]).toEqual([undefined, ['minus:0']]);
    const classes = reimport(copy).operations.map((op) => op.getAttr('_class'));
    expect(classes).toEqual([undefined, ['loc:@minus'], ['loc:@minus'], undefined]);
  });

  test('refuses a name that is taken or malformed', () => {
    const { op } = chain().neg;
    expectError(() => op.rename('Exp'), 'INVALID_ARGUMENT', 'already has an op "Exp"');
    expectError(() => op.rename('a:0'), 'INVALID_ARGUMENT', '"a:0"');
  });

  test('currentName follows a name from a given version', () => {
    const { graph, neg, exp } = chain();
    neg.op.rename('old');
    exp.op.rename('Neg');
    const { version } = graph;
    exp.op.rename('new');
    expect([currentName(graph, 'Neg:0'), currentName(graph, 'Neg:0', version)]).toEqual(['old:0', 'new:0']);
  });

  test("in an imported body, a node may take a parameter's name, and a control output follows", () => {
    const body = new Graph();
    const x = placeholder(body, null);
    const [y, wait] = [apply('Neg', [x]), body.createOp('NoOp')];
    const built = new Graph();
    built.addFunction(createFunction('f', body, { inputs: [x], outputs: [y], controlOutputs: [wait] }));
    const graph = reimport(built);
    const { inputs, outputs, controlOutputs } = graph.getFunction('f');
    inputs[0].op.rename('first');
    outputs[0].op.rename('x');
    controlOutputs[0].rename('done');
    const copy = reimport(graph).getFunction('f');
    expect(names([...copy.inputs, ...copy.outputs, ...copy.controlOutputs])).toEqual([
      'x_1:0',
      'x:0',
      'done',
    ]);
  });
});

describe('remove and prune', () => {
  test('remove is refused while an op is read or waited for', () => {
    const { graph, exp, abs } = chain();
    const wait = graph.createOp('NoOp', [], { controlInputs: [abs] });
    expectError(() => graph.remove(exp.op), 'FAILED_PRECONDITION', 'Exp "Exp": it is used by Abs "Abs"');
    expectError(() => graph.remove([exp.op, abs.op]), 'FAILED_PRECONDITION', 'NoOp "NoOp"');
    wait.removeControlInput(abs);
    graph.remove([exp.op, abs.op]);
    expect(names(graph.operations)).toEqual(['x', 'Neg', 'NoOp']);
  });

  test('a removed op is forgotten everywhere, and cannot be used', () => {
    const { graph, x, exp, abs } = chain();
    x.op.setAttr('_class', ['loc:@Abs']);
    graph.addToCollection('kept', abs);
    const { version } = graph;
    graph.remove(abs.op);
    expect(graph.version).toBeGreaterThan(version);
    expect([exp.consumers, graph.getCollection('kept'), x.op.getAttr('_class')]).toEqual([[], [], undefined]);
    expect(apply('Abs', [x]).name).toBe('Abs:0');
    for (const use of [() => apply('Neg', [abs]), () => abs.op.updateInput(0, x), () => graph.remove(abs.op)])
      expectError(use, 'INVALID_ARGUMENT', 'has been removed');
  });

  test('prune keeps what is needed, TF1 loops included, and drops other loops and functions', () => {
    const graph = nested(true);
    const loop = (frame_name) => {
      const enter = apply('Enter', [graph.getTensor('x')], { frame_name });
      const merged = apply('Merge', [enter, enter]);
      merged.op.updateInput(1, apply('NextIteration', [merged]));
      return merged;
    };
    loop('kept');
    loop('dropped');
    const other = new Graph();
    other.copyOp(graph.getOperation('PartitionedCall'), [placeholder(other, [3])]);
    graph.prune(['Merge:0']);
    expect([names(graph.operations), graph.functionNames]).toEqual([
      ['x', 'Enter', 'Merge', 'NextIteration'],
      [],
    ]);
    expect(other.getFunction('outer').graph.getFunction('inner')?.name).toBe('inner');
    expectError(() => graph.prune(['absent']), 'NOT_FOUND', '"absent"');
  });
});

describe.each([false, true])('functions (imported: %s)', (imported) => {
  const packing = () => define('inner', ['float32'], (x) => [apply('Pack', [x, x])]);

  test('replaceFunction reaches nested callers, here and in no clone', () => {
    const graph = nested(imported);
    const [clone, outer, { version }] = [graph.clone(), graph.getFunction('outer'), graph];
    expect(graph.getTensor('PartitionedCall').shape.dims).toEqual([2]);
    graph.replaceFunction(packing());
    expect(graph.version).toBeGreaterThan(version);
    expect([graph, reimport(graph), clone].map((g) => g.getTensor('PartitionedCall').shape.rank)).toEqual([
      2, 2, 1,
    ]);
    expect(outer.graph.getFunction('inner').outputs[0].op.type).toBe('Neg');
  });

  test('replaceFunction refuses other dtypes and an unknown name', () => {
    const graph = nested(imported);
    const replace = (name, dtype) => () => graph.replaceFunction(define(name, [dtype], (x) => [x]));
    expectError(
      replace('inner', 'int32'),
      'INVALID_ARGUMENT',
      '(float32) to (float32)',
      '(int32) to (int32)',
    );
    expectError(replace('absent', 'int32'), 'NOT_FOUND', '"absent"');
  });

  test('removeFunction names the callers', () => {
    const graph = nested(imported);
    expectError(() => graph.removeFunction('outer'), 'FAILED_PRECONDITION', 'PartitionedCall');
    graph.remove(graph.getOperation('PartitionedCall'));
    expectError(() => graph.removeFunction('inner'), 'FAILED_PRECONDITION', 'function "outer"');
    graph.removeFunction('outer');
    expect(reimport(graph).functionNames).toEqual(['inner']);
  });

  test("a clone's bodies are its own, and a memo sees an edit of a callee", () => {
    const graph = nested(imported);
    graph.getFunction('inner').outputs[0].op.rename('first');
    const clone = graph.clone();
    expect(exportGraphDef(clone)).toEqual(exportGraphDef(graph));
    const resultName = memoizeByFunction((fn) => fn.graph.getFunction('inner').outputs[0].name);
    const resultNames = () => [graph, clone].map((g) => resultName(g.getFunction('outer')));
    expect(resultNames()).toEqual(['first:0', 'first:0']);
    clone.getFunction('inner').outputs[0].op.rename('second');
    expect(resultNames()).toEqual(['first:0', 'second:0']);
  });
});

test.each([
  ['a shape', ({ graph, x }) => apply('AddV2', [x, placeholder(graph, [3])]), 'AddV2 "AddV2"'],
  ['a function', ({ x }) => call('absent', x), 'no function "absent"'],
  ['a colocation', ({ x }) => x.op.setAttr('_class', ['loc:@absent']), '"loc:@absent"'],
])('validate finds a fault in %s', (_, spoil, message) => {
  const parts = chain();
  parts.graph.validate();
  spoil(parts);
  expect(() => parts.graph.validate()).toThrow(message);
});

test('a finalized graph refuses every edit, and its clone none', () => {
  const edits = [
    (graph) => graph.getTensor('x').replaceAllUsesWith(graph.getTensor('x')),
    (graph) => graph.getOperation('x').rename('y'),
    (graph) => graph.remove(graph.getOperation('PartitionedCall')),
    (graph) => graph.prune([]),
    (graph) => graph.replaceFunction(graph.getFunction('inner')),
  ];
  const graph = nested(false);
  graph.finalize();
  for (const edit of edits) {
    expectError(() => edit(graph), 'FAILED_PRECONDITION', 'finalized');
    edit(graph.clone());
  }
});

describe('extractSubgraph', () => {
  test('cuts at the inputs, and brings the functions', () => {
    const graph = nested(true);
    const exp = apply('Exp', [graph.getTensor('PartitionedCall')]);
    exp.op.setAttr('_class', ['loc:@x']);
    exp.op.addControlInput(exp.op.inputs[0]);
    const tail = extractSubgraph(graph, { inputs: ['PartitionedCall:0'], outputs: [exp] });
    tail.validate();
    expect([tail.operations.map(String), tail.functionNames, tail.getTensor('Exp').shape.dims]).toEqual([
      ['Placeholder "PartitionedCall"', 'Exp "Exp"'],
      [],
      [2],
    ]);
    const head = reimport(extractSubgraph(graph, { outputs: ['PartitionedCall'] }));
    expect([names(head.operations), head.functionNames]).toEqual([
      ['x', 'PartitionedCall'],
      graph.functionNames,
    ]);
  });

  test('names the placeholder of a later output after its index, and keeps handle data', () => {
    const graph = new Graph();
    const halves = graph.createOp('Unpack', [placeholder(graph, [2, 3])], { attrs: { num: 2 } }).outputs;
    const read = apply('ReadVariableOp', [variable(graph, [3])], { dtype: 'float32' });
    const sum = apply('AddN', [...halves, read]);
    const part = extractSubgraph(graph, { inputs: ['Unpack:1', 'VarHandleOp'], outputs: [sum] });
    expect(names(part.getOperation('AddN').inputs)).toEqual(['Unpack:0', 'Unpack_1:0', 'ReadVariableOp:0']);
    expect(part.getTensor(read.name).shape.dims).toEqual([3]);
  });

  test('refuses to cut off a TF1 variable that is assigned', () => {
    const graph = new Graph();
    const [ref] = graph.createOp('VariableV2', [], { attrs: { dtype: 'int32', shape: [] } }).outputs;
    const assigned = apply('Assign', [ref, constant(graph, 1)]);
    expect(() => extractSubgraph(graph, { inputs: [ref], outputs: [assigned] })).toThrow(
      'cannot cut at "VariableV2:0"',
    );
  });
});

test('any sequence of edits leaves a graph equal to its own export and import', () => {
  const leadsTo = (source, op) => ancestorsOf([op]).has(source);
  const hasUsers = (op) =>
    op.graph.operations.some(
      (o) => o.controlInputs.includes(op) || o.inputs.some((input) => input.op === op),
    );
  /** Each gives the edit, and whether a plain search says that it must be refused. */
  const edits = {
    add: (a, b) => [() => apply('ConcatV2', [a, b, constant(a.graph, 0)])],
    input: (a, _, n) => [() => placeholder(a.graph, [n % 4])],
    call: (a) => [
      () => call(a.graph.getFunction('f') ?? define('f', ['float32'], (x) => [apply('Neg', [x])]), a),
    ],
    ask: (a) => [() => a.shape],
    replace: (a, b) => [() => a.replaceAllUsesWith(b), a.consumers.some((op) => leadsTo(op, b.op))],
    rewire: (a, b) => [() => a.op.inputs.length > 0 && !leadsTo(a.op, b.op) && a.op.updateInput(0, b)],
    wait: (a, b) => [() => a.op.addControlInput(b), leadsTo(a.op, b.op)],
    stopWaiting: (a) => [() => a.op.removeControlInput(a.op.controlInputs[0] ?? a)],
    rename: ({ op }, _, n) => [
      () => op.rename(`n${n % 6}`),
      (op.graph.findOperation(`n${n % 6}`) ?? op) !== op,
    ],
    colocate: (a, b) => [() => a.op.setAttr('_class', [`loc:@${b.op.name}`])],
    collect: (a) => [() => a.graph.addToCollection('kept', a)],
    remove: ({ op }) => [() => op.graph.remove(op), hasUsers(op)],
    prune: (a, b, n) => [() => n % 4 === 0 && a.graph.prune([a, b])],
    clone: (a) => [() => a.graph.clone()],
    extract: (a, b, n) => [() => n % 4 === 0 && extractSubgraph(a.graph, { inputs: [a], outputs: [b] })],
    replaceFunction: ({ graph }) => [
      () =>
        graph.replaceFunction(
          define('f', ['float32'], (x) => [apply('ConcatV2', [x, x, constant(x.graph, 0)])]),
        ),
      !graph.getFunction('f'),
    ],
  };
  const summary = (graph) => ({
    ops: graph.operations.map((op) => [
      String(op),
      [op.controlConsumers, ...op.outputs.map((t) => t.consumers)].map((ops) => names(ops).sort()),
      op.outputs.map((output) => knownShape(output).dims),
    ]),
    kept: names(graph.getCollection('kept')),
    graphDef: toGraphDef(graph),
  });
  const kind = fc.constantFrom('add', 'add', 'input', ...Object.keys(edits));
  const steps = fc.array(fc.tuple(kind, fc.nat(), fc.nat(), fc.nat()), { minLength: 30, maxLength: 80 });
  const property = fc.property(steps, (actions) => {
    let graph = new Graph();
    for (const [action, a, b, n] of actions) {
      const tensors = graph.operations.map((op) => op.outputs[0]).filter(({ dtype }) => dtype === 'float32');
      if (tensors.length === 0) tensors.push(placeholder(graph, [1]));
      const [edit, isRefused] = edits[action](tensors[a % tensors.length], tensors[b % tensors.length], n);
      if (isRefused) expect(edit).toThrow(expect.objectContaining({ name: 'TensorweaveError' }));
      else {
        const result = edit();
        if (result instanceof BareGraph) graph = result;
      }
    }
    graph.validate();
    expect(summary(graph)).toEqual(summary(importMetaGraph(exportMetaGraph(graph))));
  });
  fc.assert(property, { seed: 1 });
});
