// A real WebGPU device for the tests of a file, with counters, and with limits and failures to order.
// `.ci/install-tools` points Dawn at Chromium's software driver, so no GPU is needed.
import { createRequire } from 'node:module';
import { WebGpu, type WebGpuOptions } from '@tensorweave/webgpu';

export interface Conditions extends Omit<WebGpuOptions, 'gpu'> {
  readonly limits?: Partial<Record<keyof GPUSupportedLimits, number>>;
  readonly without?: readonly GPUFeatureName[];
}

export interface Watched {
  readonly gpu: WebGpu;
  readonly device: GPUDevice;
  /** Since the device was made, or `count` last began. */
  readonly counts: Counts;
  readonly shaders: string[];
  /** The most that any buffer, bind group and launch has had. */
  readonly most: { bytes: number; bindings: number; workgroups: number };
  liveBytes(): number;
  /** From now on, the driver runs out of memory for any buffer larger than this. */
  exhaustAbove: number;
  count(run: () => Promise<unknown>): Promise<Counts>;
}

const NO_COUNTS = { submissions: 0, reads: 0, bytesRead: 0, bytesWritten: 0, buffers: 0 };
type Counts = typeof NO_COUNTS;
const MAP_READ = 1;

let dawn: GPU | undefined;

function dawnGpu(): GPU {
  const { create } = createRequire(new URL('../../packages/webgpu/', import.meta.url))('webgpu');
  dawn ??= create(['enable-dawn-features=disable_workgroup_init']) as GPU;
  return dawn;
}

/** Has `listener` hear the arguments and the result of each call of a method. */
function spy<Target, Name extends keyof Target>(
  target: Target,
  name: Name,
  listener: Target[Name] extends (...args: infer Args) => infer Result
    ? (result: Result, ...args: Args) => void
    : never,
): void {
  const method = (target[name] as (...args: unknown[]) => unknown).bind(target);
  Object.defineProperty(target, name, {
    configurable: true,
    value(...args: unknown[]) {
      const result = method(...args);
      listener(result, ...args);
      return result;
    },
  });
}

export async function openWatched({ limits, without = [], ...options }: Conditions = {}): Promise<Watched> {
  const adapter = await dawnGpu().requestAdapter();
  if (!adapter) throw new Error('Dawn has no adapter. Run `source .ci/install-tools`.');
  const features = (['subgroups', 'timestamp-query'] as const).filter(
    (name) => adapter.features.has(name) && !without.includes(name),
  );
  const device = await adapter.requestDevice({ requiredFeatures: features });
  const live = new Set<GPUBuffer>();
  const [counts, most, shaders] = [
    { ...NO_COUNTS },
    { bytes: 0, bindings: 0, workgroups: 0 },
    [] as string[],
  ];

  // As a driver does, it gives a buffer that is invalid, and says why only when the error scope is popped.
  let isExhausted = false;
  const filters: GPUErrorFilter[] = [];
  const [createBuffer, popErrorScope] = [device.createBuffer.bind(device), device.popErrorScope.bind(device)];
  spy(device, 'pushErrorScope', (_, filter) => filters.push(filter));
  Object.defineProperties(device, {
    createBuffer: {
      configurable: true,
      value(descriptor: GPUBufferDescriptor) {
        const fails = descriptor.size > watched.exhaustAbove;
        isExhausted ||= fails;
        return createBuffer(fails ? { ...descriptor, usage: 0 } : descriptor);
      },
    },
    popErrorScope: {
      value() {
        const error = popErrorScope();
        if (filters.pop() !== 'out-of-memory' || !isExhausted) return error;
        isExhausted = false;
        return error.then(() => ({ message: 'allocation failed' }));
      },
    },
  });

  spy(device, 'createBuffer', (buffer) => {
    counts.buffers++;
    most.bytes = Math.max(most.bytes, buffer.size);
    live.add(buffer);
    spy(buffer, 'destroy', () => live.delete(buffer));
    spy(buffer, 'mapAsync', () => counts.reads++);
  });
  spy(device, 'createShaderModule', (_, { code }) => shaders.push(code));
  spy(device, 'createBindGroup', (_, { entries }) => {
    most.bindings = Math.max(most.bindings, [...entries].length - 1);
  });
  spy(device, 'createCommandEncoder', (encoder) => {
    spy(encoder, 'copyBufferToBuffer', (...[, , , target, , bytes]: unknown[]) => {
      if ((target as GPUBuffer).usage & MAP_READ) counts.bytesRead += bytes as number;
    });
    spy(encoder, 'beginComputePass', (pass) =>
      spy(pass, 'dispatchWorkgroups', (_, groups) => {
        most.workgroups = Math.max(most.workgroups, groups);
      }),
    );
  });
  const { queue } = device;
  Object.defineProperty(device, 'queue', { value: queue });
  spy(queue, 'submit', () => counts.submissions++);
  spy(queue, 'writeBuffer', (_, _buffer, _offset, data) => {
    counts.bytesWritten += data.byteLength;
  });

  const lowered = new Proxy(
    {},
    { get: (_, name: keyof GPUSupportedLimits) => limits?.[name] ?? device.limits[name] },
  );
  const standIn = {
    features: device.features,
    info: adapter.info,
    limits: lowered,
    requestDevice: async () => device,
  };
  const watched: Watched = {
    gpu: await WebGpu.open({ ...options, gpu: { requestAdapter: async () => standIn } }),
    device,
    counts,
    most,
    shaders,
    exhaustAbove: Number.POSITIVE_INFINITY,
    liveBytes: () => [...live].reduce((sum, { size }) => sum + size, 0),
    async count(run) {
      Object.assign(counts, NO_COUNTS);
      await run();
      return { ...counts };
    },
  };
  return watched;
}
