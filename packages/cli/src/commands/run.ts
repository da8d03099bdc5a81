// `tensorweave run`: calls a signature on files, and prints or writes its outputs.
import { invalidArgument } from '@tensorweave/tensor';
import { InvalidArgumentError, Option } from 'commander';
import { type CallOptions, callOptions, prepareCall } from '../call.js';
import { UsageError } from '../errors.js';
import { type ExecutorOptions, openExecutor } from '../executor.js';
import { describeSlots } from '../inputs/feeds.js';
import { readInputFiles } from '../inputs/files.js';
import { numpyLines } from '../numpy-print.js';
import { engineOptions, type Subcommand, wholeNumber } from '../options.js';
import {
  extensionOf,
  OUTPUT_EXTENSIONS,
  type Outputs,
  outputsAsJson,
  saveOutputs,
  saveToFolder,
  summarizeOutputs,
} from '../outputs.js';
import type { Terminal } from '../terminal.js';

interface RunOptions extends CallOptions, ExecutorOptions {
  readonly output?: string;
  readonly outdir?: string;
  readonly overwrite?: boolean;
}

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

async function compute(source: string, options: RunOptions, terminal: Terminal): Promise<Outputs> {
  const files = await readInputFiles(options, terminal);
  const executor = await openExecutor(source, options, terminal);
  try {
    const call = await prepareCall(executor.model, files, options);
    const { missing } = call.feeds;
    if (missing.length > 0)
      throw invalidArgument(`missing input: ${describeSlots(missing)}. Give each as --input NAME=FILE`);
    return call.named(await executor.execute(call));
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
  summary: 'call a signature, and print or write its outputs',
  description:
    'Calls a signature, and prints a summary of its outputs or writes them. The name of an input may be left out ' +
    'when there is only one, or when the file names its arrays. JSON is nested arrays, an object of them by name, ' +
    'or a TensorFlow Serving request with "instances" or "inputs".',
  examples: [
    'run model/ --input image=digit.npy',
    'run model/ --input request.json --json',
    'run model/ --input photo.jpg -o scores.npz',
    "run model/ --input 'x=[[1, 2, 3]]'",
    "run --dir model/ --tag_set serve --signature_def serving_default --inputs 'x=a.npy;y=b.npz[key]' --outdir out",
  ],
  options: () => [
    ...callOptions(),
    new Option('-o, --output <file>', 'write the outputs to a .npy, .npz or .json file').argParser(
      checkOutputPath,
    ),
    new Option('--outdir <folder>', 'write each output to NAME.npy in this folder'),
    new Option('--overwrite', 'let --outdir replace files'),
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
    const { output, outdir, overwrite = false } = options;
    const outputs = await compute(source, options, terminal);
    const paths = outdir ? await saveToFolder(outdir, outputs, overwrite) : undefined;
    if (output) await saveOutputs(output, outputs);

    if (options.json) terminal.write(outputsAsJson(outputs));
    else if (options.dir) terminal.print(asSavedModelCli(outputs, paths));
    else if (!output && !outdir) terminal.print(summarizeOutputs(outputs));
    const unannounced = options.dir && !options.json ? [] : [...(paths?.values() ?? [])];
    for (const path of unannounced.concat(output ?? [])) terminal.note(`Wrote ${path}`);
    return undefined;
  },
};
