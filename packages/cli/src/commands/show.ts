// `tensorweave show`: a model's tag sets, signatures, objects, variables, op counts, parameters and flops.
import type { Model, ModelDescription, ModelFormat } from '@tensorweave/model-io';
import { isTensorweaveError } from '@tensorweave/tensor';
import { Option } from 'commander';
import { namedPinOption, type Pin, resolvePins } from '../analysis/pins.js';
import {
  type GraphSummary,
  type SignatureSummary,
  sizeOfVariable,
  summarize,
  type ValueSummary,
} from '../analysis/summary.js';
import { isVariable } from '../analysis/walk.js';
import { messageOf } from '../errors.js';
import { formatCount, formatType, heading, plural, table } from '../format.js';
import { attempt, chooseGraph, inspect, load, signaturesOf, tagSetName } from '../models.js';
import { describeObject, type MemberSummary, summarizeObject } from '../objects.js';
import type { CommonOptions, Subcommand } from '../options.js';
import { type ListingOptions, listAsSavedModelCli } from '../saved-model-cli.js';
import { type Line, type Span, styled, type Terminal } from '../terminal.js';

type ShowOptions = CommonOptions & ListingOptions & { readonly input?: readonly Pin[] };

type ShownGraph = GraphSummary & { readonly object: readonly MemberSummary[] };

const FORMAT_NAMES: Readonly<Record<ModelFormat, string>> = {
  'saved-model': 'SavedModel',
  'meta-graph': 'MetaGraph with checkpoint',
  'graph-def': 'GraphDef',
  tfjs: 'TensorFlow.js graph model',
  tflite: 'TensorFlow Lite model',
  'tfjs-layers': 'TensorFlow.js layers model',
  keras: 'Keras model',
  'keras-h5': 'Keras model (HDF5)',
};
const MAX_VARIABLES_SHOWN = 40;
const OP_COLUMNS = 3;

function valueRows(role: string, values: Readonly<Record<string, ValueSummary>>): Span[][] {
  return Object.entries(values).map(([name, { kind, dtype, shape, tensors, optional, quantization }]) => [
    styled('dim', role),
    optional ? `${name} (optional)` : name,
    styled('cyan', `${kind === 'dense' ? '' : `${kind} `}${formatType(dtype, shape)}`),
    styled('dim', tensors.join(', ')),
    ...(quantization
      ? [`scale ${Number(quantization.scale.toPrecision(7))}, zero point ${quantization.zeroPoint}`]
      : []),
  ]);
}

function describeFlops({ flops }: SignatureSummary): string {
  if (!flops) return 'unknown; "tensorweave check" says why';
  const { total, assumesBatchOfOne, uncountedOps, uncountedByType } = flops;
  const count =
    (typeof total === 'number' ? formatCount(total) : total) + (assumesBatchOfOne ? ' for a batch of 1' : '');
  if (!uncountedByType) return count;
  const types = Object.entries(uncountedByType).map(([type, ops]) => `${formatCount(ops)} ${type}`);
  return `at least ${count}, without ${plural(uncountedOps, 'op')} left uncounted (${types.join(', ')})`;
}

function describeSignature([name, signature]: [string, SignatureSummary]): Line[] {
  return [
    '',
    [heading(`Signature ${name}`), styled('dim', signature.method && `  ${signature.method}`)],
    ...table([...valueRows('input ', signature.inputs), ...valueRows('output', signature.outputs)]),
    ['  ', styled('dim', 'flops '), `  ${describeFlops(signature)}`],
  ];
}

function describeVariables({ variables, parameters }: GraphSummary, showsAll: boolean): Line[] {
  const total = plural(parameters, 'parameter');
  if (variables.length === 0) return [[heading('Variables'), `  none; ${total} in constants`]];
  const shown = showsAll ? variables : variables.slice(0, MAX_VARIABLES_SHOWN);
  const rows = shown.map((variable) => [
    variable.name,
    styled('cyan', formatType(variable.dtype, variable.shape)),
    formatCount(sizeOfVariable(variable)),
    styled('dim', variable.trainable === false ? 'not trainable' : ''),
  ]);
  const hidden = variables.length - shown.length;
  return [
    [heading('Variables'), `  ${formatCount(variables.length)}, with ${total}`],
    ...table(rows, [2]),
    ...(hidden > 0 ? [styled('dim', `  and ${formatCount(hidden)} more, which --all lists`)] : []),
  ];
}

