// Measures where a run spends its time.
import { invalidArgument } from '@tensorweave/tensor';
import { type Recorder, startRun, within } from './execute/run.js';

export interface OpTiming {
  /** Ops that were fused into one kernel are joined: `Conv2D+BiasAdd+Relu`. */
  readonly op: string;
  /** The name of the engine, such as `wasm`; or `reference` for what ran on a plain kernel. */
  readonly backend: string;
  readonly calls: number;
  readonly milliseconds: number;
}

export interface NodeTiming extends OpTiming {
  /** The node's name; for fused nodes, that of the first. Empty for an eager op. */
  readonly name: string;
}

export interface Profile<Result> {
  readonly result: Result;
  /** The whole call, with planning and copying, which no node accounts for. */
  readonly milliseconds: number;
  /** Slowest first. */
  readonly nodes: readonly NodeTiming[];
  readonly ops: readonly OpTiming[];
}

function addTo<Timing extends OpTiming>(totals: Map<string, Timing>, key: string, timing: Timing): void {
  const { calls = 0, milliseconds = 0 } = totals.get(key) ?? {};
  totals.set(key, {
    ...timing,
    calls: calls + timing.calls,
    milliseconds: milliseconds + timing.milliseconds,
  });
}

const slowestFirst = <Timing extends OpTiming>(totals: Map<string, Timing>): Timing[] =>
  [...totals.values()].sort((a, b) => b.milliseconds - a.milliseconds);

/**
 * Calls `run`, and times every kernel that it causes to run: in models, sessions, traced functions and eager ops.
 * Call it once beforehand, to leave planning out.
 *
 * @example console.table(profile(() => model.signatures.serving_default({ x })).ops)
 */
export function profile<Result>(run: () => Result): Profile<Result> {
  if (typeof run !== 'function') throw invalidArgument(`profile() takes a function, got ${String(run)}`);
  const outer = startRun();
  const { recorder, finish } = startProfile(outer.recorder);
  const result = within({ ...outer, recorder }, run);
  if (result instanceof Promise)
    throw invalidArgument('profile() takes a synchronous function; await loading outside it');
  return finish(result);
}

/** Adds up what `recorder` hears, and passes it on to `outer`. */
export function startProfile(outer?: Recorder): {
  recorder: Recorder;
  finish<Result>(result: Result): Profile<Result>;
} {
  const nodes = new Map<string, NodeTiming>();
  const ops = new Map<string, OpTiming>();
  const start = performance.now();
  return {
    recorder(timed, backend, milliseconds) {
      outer?.(timed, backend, milliseconds);
      const op = [...new Set(timed.map((node) => node.op))].join('+');
      const name = timed[0]?.name ?? '';
      addTo(nodes, `${backend} ${op} ${name}`, { name, op, backend, calls: 1, milliseconds });
      addTo(ops, `${backend} ${op}`, { op, backend, calls: 1, milliseconds });
    },
    finish: (result) => ({
      result,
      milliseconds: performance.now() - start,
      nodes: slowestFirst(nodes),
      ops: slowestFirst(ops),
    }),
  };
}
