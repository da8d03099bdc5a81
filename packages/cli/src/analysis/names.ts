// Adds the named dims of `--input ids=batch,seq` to a survey.
import { type Graph, inferSymbolic, type SymbolicShape, type SymbolicShapes } from '@tensorweave/graph-core';
import type { SignatureSpec } from '@tensorweave/model-io';
import { inputPins, type Pin, resolvePins } from './pins.js';
import type { Body, SurveyedNode } from './survey.js';

/** The pinned shapes by tensor name, over those that `spec` gives its inputs. */
export function namedShapes(
  graph: Graph,
  specs: readonly SignatureSpec[],
  given: readonly Pin[] = [],
  spec?: SignatureSpec,
): Record<string, SymbolicShape> {
  const declared = spec ? [...inputPins(graph, spec)].map(([{ name }, { dims }]) => [name, dims]) : [];
  const pinned = given.flatMap((pin) =>
    [...resolvePins(graph, specs, [pin])].map(([{ name }, { dims }]) => [
      name,
      dims?.map((size, axis) => size ?? pin.dimNames[axis]) ?? null,
    ]),
  );
  return Object.fromEntries([...declared, ...pinned]);
}

/** A survey of the graph, with an expression for each dim that has one, and the conflicts among them as problems. */
export function withNames(body: Body, graph: Graph, shapes: Readonly<Record<string, SymbolicShape>>): Body {
  const hasNames = Object.values(shapes).some((dims) => dims?.some((dim) => typeof dim === 'string'));
  return hasNames && !body.fn ? annotate(body, inferSymbolic(graph, shapes)) : body;
}

function annotate({ fn, nodes }: Body, shapes: SymbolicShapes): Body {
  const conflicts = new Map(shapes.conflicts.map(({ op, message }) => [op, message.slice(`${op}: `.length)]));
  const annotateNode = ({ op, outputs, problem, callees, isCall }: SurveyedNode): SurveyedNode => ({
    op,
    isCall,
    problem: problem ?? conflicts.get(op),
    outputs: outputs.map(({ shape, handleData }, i) => {
      const named = shapes.shapeOf(op.outputs[i]);
      return {
        shape,
        handleData,
        namedDims: shape.dims?.map((size, axis) => size ?? named?.[axis] ?? null) ?? named,
      };
    }),
    callees: callees.map(({ role, body }) => {
      const inner = shapes.within(op, body.fn?.name);
      return { role, body: inner ? annotate(body, inner) : body };
    }),
  });
  return { fn, nodes: nodes.map(annotateNode) };
}
