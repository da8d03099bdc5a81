// Saves traced functions. The graph has a call for each signature, the variables and tables that these captured,
// and a saver: the layout that both of TensorFlow's loaders, and TensorFlow Serving, take.
import { Graph, type GraphTensor, isGraphTensor, type Operation, toGraphDef } from '@tensorweave/graph-core';
import { LookupTable, VariableResource } from '@tensorweave/kernels';
import type { AttrsLike } from '@tensorweave/op-defs';
import {
  encodeMessage,
  type MessageInit,
  type MetaGraphDef,
  SaverDef,
  type SignatureDef,
  VariableDef,
} from '@tensorweave/protos';
import { foldWithKernels } from '@tensorweave/runtime';
import { errorAt, invalidArgument, type Tensor, tensor } from '@tensorweave/tensor';
import { type ConcreteFunction, type TensorHandle, Variable } from '@tensorweave/unified-api';
import type { BundleItem } from '../checkpoint/bundle-writer.js';
import { LOADER_SIGNATURE_PREFIX, MAIN_OP_COLLECTION, SERVE_TAG } from '../names.js';
import { describeInputs, describeOutputs, toConcreteFunction } from './endpoints.js';
import { type SavedModelContent, signatureDef } from './folder-content.js';

/** Our graphs follow this version of TensorFlow. */
const TENSORFLOW_VERSION = '2.19.1';

/** The nearest name that an op may have. */
const toOpName = (name: string): string =>
  name
    .replace(/[^\w./-]/g, '_')
    .replace(/^(?![a-z\d])/i, 'v')
    .replace(/\/$/, '_');

class ModelBuilder {
  readonly #graph = foldWithKernels(new Graph());
  readonly #handles = new Map<unknown, GraphTensor>();
  readonly #variables: { handle: GraphTensor; value: Tensor; trainable: boolean }[] = [];
  readonly #tableInitializers: Operation[] = [];

  /** Declares what a function captured. Done for all before any other op is named, so variables keep their names. */
  capture(handle: TensorHandle): GraphTensor {
    const target = isGraphTensor(handle) || handle.dtype !== 'resource' ? undefined : handle.values[0];
    const known = this.#handles.get(target) ?? this.#declare(target, Variable.ofHandle(handle));
    this.#handles.set(target, known);
    return known;
  }

  addSignature(name: string, fn: ConcreteFunction): MessageInit<SignatureDef> {
    const parameters = fn.inputs.slice(0, fn.inputs.length - fn.captures.length);
    const placeholders = parameters.map(({ op, dtype, shape }) => {
      if (dtype === 'resource' || dtype === 'variant')
        throw invalidArgument(`its input "${op.name}" must be a tensor, got a ${dtype}`);
      return this.#add('Placeholder', [], `${name}_${op.name}`, { dtype, shape }).outputs[0];
    });
    this.#graph.addFunction(fn.graphFunction);
    const inputs = [...placeholders, ...fn.captures.map((handle) => this.capture(handle))];
    const attrs = { f: fn.name, Tout: fn.outputs.map(({ dtype }) => dtype) };
    const call = this.#add('StatefulPartitionedCall', inputs, 'StatefulPartitionedCall', attrs);
    return signatureDef(describeInputs(fn, placeholders), describeOutputs(fn, call.outputs));
  }

  finish(signatures: Record<string, MessageInit<SignatureDef>>): SavedModelContent {
    const main = this.#graph.createOp('NoOp', [], { name: 'init', controlInputs: this.#tableInitializers });
    const { saverDef, collections } =
      this.#variables.length > 0 ? this.#addSaver() : { saverDef: undefined, collections: {} };
    const metaGraph: MessageInit<MetaGraphDef> = {
      metaInfoDef: { tags: [SERVE_TAG], tensorflowVersion: TENSORFLOW_VERSION },
      graphDef: toGraphDef(this.#graph),
      signatureDef: signatures,
      saverDef,
      collectionDef: { ...collections, [MAIN_OP_COLLECTION]: { nodeList: { value: [main.name] } } },
    };
    const checkpoint = this.#variables.map(
      ({ handle, value }): BundleItem => ({ name: handle.op.name, value }),
    );
    return { metaGraph, checkpoint, assets: new Map() };
  }

