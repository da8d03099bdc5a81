// Random programs of ops, variables, conditionals, loops and nested functions give the same results, and leave their
// variables in the same state, eagerly and traced, on both backends.
import fc from 'fast-check';
import * as tw from 'tensorweave';
import { expect, test } from 'vitest';

/** Every value is a matrix of this size, which is large enough for the WebAssembly kernels. */
const SIZE = 16;
const VARIABLE_COUNT = 3;

/** Each keeps values in about [-2, 2], and magnifies no rounding error, so that one tolerance fits any program. */
const OPS: Record<string, (a: tw.Tensor, b: tw.Tensor) => tw.Tensor> = {
  average: (a, b) => tw.mul(tw.add(a, b), 0.5),
  difference: (a, b) => tw.tanh(tw.div(tw.sub(a, b), 2)),
  product: (a, b) => tw.mul(tw.sigmoid(a), tw.sin(b)),
  maximum: (a, b) => tw.maximum(a, tw.neg(b)),
  dense: (a, b) => tw.relu(tw.div(tw.matMul(a, tw.tanh(b), false, true), SIZE)),
  centre: (a, b) => tw.mul(tw.sub(a, tw.mean(b, 0)), 0.5),
  softmax: (a) => tw.softmax(a),
  transpose: (a) => tw.transpose(a),
  halves: (a, b) => tw.concat([tw.slice(a, SIZE / 2), tw.slice(b, 0, SIZE / 2)]),
  constant: (a) => tw.cos(tw.fill(tw.shape(a), 0.25)),
  random: (a) => tw.mul(a, tw.randomUniform(tw.shape(a), -1, 1, 'float32', 5)),
};

/** A statement adds one value to those in scope. Numbers pick among the values or variables in scope. */
type Statement =
  | { kind: 'op'; op: string; a: number; b: number }
  | { kind: 'read'; variable: number }
  | { kind: 'assign' | 'assignAdd' | 'assignSub'; variable: number; a: number }
  | { kind: 'cond'; modulus: number; onTrue: Block; onFalse: Block }
  | { kind: 'loop'; a: number; limit: number; body: Block }
  | { kind: 'call'; a: number; passed: number[]; body: Block };
type Block = Statement[];

const pick = fc.nat(7);

function blocks(depth: number): fc.Arbitrary<Block> {
  const kind = <Kind extends string>(...kinds: Kind[]): fc.Arbitrary<Kind> => fc.constantFrom(...kinds);
  const record = <Fields>(
    fields: { [Key in keyof Fields]: fc.Arbitrary<Fields[Key]> },
  ): fc.Arbitrary<Fields> => fc.record(fields) as fc.Arbitrary<Fields>;
  const statements: fc.Arbitrary<Statement>[] = [
    record({ kind: kind('op'), op: kind(...Object.keys(OPS)), a: pick, b: pick }),
    record({ kind: kind('read'), variable: pick }),
    record({ kind: kind('assign', 'assignAdd', 'assignSub'), variable: pick, a: pick }),
  ];
  if (depth > 0) {
    const body = blocks(depth - 1);
    statements.push(
      statements[0],
      record({ kind: kind('cond'), modulus: fc.integer({ min: 1, max: 3 }), onTrue: body, onFalse: body }),
      record({ kind: kind('loop'), a: pick, limit: fc.integer({ min: 1, max: 4 }), body }),
      record({ kind: kind('call'), a: pick, passed: fc.array(pick, { maxLength: 3 }), body }),
    );
  }
  return fc.array(fc.oneof(...statements), { minLength: 1, maxLength: 3 + depth });
}

interface Scope {
  readonly values: readonly tw.Tensor[];
  readonly variables: readonly tw.Variable[];
  /** An int32 that steers conditionals and loops. A float could round to either side of a threshold. */
  readonly steer: tw.Tensor;
}

type Wrap = <F extends (...args: never[]) => unknown>(fn: F) => F;

/** Runs a block, and gives a mix of its last two values, so that some are used and some are not. */
function runBlock(block: Block, outer: Scope, wrap: Wrap): tw.Tensor {
  let { values } = outer;
  for (const statement of block) values = [runStatement(statement, { ...outer, values }, wrap), ...values];
  return OPS.average(values[0], values[1]);
}

function runStatement(statement: Statement, scope: Scope, wrap: Wrap): tw.Tensor {
  const { values, variables, steer } = scope;
  const value = (index: number): tw.Tensor => values[index % values.length];
  const variable = (index: number): tw.Variable => variables[index % variables.length];
  switch (statement.kind) {
    case 'op':
      return OPS[statement.op](value(statement.a), value(statement.b));
    case 'read':
      return tw.tanh(variable(statement.variable));
    case 'cond':
      return tw.cond(
        tw.equal(tw.mod(steer, statement.modulus), 0),
        () => runBlock(statement.onTrue, scope, wrap),
        () => runBlock(statement.onFalse, scope, wrap),
      );
    case 'loop':
      return tw.whileLoop(
        (i) => tw.less(i, tw.mod(steer, statement.limit)),
        (i, state) => [
          tw.add(i, 1),
          runBlock(statement.body, { variables, values: [state, ...values], steer: tw.add(steer, i) }, wrap),
        ],
        [tw.scalar(0, 'int32'), value(statement.a)],
      )[1];
    case 'call':
      // The callee reaches variables both as arguments, perhaps one several times, and by closing over them.
      return wrap((x: tw.Tensor, passed: tw.Variable[]) =>
        runBlock(
          statement.body,
          { steer, values: [x, ...values], variables: [...passed, ...variables] },
          wrap,
        ),
      )(value(statement.a), statement.passed.map(variable));
    default:
      variable(statement.variable)[statement.kind](tw.mul(value(statement.a), 0.5));
      return value(statement.a);
  }
}

const matrix = (seed: number): tw.Tensor => tw.randomUniform([SIZE, SIZE], -1, 1, 'float32', seed);

/** Calls the program several times, which reuses its trace, and gives each result and then each variable. */
function outcome(program: Block, backend: tw.Backend, wrap: Wrap): Float32Array {
  return tw.withContext(new tw.ImmediateContext({ backend }), () => {
    const variables = Array.from({ length: VARIABLE_COUNT }, (_, i) => new tw.Variable(matrix(i)));
    const captured = matrix(10);
    const main = wrap((x: tw.Tensor, steer: tw.Tensor, passed: tw.Variable) =>
      runBlock(program, { values: [x, captured], variables: [passed, ...variables], steer }, wrap),
    );
    const results = [6, 7, 11].map((steer, i) =>
      main(matrix(steer), tw.scalar(steer, 'int32'), variables[i]),
    );
    return tw.stack([...results, ...variables]).data('float32');
  });
}

function worstDifference(actual: Float32Array, expected: Float32Array): number {
  return expected.reduce(
    (worst, value, i) => Math.max(worst, Math.abs(actual[i] - value) / (1 + Math.abs(value))),
    0,
  );
}

test('random programs give the same results eagerly and traced, on both backends', () => {
  const eagerly: Wrap = (fn) => fn;
  const traced: Wrap = (fn) => tw.function(fn);
  const property = fc.property(blocks(3), (program) => {
    const expected = outcome(program, 'reference', eagerly);
    expect(worstDifference(outcome(program, 'reference', traced), expected)).toBe(0);
    expect(worstDifference(outcome(program, 'wasm', eagerly), expected)).toBeLessThan(1e-5);
    expect(worstDifference(outcome(program, 'wasm', traced), expected)).toBeLessThan(1e-5);
  });
  fc.assert(property, { seed: 5, numRuns: 60 });
});
