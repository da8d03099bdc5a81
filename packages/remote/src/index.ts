// Runs graphs, traced functions and models on a real TensorFlow cluster.
export type { CallOptions } from '@tensorweave/unified-api';
export type { ChannelOptions, TlsCredentials } from './channel.js';
export {
  Cluster,
  type ClusterMapOptions,
  type ClusterOptions,
  type RemoteFunctionOptions,
} from './cluster.js';
export { type BatchWorker, type MapOptions, mapBatches } from './map-batches.js';
export { type ConnectOptions, type Device, type RemoteRunOptions, RemoteSession } from './session.js';
