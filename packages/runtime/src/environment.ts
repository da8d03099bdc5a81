// What the plans of one session, function or eager executor share.
import type { Operation } from '@tensorweave/graph-core';
import {
  isBuiltInKernel,
  type KernelContext,
  type KernelRegistry,
  ResourceManager,
  standardKernels,
} from '@tensorweave/kernels';
import { invalidArgument } from '@tensorweave/tensor';
import { type WasmEngine, wasm } from '@tensorweave/wasm';
import { type RuntimeOptions, withDefaults } from './configuration.js';
import { checkObject } from './errors.js';
import { checkDeadline } from './execute/run-state.js';
import type { Folding } from './passes/fold-constants.js';

export class Environment {
  readonly kernels: KernelRegistry;
  readonly resources = new ResourceManager();
  /** Undefined on the reference backend. */
  readonly engine: WasmEngine | undefined;
  /** Whether work goes to the engine however small it is. */
  readonly alwaysCompiles: boolean;
  /** Plans for other shapes share what was folded, and so share its packed form in WebAssembly memory. */
  lastFolded = new WeakMap<Operation, Folding>();
  private readonly states = new WeakMap<object, unknown>();

  constructor(options: RuntimeOptions) {
    checkObject(options, 'the options');
    const { backend, threads, compile } = withDefaults(options);
    this.kernels = options.kernels ?? standardKernels;
    if (typeof this.kernels.has !== 'function')
      throw invalidArgument('"kernels" must be a KernelRegistry, such as standardKernels.extend()');
    this.engine = backend === 'wasm' ? wasm({ threads, checkDeadline }) : undefined;
    this.alwaysCompiles = compile === 'always';
  }

  /** Whether the op has the kernel that comes with it, so that a pass may assume what it does. */
  isBuiltIn(op: string): boolean {
    return isBuiltInKernel(op, this.kernels.get(op));
  }

  /** What a kernel keeps between runs belongs to `owner`, so that every plan of one node shares it. */
  kernelContext(nodeName: string, owner: object): KernelContext {
    const { resources, states } = this;
    return {
      nodeName,
      resources,
      checkDeadline,
      state<State>(create: () => State): State {
        if (!states.has(owner)) states.set(owner, create());
        return states.get(owner) as State;
      },
    };
  }

  dispose(): void {
    this.resources.clear();
    this.lastFolded = new WeakMap();
    this.engine?.dispose();
  }
}
