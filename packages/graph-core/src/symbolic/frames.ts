// Recovers the nesting of TF1's loops from Enter and Exit, so that each can be analyzed as a unit.
import { traitsOf } from '@tensorweave/op-defs';
import type { Operation } from '../operation.js';
import { isBackEdge } from '../order.js';
import { walkFrom } from '../walk.js';
import { add, type Expr, multiply, subtract, toExpr, unknown } from './expression.js';

/** A graph, or one of its loops. A loop's Enter ops belong to the frame around it, and its Exit ops to itself. */
export class Frame {
  /** Its ops and inner loops, each after those that it needs. */
  steps: (Operation | Frame)[] = [];
  readonly enters: Operation[] = [];
  readonly inner = new Map<unknown, Frame>();

  constructor(readonly parent?: Frame) {}
}

/** The trip count of the graph itself, all of whose ops run once. */
const NO_LOOP = /* @__PURE__ */ toExpr(0);

export const controlFlowOf = (op: Operation): string | undefined => traitsOf(op).controlFlow;

/** The ops that must run first in the same iteration. */
const sourcesOf = (op: Operation): Operation[] => [
  ...op.inputs.map((input) => input.op).filter((source) => !isBackEdge(source, op)),
  ...op.controlInputs,
];

/** Dependencies first. An illegal cycle is cut anywhere, which leaves an op with inputs of which nothing is known. */
function sorted<Step>(steps: Iterable<Step>, dependencies: (step: Step) => Step[]): Step[] {
  const done = new Set<Step>();
  const walk = {
    dependencies,
    isDone: (step: Step) => done.has(step),
    visit: (step: Step) => done.add(step),
    breakCycle: ([step]: readonly Step[]) => done.add(step),
  };
  for (const step of steps) walkFrom(step, walk);
  return [...done];
}

export function framesOf(ops: readonly Operation[]): Frame {
  const root = new Frame();
  const ordered = sorted(ops, sourcesOf);
  if (!ordered.some((op) => controlFlowOf(op) === 'Enter')) return Object.assign(root, { steps: ordered });

  const homes = new Map<Operation, Frame>();
  const destinations = new Map<Operation, Frame>();
  for (const op of ordered) {
    const frames = sourcesOf(op).map((source) => destinations.get(source) ?? root);
    const home = frames.find((frame) => frame !== root) ?? root;
    let destination = controlFlowOf(op) === 'Exit' ? (home.parent ?? root) : home;
    if (controlFlowOf(op) === 'Enter') {
      destination = home.inner.get(op.attrs.frame_name) ?? new Frame(home);
      if (destination.enters.push(op) === 1) home.steps.push(destination);
      home.inner.set(op.attrs.frame_name, destination);
    }
    home.steps.push(op);
    homes.set(op, home);
    destinations.set(op, destination);
  }

  const frames = [root];
  for (const frame of frames) {
    const asStep = (source: Operation): (Operation | Frame)[] => {
      const home = homes.get(source);
      return home === frame ? [source] : home?.parent === frame ? [home] : [];
    };
    frame.steps = sorted(frame.steps, (step) =>
      step instanceof Frame ? step.enters : sourcesOf(step).flatMap(asStep),
    );
    for (const inner of frame.inner.values()) frames.push(inner);
  }
  return root;
}

/**
 * How often each op runs, given the trip count of each loop; empty if there is no control flow. A loop's ops run once
 * more than its body until they pass its Switch ops, and those between a conditional's Switch and Merge may not run.
 */
export function countRuns(root: Frame, tripCounts: ReadonlyMap<Frame, Expr>): Map<Operation, Expr> {
  const runs = new Map<Operation, Expr>();
  if (!root.steps.some((step) => step instanceof Frame || controlFlowOf(step))) return runs;
  const openBranches = new Map<Operation, number>();
  const inBody = new Set<Operation>();

  function visit(op: Operation, trips: Expr, outerRuns: Expr): void {
    const kind = controlFlowOf(op);
    const sources = sourcesOf(op).filter((source) => controlFlowOf(source) !== 'Enter');
    const isGate = kind === 'Switch' && controlFlowOf(op.inputs[1].op) === 'LoopCond';
    const depth = sources.reduce((deepest, source) => Math.max(deepest, openBranches.get(source) ?? 0), 0);
    const opened = kind === 'Merge' ? -1 : Number(kind === 'Switch' && !isGate);
    openBranches.set(op, Math.max(depth + opened, 0));
    // What follows an inner loop is taken to be in the body.
    const followsBody = sources.some((source) => inBody.has(source) || controlFlowOf(source) === 'Exit');
    if (isGate || (followsBody && trips !== NO_LOOP)) inBody.add(op);
    runs.set(op, depth > 0 ? unknown(0) : multiply(outerRuns, inBody.has(op) ? trips : add(trips, 1)));
  }

  /** A loop starts when the last of its inputs arrives. */
  const rarest = (a: Expr, b: Expr): Expr => (b.newestUnknown > 0 || subtract(a, b).low > 0 ? b : a);
  const frames: [Frame, outerRuns: Expr][] = [[root, toExpr(1)]];
  for (const [frame, outerRuns] of frames) {
    const trips = frame === root ? NO_LOOP : (tripCounts.get(frame) ?? unknown(0));
    for (const step of frame.steps) {
      if (!(step instanceof Frame)) visit(step, trips, outerRuns);
      else frames.push([step, step.enters.map((enter) => runs.get(enter) ?? unknown(0)).reduce(rarest)]);
    }
  }
  return runs;
}
