// `tensorweave check`: whether each signature will run, with everything that is in its way.
import type { Graph } from '@tensorweave/graph-core';
import type { ModelDescription, SignatureSpec } from '@tensorweave/model-io';
import { findMissingOps } from '@tensorweave/runtime';
import { invalidArgument, isTensorweaveError } from '@tensorweave/tensor';
import { describeShapeError, type ShapeError, shapeErrorsIn, surveySignature } from '../analysis/findings.js';
import { inputPins, type Pin, pinOption, resolvePins } from '../analysis/pins.js';
import { type Pins, Survey } from '../analysis/survey.js';
import { isPlaceholder, neededFor, opsOf } from '../analysis/walk.js';
import { EXIT, messageOf } from '../errors.js';
import { listNames } from '../format.js';
import { attempt, chooseGraph, inspect, load, signaturesOf } from '../models.js';
import type { CommonOptions, Subcommand } from '../options.js';
import { type Line, styled } from '../terminal.js';

interface Verdict {
  /** Null for a graph that is checked as a whole. */
  readonly name: string | null;
  readonly ok: boolean;
  readonly missingOps: readonly string[];
  readonly shapeErrors: readonly ShapeError[];
  readonly otherErrors: readonly string[];
}

interface Report {
  readonly ok: boolean;
  /** Why the variables, assets or initializers do not load. */
  readonly loadError: string | null;
  readonly signatures: readonly Verdict[];
}

async function judge(
  name: string | null,
  findOps: () => string[],
  findErrors: () => ShapeError[],
  checkRest = (): void => {},
): Promise<Verdict> {
  const [ops, errors, rest] = [await attempt(findOps), await attempt(findErrors), await attempt(checkRest)];
  const missingOps = isTensorweaveError(ops) ? [] : ops;
  const shapeErrors = isTensorweaveError(errors) ? [] : errors;
  const otherErrors = [...new Set([ops, errors, rest].filter(isTensorweaveError).map(messageOf))];
  const ok = missingOps.length + shapeErrors.length + otherErrors.length === 0;
  return { name, ok, missingOps, shapeErrors, otherErrors };
}

/** Throws if the outputs need a placeholder that is none of the inputs, and that no call can therefore feed. */
function checkAllFed(graph: Graph, spec: SignatureSpec): void {
  const fed = inputPins(graph, spec);
  const unfed = [...neededFor(opsOf(graph, spec.outputs), fed)].filter(
    (op) => isPlaceholder(op) && op.inputs.length === 0 && !fed.has(op.outputs[0]),
  );
  if (unfed.length > 0)
    throw invalidArgument(
      `it needs placeholders that are not among its inputs: ${listNames(unfed.map(({ name }) => name))}`,
    );
}

function checkSignature(model: ModelDescription, spec: SignatureSpec, pins: Pins): Promise<Verdict> {
  return judge(
    spec.name,
    () => model.missingOps(spec.name),
    () => shapeErrorsIn([surveySignature(model.graph, spec, pins)]),
    () => checkAllFed(model.graph, spec),
  );
}

/** Checks all that depends on an input, which leaves a saver out. With no input, checks everything. */
function checkGraph(graph: Graph, pins: Pins): Promise<Verdict> {
  const inputs = graph.operations.filter((op) => isPlaceholder(op) && op.inputs.length === 0);
  const results = new Set(inputs.length > 0 ? inputs : graph.operations);
  for (const op of results) {
    for (const output of op.outputCount > 0 ? op.outputs : [])
      for (const reader of output.consumers) results.add(reader);
  }
  const targets = [...results].filter((op) => !inputs.includes(op));
  return judge(
    null,
    () => findMissingOps(graph, { feeds: inputs.map((op) => op.outputs[0]), targets }),
    () => shapeErrorsIn([new Survey({ prunes: true }).graph(neededFor(results), pins)]),
  );
}

/** The signature of a frozen graph is a guess, which cannot see the outputs of an unknown op. */
function needsWholeCheck({ format, graph }: ModelDescription, specs: readonly SignatureSpec[]): boolean {
  return (
    specs.length === 0 ||
    (format !== 'saved-model' && graph.operations.some((op) => !op.def && op.outputCount === 0))
  );
}

function describe({ loadError, signatures }: Report): Line[] {
  const lines = signatures.flatMap(({ name, ok, missingOps, shapeErrors, otherErrors }): Line[] => [
    [
      ok ? styled('green', 'ok    ') : styled('red', 'FAIL  '),
      name ?? 'the whole graph',
      ok ? ' will run' : ' will not run',
    ],
    ...(missingOps.length > 0 ? [`        missing ops: ${missingOps.join(', ')}`] : []),
    ...shapeErrors.map((error) => `        shape error: ${describeShapeError(error)}`),
    ...otherErrors.map((message) => `        ${message}`),
  ]);
  return loadError === null
    ? lines
    : [[styled('red', 'FAIL  '), `the model does not load: ${loadError}`], ...lines];
}

export const check: Subcommand<CommonOptions & { readonly input?: readonly Pin[] }> = {
  name: 'check',
  summary: 'say whether each signature will run, and all that is in its way',
  description:
    'Loads the model, and says whether each signature will run. It lists all missing ops and shape errors at once, ' +
    'and exits with 1 if there are any.',
  examples: ['check model/', 'check model/ --signature serving_default --input x=1,224,224,3'],
  options: () => [pinOption()],

  async action(source, options, terminal) {
    const loaded = await attempt(() => load(source, options, terminal));
    const loadError = isTensorweaveError(loaded) ? messageOf(loaded) : null;
    const model = isTensorweaveError(loaded)
      ? chooseGraph(await inspect(source, terminal), options.tag_set)
      : loaded;
    const specs = signaturesOf(model, options.signature_def);
    const pins = resolvePins(model.graph, specs, options.input);

    const verdicts = await Promise.all(specs.map((spec) => checkSignature(model, spec, pins)));
    if (options.signature_def === undefined && needsWholeCheck(model, specs))
      verdicts.push(await checkGraph(model.graph, pins));
    const signatures = verdicts.map((verdict) => ({ ...verdict, ok: verdict.ok && loadError === null }));
    const ok = signatures.every((verdict) => verdict.ok);
    terminal.result({ ok, loadError, signatures }, options, describe);
    return ok ? undefined : EXIT.failure;
  },
};
