// Operators that call subgraphs.
import type { GraphTensor } from '@tensorweave/graph-core';
import type { Held, Operands } from '../convert/operands.js';
import { type Rules, rule } from '../convert/rule.js';
import { int32, unused } from '../file/flatbuffer.js';
import { type Body, conditional, loop } from '../graph/control-flow.js';

const argumentsOf = (x: Operands, first = 0): GraphTensor[] =>
  x.all.slice(first).map((input) => x.stored(input));

const resultsOf = (x: Operands, results: readonly GraphTensor[]): Held[] =>
  results.map((result, output) => x.fromStored(result, output));

/** To TensorFlow, any vector that has elements is true. */
const withScalarResult = (test: Body): Body => ({
  ...test,
  outputs: test.outputs.map((result) => test.builder.op('Reshape', [result, []])),
});

export const CONTROL: Rules = {
  CALL_ONCE: rule([], (_, x) => {
    x.callees.initializer(x.options({ subgraph: int32 }).subgraph);
    return [];
  }),
  IF: rule(['If', 'StatelessIf'], (b, x) => {
    const { ifTrue, ifFalse } = x.options({ ifTrue: int32, ifFalse: int32 });
    const branches = [x.callees.body(ifTrue), x.callees.body(ifFalse)] as const;
    return resultsOf(x, conditional(b, x.scalar(0), argumentsOf(x, 1), branches));
  }),
  STABLEHLO_COMPOSITE: rule([], (_, x) =>
    resultsOf(
      x,
      x.callees.inline(x.options({ name: unused, decomposition: int32 }).decomposition, argumentsOf(x)),
    ),
  ),
  WHILE: rule(['While', 'StatelessWhile'], (b, x) => {
    const { test, body } = x.options({ test: int32, body: int32 });
    return resultsOf(
      x,
      loop(b, argumentsOf(x), withScalarResult(x.callees.body(test)), x.callees.body(body)),
    );
  }),
};
