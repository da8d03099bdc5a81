// Checked by the compiler: wherever a graph is given, it can be passed on as a Graph.
import type { Graph, GraphFunction, GraphTensor, Operation } from '@tensorweave/graph-core';
import type { BareGraph } from '@tensorweave/graph-core/bare';
import { expectTypeOf } from 'vitest';

expectTypeOf<BareGraph>().toExtend<Graph>();
expectTypeOf<(Operation | GraphTensor | GraphFunction)['graph']>().toExtend<Graph>();
