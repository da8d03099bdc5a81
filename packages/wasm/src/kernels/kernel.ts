// Compiled kernels, and the bounded cache through which all regions share them.
import type { InstructionSet, Kernel } from '../assembler/instruction-set.js';
import { emitTierUpLoop } from '../v8.js';
import { type Argument, KernelBuilder } from './kernel-builder.js';

export const MAX_CACHED_KERNELS = 512;

export type { KernelFunction } from '../assembler/instruction-set.js';

/** A way to generate kernels. A spec is plain JSON data. */
export interface KernelFamily<Spec, Args> {
  readonly name: string;
  generate(k: KernelBuilder<Args>, spec: Spec): void;
}

/** One use of a kernel: a step, ready to run but for the addresses of its buffers. */
export interface Launch {
  readonly kernel: Kernel;
  readonly arguments: readonly Argument[];
  readonly tasks: number;
  /** A rough count of processor cycles, for deciding how to divide the tasks. */
  readonly cycles: number;
}

interface CacheEntry<Args> {
  readonly kernel: Kernel;
  readonly getters: readonly ((args: Args) => Argument)[];
}

/** Least recently used first. */
const cache = new Map<string, CacheEntry<never>>();

export const cachedKernelCount = (): number => cache.size;

function generate<Spec, Args>(
  isa: InstructionSet,
  family: KernelFamily<Spec, Args>,
  spec: Spec,
): CacheEntry<Args> {
  const k = new KernelBuilder<Args>(isa);
  emitTierUpLoop(k, () => family.generate(k, spec));
  return { kernel: isa.assemble(k.finish()), getters: k.getters };
}

/** The kernel for `spec`, generated if need be, with the arguments that it takes from `args`. */
export function bindKernel<Spec, Args>(
  isa: InstructionSet,
  family: KernelFamily<Spec, Args>,
  spec: Spec,
  args: Args,
): Pick<Launch, 'kernel' | 'arguments'> {
  const key = isa.name + family.name + JSON.stringify(spec);
  const entry = (cache.get(key) as CacheEntry<Args> | undefined) ?? generate(isa, family, spec);
  cache.delete(key);
  cache.set(key, entry);
  if (cache.size > MAX_CACHED_KERNELS) cache.delete(cache.keys().next().value as string);
  return { kernel: entry.kernel, arguments: entry.getters.map((get) => get(args)) };
}
