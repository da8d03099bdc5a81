// Builds the graph and the object graph of a SavedModel together. Python's loader reads the one, with the graph's
// functions. A Session, as in TensorFlow Serving, runs the other: a call for each signature, a saver and an init op.
import {
  Graph,
  type GraphFunction,
  type GraphTensor,
  isGraphTensor,
  type Operation,
  shapeToProto,
} from '@tensorweave/graph-core';
import { LookupTable, VariableResource } from '@tensorweave/kernels';
import type { AttrsLike } from '@tensorweave/op-defs';
import type { AssetFileDef, MessageInit } from '@tensorweave/protos';
import { foldWithKernels } from '@tensorweave/runtime';
import {
  dtypeKind,
  dtypeToNumber,
  invalidArgument,
  type Tensor,
  tensor,
  tensorSpec,
} from '@tensorweave/tensor';
import { executeOp, type TensorHandle, Variable } from '@tensorweave/unified-api';
import { ASSETS_FOLDER, TENSOR_DICT, VARIABLE_VALUE } from '../names.js';
import type { Asset } from '../objects/resources.js';
import { IDENTIFIERS } from '../objects/tree.js';
import { resourceFunction, type SavedFunction } from './functions.js';
import { ObjectGraph, type ObjectNode } from './object-graph.js';

/** A variable, table or constant, in both graphs. */
export interface Capture {
  readonly outer: GraphTensor;
  readonly node: ObjectNode;
}

/** What a checkpoint restores. */
export interface Saveable extends Capture {
  /** Gives the values of the node's attributes, and takes them, in the current context. */
  read(): Tensor[];
  write(values: readonly Tensor[]): void;
}

/** The nearest name that an op may have. */
const toOpName = (name: string): string =>
  name
    .replace(/[^\w./-]/g, '_')
    .replace(/^(?![a-z\d])/i, 'v')
    .replace(/\/$/, '_');

export class ModelBuilder {
  readonly graph = foldWithKernels(new Graph());
  readonly objects = new ObjectGraph();
  readonly root = this.objects.addContainer(IDENTIFIERS.module);
  readonly variables: Saveable[] = [];
  readonly mutableTables: Saveable[] = [];
  readonly tables: ObjectNode[] = [];
  readonly initializers: Operation[] = [];
  readonly assetDefs: MessageInit<AssetFileDef>[] = [];
  /** By path within the folder. */
  readonly assets = new Map<string, Uint8Array>();
  readonly #captures = new Map<unknown, Capture>();

  /** Declares a variable, table or constant, once. */
  capture(handle: TensorHandle): Capture {
    if (isGraphTensor(handle))
      throw invalidArgument(`it closes over "${handle.name}", a tensor of another trace`);
    const target = handle.dtype === 'resource' ? handle.values[0] : handle;
    const known = this.#captures.get(target) ?? this.#declare(target, handle);
    this.#captures.set(target, known);
    return known;
  }

  addFunction({ def, traces }: SavedFunction): ObjectNode {
    for (const { fn, captures, inputs, outputs } of traces) {
      this.graph.addFunction(fn);
      this.objects.traces.set(fn.name, {
        boundInputs: captures.map((handle) => this.capture(handle).node.id),
        canonicalizedInputSignature: inputs,
        outputSignature: outputs,
      });
    }
    return this.objects.add(def);
  }

  addAsset(asset: Asset): ObjectNode {
    let { path } = asset;
    for (let suffix = 1; this.assets.has(path); suffix++) path = `${asset.path}_${suffix}`;
    this.assets.set(path, asset.bytes());
    const filename = path.slice(ASSETS_FOLDER.length + 1);
    const { name } = this.constant('asset_path', tensor(filename));
    const assetFileDefIndex = this.assetDefs.push({ filename, tensorInfo: { name } }) - 1;
    return this.objects.add({ asset: { assetFileDefIndex } });
  }

  add(type: string, inputs: readonly GraphTensor[], name: string, attrs?: AttrsLike): Operation {
    return this.graph.createOp(type, inputs, { name: toOpName(name), attrs });
  }

  constant(name: string, value: Tensor): GraphTensor {
    return this.add('Const', [], name, { value }).outputs[0];
  }

