// The form of the passes that look at one node at a time.
import type { Node, Value } from '../program.js';

/** Gives the values that stand in for a node's outputs, so that it need not run, or undefined to keep it. */
export type Rule = (node: Node) => readonly Value[] | undefined;