  #add(type: string, inputs: readonly GraphTensor[], name: string, attrs?: AttrsLike): Operation {
    return this.#graph.createOp(type, inputs, { name: toOpName(name), attrs });
  }

  #constant(name: string, value: Tensor): GraphTensor {
    return this.#add('Const', [], name, { value }).outputs[0];
  }

  #declare(target: unknown, variable: Variable | undefined): GraphTensor {
    if (target instanceof LookupTable) return this.#declareTable(target);
    if (!(target instanceof VariableResource)) {
      throw invalidArgument(
        'it closes over something other than tensors, variables and tables, such as an iterator',
      );
    }
    const { name, dtype, shape } = variable ?? target;
    const handle = this.#shared('VarHandleOp', name, { dtype, shape });
    this.#variables.push({ handle, value: target.read(), trainable: variable?.trainable ?? false });
    return handle;
  }

  /** A table's entries become constants, so the saved model needs none of the assets that they came from. */
  #declareTable(table: LookupTable): GraphTensor {
    const { keyDType, valueDType, valueDims, isMutable } = table;
    const attrs = { key_dtype: keyDType, value_dtype: valueDType };
    const handle =
      valueDims.length > 0
        ? this.#shared('MutableHashTableOfTensorsV2', 'table', { ...attrs, value_shape: valueDims })
        : this.#shared(isMutable ? 'MutableHashTableV2' : 'HashTableV2', 'table', attrs);
    const [keys, values] = table.export().map((part) => this.#constant(`${handle.op.name}/entries`, part));
    this.#tableInitializers.push(
      this.#add('LookupTableImportV2', [handle, keys, values], `${handle.op.name}/fill`),
    );
    return handle;
  }

  #shared(type: string, name: string, attrs: AttrsLike): GraphTensor {
    const op = this.#add(type, [], name, attrs);
    op.setAttr('shared_name', op.name);
    return op.outputs[0];
  }

  #addSaver(): { saverDef: MessageInit<SaverDef>; collections: MessageInit<MetaGraphDef>['collectionDef'] } {
    const variables = this.#variables;
    const defaultPath = this.#constant('save/default_filename', tensor('model'));
    const [path] = this.#add('PlaceholderWithDefault', [defaultPath], 'save/filename', { shape: [] }).outputs;
    const names = this.#constant('save/tensor_names', tensor(variables.map(({ handle }) => handle.op.name)));
    const slices = this.#constant('save/shape_and_slices', tensor(variables.map(() => '')));
    const dtypes = variables.map(({ value }) => value.dtype);
    const reads = variables.map(
      ({ handle }, i) =>
        this.#add('ReadVariableOp', [handle], `${handle.op.name}/Read`, { dtype: dtypes[i] }).outputs[0],
    );
    const save = this.#add('SaveV2', [path, names, slices, ...reads], 'save/SaveV2');
    const [saved] = this.#graph.createOp('Identity', [path], {
      name: 'save/done',
      controlInputs: [save],
    }).outputs;
    const stored = this.#add('RestoreV2', [path, names, slices], 'save/RestoreV2', { dtypes }).outputs;
    const assigns = variables.map(({ handle }, i) =>
      this.#add('AssignVariableOp', [handle, stored[i]], 'save/Assign'),
    );
    const restore = this.#graph.createOp('NoOp', [], { name: 'save/restore_all', controlInputs: assigns });

    const defs = variables.map(({ handle, trainable }, i) =>
      encodeMessage(VariableDef, {
        variableName: handle.name,
        initializerName: assigns[i].name,
        snapshotName: reads[i].name,
        isResource: true,
        trainable,
      }),
    );
    return {
      saverDef: {
        filenameTensorName: path.name,
        saveTensorName: saved.name,
        restoreOpName: restore.name,
        version: SaverDef.CheckpointFormatVersion.V2,
      },
      collections: {
        variables: { bytesList: { value: defs } },
        trainable_variables: { bytesList: { value: defs.filter((_, i) => variables[i].trainable) } },
      },
    };
  }
}

export function tracedModelContent(signatures: Readonly<Record<string, unknown>>): SavedModelContent {
  const builder = new ModelBuilder();
  const inSignature = <Result>(name: string, step: () => Result): [string, Result] => {
    try {
      return [name, step()];
    } catch (cause) {
      throw errorAt(`cannot save signature "${name}"`, cause, { fallback: 'INVALID_ARGUMENT' });
    }
  };
  const functions = Object.entries(signatures).map(([name, given]) =>
    inSignature(name, () => {
      if (name.startsWith(LOADER_SIGNATURE_PREFIX))
        throw invalidArgument('TensorFlow keeps that name for itself');
      const fn = toConcreteFunction(given);
      for (const handle of fn.captures) builder.capture(handle);
      return fn;
    }),
  );
  return builder.finish(
    Object.fromEntries(
      functions.map(([name, fn]) => inSignature(name, () => builder.addSignature(name, fn))),
    ),
  );
}
