// Outside its model's session a function has no files to read, so there `ReadFile` picks among constants.
import { tensorToProto } from '@tensorweave/graph-core';
import {
  decodeMessage,
  encodeMessage,
  FunctionDef,
  FunctionDefLibrary,
  type GraphDef,
} from '@tensorweave/protos';
import { Tensor, tensor } from '@tensorweave/tensor';
import type { Node } from './library.js';
import { typeAttr } from './references.js';

const READ_FILE = 'ReadFile';

function readerOf(assets: ReadonlyMap<string, Uint8Array>): FunctionDef {
  const T = typeAttr('string');
  const constant = (name: string, value: Tensor): Node => ({
    name,
    op: 'Const',
    attr: { dtype: T, value: { tensor: tensorToProto(value) } },
  });
  const found = { Tparams: T, Tindices: typeAttr('int64') };
  const nodeDef: Node[] = [
    constant('paths', tensor([...assets.keys()])),
    constant('files', new Tensor('string', [assets.size], [...assets.values()])),
    { name: 'matches', op: 'Equal', input: ['paths:output:0', 'filename'], attr: { T } },
    { name: 'where', op: 'Where', input: ['matches:z:0'], attr: { T: typeAttr('bool') } },
    { name: 'found', op: 'GatherNd', input: ['files:output:0', 'where:index:0'], attr: found },
    {
      name: 'asset',
      op: 'Squeeze',
      input: ['found:output:0'],
      attr: { T, squeeze_dims: { list: { i: [0] } } },
    },
  ];
  const signature = {
    name: READ_FILE,
    inputArg: [{ name: 'filename', ...T }],
    outputArg: [{ name: 'contents', ...T }],
  };
  return decodeMessage(
    FunctionDef,
    encodeMessage(FunctionDef, { signature, nodeDef, ret: { contents: 'asset:output:0' } }),
  );
}

/** The library, with a function of that op's name and signature if anything uses the op. Renaming redirects the uses. */
export function withAssetReader(
  { node, library }: Pick<GraphDef, 'node' | 'library'>,
  assets: ReadonlyMap<string, Uint8Array>,
): GraphDef['library'] {
  const functions = library?.function ?? [];
  const bodies = [node, ...functions.map(({ nodeDef }) => nodeDef)];
  if (assets.size === 0 || !bodies.some((body) => body.some(({ op }) => op === READ_FILE))) return library;
  return new FunctionDefLibrary({ ...library, function: [...functions, readerOf(assets)] });
}
