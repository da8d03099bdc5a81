// `tensorweave bench`: the latency of a signature, and its profile by op.
import type { OpTiming } from '@tensorweave/runtime';
import {
  checkTensorSize,
  errorAt,
  isFloating,
  isInteger,
  sizeOf,
  type Tensor,
  type TensorShape,
  tensor,
} from '@tensorweave/tensor';
import { type Pin, parsePin, pinOption, resolvePins } from '../analysis/pins.js';
import { type Call, type CallOptions, callOptions, prepareCall } from '../call.js';
import { type Executor, openExecutor } from '../executor.js';
import { formatMilliseconds, formatType, heading, plural, table } from '../format.js';
import type { Slot } from '../inputs/feeds.js';
import { type InputFile, readInputFiles } from '../inputs/files.js';
import { type EngineOptions, engineOptions, type Subcommand, wholeNumber } from '../options.js';
import { type Line, styled, type Terminal } from '../terminal.js';

interface BenchOptions extends CallOptions, EngineOptions {
  readonly shape?: readonly Pin[];
  readonly runs?: number;
  readonly warmup?: number;
}

interface Report {
  readonly signature: string;
  readonly backend: string;
  readonly inputs: readonly { name: string; dtype: string; shape: readonly number[]; generated: boolean }[];
  readonly loadMs: number;
  /** It includes planning and compiling. */
  readonly firstCallMs: number;
  readonly runs: number;
  readonly latencyMs: Readonly<Record<'min' | 'median' | 'mean' | 'p95' | 'max', number>>;
  /** The calls and milliseconds of one run, slowest first. */
  readonly profile: readonly OpTiming[];
}

/** How long each phase lasts when no count is given. */
const PHASES = {
  warmup: { milliseconds: 300, least: 1, most: 1000 },
  timing: { milliseconds: 1000, least: 5, most: 100_000 },
  profile: { milliseconds: 300, least: 1, most: 1000 },
} as const;

/** `--input x=1,224,224,3` pins a shape here as it does in the other commands. */
const isPin = (argument: string): boolean => /(^|=)\d+(,\d+)+$/.test(argument);

const GOLDEN_RATIO = (1 + Math.sqrt(5)) / 2;

/** An unknown size other than the batch's. Most models can halve it a few times. */
const MADE_UP_SIZE = 32;

/** The same on every run: floats spread over [0, 1), a count of 1, and otherwise zeros, which are valid indices. */
function madeUpValue({ dtype }: Slot, shape: TensorShape): Tensor {
  const dims = shape.dims?.map((dim, axis) => dim ?? (axis === 0 ? 1 : MADE_UP_SIZE)) ?? [];
  const length = sizeOf(dims);
  checkTensorSize(dtype, length);
  if (dtype === 'string') return tensor(new Array<string>(length).fill(''), { dtype, shape: dims });
  const whole = isInteger(dtype) && dims.length === 0 ? 1 : 0;
  const elements = Float32Array.from({ length }, (_, i) =>
    isFloating(dtype) ? ((i + 1) * GOLDEN_RATIO) % 1 : whole,
  );
  return tensor(elements, { dtype, shape: dims });
}

/** Gives the time of each run. */
async function repeat(step: () => unknown, phase: keyof typeof PHASES, count?: number): Promise<number[]> {
  const { milliseconds, least, most } = PHASES[phase];
  const times: number[] = [];
  const deadline = performance.now() + milliseconds;
  const wantsMore = (): boolean =>
    times.length < least || (times.length < most && performance.now() < deadline);
  while (count === undefined ? wantsMore() : times.length < count) {
    const start = performance.now();
    const result = step();
    if (result instanceof Promise) await result;
    times.push(performance.now() - start);
  }
  return times;
}

const sum = (numbers: readonly number[]): number => numbers.reduce((total, number) => total + number, 0);

function latencyOf(times: readonly number[]): Report['latencyMs'] {
  const sorted = Float64Array.from(times).sort();
  const quantile = (share: number): number => sorted[Math.max(Math.ceil(share * sorted.length) - 1, 0)];
  return {
    min: quantile(0),
    median: quantile(0.5),
    mean: sum(times) / times.length,
    p95: quantile(0.95),
    max: quantile(1),
  };
}

/** The mean of several runs' profiles. */
async function profileOf(executor: Executor, call: Call): Promise<OpTiming[]> {
  const totals = new Map<string, OpTiming>();
  const { length: runs } = await repeat(async () => {
    for (const op of (await executor.profile(call)).ops) {
      const key = `${op.op} ${op.backend}`;
      const { calls = 0, milliseconds = 0 } = totals.get(key) ?? {};
      totals.set(key, { ...op, calls: calls + op.calls, milliseconds: milliseconds + op.milliseconds });
    }
  }, 'profile');
  return [...totals.values()]
    .map((op) => ({ ...op, calls: op.calls / runs, milliseconds: op.milliseconds / runs }))
    .sort((a, b) => b.milliseconds - a.milliseconds);
}

