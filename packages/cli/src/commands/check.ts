// `tensorweave check`: whether each signature and function will run, with everything that is in its way.
import type { Graph } from '@tensorweave/graph-core';
import {
  type MemberOutline,
  type ModelDescription,
  outlineOf,
  type SignatureSpec,
} from '@tensorweave/model-io';
import { findMissingOps } from '@tensorweave/runtime';
import { invalidArgument, isTensorweaveError } from '@tensorweave/tensor';
import { describeShapeError, type ShapeError, shapeErrorsIn, surveySignature } from '../analysis/findings.js';
import { inputPins, type Pin, pinOption, resolvePins } from '../analysis/pins.js';
import { type Body, bodiesIn, type Pins, Survey } from '../analysis/survey.js';
import { isPlaceholder, neededFor, opsOf } from '../analysis/walk.js';
import { EXIT, messageOf } from '../errors.js';
import { listNames, plural } from '../format.js';
import { attempt, chooseGraph, inspect, load, signaturesOf } from '../models.js';
import { isSignatureMember, pathOf } from '../objects.js';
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
  /** Those of the model's object that have traces. */
  readonly functions: readonly Verdict[];
  /** Those that have none, and so cannot be called. That is no fault of the model. */
  readonly untraced: readonly string[];
}

const FILE_OP = /^(WriteFile|Save(V2|Slices)?|Restore(V2|Slice)?|MergeV2Checkpoints)$/;

/** These ops have kernels, which refuse to run in a call. */
function checkNoFileOps(roots: readonly Body[]): void {
  const nodes = roots.flatMap((root) => [...bodiesIn(root)]).flatMap(([body]) => body.nodes);
  const types = new Set(nodes.map(({ op }) => op.type).filter((type) => FILE_OP.test(type)));
  if (types.size > 0)
    throw invalidArgument(
      `it writes files or reads a checkpoint, which a model may not: ${[...types].join(', ')}`,
    );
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

/** `member` is the signature as a function of the model's object, which tells what it is bound to. */
function checkSignature(
  model: ModelDescription,
  spec: SignatureSpec,
  pins: Pins,
  member: MemberOutline | undefined,
): Promise<Verdict> {
  let bodies: Body[] = [];
  return judge(
    spec.name,
    () => model.missingOps(spec.name),
    () => {
      bodies = [surveySignature(model.graph, spec, pins)];
      return shapeErrorsIn(bodies);
    },
    () => {
      checkAllFed(model.graph, spec);
      checkNoFileOps(bodies);
      member?.traces?.[0].checkBoundInputs();
    },
  );
}

/** It will run if all its traces will. */
function checkFunction(member: MemberOutline): Promise<Verdict> {
  const { traces = [] } = member;
  let bodies: Body[] = [];
  return judge(
    pathOf(member),
    () => [...new Set(traces.flatMap((trace) => trace.missingOps()))].sort(),
    () => {
      bodies = traces.map(({ fn }) => new Survey({ prunes: true }).function(fn));
      return shapeErrorsIn(bodies);
    },
    () => {
      checkNoFileOps(bodies);
      for (const trace of traces) trace.checkBoundInputs();
    },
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

const MAX_FUNCTIONS_SHOWN = 20;

function describe({ loadError, signatures, functions, untraced }: Report): Line[] {
  const isBrief = functions.length > MAX_FUNCTIONS_SHOWN;
  const shown = functions.filter(({ ok, name }) => !(isBrief && ok && name?.includes('/')));
  const verdicts = [
    ...signatures,
    ...shown.map((verdict) => ({ ...verdict, name: `function ${verdict.name}` })),
  ];
  const lines = verdicts.flatMap(({ name, ok, missingOps, shapeErrors, otherErrors }): Line[] => [
    [
      ok ? styled('green', 'ok    ') : styled('red', 'FAIL  '),
      name ?? 'the whole graph',
      ok ? ' will run' : ' will not run',
    ],
    ...(missingOps.length > 0 ? [`        missing ops: ${missingOps.join(', ')}`] : []),
    ...shapeErrors.map((error) => `        shape error: ${describeShapeError(error)}`),
    ...otherErrors.map((message) => `        ${message}`),
  ]);
  if (shown.length < functions.length)
    lines.push([
      styled('green', 'ok    '),
      `${plural(functions.length - shown.length, 'inner function')} will run`,
    ]);
  if (lines.length === 0)
    lines.push([styled('red', 'FAIL  '), 'the model has no signature and no traced function']);
  if (untraced.length > 0)
    lines.push(styled('dim', `      saved with no trace, and so not to be called: ${listNames(untraced)}`));
  return loadError === null
    ? lines
    : [[styled('red', 'FAIL  '), `the model does not load: ${loadError}`], ...lines];
}

export const check: Subcommand<CommonOptions & { readonly input?: readonly Pin[] }> = {
  name: 'check',
  summary: 'say whether each signature and function will run, and all that is in its way',
  description:
    'Loads the model, and says whether each signature and function will run. It lists all missing ops and shape errors at once, ' +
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

    const members = outlineOf(model);
    const memberOf = ({ name }: SignatureSpec) =>
      members.find((member) => pathOf(member) === `signatures/${name}`);
    const verdicts = await Promise.all(
      specs.map((spec) => checkSignature(model, spec, pins, memberOf(spec))),
    );
    const isWhole = options.signature_def === undefined;
    const callable = members.filter((member) => isWhole && member.traces && !isSignatureMember(member));
    const judged: Verdict[] = [];
    for (const member of callable) if (member.traces?.length) judged.push(await checkFunction(member));
    const untraced = callable.filter(({ traces }) => traces?.length === 0).map(pathOf);
    // Where there are objects, the graph outside the signatures only saves and restores them.
    if (isWhole && members.length === 0 && needsWholeCheck(model, specs))
      verdicts.push(await checkGraph(model.graph, pins));
    const [signatures, functions] = [verdicts, judged].map((list) =>
      list.map((verdict) => ({ ...verdict, ok: verdict.ok && loadError === null })),
    );
    const all = [...signatures, ...functions];
    const ok = all.length > 0 && all.every((verdict) => verdict.ok);
    terminal.result({ ok, loadError, signatures, functions, untraced }, options, describe);
    return ok ? undefined : EXIT.failure;
  },
};
