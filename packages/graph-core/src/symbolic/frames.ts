// Recovers the nesting of TF1's loops from Enter and Exit, so that each can be analyzed as a unit.
import { traitsOf } from '@tensorweave/op-defs';
import type { Operation } from '../operation.js';
import { isBackEdge } from '../order.js';
import { walkFrom } from '../walk.js';

/** A graph, or one of its loops. A loop's Enter ops belong to the frame around it, and its Exit ops to itself. */
export class Frame {
  /** Its ops and inner loops, each after those that it needs. */
  steps: (Operation | Frame)[] = [];
  readonly enters: Operation[] = [];
  readonly inner = new Map<unknown, Frame>();

  constructor(readonly parent?: Frame) {}
}

export const controlFlowOf = (op: Operation): string | undefined => traitsOf(op).controlFlow;

/** The ops that must run first in the same iteration. */
export const sourcesOf = (op: Operation): Operation[] => [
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
