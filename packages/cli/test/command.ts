// Runs the command in this process, and writes the small models and files that its tests give it.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { Readable } from 'node:stream';
import { fileURLToPath } from 'node:url';
import { main } from '@tensorweave/cli';
import { onTestFinished } from 'vitest';

export const DIGITS = fileURLToPath(new URL('../../../examples/digits/model', import.meta.url));

/** A model that TensorFlow wrote for model-io's tests. */
export const fixture = (name: string): string =>
  fileURLToPath(new URL(`../../model-io/test/fixtures/${name}`, import.meta.url));

export interface Outcome {
  readonly status: number;
  readonly stdout: string;
  readonly stderr: string;
}

interface Surroundings {
  readonly stdin?: string;
  readonly isTTY?: boolean;
  readonly env?: Record<string, string>;
}

export async function tensorweaveIn(
  { stdin = '', isTTY = false, env = {} }: Surroundings,
  ...args: string[]
): Promise<Outcome> {
  const printed = { stdout: '', stderr: '' };
  const stream = (name: keyof typeof printed) => ({
    isTTY,
    write(text: string) {
      printed[name] += text;
    },
  });
  const streams = {
    stdin: Readable.from([Buffer.from(stdin)]),
    stdout: stream('stdout'),
    stderr: stream('stderr'),
    env,
  };
  return { status: await main(args, streams), ...printed };
}

export const tensorweave = (...args: string[]): Promise<Outcome> => tensorweaveIn({}, ...args);

/** What the command prints under `--json`, parsed. */
export async function jsonFrom(...args: string[]) {
  const { stdout, stderr } = await tensorweave(...args, '--json');
  if (stdout === '') throw new Error(stderr);
  return JSON.parse(stdout);
}

/** A path in a folder that goes when the test ends. */
export function scratch(name: string): string {
  const folder = mkdtempSync(join(tmpdir(), 'tensorweave-'));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return join(folder, name);
}

export function file(name: string, content: string | Uint8Array): string {
  const path = scratch(name);
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, content);
  return path;
}

/** A NodeDef in text format, without its field name. Each attr's value is text format too. */
export function node(
  name: string,
  op: string,
  inputs: string[] = [],
  attrs: Record<string, string> = { T: 'type: DT_FLOAT' },
): string {
  const fields = [
    ...inputs.map((input) => `input: "${input}"`),
    ...Object.entries(attrs).map(([key, value]) => `attr { key: "${key}" value { ${value} } }`),
  ];
  return `{ name: "${name}" op: "${op}" ${fields.join(' ')} }`;
}

export function placeholder(name: string, dims: number[] | null, dtype = 'DT_FLOAT'): string {
  const shape = dims?.map((size) => `dim { size: ${size} }`).join(' ') ?? 'unknown_rank: true';
  return node(name, 'Placeholder', [], { dtype: `type: ${dtype}`, shape: `shape { ${shape} }` });
}

export function graphText(nodes: string[], library = ''): string {
  return `${nodes.map((one) => `node ${one}\n`).join('')}library { ${library} } versions { producer: 2000 }\n`;
}

export const frozen = (nodes: string[], library = ''): string =>
  file('graph.pbtxt', graphText(nodes, library));

/** A frozen graph whose output `y` is its input `x`. */
export function echo(dtype: string, dims: number[] | null = null): string {
  return frozen([placeholder('x', dims, dtype), node('y', 'Identity', ['x'], { T: `type: ${dtype}` })]);
}

/** A SavedModel whose signature, input and output all have this name, which may be any text. */
export function namedModel(name: string): string {
  const key = `key: "${[...Buffer.from(name)].map((byte) => `\\${byte.toString(8).padStart(3, '0')}`).join('')}"`;
  const info = (tensor: string): string =>
    `{ ${key} value { name: "${tensor}" dtype: DT_FLOAT tensor_shape { unknown_rank: true } } }`;
  const text = `meta_graphs { meta_info_def { tags: "serve" }
    graph_def { ${graphText([placeholder('x', null), node('y', 'Neg', ['x'])])} }
    signature_def { ${key} value { inputs ${info('x:0')} outputs ${info('y:0')} } } }`;
  return dirname(file('saved_model.pbtxt', text));
}
