// Turns surveys of a model into the data of its page.
import type { Graph, GraphTensor, Operation, SymbolicShape } from '@tensorweave/graph-core';
import { findTensor } from '@tensorweave/graph-core';
import type { SignatureSpec } from '@tensorweave/model-io';
import { partNames } from '@tensorweave/model-io';
import type { AttrValue } from '@tensorweave/op-defs';
import { isTensor, TensorShape } from '@tensorweave/tensor';
import { type Body, dimsOf, type SurveyedNode, type TensorFacts } from '../analysis/survey.js';
import { isVariable } from '../analysis/walk.js';
import { unlessInvalid } from '../errors.js';
import { formatShape, formatType } from '../format.js';
import { valueLines } from '../outputs.js';
import type { Endpoint, PageBody, PageData, PageNode, PageTensor } from './page-data.js';

const MAX_ATTR_LENGTH = 300;
/** Larger constants are weights, which stay out of the page. */
const MAX_ELEMENTS_SHOWN = 16;

function shapeLabel(dims: SymbolicShape): string {
  if (!dims) return 'unknown';
  const labels = dims.map((dim) => (/ [-+] /.test(String(dim)) ? `(${dim})` : (dim ?? '?')));
  return dims.length === 0 ? 'scalar' : labels.join('×');
}

function describeTensor(dtype: string, facts: TensorFacts): PageTensor {
  const target = facts.handleData?.shapeAndType[0];
  return {
    dtype,
    shape: shapeLabel(dimsOf(facts)),
    target: target && { dtype: target.dtype, shape: shapeLabel(target.shape.dims) },
  };
}

function describeAttr(value: AttrValue): string {
  if (Array.isArray(value)) return `[${value.map(describeAttr).join(', ')}]`;
  if (value instanceof TensorShape) return formatShape(value.dims);
  if (isTensor(value)) {
    const elements =
      value.size <= MAX_ELEMENTS_SHOWN ? unlessInvalid(() => valueLines(value).join('')) : undefined;
    return `${formatType(value.dtype, value.dims)} ${elements ?? ''}`.trim();
  }
  return typeof value === 'object' && 'name' in value ? value.name : String(value);
}

function roleOf(op: Operation, { fn }: Body): PageNode['role'] {
  if (op.type === 'Const' || isVariable(op)) return 'weight';
  if (op.type !== 'Placeholder') return undefined;
  return fn && op.outputs[0].dtype === 'resource' ? 'weight' : 'input';
}

/** Collects the views of a page. Bodies that are alike are stored once. */
export class PageBuilder {
  readonly #views: PageData['views'][number][] = [];
  readonly #bodies: PageBody[] = [];
  readonly #indexOfBody = new Map<string, number>();

  add(title: string, body: Body): void {
    this.#views.push({ title, body: this.#store(this.#describe(body).described) });
  }

  /** The signature's outputs are drawn as nodes of their own. */
  addSignature(graph: Graph, spec: SignatureSpec, body: Body): void {
    const { described, endpointOf } = this.#describe(body);
    const outputs = Object.entries(spec.outputs).flatMap(([key, value]) =>
      value.tensorNames.map((tensorName, i): PageNode => {
        const tensor = findTensor(graph, tensorName);
        const inputs = tensor ? endpointOf(tensor) : [];
        return {
          name: partNames(key, value)[i],
          op: 'Output',
          role: 'output',
          inputs,
          controlInputs: [],
          outputs: [],
          attrs: [],
        };
      }),
    );
    const stored = this.#store({ ...described, nodes: described.nodes.concat(outputs) });
    this.#views.push({ title: `Signature ${spec.name}`, body: stored });
  }

  finish(title: string): PageData {
    return { title, views: this.#views, bodies: this.#bodies };
  }

  #store(body: PageBody): number {
    const key = JSON.stringify(body);
    if (!this.#indexOfBody.has(key)) this.#indexOfBody.set(key, this.#bodies.push(body) - 1);
    return this.#indexOfBody.get(key) as number;
  }

  #describe(body: Body) {
    const indices = new Map(body.nodes.map(({ op }, index) => [op, index]));
    /** None if the tensor's op is outside the survey. */
    const endpointOf = ({ op, index }: GraphTensor): Endpoint[] => {
      const node = indices.get(op);
      return node === undefined ? [] : [[node, index]];
    };
    const describeNode = ({ op, outputs, problem, callees, isCall }: SurveyedNode): PageNode => ({
      name: op.name,
      op: body.fn && op.type === 'Placeholder' ? 'Argument' : op.type,
      role: roleOf(op, body),
      inputs: op.inputs.flatMap(endpointOf),
      controlInputs: op.controlInputs.flatMap((other) => indices.get(other) ?? []),
      outputs: outputs.map((facts, i) => describeTensor(op.outputs[i].dtype, facts)),
      attrs: Object.entries(op.device ? { ...op.attrs, device: op.device } : op.attrs).map(
        ([name, value]) => [name, describeAttr(value).slice(0, MAX_ATTR_LENGTH)],
      ),
      problem,
      callees:
        callees.length > 0
          ? callees.map(({ role, body }) => [role, this.#store(this.#describe(body).described)])
          : undefined,
      isCall: isCall || undefined,
    });
    const described: PageBody = {
      name: body.fn?.name,
      nodes: body.nodes.map(describeNode),
      parameters: body.fn?.inputs.map(({ op }) => indices.get(op) ?? null) ?? [],
      results: body.fn?.outputs.map((output) => endpointOf(output)[0] ?? null) ?? [],
    };
    return { described, endpointOf };
  }
}
