// Checks that editing 100,000 ops one by one, and the passes over as many, take linear time. Run it with
// `npm run scale:edits`.
import assert from 'node:assert/strict';
import { Graph, type GraphTensor, type Operation, optimizeGraph } from 'tensorweave';

const SIZE = 100_000;
/** How much more ten times the ops may cost. A quadratic edit would cost a hundred times more. */
const MAX_GROWTH = 25;

/** `size` ops, each of which `add` makes from the placeholder and the op before it. */
function build(size: number, add: (x: GraphTensor, last: Operation) => Operation): Operation[] {
  const x = new Graph().createOp('Placeholder', [], { attrs: { dtype: 'float32', shape: [2] } });
  const ops = [x];
  while (ops.length <= size) ops.push(add(x.outputs[0], ops[ops.length - 1]));
  for (const op of ops) void op.outputs[0]?.shape;
  return ops.slice(1);
}

const chain = (size: number, type = 'Neg') => build(size, (x, last) => x.graph.createOp(type, last.outputs));
const readers = (size: number) => build(size, (x) => x.graph.createOp('Neg', [x]));
const waiters = (size: number) => build(size, (x) => x.graph.createOp('NoOp', [], { controlInputs: [x] }));

function removeAll(ops: readonly Operation[]): void {
  for (const op of ops) op.graph.remove(op);
  assert.equal(ops[0].graph.operationCount, 1);
}

function replaceAll(ops: readonly Operation[]): void {
  for (const op of ops) {
    op.outputs[0].replaceAllUsesWith(op.graph.createOp('Abs', op.inputs).outputs[0]);
    op.graph.remove(op);
  }
}

function insertBefore(ops: readonly Operation[]): void {
  const last = ops[ops.length - 1];
  for (const _ of ops) last.updateInput(0, last.graph.createOp('Abs', last.inputs).outputs[0]);
}

const CASES: [title: string, make: (size: number) => Operation[], edit: (ops: Operation[]) => unknown][] = [
  ['remove a chain from its end', chain, (ops) => removeAll(ops.reverse())],
  ['remove the readers of one tensor', readers, removeAll],
  ['remove those that wait for one op', waiters, removeAll],
  ['rename', chain, (ops) => ops.map((op) => op.rename(`new/${op.name}`))],
  ['replace a chain from its start', chain, replaceAll],
  ['replace a chain from its end', chain, (ops) => replaceAll(ops.reverse())],
  ['insert before one op', chain, insertBefore],
  [
    'optimize a chain of identities',
    (size) => chain(size, 'Identity'),
    ([{ graph }]) => optimizeGraph(graph),
  ],
  [
    'merge the readers of one tensor',
    (size) => {
      const ops = readers(size);
      for (const op of ops) op.graph.createOp('Abs', op.outputs);
      return ops;
    },
    ([{ graph }]) => optimizeGraph(graph),
  ],
];

for (const [title, make, edit] of CASES) {
  // The first run warms up the compiler. Processor time is disturbed less by a busy machine than the clock is.
  const [, small, large] = [SIZE / 10, SIZE / 10, SIZE].map((size) => {
    const ops = make(size);
    const start = process.cpuUsage();
    edit(ops);
    const { user, system } = process.cpuUsage(start);
    return (user + system) / 1000;
  });
  const isLinear = large <= MAX_GROWTH * small;
  const figures = [small, large].map((ms) => `${ms.toFixed(0).padStart(7)} ms`).join('');
  console.log(
    `${(isLinear ? 'ok' : 'FAIL').padEnd(5)}${title.padEnd(36)}${figures}  x${(large / small).toFixed(1)}`,
  );
  if (!isLinear) process.exitCode = 1;
}
