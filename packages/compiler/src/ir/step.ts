// The three primitives that every op is lowered to: a loop, a matrix product and a sliding window.
import type { WindowAxis } from '@tensorweave/op-defs';
import type { RegionNode } from '../region.js';
import { type Store, type Summary, summarize, viewReplacer } from './expression.js';
import type { Mix, TensorBuffer, View } from './view.js';

/** What a step writes. Every view in it has the step's dims. */
export interface Body extends Summary {
  readonly stores: readonly Store[];
}

interface Common extends Body {
  readonly dims: readonly number[];
  /** The nodes whose work this step does. One may be listed more than once. */
  readonly nodes: readonly RegionNode[];
}

/** Computes its stores at every index of `dims`. */
export interface Loop extends Common {
  readonly kind: 'loop';
  /** The axis that reductions run along. A store whose stride along it is 0 is written once. */
  readonly sweep?: number;
}

/** Multiplies matrices. Its dims are `[...batch, rows, columns]`, and its one store is called the epilogue. */
interface MatrixProduct extends Common {
  /** `[...batch, ...rows, ...depth]`. With several axes for each, it can be the patches of a convolution. */
  readonly left: View;
  readonly rowRank: number;
}

/** A product as lowering and fusion see it. No back end does: `packWeights` turns it into a `PackedProduct`. */
export interface Product extends MatrixProduct {
  readonly kind: 'product';
  /** `[...batch, ...depth, columns]` */
  readonly right: View;
  /** A factor for each column of a constant `right`. */
  readonly scale?: Float32Array;
  /** Makes the matrices of the batch from those of a constant `right`, which may have another number of them. */
  readonly mix?: Mix;
}

/** A product whose right operand is cut into panels, with any scale applied. */
export interface PackedProduct extends MatrixProduct {
  readonly kind: 'packedProduct';
  /** `[...batch, panels, depth, columns of a panel]` */
  readonly right: View;
}

/** As in TensorFlow's pooling, a maximum starts from the lowest finite float32, and NaN never raises it. */
export const WINDOW_COMBINERS = {
  sum: { combine: 'add', identity: 0 },
  max: { combine: 'atLeast', identity: -(2 - 2 ** -23) * 2 ** 127 },
} as const;

/** Combines the pixels under a window, channel by channel. Its dims are `[batch, height, width, channels]`. */
export interface Window extends Common {
  readonly kind: 'window';
  /** Channels are adjacent in memory. Padding takes no part in the result. */
  readonly image: View;
  readonly axes: readonly WindowAxis[];
  readonly combine: keyof typeof WINDOW_COMBINERS;
  /** Contiguous `[height, width, channels]` factors for a sum, which make it a depthwise convolution. */
  readonly weights?: View;
}

export type Step = Loop | Product | Window;
/** What a back end runs. */
export type PackedStep = Loop | PackedProduct | Window;

/** A region as primitives. An element of a buffer is written once, by a step before any that reads the buffer. */
export interface LoweredRegion<Kind extends Step | PackedStep = Step> {
  readonly inputs: readonly View[];
  readonly steps: readonly Kind[];
  /** Contiguous views. */
  readonly outputs: readonly View[];
  /** One float, if the region has indices or integer divisors. Unless a run leaves it 0, one was out of range. */
  readonly fault?: View | undefined;
}

/** What is read after the last step. */
export const resultsOf = ({ outputs, fault }: LoweredRegion<Step | PackedStep>): readonly View[] =>
  fault ? [...outputs, fault] : outputs;

export function bodyOf(stores: readonly Store[]): Body {
  const { loads, instructions, reductions } = summarize(stores.map(({ value }) => value));
  return { stores, loads, instructions, reductions };
}

/** Spelled out, since fusion makes many loops, and a spread of each is slow in V8. */
export function loopOf(
  dims: readonly number[],
  sweep: number | undefined,
  nodes: readonly RegionNode[],
  { stores, loads, instructions, reductions }: Body,
): Loop {
  return { kind: 'loop', dims, sweep, nodes, stores, loads, instructions, reductions };
}

/** The views of a body, stored ones first. */
export const viewsOf = (body: Body): View[] => [...body.stores.map(({ view }) => view), ...body.loads];

/** The same body over other indices: `change` is applied to every view, stored or loaded. */
export function reindex(body: Body, change: (view: View) => View): Body {
  const replace = viewReplacer(change);
  return {
    stores: body.stores.map(({ view, value }) => ({ view: change(view), value: replace(value) })),
    loads: body.loads.map((view) => replace(view) as View),
    instructions: body.instructions,
    reductions: body.reductions,
  };
}

export function readsOf(step: Step | PackedStep): readonly View[] {
  if (step.kind === 'loop') return step.loads;
  if (step.kind !== 'window') return [step.left, step.right, ...step.loads];
  return step.weights ? [step.image, step.weights, ...step.loads] : [step.image, ...step.loads];
}

/** The positions of the steps that touch a buffer, in order. An output has a reader after the last step. */
export interface Uses {
  readonly writers: number[];
  readonly readers: number[];
}

export function findUses(lowered: LoweredRegion<Step | PackedStep>): Map<TensorBuffer, Uses> {
  const { steps } = lowered;
  const uses = new Map<TensorBuffer, Uses>();
  const note = ({ buffer }: View, role: keyof Uses, position: number): void => {
    const entry = uses.get(buffer) ?? { writers: [], readers: [] };
    uses.set(buffer, entry);
    if (entry[role].at(-1) !== position) entry[role].push(position);
  };
  for (const [position, step] of steps.entries()) {
    for (const view of readsOf(step)) note(view, 'readers', position);
    for (const { view } of step.stores) note(view, 'writers', position);
  }
  for (const view of resultsOf(lowered)) note(view, 'readers', steps.length);
  return uses;
}