function describe({
  signature,
  backend,
  inputs,
  loadMs,
  firstCallMs,
  runs,
  latencyMs,
  profile,
}: Report): Line[] {
  const total = sum(profile.map((op) => op.milliseconds));
  const opRows = profile.map(({ op, backend, calls, milliseconds }) => [
    op,
    styled('dim', backend),
    String(Number(calls.toFixed(1))),
    formatMilliseconds(milliseconds),
    `${((100 * milliseconds) / (total || 1)).toFixed(1)}%`,
  ]);
  const latencies = Object.entries({ ...latencyMs, 'first call': firstCallMs, load: loadMs });
  return [
    [heading(signature ? `Signature ${signature}` : 'Fetched tensors'), `  on the ${backend} backend`],
    ...table(
      inputs.map(({ name, dtype, shape, generated }) => [
        name,
        styled('cyan', formatType(dtype, shape)),
        styled('dim', generated ? 'generated' : ''),
      ]),
    ),
    '',
    [heading('Latency'), `  over ${plural(runs, 'run')}`],
    ...table(
      latencies.map(([name, milliseconds]) => [name, formatMilliseconds(milliseconds)]),
      [1],
    ),
    '',
    [heading('Profile by op'), '  for one run'],
    ...table(
      [['op', 'backend', 'calls', 'time', 'share'].map((title) => styled('dim', title)), ...opRows],
      [2, 3, 4],
    ),
  ];
}

async function measure(
  executor: Executor,
  files: readonly InputFile[],
  options: BenchOptions,
  terminal: Terminal,
): Promise<Omit<Report, 'backend' | 'loadMs'>> {
  const { input = [], shape = [] } = options;
  const { model } = executor;
  const call = await prepareCall(model, files, options);
  const { spec, feeds } = call;
  for (const note of feeds.notes) terminal.note(note);
  const pins = resolvePins(model.graph, [spec], [...shape, ...input.filter(isPin).map(parsePin)]);
  const generated = feeds.missing;
  for (const slot of generated)
    feeds.values.set(slot.tensor.name, madeUpValue(slot, pins.get(slot.tensor) ?? slot.shape));
  const inputs = feeds.slots.flatMap((slot) => {
    const value = feeds.values.get(slot.tensor.name);
    return value
      ? { name: slot.name, dtype: value.dtype, shape: value.dims, generated: generated.includes(slot) }
      : [];
  });

  const step = (): unknown => executor.execute(call);
  let firstCallMs: number;
  try {
    [firstCallMs] = await repeat(step, 'warmup', 1);
  } catch (cause) {
    if (generated.length === 0) throw cause;
    const details =
      '\nGive real inputs with --input NAME=FILE, or other sizes with --shape NAME=1,224,224,3.';
    throw errorAt('the call failed on generated inputs', cause, { details });
  }
  terminal.note('Timing...');
  await repeat(step, 'warmup', options.warmup);
  const times = await repeat(step, 'timing', options.runs);
  return {
    signature: spec.name,
    inputs,
    firstCallMs,
    runs: times.length,
    latencyMs: latencyOf(times),
    profile: await profileOf(executor, call),
  };
}

export const bench: Subcommand<BenchOptions> = {
  name: 'bench',
  summary: 'measure latency, and the profile by op',
  description:
    'Measures the latency of a signature, and its profile by op. An input that is not given is generated, ' +
    `with a batch of 1 and ${MADE_UP_SIZE} for any other unknown size.`,
  examples: [
    'bench model/',
    'bench model/ --shape x=32,224,224,3 --threads 4',
    'bench model/ --input x.npy --runs 100 --json',
  ],
  options: () => [
    ...callOptions(),
    pinOption('--shape <name=shape>'),
    wholeNumber('-n, --runs <count>', 'how many runs to time; by default, those of one second', 1),
    wholeNumber('--warmup <count>', 'how many runs to make first', 0),
    ...engineOptions(),
  ],

  async action(source, options, terminal) {
    const { input = [], backend = 'wasm' } = options;
    const files = await readInputFiles({ ...options, input: input.filter((text) => !isPin(text)) }, terminal);
    const start = performance.now();
    const executor = await openExecutor(source, options, terminal);
    const loadMs = performance.now() - start;

    const { signature, inputs, ...measured } = await measure(executor, files, options, terminal).finally(() =>
      executor.close(),
    );
    terminal.result({ signature, backend, inputs, loadMs, ...measured }, options, describe);
    return undefined;
  },
};
