// Finds the while loops and conditionals that TensorFlow 1 spells out in Enter, Switch, Merge and Exit ops.
import { type GraphTensor, type Operation, topologicalOrder } from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';

export const roleOf = (op: Operation) => traitsOf(op).controlFlow;
export const isBackEdge = ({ op }: GraphTensor): boolean => roleOf(op) === 'NextIteration';
export const isLoopSwitch = (op: Operation): boolean =>
  roleOf(op) === 'Switch' && roleOf(op.inputs[1].op) === 'LoopCond';
export const sourcesOf = (op: Operation): Operation[] => [...op.inputs.map((x) => x.op), ...op.controlInputs];

/** The innermost loop or branch that a tensor is in: the output of an Enter or a Switch that leads into it. */
interface Scope {
  readonly entry: GraphTensor;
  readonly depth: number;
  readonly parent: Scope | undefined;
}

/** A loop or a conditional. */
export interface Region {
  readonly name: string;
  /** The Exits of a loop, or the Merges of a conditional. */
  readonly closers: Operation[];
  /** The ops in it, and in those that nest in it. Its own Enters and Switches lead in, and are not among them. */
  readonly members: Set<Operation>;
  /** Of a conditional: what it tests, and the false and the true input of each Merge. */
  readonly predicate?: GraphTensor;
  readonly choices: GraphTensor[][];
}

function withoutIdentities(x: GraphTensor): GraphTensor {
  let origin = x;
  while (origin.op.type === 'Identity') origin = origin.op.inputs[0];
  return origin;
}

/** The region that each Exit and Merge closes. A Merge that does not join the two sides of one test closes none. */
export function findRegions(operations: readonly Operation[]): Map<Operation, Region> {
  const runsIn = new Map<Operation, Scope | undefined>();
  const depthOf = (op: Operation): number => runsIn.get(op)?.depth ?? 0;
  const closers = new Map<Operation, Scope>();

  function scopeOf(op: Operation, entry = op.outputs[0]): Scope | undefined {
    const scope = runsIn.get(op);
    if (closers.has(op)) return scope?.parent;
    const leadsIn = roleOf(op) === 'Enter' || (roleOf(op) === 'Switch' && !isLoopSwitch(op));
    return leadsIn ? { entry, depth: depthOf(op) + 1, parent: scope } : scope;
  }

  function choicesOf({ inputs }: Operation): GraphTensor[] | undefined {
    const entries = inputs.map((x) => scopeOf(x.op, x)?.entry);
    const [a, b] = entries.map(
      (entry) => entry && roleOf(entry.op) === 'Switch' && withoutIdentities(entry.op.inputs[1]),
    );
    if (inputs.length !== 2 || !a || a !== b || entries[0]?.index === entries[1]?.index) return undefined;
    return entries[0]?.index === 0 ? [...inputs] : inputs.toReversed();
  }

  for (const op of topologicalOrder(operations)) {
    const scopes = [
      ...op.inputs.map((x) => scopeOf(x.op, x)),
      ...op.controlInputs.map((other) => scopeOf(other)),
    ];
    const scope = scopes.reduce((a, b) => ((b?.depth ?? 0) > (a?.depth ?? 0) ? b : a), undefined);
    runsIn.set(op, scope);
    if (scope && (roleOf(op) === 'Exit' || (roleOf(op) === 'Merge' && choicesOf(op)))) closers.set(op, scope);
  }

  // Closers are of one region if they share an op, which for each depth `owners` tells.
  const regions = new Map<Operation, Region>();
  const owners: Map<Operation, Operation>[] = [];
  for (const [closer, { entry, depth }] of closers) {
    const choices = roleOf(closer) === 'Merge' ? choicesOf(closer) : undefined;
    let region: Region = {
      name: closer.name,
      closers: [closer],
      members: new Set(),
      choices: choices ? [choices] : [],
      ...(choices && { predicate: entry.op.inputs[1] }),
    };
    regions.set(closer, region);
    owners[depth] ??= new Map();
    for (const pending = sourcesOf(closer); pending.length > 0; ) {
      const op = pending.pop() as Operation;
      // A closer runs in its own region, but is outside the next.
      if (depthOf(op) - Number(closers.has(op)) < depth) continue;
      const other = regions.get(owners[depth].get(op) as Operation);
      if (!other) {
        owners[depth].set(op, closer);
        region.members.add(op);
        for (const source of sourcesOf(op)) pending.push(source);
      } else if (other !== region) {
        other.closers.push(...region.closers);
        other.choices.push(...region.choices);
        for (const member of region.members) other.members.add(member);
        for (const joined of region.closers) regions.set(joined, other);
        region = other;
      }
    }
  }
  return regions;
}
