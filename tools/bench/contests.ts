// Who is compared with whom, and on what.

export interface Contestant {
  readonly id: string;
  readonly name: string;
  readonly hasThreads?: boolean;
}

export interface Contest {
  /** The first is ours. */
  readonly engines: readonly Contestant[];
  /** Each workload, and the thread counts that it is run with. */
  readonly workloads: Readonly<Record<string, readonly number[]>>;
}

const LARGE_WORK = {
  matmul_512: [1, 2],
  matmul_1024: [1, 2],
  mobilenet_v2: [1, 2],
  resnet_18: [1, 2],
  transformer: [1, 2],
  elementwise: [1],
  adam_step: [1],
};

export const CONTESTS: Readonly<Record<string, Contest>> = {
  portable: {
    engines: [
      { id: 'tensorweave', name: 'Tensorweave', hasThreads: true },
      { id: 'litert', name: 'LiteRT.js' },
      { id: 'tfjs-wasm', name: 'TF.js wasm' },
      { id: 'jax-js', name: 'jax-js' },
      { id: 'ort-web', name: 'ONNX Runtime Web', hasThreads: true },
    ],
    workloads: {
      ...LARGE_WORK,
      mlp_tiny: [1],
      eager_add: [1],
      eager_add_chain: [1],
      traced_call: [1],
      cold_start: [1],
    },
  },
  native: {
    engines: [
      { id: 'tensorweave-native', name: 'Tensorweave native', hasThreads: true },
      { id: 'ort-node', name: 'ONNX Runtime', hasThreads: true },
      { id: 'tf-python', name: 'TensorFlow', hasThreads: true },
    ],
    workloads: LARGE_WORK,
  },
  webgpu: {
    engines: [
      { id: 'tensorweave-webgpu', name: 'Tensorweave WebGPU' },
      { id: 'tfjs-webgpu', name: 'TF.js WebGPU' },
    ],
    workloads: { matmul_1024: [1], mobilenet_v2: [1], resnet_18: [1], transformer: [1] },
  },
};
