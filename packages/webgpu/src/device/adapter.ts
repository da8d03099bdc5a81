// Finds a GPU, and asks for a device with all that its adapter allows.
import { invalidArgument, TensorweaveError } from '@tensorweave/tensor';
import type { Limits } from '../wgsl/generate.js';

/** A `navigator.gpu`, or what `create([])` of the `webgpu` package gives. */
export interface Gpu {
  requestAdapter(options?: { powerPreference?: 'high-performance' }): Promise<unknown>;
}

export interface Connection {
  /** Dawn lives only as long as this is held. */
  readonly gpu: Gpu;
  readonly device: GPUDevice;
  readonly limits: Limits;
}

const FEATURES: readonly GPUFeatureName[] = ['subgroups', 'timestamp-query'];
const LIMITS = [
  'maxBufferSize',
  'maxStorageBufferBindingSize',
  'maxStorageBuffersPerShaderStage',
  'maxComputeInvocationsPerWorkgroup',
  'maxComputeWorkgroupSizeX',
  'maxComputeWorkgroupsPerDimension',
] as const;
type LimitName = (typeof LIMITS)[number];
/** A gather's offset in bytes is an int32. */
const MAX_BUFFER_BYTES = 2 ** 31 - 256;
/** The greatest that WebGPU allows. */
const MAX_SUBGROUP_SIZE = 128;

/** No kernel reads workgroup memory before it writes it. Zeroing it is nine tenths of SwiftShader's time to compile a product. */
const DAWN_FLAGS = ['enable-dawn-features=disable_workgroup_init'];

const unavailable = (reason: string, cause?: unknown): TensorweaveError =>
  new TensorweaveError('UNAVAILABLE', `WebGPU is not available: ${reason}`, { cause });

/** The name is an argument, so that bundlers leave the package out. */
const importInNode = (name: string): Promise<{ create(flags: string[]): Gpu }> =>
  import(/* webpackIgnore: true */ /* @vite-ignore */ name);

/** One serves the process, and outlives every device. */
let dawn: Gpu | undefined;

async function hostGpu(): Promise<Gpu> {
  const gpu = globalThis.navigator?.gpu;
  if (gpu) return gpu;
  if (!globalThis.process?.versions?.node)
    throw unavailable(
      'there is no navigator.gpu, which needs a browser with WebGPU, and a page on HTTPS or localhost',
    );
  try {
    const { create } = await importInNode('webgpu');
    dawn ??= create(DAWN_FLAGS);
    return dawn;
  } catch (cause) {
    throw unavailable(
      'in Node it needs the package "webgpu", which did not load; run `npm install webgpu`',
      cause,
    );
  }
}

function limitsOf(device: GPUDevice, adapter: GPUAdapter): Limits {
  const least = (...names: LimitName[]): number =>
    Math.min(...names.flatMap((name) => [device.limits[name], adapter.limits[name]]));
  const threads = least('maxComputeInvocationsPerWorkgroup', 'maxComputeWorkgroupSizeX');
  return {
    bufferBytes: Math.min(least('maxBufferSize', 'maxStorageBufferBindingSize'), MAX_BUFFER_BYTES) & ~3,
    bindings: least('maxStorageBuffersPerShaderStage'),
    workgroups: least('maxComputeWorkgroupsPerDimension'),
    workgroupSize: 2 ** Math.floor(Math.log2(threads)),
    subgroupSize: device.features.has('subgroups')
      ? adapter.info?.subgroupMaxSize || MAX_SUBGROUP_SIZE
      : undefined,
  };
}

export async function connect(given: Gpu | undefined): Promise<Connection> {
  const gpu = given === undefined ? await hostGpu() : given;
  if (typeof gpu?.requestAdapter !== 'function')
    throw invalidArgument(`gpu must be a navigator.gpu, got ${String(gpu)}`);
  const refuse = (cause: unknown): never => {
    throw unavailable(`the GPU gave no device: ${Object(cause).message ?? String(cause)}`, cause);
  };
  const adapter = (await gpu
    .requestAdapter({ powerPreference: 'high-performance' })
    .catch(refuse)) as GPUAdapter | null;
  if (!adapter) throw unavailable('there is no adapter; this machine may have no GPU, or no driver for it');
  const device = await adapter
    .requestDevice({
      requiredFeatures: FEATURES.filter((feature) => adapter.features.has(feature)),
      requiredLimits: Object.fromEntries(LIMITS.map((name) => [name, adapter.limits[name]])),
    })
    .catch(refuse);
  return { gpu, device, limits: limitsOf(device, adapter) };
}
