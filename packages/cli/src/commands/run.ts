// `tensorweave run`: calls a signature or a function on files, and prints or writes its outputs.
import { type ModelDescription, outlineOf, type SignatureSpec } from '@tensorweave/model-io';
import { invalidArgument } from '@tensorweave/tensor';
import { InvalidArgumentError, Option } from 'commander';
import { type CallOptions, callOptions, prepareCall } from '../call.js';
import { describeRankings, readLabels, topClasses } from '../classes.js';
import { UsageError } from '../errors.js';
import { type ExecutorOptions, openExecutor } from '../executor.js';
import { describeSlots } from '../inputs/feeds.js';
import { readInputFiles } from '../inputs/files.js';
import { numpyLines } from '../numpy-print.js';
import { findFunction, prepareFunctionCall } from '../objects.js';
import { engineOptions, repeatable, type Subcommand, wholeNumber } from '../options.js';
import {
  extensionOf,
  OUTPUT_EXTENSIONS,
  type Outputs,
  outputsAsJson,
  saveOutputs,
  saveToFolder,
  summarizeOutputs,
} from '../outputs.js';
import { type Terminal, toJson } from '../terminal.js';

interface RunOptions extends CallOptions, ExecutorOptions {
  readonly function?: string;
  readonly arg?: readonly string[];
  readonly output?: string;
  readonly outdir?: string;
  readonly overwrite?: boolean;
  readonly labels?: string;
  readonly top?: number;
}

const DEFAULT_TOP = 5;
const NOT_FOR_FUNCTIONS = ['signature_def', 'fetch', 'target'];

function checkOutputPath(path: string): string {
  if (OUTPUT_EXTENSIONS.includes(extensionOf(path))) return path;
  throw new InvalidArgumentError(`Its extension chooses the format: ${OUTPUT_EXTENSIONS.join(', ')}.`);
}

/** A flag of `saved_model_cli` that takes Python. */
function pythonOption(flag: string, advice: string): Option {
  return new Option(`${flag} <python>`).hideHelp().argParser(() => {
    throw new UsageError(`${flag} takes Python, which this command does not evaluate. ${advice}`);
  });
}

/** The function to call in place of a signature: by default `__call__`, if the model has no signature. */
function functionToCall(model: ModelDescription, options: RunOptions): string | undefined {
  const hasSignature =
    options.fetch ?? options.signature_def ?? options.target ?? Object.keys(model.signatureSpecs)[0];
  if (options.function !== undefined || (hasSignature !== undefined && !options.arg)) return options.function;
  return options.arg || outlineOf(model).length > 0 ? '__call__' : undefined;
}

function argumentsOf({ arg = [] }: RunOptions): Map<string, string> {
  return new Map(
    arg.map((text) => {
      const split = text.indexOf('=');
      if (split < 1) throw new UsageError(`--arg takes NAME=VALUE, as in training=true, and got "${text}"`);
      return [text.slice(0, split), text.slice(split + 1)];
    }),
  );
}

async function compute(
  source: string,
  options: RunOptions,
  terminal: Terminal,
): Promise<{ outputs: Outputs; spec: SignatureSpec }> {
  const files = await readInputFiles(options, terminal);
  const executor = await openExecutor(source, options, terminal);
  try {
    const path = functionToCall(executor.model, options);
    if (path !== undefined) {
      const fn = findFunction(outlineOf(executor.model), path);
      const { trace, call } = await prepareFunctionCall(fn, files, argumentsOf(options));
      for (const note of call.feeds.notes) terminal.note(note);
      return { outputs: call.named(await executor.execute(call, trace)), spec: call.spec };
    }
    const call = await prepareCall(executor.model, files, options);
    const { missing } = call.feeds;
    if (missing.length > 0)
      throw invalidArgument(`missing input: ${describeSlots(missing)}. Give each as --input NAME=FILE`);
    for (const note of call.feeds.notes) terminal.note(note);
    return { outputs: call.named(await executor.execute(call)), spec: call.spec };
  } finally {
    await executor.close();
  }
}

