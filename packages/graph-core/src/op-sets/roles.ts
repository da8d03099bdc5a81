// The roles that an op of one's own can have. Each gives it the meaning of one of TensorFlow's ops.
import type { AttrKind, FunctionRef } from '@tensorweave/op-defs';
import { type ShapeFunction, unknownShapes } from '@tensorweave/shape-registry';
import { describe, invalidArgument, type Tensor, type TensorShape } from '@tensorweave/tensor';
import type { Entry } from './entry.js';

export interface Role {
  readonly meaning: string;
  readonly inputs?: number;
  readonly attr?: readonly [name: string, kind: AttrKind];
  readonly shape: ShapeFunction;
}

const ROLES: Readonly<Record<string, Role>> = {
  parameter: { meaning: 'Placeholder', inputs: 0, shape: (c) => [(c.attrs.shape as TensorShape) ?? null] },
  constant: {
    meaning: 'Const',
    inputs: 0,
    attr: ['value', 'tensor'],
    shape: (c) => [(c.attrs.value as Tensor).shape],
  },
  identity: { meaning: 'Identity', inputs: 1, shape: (c) => [c.facts(0)] },
  call: {
    meaning: 'PartitionedCall',
    attr: ['f', 'func'],
    shape: (c) => c.inferFunction(c.attrs.f as FunctionRef, c.arguments()) ?? unknownShapes(c),
  },
};

export function roleOf({ role }: Entry): Role | undefined {
  if (role === undefined) return undefined;
  if (Object.hasOwn(ROLES, role)) return ROLES[role];
  throw invalidArgument(`the role must be one of ${Object.keys(ROLES).join(', ')}, got ${describe(role)}`);
}