function describeOps({ ops, functions }: GraphSummary): Line[] {
  const counts = Object.entries(ops);
  const total = counts.reduce((sum, [, count]) => sum + count, 0);
  const height = Math.ceil(counts.length / OP_COLUMNS);
  const rows = Array.from({ length: height }, (_, row) =>
    counts.filter((_, i) => i % height === row).flatMap(([type, count]) => [formatCount(count), type]),
  );
  const where = functions > 0 ? `, in the graph and ${plural(functions, 'function')}` : '';
  return [
    [heading('Ops'), `  ${formatCount(total)} of ${plural(counts.length, 'type')}${where}`],
    ...table(rows, [0, 2, 4]),
  ];
}

function describeGraph(summary: ShownGraph, showsAll: boolean): Line[] {
  const signatures = Object.entries(summary.signatures);
  return [
    ...(signatures.length > 0
      ? signatures.flatMap(describeSignature)
      : ['', [heading('Signatures'), '  none']]),
    ...describeObject(summary.object, showsAll),
    '',
    ...describeVariables(summary, showsAll),
    '',
    ...describeOps(summary),
  ];
}

async function loadVariables(
  source: string,
  { graph, tags }: ModelDescription,
  options: ShowOptions,
  terminal: Terminal,
): Promise<Model | undefined> {
  if (!graph.operations.some(isVariable)) return undefined;
  const loaded = await attempt(() => load(source, { ...options, tag_set: tags }, terminal));
  if (!isTensorweaveError(loaded)) return loaded;
  terminal.report('warning', `the variables are listed from the graph alone: ${messageOf(loaded)}`);
  return undefined;
}

export const show: Subcommand<ShowOptions> = {
  name: 'show',
  summary: 'print tag sets, signatures, objects, variables, op counts, parameters and flops',
  description:
    "Prints a model's tag sets, signatures, objects, variables, op counts, parameters and flops. " +
    'Given --dir, it prints what saved_model_cli prints.',
  examples: [
    'show model/',
    'show frozen.pb --input x=1,224,224,3',
    'show model/ --input ids=batch,seq',
    'show model/ --json',
    'show --dir model/ --all',
  ],
  options: () => [
    new Option('--all', 'leave nothing out'),
    namedPinOption(),
    new Option('--list_ops', 'with --dir and --tag_set, list the types of op'),
  ],

  async action(source, options, terminal) {
    const listing = options.dir && !options.json ? await listAsSavedModelCli(source, options) : undefined;
    if (listing) return void terminal.print(listing);

    const all = await inspect(source, terminal);
    const isNarrowed = options.tag_set ?? options.signature_def ?? options.input;
    const graphs: ShownGraph[] = [];
    for (const model of isNarrowed === undefined ? all : [chooseGraph(all, options.tag_set)]) {
      const specs = signaturesOf(model, options.signature_def);
      // This refuses a pin that fits no input.
      resolvePins(model.graph, specs, options.input);
      const loaded = await loadVariables(source, model, options, terminal);
      graphs.push({
        ...summarize(model, loaded, specs, options.input ?? []),
        object: summarizeObject(model),
      });
    }

    const [{ format, tensorflowVersion = null }] = all;
    const tagSets = format === 'saved-model' ? all.map(({ tags }) => tags) : [];
    const nameOf = (tags: readonly string[]): string => tagSetName(tags) || '(no tags)';
    terminal.result({ format, tensorflowVersion, tagSets, graphs }, options, () => [
      [
        heading(FORMAT_NAMES[format]),
        tensorflowVersion ? `  written by TensorFlow ${tensorflowVersion}` : '',
      ],
      ...(tagSets.length > 0 ? [[heading('Tag sets'), `  ${tagSets.map(nameOf).join('; ')}`]] : []),
      ...graphs.flatMap((summary) => [
        ...(all.length > 1 ? ['', heading(`=== Tag set ${nameOf(summary.tags)} ===`)] : []),
        ...describeGraph(summary, options.all === true),
      ]),
    ]);
  },
};
