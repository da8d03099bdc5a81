// Finds the while loops of a TF1 graph. Each is a frame: the ops between its `Enter`s and its `Exit`s.
import { dependenciesFirst, type Operation } from '@tensorweave/graph-core';
import { invalidArgument, limits, TensorweaveError } from '@tensorweave/tensor';
import { type IsFed, plainType, prerequisites } from './order.js';

export class Frame {
  /** Its own ops and its inner loops, each loop as one item, in running order. */
  members: (Operation | Frame)[] = [];
  /** These run in the parent frame. */
  readonly enters: Operation[] = [];
  readonly exits: Operation[] = [];
  readonly nextIterations: Operation[] = [];
  readonly depth: number;
  private readonly children = new Map<string, Frame>();

  constructor(
    readonly name: string,
    readonly parent?: Frame,
  ) {
    this.depth = parent ? parent.depth + 1 : 0;
    if (this.depth > limits.maxCallDepth) {
      throw new TensorweaveError(
        'RESOURCE_EXHAUSTED',
        `loops nest deeper than the limit of ${limits.maxCallDepth}`,
      );
    }
  }

  child(name: string): Frame {
    let child = this.children.get(name);
    if (!child) {
      child = new Frame(name, this);
      this.children.set(name, child);
      this.members.push(child);
    }
    return child;
  }
}

const describe = (frame: Frame): string => (frame.parent ? `loop "${frame.name}"` : 'no loop');

/** Groups `ops`, which are in running order, into the outermost frame and the loops within it. */
export function findFrames(ops: Operation[], isFed: IsFed): Frame {
  const root = new Frame('');
  if (!ops.some((op) => ['Enter', 'Exit', 'NextIteration'].includes(plainType(op) ?? ''))) {
    root.members = ops;
    return root;
  }

  const runsIn = new Map<Operation, Frame>();
  const outputsIn = new Map<Operation, Frame>();
  const frames = new Set([root]);
  for (const op of ops) {
    const sources = prerequisites(op, isFed).map((source) => outputsIn.get(source) ?? root);
    if (op.inputs.some(isFed)) sources.push(root);
    const [frame = root] = sources;
    const other = sources.find((source) => source !== frame);
    if (other)
      throw invalidArgument(`"${op.name}" has inputs both in ${describe(frame)} and in ${describe(other)}`);
    const target = addOp(frame, op);
    runsIn.set(op, frame);
    outputsIn.set(op, target);
    frames.add(target);
  }

  for (const frame of frames) {
    // Seen from this frame, an inner loop stands for its exits, and this loop's own enters are given.
    const asMember = (source: Operation): (Operation | Frame)[] => {
      const home = runsIn.get(source);
      return home === frame ? [source] : home?.parent === frame ? [home] : [];
    };
    frame.members = dependenciesFirst(frame.members, (member) =>
      member instanceof Frame ? member.enters : prerequisites(member, isFed).flatMap(asMember),
    );
  }
  return root;
}

/** Adds an op to the frame that it runs in, and gives the frame that its outputs are in. */
function addOp(frame: Frame, op: Operation): Frame {
  frame.members.push(op);
  const type = plainType(op);
  if (type === 'Enter') {
    const child = frame.child(op.attrs.frame_name as string);
    child.enters.push(op);
    return child;
  }
  if (type !== 'Exit' && type !== 'NextIteration') return frame;
  if (!frame.parent) throw invalidArgument(`${op.type} "${op.name}" is in no loop`);
  (type === 'Exit' ? frame.exits : frame.nextIterations).push(op);
  return type === 'Exit' ? frame.parent : frame;
}
