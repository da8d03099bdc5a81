// Opens the gRPC channel to a target.
import * as grpc from '@grpc/grpc-js';
import { errorAt, invalidArgument, redactUrls } from '@tensorweave/tensor';

/** Certificates and keys in PEM. `{}` checks the server against the authorities that Node trusts. */
export interface TlsCredentials {
  /** The authorities to trust in their place. */
  readonly ca?: string | Uint8Array | undefined;
  /** The client's certificate chain and its private key, for a server that asks for them. */
  readonly cert?: string | Uint8Array | undefined;
  readonly key?: string | Uint8Array | undefined;
  /** The name in the server's certificate, if it is not the target's host. */
  readonly serverName?: string | undefined;
}

export interface ChannelOptions {
  /** Turns TLS on. TensorFlow's servers have none, so the target is then a proxy in front of one. */
  readonly credentials?: TlsCredentials | grpc.ChannelCredentials | undefined;
  /** Further options of `@grpc/grpc-js`, such as `'grpc.keepalive_time_ms'`. Retries cannot be turned on. */
  readonly channelOptions?: grpc.ChannelOptions | undefined;
}

const DEFAULTS: grpc.ChannelOptions = {
  'grpc.max_receive_message_length': -1,
  'grpc.max_send_message_length': -1,
  // With HTTP/2's 64 kB, a large tensor would wait for a round trip at every 64 kB.
  'grpc-node.flow_control_window': 16 * 2 ** 20,
  // A shared connection would pass the back-off from a server that was down on to new sessions.
  'grpc.use_local_subchannel_pool': 1,
  // A cluster is on a private network, so tensors do not follow `https_proxy`.
  'grpc.enable_http_proxy': 0,
  'grpc.service_config_disable_resolution': 1,
};

const TLS_FIELDS = ['ca', 'cert', 'key', 'serverName'];

function addressOf(target: string): string {
  const [, address, port] = /^grpc:\/\/((?:[\w.-]+|\[[\da-f:.]+\]):(\d+))\/?$/i.exec(String(target)) ?? [];
  if (Number(port) > 0 && Number(port) < 2 ** 16) return address;
  throw invalidArgument(`a target must have the form grpc://host:port, got "${redactUrls(String(target))}"`);
}

/** By its methods, since it may come from another copy of the library. */
const isChannelCredentials = (value: object): value is grpc.ChannelCredentials => 'compose' in value;

function toChannelCredentials(given: ChannelOptions['credentials']): grpc.ChannelCredentials {
  if (given === undefined) return grpc.credentials.createInsecure();
  const isObject = typeof given === 'object' && given !== null;
  if (isObject && isChannelCredentials(given)) return given;
  const unknown = isObject ? Object.keys(given).find((key) => !TLS_FIELDS.includes(key)) : typeof given;
  if (unknown !== undefined)
    throw invalidArgument(`expected { ${TLS_FIELDS.join(', ')} } or ChannelCredentials, got "${unknown}"`);
  const [ca, key, cert] = [given.ca, given.key, given.cert].map((pem) => (pem ? Buffer.from(pem) : null));
  return grpc.credentials.createSsl(ca, key, cert);
}

/** It connects at the first call. */
export function openChannel(target: string, { credentials, channelOptions }: ChannelOptions): grpc.Client {
  const address = addressOf(target);
  const { serverName } = (credentials ?? {}) as TlsCredentials;
  try {
    // Without a scheme, a host named `unix` would be read as one.
    return new grpc.Client(`dns:${address}`, toChannelCredentials(credentials), {
      ...DEFAULTS,
      ...(serverName && { 'grpc.ssl_target_name_override': serverName }),
      ...channelOptions,
      // A step that was sent again could change state twice.
      'grpc.enable_retries': 0,
    });
  } catch (cause) {
    throw errorAt('the credentials or channel options', cause, { fallback: 'INVALID_ARGUMENT' });
  }
}
