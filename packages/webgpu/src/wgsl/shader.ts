// Builds one compute shader. Sizes, strides and offsets go in a uniform block and not in the code, so that other shapes
// share the pipeline. Indices are u32, whose wrapping arithmetic serves negative strides too.
import { ELEMENT_BYTES, type TensorBuffer, type View } from '@tensorweave/compiler';
import { libraryFor } from './library.js';

/** What the generated code may count on. */
export interface Capabilities {
  /** The most invocations in a workgroup: a power of two, 64 at least. */
  readonly workgroupSize: number;
  /** The most workgroups in a launch. */
  readonly workgroups: number;
  /** The size of the largest subgroup, if there are subgroups. */
  readonly subgroupSize: number | undefined;
}

/** A GPU buffer, as a region knows it. Only the arena is written. */
export type Memory = 'arena' | 'constants' | TensorBuffer;

export interface Location {
  readonly memory: Memory;
  /** In elements. */
  readonly offset: number;
}

export interface Context extends Capabilities {
  locate(buffer: TensorBuffer): Location;
  /** A buffer in the arena that lasts for the launches of one step. */
  scratch(size: number): TensorBuffer;
}

/** Of a uniform binding's offset: the greatest that a device may ask for. */
const PARAMETER_ALIGNMENT = 256;

export interface Launch {
  readonly source: string;
  /** The uniform block, at binding 0. */
  readonly parameters: readonly number[];
  /** What is bound from binding 1 on. */
  readonly memories: readonly Memory[];
  readonly groups: number;
}

export const parameterBytes = ({ parameters }: Launch): number =>
  Math.ceil((parameters.length * ELEMENT_BYTES) / PARAMETER_ALIGNMENT) * PARAMETER_ALIGNMENT;

export class Operand {
  constructor(
    readonly memory: string,
    readonly offset: string,
    readonly strides: readonly string[],
  ) {}

  /** How far some indices lead, of which the first is along `firstAxis`. */
  distance(indices: readonly string[], firstAxis = 0): string {
    const terms = indices.flatMap((index, i) => {
      const stride = this.strides[firstAxis + i];
      return stride === '0u' ? [] : stride === '1u' ? index : `${index} * ${stride}`;
    });
    return terms.join(' + ') || '0u';
  }

  address(indices: readonly string[]): string {
    return `${this.offset} + ${this.distance(indices)}`;
  }

  element(indices: readonly string[]): string {
    return `${this.memory}[${this.address(indices)}]`;
  }
}

export const times = (count: number, line: (i: number) => string): string =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');

const MAX_INTERNED = 1024;
const interned = new Map<string, string>();

/** A model may have plans for a thousand shapes, whose shaders are mostly the same. */
function intern(source: string): string {
  if (interned.size >= MAX_INTERNED) interned.clear();
  if (!interned.has(source)) interned.set(source, source);
  return interned.get(source) as string;
}

export class Shader {
  readonly #parameters: number[] = [];
  readonly #memories: Memory[] = [];
  readonly #declarations: string[] = [];
  #names = 0;

  constructor(readonly context: Context) {}

  name(stem: string): string {
    return `${stem}${this.#names++}`;
  }

  parameter(value: number): string {
    return `p.p${this.#parameters.push(value) - 1}`;
  }

  /** Adds a function or variable at module scope. */
  declare(text: string): void {
    this.#declarations.push(text);
  }

  operand({ buffer, offset, dims, strides }: View): Operand {
    const location = this.context.locate(buffer);
    if (!this.#memories.includes(location.memory)) this.#memories.push(location.memory);
    return new Operand(
      `m${this.#memories.indexOf(location.memory)}`,
      this.parameter(location.offset + offset),
      strides.map((stride, axis) =>
        stride === 0 || dims[axis] === 1 ? '0u' : stride === 1 ? '1u' : this.parameter(stride),
      ),
    );
  }

  /** The code that turns a row-major `index` into one for each of `dims`, and their names. */
  unravel(index: string, dims: readonly number[]): [code: string, indices: string[]] {
    const indices = dims.map(() => this.name('i'));
    const lines: string[] = [];
    let rest = index;
    for (let axis = dims.length - 1; axis > 0; axis--) {
      const [dim, quotient] = [this.parameter(dims[axis]), this.name('q')];
      lines.push(
        `let ${quotient} = (${rest}) / ${dim}; let ${indices[axis]} = ${rest} - ${quotient} * ${dim};`,
      );
      rest = quotient;
    }
    if (dims.length > 0) lines.push(`let ${indices[0]} = ${rest};`);
    return [lines.join('\n'), indices];
  }

  /** `body` runs for each `group` below `groups` and each `thread` below `size`. Past the limit, workgroups take several. */
  finish(size: number, groups: number, body: string): Launch {
    const usesSubgroups = body.includes('subgroupLane');
    const main = `${this.#declarations.join('\n')}
@compute @workgroup_size(${size})
fn main(
  @builtin(workgroup_id) first: vec3u, @builtin(num_workgroups) launched: vec3u, @builtin(local_invocation_index) thread: u32,
  ${usesSubgroups ? '@builtin(subgroup_invocation_id) subgroupLane: u32, @builtin(subgroup_size) subgroupLanes: u32' : ''}
) {
  for (var group = first.x; group < ${this.parameter(groups)}; group += launched.x) {
${body}
  }
}`;
    const source = [
      usesSubgroups ? 'enable subgroups;' : '',
      `struct Parameters { ${this.#parameters.map((_, i) => `p${i}: u32`).join(', ')} }`,
      '@group(0) @binding(0) var<uniform> p: Parameters;',
      ...this.#memories.map(
        (memory, i) =>
          `@group(0) @binding(${i + 1}) var<storage, ${memory === 'arena' ? 'read_write' : 'read'}> m${i}: array<u32>;`,
      ),
      libraryFor(main),
      main,
    ].join('\n');
    return {
      source: intern(source),
      parameters: this.#parameters,
      memories: this.#memories,
      groups: Math.min(groups, this.context.workgroups),
    };
  }
}
