// What the subcommands have in common: the model, the shared flags, and the layout of their help.
import type { Backend } from '@tensorweave/runtime';
import { type Command, InvalidArgumentError, Option } from 'commander';
import { UsageError } from './errors.js';
import type { Terminal } from './terminal.js';

export interface CommonOptions {
  /** Set when the model was given as `saved_model_cli` takes it. */
  readonly dir?: string;
  readonly tag_set?: readonly string[];
  readonly signature_def?: string;
  readonly followAssetLinks?: boolean;
  readonly json?: boolean;
}

export interface EngineOptions {
  readonly backend?: Backend | 'native' | 'webgpu';
  readonly threads?: number;
}

export interface Subcommand<Options> {
  readonly name: string;
  readonly summary: string;
  readonly description: string;
  readonly examples: readonly string[];
  options(): Option[];
  /** Gives the exit status, unless that is 0. */
  action(source: string, options: Options, terminal: Terminal): Promise<number | undefined>;
}

export function examples(calls: readonly string[]): string {
  return `\nExamples:\n${calls.map((call) => `  tensorweave ${call}`).join('\n')}`;
}

/** An option that may be given many times. */
export function repeatable(
  flags: string,
  description: string,
  parse = (text: string): unknown => text,
): Option {
  return new Option(flags, description).argParser((text, earlier: unknown[] = []) =>
    earlier.concat(parse(text)),
  );
}

export function wholeNumber(flags: string, description: string, least: number): Option {
  return new Option(flags, description).argParser((text) => {
    if (/^\d{1,9}$/.test(text) && Number(text) >= least) return Number(text);
    throw new InvalidArgumentError(`Expected a whole number of at least ${least}.`);
  });
}

export function engineOptions(): Option[] {
  return [
    new Option('--backend <name>', 'what runs the ops; wasm by default').choices([
      'wasm',
      'reference',
      'native',
      'webgpu',
    ]),
    wholeNumber('--threads <count>', 'how many threads large ops may use', 1),
  ];
}

const parseTags = (text: string): string[] => text.split(',').flatMap((tag) => tag.trim() || []);

/** Adds a subcommand that takes a model. */
export function modelCommand<Options>(
  program: Command,
  { name, summary, description, examples: calls, options }: Subcommand<Options>,
  action: (source: string, options: Options) => Promise<void>,
): void {
  const command = program
    .command(name)
    .summary(summary)
    .description(description)
    .usage('<model> [options]')
    .argument(
      '[model]',
      'a SavedModel folder, .keras, .h5, .tflite, .pb, .pbtxt or model.json, by path or URL',
    );
  for (const option of options()) command.addOption(option);
  command
    .option('--signature, --signature_def <name>', 'the signature to use')
    .option('--tags, --tag_set <tags>', 'the graph of a SavedModel to use, such as serve,gpu', parseTags)
    .option('--dir <model>', 'the model, as saved_model_cli takes it')
    .option('--follow-asset-links', "read assets that are links out of the model's folder")
    .option('--json', 'print the result as JSON')
    .addHelpText('after', examples(calls))
    .showHelpAfterError(`Run "tensorweave ${name} --help" to see its options.`)
    .action((model: string | undefined, given: Options & CommonOptions) => {
      const source = model ?? given.dir;
      if (!source) throw new UsageError(`the model is missing. For example: tensorweave ${calls[0]}`);
      if (model && given.dir) throw new UsageError('give the model as an argument or with --dir, not both');
      return action(source, given);
    });
}
