// What the plans of one session, function or eager executor share.
import type { Engine, EngineFactory } from '@tensorweave/compiler';
import type { Operation } from '@tensorweave/graph-core';
import {
  isBuiltInKernel,
  type KernelContext,
  type KernelRegistry,
  ResourceManager,
} from '@tensorweave/kernels';
import type { Attrs } from '@tensorweave/op-defs';
import { invalidArgument, type Tensor } from '@tensorweave/tensor';
import { type RuntimeOptions, withDefaults } from './configuration.js';
import { checkObject } from './errors.js';
import type { Computation } from './execute/run.js';
import type { Node, Program } from './program.js';

/** Gives a way to run one of a node's bodies. */
export type BodyRunner = (node: Node, body: Program) => Computation;

/**
 * Turns specialized programs into computations in place of the synchronous linker, for a device with its own memory.
 * The planner passes on whatever they return, so that may be a promise. Of a tensor that is only on the device, the
 * planner sees the dtype and dims, and no `values`.
 */
export type DeviceLinker = (
  program: Program,
  environment: Environment,
  bodyRunner: BodyRunner,
) => { compute: Computation; hasRegions: boolean };

/** What serves where the options are silent. */
export interface RuntimeDefaults {
  readonly kernels: KernelRegistry;
  /** The back end that `'wasm'` stands for. */
  readonly engine?: EngineFactory | undefined;
  readonly deviceLinker?: DeviceLinker;
}

/** An op's result for some constant inputs. */
interface Folding {
  readonly op: string;
  readonly attrs: Attrs;
  readonly inputs: readonly Tensor[];
  readonly outputs: readonly Tensor[];
}

const noDeadline = (): void => {};

function checkEngine(engine: Engine | undefined): void {
  if (engine === undefined) return;
  const methods = [engine?.supports, engine?.worthCompiling, engine?.compile];
  if (typeof engine?.name === 'string' && methods.every((method) => typeof method === 'function')) return;
  throw invalidArgument(
    'the backend must give an engine, with a name and the methods supports, worthCompiling and compile, or undefined',
  );
}

export class Environment {
  readonly kernels: KernelRegistry;
  readonly resources = new ResourceManager();
  /** Undefined on the reference backend. */
  readonly engine: Engine | undefined;
  readonly deviceLinker: DeviceLinker | undefined;
  /** Whether work goes to the engine however small it is. */
  readonly alwaysCompiles: boolean;
  /** Plans for other shapes share what was folded, and so share its packed form in the engine's memory. */
  lastFolded = new WeakMap<Operation, Folding>();
  /** How many runs have begun. */
  runCount = 0;
  private readonly states = new WeakMap<object, unknown>();

  /** With a `sibling`, which has the same options, its engine serves, so that weights are in that only once. */
  constructor(options: RuntimeOptions, defaults: RuntimeDefaults, sibling?: Environment) {
    checkObject(options, 'the options');
    const { backend, threads, compile } = withDefaults(options);
    this.kernels = options.kernels ?? defaults.kernels;
    if (typeof this.kernels.has !== 'function')
      throw invalidArgument('"kernels" must be a KernelRegistry, such as standardKernels.extend()');
    const makeEngine = backend === 'wasm' ? defaults.engine : backend === 'reference' ? undefined : backend;
    this.engine = sibling ? sibling.engine : makeEngine?.({ threads });
    checkEngine(this.engine);
    this.deviceLinker = defaults.deviceLinker;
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
      checkDeadline: noDeadline,
      state<State>(create: () => State): State {
        if (!states.has(owner)) states.set(owner, create());
        return states.get(owner) as State;
      },
    };
  }

  /** Gives what a kernel has kept for `owner` to another. */
  passOn(owner: object, heir: object): void {
    if (this.states.has(owner)) this.states.set(heir, this.states.get(owner));
  }

  dispose(): void {
    this.resources.clear();
    this.lastFolded = new WeakMap();
    this.engine?.dispose?.();
  }
}