  /** Calls a function from the graph. */
  call(
    { fn, captures }: { fn: GraphFunction; captures: readonly TensorHandle[] },
    args: readonly GraphTensor[],
    name = 'StatefulPartitionedCall',
  ): Operation {
    this.graph.addFunction(fn);
    const inputs = [...args, ...captures.map((handle) => this.capture(handle).outer)];
    return this.add('StatefulPartitionedCall', inputs, name, {
      f: fn.name,
      Tout: fn.outputs.map(({ dtype }) => dtype),
    });
  }

  #declare(target: unknown, handle: Tensor): Capture {
    if (target instanceof VariableResource) return this.#declareVariable(target, handle);
    if (target instanceof LookupTable) return this.#declareTable(target, handle);
    if (dtypeKind(handle.dtype) === 'handle')
      throw invalidArgument(
        'it closes over something other than tensors, variables and tables, such as an iterator',
      );
    const outer = this.constant('Const', handle);
    return { outer, node: this.objects.add({ constant: { operation: outer.op.name } }) };
  }

  #declareVariable(resource: VariableResource, handle: Tensor): Capture {
    const variable = Variable.ofHandle(handle);
    const { name: wanted, dtype, shape } = variable ?? resource;
    const outer = this.#shared('VarHandleOp', wanted, { dtype, shape });
    const { name } = outer.op;
    const trainable = variable?.trainable ?? false;
    const node = this.objects.add({
      variable: { name, dtype: dtypeToNumber(dtype), shape: shapeToProto(shape), trainable },
    });
    node.attributes.push({ name: VARIABLE_VALUE, value: resource.read(), fullName: name });
    this.variables.push({
      outer,
      node,
      read: () => executeOp('ReadVariableOp', [handle], { dtype }),
      write: ([value]) => executeOp('AssignVariableOp', [handle, value]),
    });
    return { outer, node };
  }

  /** An immutable table's entries become constants, so the saved model needs none of the assets that they came from. */
  #declareTable(table: LookupTable, handle: Tensor): Capture {
    const { keyDType, valueDType, valueDims, isMutable } = table;
    const type =
      valueDims.length > 0 ? 'MutableHashTableOfTensorsV2' : isMutable ? 'MutableHashTableV2' : 'HashTableV2';
    const attrs = {
      key_dtype: keyDType,
      value_dtype: valueDType,
      ...(valueDims.length > 0 && { value_shape: valueDims }),
    };
    const capture = { outer: this.#shared(type, 'table', attrs), node: this.objects.add({ resource: {} }) };
    const { outer, node } = capture;
    // Its own functions capture it.
    this.#captures.set(table, capture);
    this.tables.push(node);

    const [keys, values] = table.export();
    const read = (): Tensor[] =>
      executeOp('LookupTableExportV2', [handle], { Tkeys: keyDType, Tvalues: valueDType });
    const write = (entries: readonly Tensor[]): void =>
      void executeOp('LookupTableImportV2', [handle, ...entries]);
    const create = resourceFunction('create_table', () => executeOp(type, [], outer.op.attrs)[0]);
    const initialize = resourceFunction('fill_table', () => (isMutable ? undefined : write([keys, values])));
    node.children
      .set('_create_resource', this.addFunction(create))
      .set('_initialize', this.addFunction(initialize));
    if (!isMutable) {
      this.initializers.push(this.call(initialize.traces[0], [], `${outer.op.name}/fill`));
      return capture;
    }
    const save = resourceFunction('save_table', () =>
      Object.fromEntries(read().map((part, i) => [i ? 'values' : 'keys', part])),
    );
    const restore = resourceFunction(
      'restore_table',
      (entries: Record<string, Tensor>) => write([entries.keys, entries.values]),
      { keys: tensorSpec(null, keyDType), values: tensorSpec(null, valueDType) },
    );
    const saveable = {
      saveFunction: this.addFunction(save).id,
      restoreFunction: this.addFunction(restore).id,
    };
    node.def = { ...node.def, saveableObjects: { [TENSOR_DICT]: saveable } };
    node.attributes.push({ name: 'keys', value: keys }, { name: 'values', value: values });
    this.mutableTables.push({ ...capture, read, write });
    return capture;
  }

  #shared(type: string, name: string, attrs: AttrsLike): GraphTensor {
    const op = this.add(type, [], name, attrs);
    op.setAttr('shared_name', op.name);
    return op.outputs[0];
  }
}
