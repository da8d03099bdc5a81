// A master service on 127.0.0.1 that runs what it is sent in a local session, and records its requests.
import * as grpc from '@grpc/grpc-js';
import { Graph, importGraphDef, tensorFromProto, tensorToProto } from '@tensorweave/graph-core';
import { decodeMessage, encodeMessage, type GraphDef, int64ToNumber } from '@tensorweave/protos';
import { Session } from '@tensorweave/runtime';
import { ERROR_CODES } from '@tensorweave/tensor';
import { expect, onTestFinished } from 'vitest';
import { METHODS } from '../src/master.js';

type Method = keyof typeof METHODS;
/** `answer` gives the usual response. Throwing `{ code, details }` sends that status. */
type Override = (request, answer: () => object, call: grpc.ServerUnaryCall<unknown, unknown>) => unknown;

const cpuOf = (task: string) => ({ name: `${task}/device:CPU:0`, deviceType: 'CPU', memoryLimit: 2 ** 33 });

export const never = (): Promise<never> => new Promise(() => {});

export class MockMaster {
  target = '';
  readonly graph = new Graph();
  readonly overrides: Partial<Record<Method, Override>> = {};
  tasks = ['/job:worker/replica:0/task:1', '/job:worker/replica:0/task:0'];
  readonly #log: [Method, unknown][] = [];
  readonly #session = new Session(this.graph, { backend: 'reference' });
  readonly #server = new grpc.Server({ 'grpc.max_receive_message_length': -1 });
  #version = 0;

  /** It stops when the test ends. */
  static async start(credentials = grpc.ServerCredentials.createInsecure()): Promise<MockMaster> {
    const mock = new MockMaster();
    for (const method of Object.keys(METHODS) as Method[]) mock.#register(method);
    const port = await new Promise((resolve, reject) =>
      mock.#server.bindAsync('127.0.0.1:0', credentials, (error, bound) =>
        error ? reject(error) : resolve(bound),
      ),
    );
    mock.target = `grpc://127.0.0.1:${port}`;
    onTestFinished(() => mock.kill());
    return mock;
  }

  get methods(): Method[] {
    return this.#log.map(([method]) => method);
  }

  requests(wanted: Method) {
    return this.#log.filter(([method]) => method === wanted).map(([, request]) => Object(request));
  }

  /** Drops every connection, and closes the port. */
  kill(): void {
    this.#server.forceShutdown();
  }

  #register(method: Method): void {
    const [requestType, responseType] = METHODS[method];
    const handle = async (call, callback) => {
      this.#log.push([method, call.request]);
      const answer = () => this[method](call.request);
      try {
        callback(null, await (this.overrides[method]?.(call.request, answer, call) ?? answer()));
      } catch (error) {
        callback(error);
      }
    };
    const serialize = (response) =>
      Buffer.from(Buffer.isBuffer(response) ? response : encodeMessage(responseType, response));
    const path = `/tensorflow.MasterService/${method}`;
    this.#server.register(path, handle, serialize, (bytes) => decodeMessage(requestType, bytes), 'unary');
  }

  #import(graphDef: GraphDef): void {
    const { graph } = this;
    const known = graphDef.node
      .flatMap(({ input }) => input)
      .filter((name) => graph.findOperation(name.replace(/^\^|:\d+$/g, '')));
    const inputMap = new Map(
      known.map((name) => [
        name,
        name[0] === '^' ? graph.getOperation(name.slice(1)) : graph.getTensor(name),
      ]),
    );
    importGraphDef(graphDef, { graph, inputMap });
  }

  CreateSession({ graphDef }) {
    this.#import(graphDef);
    return { sessionHandle: 'mock' };
  }

  ExtendSession({ graphDef, currentGraphVersion }) {
    if (int64ToNumber(currentGraphVersion) !== this.#version)
      throw { code: grpc.status.ABORTED, details: 'wrong version' };
    this.#import(graphDef);
    return { newGraphVersion: ++this.#version };
  }

  RunStep({ feed, fetch, target }) {
    const feeds = new Map(feed.map(({ name, tensor }) => [name, tensorFromProto(tensor)]));
    try {
      const values = this.#session.run(fetch, { feeds, targets: target });
      return {
        tensor: values.map((value, i) => ({ name: fetch[i], tensor: tensorToProto(value) })).reverse(),
      };
    } catch ({ code, message }) {
      return { statusCode: ERROR_CODES.indexOf(code) + 1, statusErrorMessage: message };
    }
  }

  ListDevices() {
    const [local, ...remote] = this.tasks.map(cpuOf);
    return { localDevice: [local], remoteDevice: remote };
  }

  CloseSession() {
    return {};
  }
}

/** What `expect(...).rejects.toMatchObject` takes for one of our errors. */
export function failure(code: string, message: RegExp | string = '') {
  return { name: 'TensorweaveError', code, message: expect.stringMatching(message) };
}
