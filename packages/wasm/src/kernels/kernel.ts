// Compiled kernels, and the bounded cache through which all regions share them.
import { encodeModule, type FunctionDefinition } from '../assembler/encoding.js';
import { emitTierUpLoop, tierUpRounds } from '../v8.js';
import { type Argument, KernelBuilder } from './kernel-builder.js';

export const MAX_CACHED_KERNELS = 512;

export type KernelFunction = (argumentsAddress: number, firstTask: number, endTask: number) => void;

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

export class Kernel {
  readonly #definition: FunctionDefinition;
  readonly #modules = new Map<boolean, WebAssembly.Module>();
  readonly #instances = new WeakMap<WebAssembly.Memory, KernelFunction>();
  #isHot = false;

  constructor(definition: FunctionDefinition) {
    this.#definition = definition;
  }

  /** A module has to declare whether its memory is shared, so there can be two. */
  module(sharedMemory: boolean): WebAssembly.Module {
    const module =
      this.#modules.get(sharedMemory) ?? new WebAssembly.Module(encodeModule(this.#definition, sharedMemory));
    this.#modules.set(sharedMemory, module);
    return module;
  }

  on(memory: WebAssembly.Memory, shared: boolean): KernelFunction {
    const run =
      this.#instances.get(memory) ??
      (new WebAssembly.Instance(this.module(shared), { env: { memory } }).exports.run as KernelFunction);
    this.#instances.set(memory, run);
    return run;
  }

  /** Triggers tier-up, so that the kernel is optimized before any real work is done by slow baseline code. */
  heat(run: KernelFunction, argumentsAddress: number): void {
    if (this.#isHot) return;
    this.#isHot = true;
    run(argumentsAddress, tierUpRounds(this.#definition.body.length), 0);
  }
}

interface CacheEntry<Args> {
  readonly kernel: Kernel;
  readonly getters: readonly ((args: Args) => Argument)[];
}

/** Least recently used first. */
const cache = new Map<string, CacheEntry<never>>();

export const cachedKernelCount = (): number => cache.size;

function generate<Spec, Args>(family: KernelFamily<Spec, Args>, spec: Spec): CacheEntry<Args> {
  const k = new KernelBuilder<Args>();
  emitTierUpLoop(k, () => family.generate(k, spec));
  return { kernel: new Kernel(k.finish()), getters: k.getters };
}

/** The kernel for `spec`, generated if need be, with the arguments that it takes from `args`. */
export function bindKernel<Spec, Args>(
  family: KernelFamily<Spec, Args>,
  spec: Spec,
  args: Args,
): Pick<Launch, 'kernel' | 'arguments'> {
  const key = family.name + JSON.stringify(spec);
  const entry = (cache.get(key) as CacheEntry<Args> | undefined) ?? generate(family, spec);
  cache.delete(key);
  cache.set(key, entry);
  if (cache.size > MAX_CACHED_KERNELS) cache.delete(cache.keys().next().value as string);
  return { kernel: entry.kernel, arguments: entry.getters.map((get) => get(args)) };
}