function asSavedModelCli(outputs: Outputs, paths: ReadonlyMap<string, string> | undefined): string[] {
  return [...outputs].flatMap(([name, value]) => [
    `Result for output key ${name}:`,
    ...numpyLines(value),
    ...(paths ? [`Output ${name} is saved to ${paths.get(name)}`] : []),
  ]);
}

export const run: Subcommand<RunOptions> = {
  name: 'run',
  summary: 'call a signature or a function, and print or write its outputs',
  description:
    'Calls a signature or a function, and prints a summary of its outputs or writes them. The name of an input may be left out ' +
    'when there is only one, or when the file names its arrays. JSON is nested arrays, an object of them by name, ' +
    'or a TensorFlow Serving request with "instances" or "inputs".',
  examples: [
    'run model/ --input image=digit.npy',
    'run model/ --input request.json --json',
    'run model.tflite -i photo.jpg --labels labels.txt',
    'run model.h5 -i photo.jpg --scale -1..1 -o scores.npz',
    "run model/ --input 'x=[[1, 2, 3]]'",
    'run model/ --function encoder --input x=x.npy --arg training=true',
    "run --dir model/ --tag_set serve --signature_def serving_default --inputs 'x=a.npy;y=b.npz[key]' --outdir out",
  ],
  options: () => [
    ...callOptions(),
    new Option(
      '--function <path>',
      "call this function of the model's object, in place of a signature",
    ).conflicts(NOT_FOR_FUNCTIONS),
    repeatable('--arg <name=value>', 'an argument of the function that is not a tensor').conflicts(
      NOT_FOR_FUNCTIONS,
    ),
    new Option('-o, --output <file>', 'write the outputs to a .npy, .npz or .json file').argParser(
      checkOutputPath,
    ),
    new Option('--outdir <folder>', 'write each output to NAME.npy in this folder'),
    new Option('--overwrite', 'let --outdir replace files'),
    new Option('--labels <file>', 'show the top classes by these names: one to a line, or JSON'),
    wholeNumber('--top <count>', `show this many top classes; ${DEFAULT_TOP} by default with --labels`, 1),
    ...engineOptions(),
    new Option(
      '--target <grpc://host:port>',
      'run on a TensorFlow cluster; needs @tensorweave/remote',
    ).conflicts(['backend', 'threads']),
    wholeNumber('--timeout <ms>', 'stop a call that takes longer', 1),
    pythonOption(
      '--input_exprs',
      "Write the value as JSON, as in --input 'x=[[1, 2, 3]]', or save it with numpy.save and pass --input x=x.npy.",
    ),
    pythonOption(
      '--input_examples',
      'Write a serialized tf.train.Example to a file and pass --input examples=FILE, or pass several as JSON: [{"b64": "..."}].',
    ),
  ],

  async action(source, options, terminal) {
    const { output, outdir, overwrite = false, top } = options;
    const labels = options.labels === undefined ? undefined : await readLabels(options.labels);
    const { outputs, spec } = await compute(source, options, terminal);
    const paths = outdir ? await saveToFolder(outdir, outputs, overwrite) : undefined;
    if (output) await saveOutputs(output, outputs);

    if (labels || top) {
      const rankings = topClasses(outputs, spec, top ?? DEFAULT_TOP, labels);
      if (options.json) terminal.write(toJson(Object.fromEntries(rankings)));
      else terminal.print(describeRankings(rankings));
    } else if (options.json) terminal.write(outputsAsJson(outputs));
    else if (options.dir) terminal.print(asSavedModelCli(outputs, paths));
    else if (!output && !outdir) terminal.print(summarizeOutputs(outputs));
    const unannounced = options.dir && !options.json ? [] : [...(paths?.values() ?? [])];
    for (const path of unannounced.concat(output ?? [])) terminal.note(`Wrote ${path}`);
    return undefined;
  },
};
