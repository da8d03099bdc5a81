// The library entry of a function from a file. Its body becomes a graph when it is first asked for.
import { createHandleData } from '@tensorweave/handle-data';
import { type Attrs, argDTypes, argLength, checkAttr, type OpDef } from '@tensorweave/op-defs';
import {
  AttrValue,
  decodeMessage,
  encodeMessage,
  type FunctionDef,
  type MessageInit,
  NameAttrList,
  NodeDef,
} from '@tensorweave/protos';
import {
  baseDType,
  dtypeFromNumber,
  errorAt,
  type GraphDType,
  invalidArgument,
  TensorShape,
} from '@tensorweave/tensor';
import { BareGraph, type BareGraphOptions } from '../bare-graph.js';
import { OUTPUT_SHAPES } from '../declared.js';
import { copyFunction } from '../edit/copy.js';
import { functionToProto } from '../export/function.js';
import {
  type FunctionLibrary,
  type GraphFunction,
  type LibraryEntry,
  registerBody,
} from '../function-library.js';
import type { GraphTensor } from '../graph-tensor.js';
import { functionNamesIn, namesMentionedIn } from '../mentioned-names.js';
import type { Operation } from '../operation.js';
import { addParameter } from '../parameters.js';
import type { Plugins } from '../plugins.js';
import { type AttrProtos, attrsToProto } from '../proto/attr.js';
import { bytesKey } from '../proto/bytes.js';
import { opDefFromProto } from '../proto/op-def.js';
import { shapeFromProto } from '../proto/shape.js';
import { NodeImporter } from './nodes.js';
import type { OutputBudget } from './output-budget.js';

/** What the functions of one file have in common. */
export interface FunctionOrigin {
  readonly library: FunctionLibrary;
  readonly graphOptions: BareGraphOptions;
  readonly plugins: Plugins;
  readonly producer: number;
  readonly useOutputShapes: boolean;
  readonly budget: OutputBudget;
}

export class ImportedFunction implements LibraryEntry {
  readonly name: string;
  readonly gradientName: string | undefined;
  readonly #def: FunctionDef;
  readonly #origin: FunctionOrigin;
  /** By the attrs that instantiate them; a function with no attrs has one, under the empty key. */
  readonly #instances = new Map<string, GraphFunction>();
  #signature: OpDef | undefined;

  constructor(def: FunctionDef, origin: FunctionOrigin, gradientName?: string) {
    if (!def.signature?.name) throw invalidArgument('a function of the library has no name');
    this.name = def.signature.name;
    this.gradientName = gradientName;
    this.#def = def;
    this.#origin = origin;
  }

  get home(): FunctionLibrary {
    return this.#origin.library;
  }

  get edits(): number {
    let edits = 0;
    for (const { graph } of this.#instances.values()) edits += graph.edits;
    return edits;
  }

  get signature(): OpDef {
    this.#signature ??= this.#reading(() =>
      opDefFromProto(this.#def.signature as NonNullable<FunctionDef['signature']>),
    );
    return this.#signature;
  }

  instantiate(given: Attrs = {}): GraphFunction {
    const { signature } = this;
    return (
      this.#instances.get('') ??
      this.#reading(() => {
        const attrs = bindAttrs(signature, given);
        const bytes = encodeMessage(NameAttrList, { attr: attrsToProto(attrs, signature.attrs) });
        const key = bytesKey(bytes);
        let fn = this.#instances.get(key);
        if (!fn) {
          fn = importBody(this.#def, signature, attrs, decodeMessage(NameAttrList, bytes).attr, this.#origin);
          this.#instances.set(key, fn);
          registerBody(fn, this);
        }
        return fn;
      })
    );
  }

