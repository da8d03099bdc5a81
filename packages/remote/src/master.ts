// The calls of tensorflow.MasterService. Each is sent at most once.
import type * as grpc from '@grpc/grpc-js';
import {
  CloseSessionRequest,
  CloseSessionResponse,
  CreateSessionRequest,
  CreateSessionResponse,
  decodeMessage,
  ExtendSessionRequest,
  ExtendSessionResponse,
  ListDevicesRequest,
  ListDevicesResponse,
  type MessageInit,
  type MessageType,
  RunStepRequest,
  RunStepResponse,
} from '@tensorweave/protos';
import { errorAt } from '@tensorweave/tensor';
import type { Deadline } from '@tensorweave/unified-api';
import { type ChannelOptions, openChannel } from './channel.js';
import { encodeRequest } from './encode.js';
import { grpcError } from './errors.js';

interface Messages {
  CreateSession: [CreateSessionRequest, CreateSessionResponse];
  ExtendSession: [ExtendSessionRequest, ExtendSessionResponse];
  RunStep: [RunStepRequest, RunStepResponse];
  ListDevices: [ListDevicesRequest, ListDevicesResponse];
  CloseSession: [CloseSessionRequest, CloseSessionResponse];
}

type Method = keyof Messages;

/** The classes of each method's request and response. */
export const METHODS: { [M in Method]: [MessageType<Messages[M][0]>, MessageType<Messages[M][1]>] } = {
  CreateSession: [CreateSessionRequest, CreateSessionResponse],
  ExtendSession: [ExtendSessionRequest, ExtendSessionResponse],
  RunStep: [RunStepRequest, RunStepResponse],
  ListDevices: [ListDevicesRequest, ListDevicesResponse],
  CloseSession: [CloseSessionRequest, CloseSessionResponse],
};

const unchanged = (bytes: Buffer): Buffer => bytes;

export class Master {
  readonly #client: grpc.Client;
  readonly #inFlight = new Set<grpc.ClientUnaryCall>();

  constructor(target: string, options: ChannelOptions) {
    this.#client = openChannel(target, options);
  }

  /** `onSend` is called once the request may have reached the server. */
  async call<M extends Method>(
    method: M,
    request: MessageInit<Messages[M][0]>,
    deadline: Deadline,
    onSend?: () => void,
  ): Promise<Messages[M][1]> {
    const [requestType, responseType] = METHODS[method];
    const bytes = encodeRequest(requestType, request);
    deadline.check();
    onSend?.();
    const reply = await this.#send(method, bytes, deadline);
    try {
      return decodeMessage(responseType, reply);
    } catch (cause) {
      throw errorAt(`cannot read the response to ${method}`, cause, { fallback: 'DATA_LOSS' });
    }
  }

  /** Ends the calls in flight with `CANCELLED`. */
  cancelAll(): void {
    for (const call of this.#inFlight) call.cancel();
  }

  close(): void {
    this.#client.close();
  }

  async #send(method: Method, request: Buffer, deadline: Deadline): Promise<Buffer> {
    const path = `/tensorflow.MasterService/${method}`;
    let call!: grpc.ClientUnaryCall;
    const reply = new Promise<Buffer>((resolve, reject) => {
      call = this.#client.makeUnaryRequest(path, unchanged, unchanged, request, (cause, response) =>
        cause ? reject(grpcError(cause)) : resolve(response as Buffer),
      );
    });
    this.#inFlight.add(call);
    try {
      return await deadline.race(reply);
    } catch (error) {
      // TensorFlow stops a step whose call is cancelled.
      call?.cancel();
      throw error;
    } finally {
      this.#inFlight.delete(call);
    }
  }
}
