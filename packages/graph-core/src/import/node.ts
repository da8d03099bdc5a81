// Turns one NodeDef, with its inputs already found, into an operation.
import { type Attrs, type AttrValue, type OpDef, traitsOf } from '@tensorweave/op-defs';
import { AttrValue as AttrProto, NodeDef } from '@tensorweave/protos';
import { decodeUtf8, encodeUtf8, errorAt, isTensorweaveError, TensorShape } from '@tensorweave/tensor';
import { declareShapes, OUTPUT_HANDLE_DATA, OUTPUT_SHAPES } from '../declared.js';
import { COLOCATION_PREFIX } from '../edit/edit-index.js';
import type { GraphTensor } from '../graph-tensor.js';
import type { Operation } from '../operation.js';
import { attrFromProto, isPlainAttr } from '../proto/attr.js';
import { declareHandleData } from '../proto/declared.js';
import { attrsFor } from '../shared-attrs.js';
import { LAST_VERSION_WITHOUT_SCALAR_PLACEHOLDERS } from '../versions.js';

/** A node's attrs as plain values: checked and completed if it has a signature, and otherwise those that can be read. */
export function readAttrs(
  node: NodeDef,
  def: OpDef | undefined,
  inputs: readonly (GraphTensor | undefined)[],
  producer: number,
): Attrs {
  if (!def) return readableAttrs(node);
  const given: Record<string, AttrValue> = {};
  for (const { name } of def.attrs) {
    if (!Object.hasOwn(node.attr, name)) continue;
    try {
      given[name] = attrFromProto(node.attr[name]);
    } catch (cause) {
      throw errorAt(`attr "${name}"`, cause);
    }
  }
  if (
    def.standardType === 'Placeholder' &&
    !def.rules &&
    producer <= LAST_VERSION_WITHOUT_SCALAR_PLACEHOLDERS &&
    given.shape === TensorShape.SCALAR
  ) {
    given.shape = TensorShape.UNKNOWN;
  }
  return attrsFor(def, inputs, given);
}

function readableAttrs({ attr }: NodeDef): Attrs {
  const entries: [string, AttrValue][] = [];
  for (const name of Object.keys(attr)) {
    try {
      if (name[0] !== '_') entries.push([name, attrFromProto(attr[name])]);
    } catch (error) {
      // Such an attr is still exported as it came.
      if (!isTensorweaveError(error)) throw error;
    }
  }
  return Object.fromEntries(entries);
}

/** Keeps the message, if it holds anything that the op does not, and declares what it says of the outputs. */
export function keepEncoded(op: Operation, node: NodeDef, useOutputShapes: boolean): void {
  const { attr } = node;
  let isPlain =
    op.def !== undefined && !node.$unknowns && !node.experimentalDebugInfo && !node.experimentalType;
  for (const name in attr) isPlain &&= Object.hasOwn(op.attrs, name) && isPlainAttr(attr[name]);
  if (isPlain) return;
  op.extras = { encoded: node };
  if (useOutputShapes && attr[OUTPUT_SHAPES]) declareShapes(op, attrFromProto(attr[OUTPUT_SHAPES]));
  if (attr[OUTPUT_HANDLE_DATA]) declareHandleData(op, attr[OUTPUT_HANDLE_DATA]);
}

/** The node with a prefix on the names in its attrs: its colocation constraints, and its loop's frame. */
export function withPrefixedAttrs(
  node: NodeDef,
  def: OpDef | undefined,
  prefix: string,
  isImported: (name: string) => boolean,
): NodeDef {
  const colocated = node.attr._class?.list?.s;
  const frame =
    traitsOf({ type: node.op, def }).controlFlow === 'Enter' ? node.attr.frame_name?.s : undefined;
  if (!colocated && !frame) return node;
  const attr = { ...node.attr };
  if (frame) attr.frame_name = new AttrProto({ s: encodeUtf8(prefix + decodeUtf8(frame)) });
  if (colocated) {
    const s = colocated.map((bytes) => {
      const text = decodeUtf8(bytes);
      const name = text.slice(COLOCATION_PREFIX.length);
      return text.startsWith(COLOCATION_PREFIX) && isImported(name)
        ? encodeUtf8(COLOCATION_PREFIX + prefix + name)
        : bytes;
    });
    attr._class = new AttrProto({ list: new AttrProto.ListValue({ s }) });
  }
  return new NodeDef({ ...node, attr, $unknowns: node.$unknowns });
}