  copyFor(graph: BareGraph): LibraryEntry {
    const { library, plugins } = graph;
    const origin = { ...this.#origin, library, plugins };
    const copy = new ImportedFunction(this.#def, origin, this.gradientName);
    const edited = this.#edited;
    if (edited) {
      const fn = copyFunction(edited, graph);
      copy.#instances.set('', fn);
      registerBody(fn, copy);
      fn.graph.recordEdit();
    }
    return copy;
  }

  *mentionedNames(): Iterable<string> {
    if (this.gradientName) yield this.gradientName;
    const edited = this.#edited;
    if (edited) yield* namesMentionedIn(edited.graph);
    for (const { op, attr } of edited ? [] : this.#def.nodeDef) {
      yield op;
      yield* functionNamesIn(attr);
    }
  }

  toProto(): MessageInit<FunctionDef> {
    const edited = this.#edited;
    return edited ? functionToProto(edited, this.signature, this.#def) : this.#def;
  }

  get #edited(): GraphFunction | undefined {
    const fn = this.#instances.get('');
    const isEdited =
      fn && (fn.graph.edits > 0 || fn.graph.operationCount > fn.inputs.length + this.#def.nodeDef.length);
    return isEdited ? fn : undefined;
  }

  #reading<T>(read: () => T): T {
    try {
      return read();
    } catch (cause) {
      throw errorAt(`function "${this.name}"`, cause, { fallback: 'INVALID_ARGUMENT' });
    }
  }
}

function bindAttrs(signature: OpDef, given: Attrs): Attrs {
  return Object.fromEntries(
    signature.attrs.map((def) => {
      const value = Object.hasOwn(given, def.name) ? given[def.name] : def.default;
      if (value === undefined) throw invalidArgument(`attr "${def.name}" is required`);
      return [def.name, checkAttr(def, value)];
    }),
  );
}

/** Replaces each `$name` in attrs by the function's attr of that name. */
function substitute(attr: AttrProtos, values: AttrProtos): Record<string, AttrValue> {
  const inFunction = (func: NameAttrList): NameAttrList =>
    new NameAttrList({ name: func.name, attr: substitute(func.attr, values) });
  const inValue = (value: AttrValue): AttrValue => {
    if (value.placeholder && Object.hasOwn(values, value.placeholder)) return values[value.placeholder];
    if (value.func) return new AttrValue({ func: inFunction(value.func) });
    return value.list?.func.length
      ? new AttrValue({ list: new AttrValue.ListValue({ func: value.list.func.map(inFunction) }) })
      : value;
  };
  return Object.fromEntries(Object.entries(attr).map(([name, value]) => [name, inValue(value)]));
}

function importBody(
  def: FunctionDef,
  signature: OpDef,
  attrs: Attrs,
  encodedAttrs: AttrProtos,
  origin: FunctionOrigin,
): GraphFunction {
  for (const arg of [...signature.inputs, ...signature.outputs])
    origin.budget.spend(argLength(arg, attrs) - 1);
  const graph = new BareGraph(origin.graphOptions);
  graph.library = origin.library;
  graph.plugins = origin.plugins;
  const outside = new Map<string, readonly GraphTensor[] | Operation>();
  const inputs = signature.inputs.flatMap((arg, position) => {
    const isList = !!(arg.numberAttr ?? arg.typeListAttr);
    const shape = origin.useOutputShapes && !isList ? recordedShape(def, position) : TensorShape.UNKNOWN;
    const tensors = argDTypes([arg], attrs).map((dtype, i) =>
      importParameter(graph, isList ? `${arg.name}/${i}` : arg.name, dtype, shape),
    );
    for (const [i, tensor] of tensors.entries()) outside.set(`${arg.name}:${i}`, [tensor]);
    outside.set(arg.name, tensors);
    if (isList) return tensors;
    outside.set(`^${arg.name}`, tensors[0].op);
    const entries = def.signature?.inputArg[position].handleData ?? [];
    if (entries.length > 0) {
      const handleData = createHandleData(
        entries.map((entry) => ({ dtype: dtypeFromNumber(entry.dtype), shape: shapeFromProto(entry.shape) })),
      );
      tensors[0].declared = { ...tensors[0].declared, handleData };
    }
    return tensors;
  });

  const body = new NodeImporter({
    ...origin,
    graph,
    nodes: signature.attrs.length
      ? def.nodeDef.map((node) => new NodeDef({ ...node, attr: substitute(node.attr, encodedAttrs) }))
      : def.nodeDef,
    inFunction: true,
    prefix: '',
    outside,
    signatureOf: (type) => graph.signatureOf(type),
  });
  const outputs = signature.outputs.flatMap((arg) => {
    if (!Object.hasOwn(def.ret, arg.name)) throw invalidArgument(`nothing is returned for "${arg.name}"`);
    const tensors = body.tensors(def.ret[arg.name]);
    const dtypes = argDTypes([arg], attrs);
    const fits = ({ dtype }: GraphTensor, i: number): boolean =>
      dtype === 'unknown' || baseDType(dtype) === baseDType(dtypes[i]);
    if (tensors.length === dtypes.length && tensors.every(fits)) return tensors;
    throw invalidArgument(`result "${arg.name}" must be ${dtypes}, got ${tensors.map(({ dtype }) => dtype)}`);
  });
  const controlOutputs = Object.values(def.controlRet).map(
    (name) => graph.findOperation(name) ?? body.operation(name),
  );
  for (const op of body.operations) graph.attach(op);
  for (const list of [inputs, outputs, controlOutputs]) Object.freeze(list);
  return { name: signature.name, graph, inputs, outputs, controlOutputs };
}

/** The shape that a parameter was traced with. */
function recordedShape(def: FunctionDef, position: number): TensorShape {
  const proto =
    def.argAttr[position]?.attr[OUTPUT_SHAPES]?.list?.shape[0] ??
    def.attr._input_shapes?.list?.shape[position];
  return proto ? shapeFromProto(proto) : TensorShape.UNKNOWN;
}

function importParameter(
  graph: BareGraph,
  name: string,
  dtype: GraphDType,
  recorded: TensorShape,
): GraphTensor {
  if (graph.findOperation(name)) throw invalidArgument(`duplicate parameter name "${name}"`);
  // Some versions record for a resource the shape of the variable that it points at.
  const shape = dtype === 'resource' && recorded.rank !== 0 ? TensorShape.UNKNOWN : recorded;
  return addParameter(graph, name, dtype, shape);
}
