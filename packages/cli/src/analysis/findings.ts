// Surveys a signature or a whole model, and finds its shape errors.
import { functionsCalledBy, type Graph, type GraphFunction } from '@tensorweave/graph-core';
import type { SignatureSpec } from '@tensorweave/model-io';
import { unlessInvalid } from '../errors.js';
import { inputPins } from './pins.js';
import { type Body, bodiesIn, type Pins, Survey } from './survey.js';
import { neededFor, opsOf } from './walk.js';

/** The ops that a call of the signature runs, and its inputs. */
export function surveySignature(graph: Graph, spec: SignatureSpec, pins: Pins): Body {
  const inputs = inputPins(graph, spec);
  const ops = [...opsOf(graph, spec.inputs), ...neededFor(opsOf(graph, spec.outputs), inputs)];
  return new Survey({ prunes: true }).graph(ops, new Map([...inputs, ...pins]));
}

/** The whole graph, followed by each function that it does not call. */
export function surveyModel(graph: Graph, pins: Pins): Body[] {
  const survey = new Survey();
  const bodies = [survey.graph(graph.operations, pins)];
  const rest = plainFunctions(graph).filter(({ name }) => !survey.reached.has(name));
  const callees = rest.flatMap((fn) =>
    fn.graph.operations.flatMap((op) => unlessInvalid(() => functionsCalledBy(op)) ?? []),
  );
  const called = new Set(callees.map(({ fn }) => fn));
  // Callers go first, so that their callees are shown within them.
  for (const fn of rest.sort((a, b) => Number(called.has(a)) - Number(called.has(b)))) {
    if (!survey.reached.has(fn.name)) bodies.push(survey.function(fn));
  }
  return bodies;
}

/** Leaves out a function with attrs of its own, which has no body until a call gives them values. */
export function plainFunctions(graph: Graph): GraphFunction[] {
  return graph.functionNames.flatMap((name) => unlessInvalid(() => graph.getFunction(name)) ?? []);
}

export interface ShapeError {
  readonly node: string;
  readonly op: string;
  readonly function: string | undefined;
  readonly message: string;
}

/** Each distinct error once, however many calls reach it. */
export function shapeErrorsIn(roots: readonly Body[]): ShapeError[] {
  const errors = new Map<string, ShapeError>();
  for (const [{ fn, nodes }] of roots.flatMap((root) => [...bodiesIn(root)])) {
    for (const { op, problem } of nodes) {
      if (!problem) continue;
      const error = { node: op.name, op: op.type, function: fn?.name, message: problem };
      errors.set(describeShapeError(error), error);
    }
  }
  return [...errors.values()];
}

export function describeShapeError({ node, op, function: fn, message }: ShapeError): string {
  return `${op} "${node}"${fn === undefined ? '' : ` in function "${fn}"`}: ${message}`;
}
