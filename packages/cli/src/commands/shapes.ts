// `tensorweave shapes`: the inferred dtype, shape and handle data of every tensor.
import { formatHandleData } from '@tensorweave/handle-data';
import { describeShapeError, shapeErrorsIn, surveyModel, surveySignature } from '../analysis/findings.js';
import { namedShapes, withNames } from '../analysis/names.js';
import { namedPinOption, type Pin, resolvePins } from '../analysis/pins.js';
import { type Body, bodiesIn, dimsOf } from '../analysis/survey.js';
import { EXIT } from '../errors.js';
import { formatShape, heading, table } from '../format.js';
import { chooseGraph, inspect, signaturesOf } from '../models.js';
import type { CommonOptions, Subcommand } from '../options.js';
import { type Line, styled, toJson } from '../terminal.js';

const factsIn = ({ nodes }: Body) =>
  nodes.flatMap(({ op, outputs }) => outputs.map((facts, index) => ({ tensor: op.outputs[index], facts })));

function listTensors(body: Body) {
  return factsIn(body).map(({ tensor, facts }) => ({
    name: tensor.name,
    op: tensor.op.type,
    dtype: tensor.dtype,
    shape: dimsOf(facts),
    handleData:
      facts.handleData?.shapeAndType.map(({ dtype, shape }) => ({ dtype, shape: shape.dims })) ?? null,
  }));
}

/** A function is listed once for each different set of shapes that its calls give it. */
function distinctFunctions(roots: readonly Body[]): [Body, callers: readonly string[]][] {
  const distinct = new Map<string, [Body, readonly string[]]>();
  for (const [body, callers] of roots.flatMap((root) => [...bodiesIn(root)])) {
    const key = body.fn && body.fn.name + JSON.stringify(listTensors(body));
    if (key && !distinct.has(key)) distinct.set(key, [body, callers]);
  }
  return [...distinct.values()];
}

function describeBody(body: Body, callers: readonly string[]): Line[] {
  const rows = factsIn(body).map(({ tensor, facts }) => [
    tensor.name,
    styled('dim', tensor.op.type),
    tensor.dtype,
    styled('cyan', formatShape(dimsOf(facts))),
    facts.handleData ? `handle to ${formatHandleData(facts.handleData)}` : '',
  ]);
  if (!body.fn) return [heading('Graph'), ...table(rows)];
  const origin = callers.length > 0 ? `  called by ${callers.join(' > ')}` : '';
  return ['', [heading(`Function ${body.fn.name}`), styled('dim', origin)], ...table(rows)];
}

export const shapes: Subcommand<CommonOptions & { readonly input?: readonly Pin[] }> = {
  name: 'shapes',
  summary: "list every tensor's inferred dtype, shape and handle data",
  description:
    "Lists every tensor's inferred dtype, shape and handle data, in the graph and in its functions. " +
    'With --signature, lists only what that signature runs.',
  examples: [
    'shapes model/',
    'shapes model/ --input x=1,224,224,3',
    'shapes model/ --input ids=batch,seq',
    'shapes frozen.pb --json',
  ],
  options: () => [namedPinOption()],

  async action(source, options, terminal) {
    const model = chooseGraph(await inspect(source, terminal), options.tag_set);
    const specs = signaturesOf(model, options.signature_def);
    const pins = resolvePins(model.graph, specs, options.input);
    const spec = options.signature_def === undefined ? undefined : specs[0];
    const named = namedShapes(model.graph, specs, options.input, spec);
    const surveyed = spec ? [surveySignature(model.graph, spec, pins)] : surveyModel(model.graph, pins);
    const roots = surveyed.map((body) => withNames(body, model.graph, named));
    const functions = distinctFunctions(roots);
    const errors = shapeErrorsIn(roots);

    if (options.json) {
      const listed = functions.map(([body, calledBy]) => ({
        name: body.fn?.name,
        calledBy,
        tensors: listTensors(body),
      }));
      terminal.write(toJson({ tensors: listTensors(roots[0]), functions: listed, errors }, 2));
    } else {
      terminal.print(describeBody(roots[0], []).concat(functions.flatMap((call) => describeBody(...call))));
    }
    for (const error of errors) terminal.report('error', describeShapeError(error));
    return errors.length > 0 ? EXIT.failure : undefined;
  },
};
