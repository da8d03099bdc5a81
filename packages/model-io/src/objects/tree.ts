// The objects that names lead to from the root of an object graph.
import type { SavedObject, SavedObjectGraph } from '@tensorweave/protos';
import { dataLoss } from '../errors.js';
import { isFunction } from './traces.js';

/** The identifiers of the kinds of object that TensorFlow knows. */
export const IDENTIFIERS = {
  module: '_generic_user_object',
  list: 'trackable_list_wrapper',
  tuple: 'trackable_tuple_wrapper',
  dict: 'trackable_dict_wrapper',
  signatures: 'signature_map',
} as const;

export function isList({ userObject }: SavedObject): boolean {
  return userObject?.identifier === IDENTIFIERS.list || userObject?.identifier === IDENTIFIERS.tuple;
}

export function isDict({ userObject }: SavedObject): boolean {
  return userObject?.identifier === IDENTIFIERS.dict || userObject?.identifier === IDENTIFIERS.signatures;
}

/** A function's children are its traces and their captures, and a variable's its parts: neither are members. */
export const membersOf = (node: SavedObject): SavedObject['children'] =>
  isFunction(node) || node.variable || node.constant ? [] : node.children;

/** By id, breadth first: the shortest path to each. The root's is empty. */
export function pathsOf({ nodes }: SavedObjectGraph): Map<number, string> {
  const paths = new Map([[0, '']]);
  for (const [id, path] of paths) {
    if (!nodes[id]) throw dataLoss(`the model's object graph has no object ${id}, for "${path}"`);
    for (const { localName, nodeId } of membersOf(nodes[id]))
      if (!paths.has(nodeId)) paths.set(nodeId, path ? `${path}/${localName}` : localName);
  }
  return paths;
}
