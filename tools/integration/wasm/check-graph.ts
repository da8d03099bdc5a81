// Runs one random graph on a back end, and throws if it differs from the reference.
import type { Engine } from '@tensorweave/compiler';
import { Session } from '@tensorweave/runtime';
import type { Tensor } from '@tensorweave/tensor';
import { type RegionValue, supports } from '@tensorweave/wasm';
import type { GeneratingBackend } from './backends.js';
import { mismatch } from './random-graph.js';
import { randomGraph } from './random-ops.js';

const isEmpty = ({ dtype, dims, constant }: RegionValue): boolean =>
  !(constant && dtype === 'int32') && dims.includes(0);

/** Gives the ops that were compiled. */
export function checkRandomGraph(
  seed: number,
  threads: number,
  { label, backend }: GeneratingBackend,
): string[] {
  const g = randomGraph(seed);
  const outputs = g.chooseOutputs();
  const check = (how: string, results: Tensor[]): void => {
    const fault = results.map((result, i) => mismatch(result, outputs[i])).find(Boolean);
    if (fault) throw new Error(`graph ${seed} on ${label}, ${how}: ${fault}\n${g}`);
  };

  const feeds = Object.fromEntries(g.feeds.map(({ symbol, expected }) => [symbol.name, expected]));
  const session = new Session(g.graph, { backend, threads });
  check(
    'in a session',
    session.run(
      outputs.map(({ symbol }) => symbol),
      { feeds },
    ),
  );

  // A session leaves small work to the plain kernels, so the whole graph is also compiled regardless.
  if (g.nodes.some(({ inputs, outputs }) => [...inputs, outputs[0]].some(isEmpty))) return [];
  const declined = g.nodes.find((node) => !supports(node));
  if (declined) throw new Error(`graph ${seed}: ${declined.name} is left to a plain kernel\n${g}`);
  const compiled = (backend({ threads }) as Engine).compile(g.region(outputs));
  check('as one region', compiled.run(g.feeds.map(({ expected }) => expected)));
  return g.nodes.map(({ op }) => op);
}
