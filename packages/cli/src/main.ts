// Reads the command line, runs one subcommand, and turns its outcome into an exit status.
import { redactUrls } from '@tensorweave/tensor';
import { Command, CommanderError } from 'commander';
import { bench } from './commands/bench.js';
import { check } from './commands/check.js';
import { optimize } from './commands/optimize.js';
import { run } from './commands/run.js';
import { shapes } from './commands/shapes.js';
import { show } from './commands/show.js';
import { view } from './commands/view.js';
import { EXIT, explain, UsageError } from './errors.js';
import { VERSION } from './generated/version.js';
import { examples, modelCommand, type Subcommand } from './options.js';
import { processStreams, type Streams, Terminal } from './terminal.js';

const ABOUT = `Inspects, checks, runs, optimizes, draws and times TensorFlow models.

A model is the path or URL of a SavedModel folder, a Keras or TFLite file, a frozen
graph (.pb or .pbtxt) or a TensorFlow.js model.json.`;

const EXAMPLES = [
  'show model/',
  'run model/ --input image=digit.npy',
  'view model/ -o graph.html',
  'run --help',
];

async function dispatch(args: readonly string[], terminal: Terminal): Promise<number> {
  let status: number = EXIT.success;
  const program = new Command('tensorweave')
    .description(ABOUT)
    .version(VERSION, '-V, --version', 'print the version')
    .helpOption('-h, --help', 'print this help')
    .helpCommand('help [command]', 'print the help of a command')
    .addHelpText('after', examples(EXAMPLES))
    .showHelpAfterError('Run "tensorweave --help" to see the commands.')
    .configureOutput({
      writeOut: (text) => terminal.write(text),
      writeErr: (text) => terminal.relay(redactUrls(text)),
    })
    .exitOverride();

  function add<Options>(subcommand: Subcommand<Options>): void {
    modelCommand(program, subcommand, async (source, options) => {
      status = (await subcommand.action(source, options, terminal)) ?? EXIT.success;
    });
  }
  add(show);
  add(shapes);
  add(check);
  add(run);
  add(optimize);
  add(view);
  add(bench);

  await program.parseAsync(args, { from: 'user' });
  return status;
}

/**
 * Runs the command and gives its exit status: 0, 1 for a failure, or 2 for a wrong call. It never throws or exits.
 *
 * @example process.exitCode = await main(['show', 'model/', '--json']);
 */
export async function main(args: readonly string[], streams: Streams = processStreams()): Promise<number> {
  const terminal = new Terminal(streams);
  try {
    return await dispatch(args, terminal);
  } catch (error) {
    // Commander has printed its own message.
    if (error instanceof CommanderError) return error.exitCode === 0 ? EXIT.success : EXIT.wrongCall;
    terminal.report('error', redactUrls(explain(error, Boolean(streams.env.TENSORWEAVE_DEBUG))));
    return error instanceof UsageError ? EXIT.wrongCall : EXIT.failure;
  }
}
