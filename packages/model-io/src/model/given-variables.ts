// The variables of a format that lists them with their values.
import type { Operation } from '@tensorweave/graph-core';
import { invalidArgument, isFloating, isTensor } from '@tensorweave/tensor';
import type { ImportedVariable } from '../formats/format.js';
import type { BindVariables, NamedResource } from './variables.js';

export function givenVariables(variables: readonly ImportedVariable[] = []): BindVariables {
  return (resources) => {
    const given = new Map<Operation, Omit<NamedResource, 'resource'>>();
    return {
      restore() {
        for (const { handle, value, name = handle?.op?.name, trainable } of variables) {
          const resource = resources.get(handle?.op);
          if (!resource)
            throw invalidArgument(
              `the handle of variable "${name}" must be that of a VarHandleOp in the graph`,
            );
          const { dtype, shape } = resource;
          if (!isTensor(value) || value.dtype !== dtype || !shape.isCompatibleWith(value.dims)) {
            const got = isTensor(value) ? `${value.dtype}${value.shape}` : 'no tensor';
            throw invalidArgument(`variable "${name}" is ${dtype}${shape}, and its value is ${got}`);
          }
          resource.value = value;
          given.set(handle.op, { name, trainable: trainable ?? isFloating(dtype) });
        }
        return new Map();
      },
      // Those that an initializer assigns come last.
      list: () =>
        [...new Set([...given.keys(), ...resources.keys()])].flatMap((op) => {
          const resource = resources.get(op);
          return resource
            ? { resource, name: op.name, trainable: isFloating(resource.dtype), ...given.get(op) }
            : [];
        }),
    };
  };
}
