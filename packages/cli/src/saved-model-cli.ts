// The listings of `saved_model_cli show`, line for line, for the scripts that read them.
// They quote the file as it is, with the signatures that only its loader uses, so they are made from its messages.

import { existsSync } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { shapeFromProto } from '@tensorweave/graph-core';
import { traitsOf } from '@tensorweave/op-defs';
import {
  DataType,
  decodeMessage,
  type MetaGraphDef,
  SavedModel,
  type SignatureDef,
  type TensorInfo,
  textToBinary,
} from '@tensorweave/protos';
import { decodeText } from '@tensorweave/tensor';
import { chooseGraph, noSuchSignature } from './models.js';
import type { CommonOptions } from './options.js';

export interface ListingOptions {
  readonly all?: boolean;
  readonly list_ops?: boolean;
}

interface Tagged {
  readonly tags: readonly string[];
  readonly def: MetaGraphDef;
}

const sortedEntries = <Value>(record: Readonly<Record<string, Value>>): [string, Value][] =>
  Object.entries(record).sort(([a], [b]) => (a < b ? -1 : 1));
const quoted = (names: readonly string[]): string => names.map((name) => `'${name}'`).join(', ');
const indented = (lines: readonly string[]): string[] => lines.map((line) => `  ${line}`);

async function readGraphs(folder: string): Promise<Tagged[]> {
  const path = ['saved_model.pb', 'saved_model.pbtxt'].map((name) => join(folder, name)).find(existsSync);
  if (!path) return [];
  const bytes = await readFile(path);
  const binary = path.endsWith('.pb') ? bytes : textToBinary('SavedModel', decodeText(bytes, path));
  const { metaGraphs } = decodeMessage(SavedModel, binary);
  return metaGraphs.map((def) => ({ tags: def.metaInfoDef?.tags ?? [], def }));
}

function describeTensors(role: string, infos: Readonly<Record<string, TensorInfo>>): string[] {
  return [
    `The given SavedModel SignatureDef contains the following ${role}(s):`,
    ...sortedEntries(infos).flatMap(([key, { dtype, tensorShape, name }]) => {
      const dims = tensorShape ? shapeFromProto(tensorShape).dims : [];
      return [
        `  ${role}s['${key}'] tensor_info:`,
        `      dtype: ${Object.entries(DataType).find(([, number]) => number === dtype)?.[0] ?? dtype}`,
        `      shape: ${dims ? `(${dims.map((dim) => dim ?? -1).join(', ')})` : 'unknown_rank'}`,
        `      name: ${name ?? ''}`,
      ];
    }),
  ];
}

function describeSignature({ inputs, outputs, methodName }: SignatureDef): string[] {
  return [
    ...describeTensors('input', inputs),
    ...describeTensors('output', outputs),
    `Method name is: ${methodName}`,
  ];
}

/** The ops of the graph, and of the functions that it calls outright. */
function describeOps({ tags, def: { graphDef } }: Tagged): string {
  const functions = new Map(graphDef?.library?.function.map((fn) => [fn.signature?.name, fn.nodeDef]));
  const bodies = new Set([graphDef?.node ?? []]);
  const types = new Set<string>();
  for (const nodes of bodies) {
    for (const { op, attr } of nodes) {
      const callee = functions.get(traitsOf(op).functional === 'call' ? attr.f?.func?.name : op);
      if (callee) bodies.add(callee);
      if (!functions.has(op)) types.add(op);
    }
  }
  return `The MetaGraph with tag set [${quoted(tags)}] contains the following ops: {${quoted([...types].sort())}}`;
}

function describeGraph(graph: Tagged): string[] {
  return [
    '',
    `MetaGraphDef with tag-set: '${graph.tags.join(', ')}' contains the following SignatureDefs:`,
    ...sortedEntries(graph.def.signatureDef).flatMap(([name, signature]) => [
      '',
      `signature_def['${name}']:`,
      ...indented(describeSignature(signature)),
    ]),
    describeOps(graph),
  ];
}

function describeSignatures({ def: { signatureDef } }: Tagged, name: string | undefined): string[] {
  const names = Object.keys(signatureDef).sort();
  if (name === undefined) {
    return [
      'The given SavedModel MetaGraphDef contains SignatureDefs with the following keys:',
      ...names.map((key) => `SignatureDef key: "${key}"`),
    ];
  }
  if (!names.includes(name)) throw noSuchSignature(name, names);
  return describeSignature(signatureDef[name]);
}

/** Undefined unless the folder holds a SavedModel that can be read: the loader is better at saying what is wrong. */
export async function listAsSavedModelCli(
  folder: string,
  { all, list_ops, tag_set, signature_def }: CommonOptions & ListingOptions,
): Promise<string[] | undefined> {
  const graphs = await readGraphs(folder).catch(() => []);
  if (graphs.length === 0) return undefined;
  graphs.sort((a, b) => (a.tags.join() < b.tags.join() ? -1 : 1));
  if (all) return graphs.flatMap(describeGraph);
  if (tag_set === undefined && signature_def === undefined && !list_ops) {
    const tagSets = graphs.map(({ tags }) => quoted([tags.toSorted().join(', ')]));
    return ['The given SavedModel contains the following tag-sets:', ...tagSets];
  }
  const graph = chooseGraph(graphs, tag_set);
  return [...(list_ops ? [describeOps(graph)] : []), ...describeSignatures(graph, signature_def)];
}
