// TensorFlow.js takes any text for a node's name, and its converter starts some with an underscore. TensorFlow refuses both.
import type { GraphDef, NodeDef } from '@tensorweave/protos';

const VALID_NAME = /^[a-z\d.][\w./-]*(>[a-z\d.][\w./-]*)*$/i;

/** Each maps `node`, `node:port` or `^node` to the same with the node's other name. */
export interface NodeNames {
  inGraph(reference: string): string;
  inFile(reference: string): string;
}

function renaming(names: ReadonlyMap<string, string>): (reference: string) => string {
  return (reference) =>
    names.size === 0 ? reference : reference.replace(/[^^:][^:]*/, (name) => names.get(name) ?? name);
}

/** Gives the new names by the old. */
function renameNodes(nodes: readonly NodeDef[], argumentNames: readonly string[] = []): Map<string, string> {
  const newNames = new Map<string, string>();
  const invalid = nodes.filter(({ name }) => !VALID_NAME.test(name));
  if (invalid.length === 0) return newNames;
  const taken = new Set([...argumentNames, ...nodes.map(({ name }) => name)]);
  for (const { name } of invalid) {
    const wanted = name.replace(/[^\w./-]/g, '_').replace(/^(?![a-z\d.])/i, 'n');
    let unique = taken.has(wanted) ? `${wanted}_${newNames.size}` : wanted;
    while (taken.has(unique)) unique += '_';
    taken.add(unique);
    newNames.set(name, unique);
  }
  const rename = renaming(newNames);
  for (const node of nodes) {
    node.name = newNames.get(node.name) ?? node.name;
    node.input = node.input.map(rename);
    // Colocation names nodes too, and means nothing on one device.
    delete node.attr._class;
  }
  return newNames;
}

/** Renames the nodes whose names TensorFlow would refuse, in functions too. The result maps the main graph's names. */
export function useValidNames({ node, library }: GraphDef): NodeNames {
  for (const { nodeDef, signature, ret, controlRet } of library?.function ?? []) {
    const rename = renaming(
      renameNodes(
        nodeDef,
        signature?.inputArg.map(({ name }) => name),
      ),
    );
    for (const results of [ret, controlRet])
      for (const key of Object.keys(results)) results[key] = rename(results[key]);
  }
  const newNames = renameNodes(node);
  return {
    inGraph: renaming(newNames),
    inFile: renaming(new Map([...newNames].map(([old, name]) => [name, old]))),
  };
}
