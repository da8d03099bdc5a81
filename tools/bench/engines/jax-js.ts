// jax-js on its wasm backend. A model is the neutral graph, traced into one jit function.
// Its arrays are moved into each call; `.ref` keeps one alive.
import {
  type Engine,
  loadPeer,
  peerVersion,
  readArray,
  readBuffer,
  readJson,
  type Untyped,
} from '../engine.js';

/** A node of a workload's graph.json. Each op reads only its own fields. */
interface GraphNode {
  readonly name: string;
  readonly op: string;
  readonly inputs: readonly string[];
  readonly activation: string | null;
  readonly stride: number;
  readonly pad: readonly number[];
  readonly epsilon: number;
  readonly shape: readonly number[];
  readonly perm: readonly number[];
}

interface Graph {
  readonly nodes: readonly GraphNode[];
  readonly output: string;
  readonly weights: Record<string, { shape: number[]; offset: number; size: number }>;
}

export async function open(): Promise<Engine> {
  const { init, defaultDevice, jit, valueAndGrad, nn, numpy: np } = loadPeer('@jax-js/jax');
  await init('wasm');
  defaultDevice('wasm');

  const finish = (n: GraphNode, x: Untyped, bias: Untyped): Untyped =>
    n.activation ? nn[n.activation](x.add(bias)) : x.add(bias);

  // Convolutions are matmuls and sums over shifted views: several times faster here than lax.conv.
  function taps({ stride, pad: [before] }: GraphNode, x: Untyped, kernel: number): Untyped[] {
    if (kernel === 1 && stride === 1) return [x];
    const [, size, , channels] = x.shape;
    const [out, pad] = [size / stride, [before, kernel - 1 - before]];
    const padded = np.pad(x, [[0, 0], pad, pad, [0, 0]]);
    return Array.from({ length: kernel * kernel }, (_, k) => {
      const [i, j] = [Math.floor(k / kernel), k % kernel];
      const view = padded.ref.slice([], [i, i + size], [j, j + size], []);
      return stride === 1
        ? view
        : view.reshape([1, out, stride, out, stride, channels]).slice([], [], 0, [], 0, []);
    });
  }

  function conv(n: GraphNode, x: Untyped, w: Untyped): Untyped {
    const views = taps(n, x, w.shape[0]);
    const patches = views.length === 1 ? views[0] : np.concatenate(views, 3);
    const [[, height, width, depth], channels] = [patches.shape, w.shape[3]];
    return np
      .matmul(patches.reshape([-1, depth]), w.reshape([depth, channels]))
      .reshape([1, height, width, channels]);
  }

  function depthwise(n: GraphNode, x: Untyped, w: Untyped): Untyped {
    const views = taps(n, x, w.shape[0]);
    const filters = w.reshape([views.length, -1]);
    return views.map((view, k) => view.mul(filters.ref.slice(k))).reduce((a, b) => a.add(b));
  }

  const ops: Record<string, (n: GraphNode, ...inputs: Untyped[]) => Untyped> = {
    conv: (n, x, w, b) => finish(n, conv(n, x, w), b),
    depthwise: (n, x, w, b) => finish(n, depthwise(n, x, w), b),
    dense: (n, x, w, b) => finish(n, np.matmul(x, w), b),
    global_pool: (_, x) => x.mean([1, 2]),
    layer_norm: (n, x, gamma, beta) => nn.standardize(x, -1, { epsilon: n.epsilon }).mul(gamma).add(beta),
    reshape: (n, x) => x.reshape(n.shape),
    transpose: (n, x) => x.transpose(n.perm),
    matmul: (_, a, b) => np.matmul(a, b),
    softmax: (_, x) => nn.softmax(x, -1),
    add: (_, a, b) => a.add(b),
    sub: (_, a, b) => a.sub(b),
    mul: (_, a, b) => a.mul(b),
    relu: (_, x) => nn.relu(x),
    abs: (_, x) => np.abs(x),
    sqrt: (_, x) => np.sqrt(x),
    tanh: (_, x) => np.tanh(x),
  };

  return {
    version: peerVersion('@jax-js/jax'),

    model(folder, { inputShape }) {
      const graph: Graph = readJson(folder, 'graph.json');
      const flat = new Float32Array(readBuffer(folder, 'weights.bin'));
      const weights = Object.entries(graph.weights).map(
        ([name, { shape, offset, size }]): [string, Untyped] => [
          name,
          shape.length ? np.array(flat.subarray(offset, offset + size), { shape }) : flat[offset],
        ],
      );
      const f = jit((input: Untyped) => {
        const values = new Map([...weights, ['input', input]]);
        const use = (name: string): Untyped => values.get(name).ref ?? values.get(name); // Scalars are plain numbers.
        for (const n of graph.nodes) values.set(n.name, ops[n.op](n, ...n.inputs.map(use)));
        return values.get(graph.output);
      });
      return (x) => f(np.array(x, { shape: inputShape })).dataSync();
    },

    eagerAdd:
      (_, { ops: count = 1 }) =>
      (a, b) => {
        let x = np.array(a);
        const y = np.array(b);
        for (let i = 1; i < count; i++) x = x.add(y.ref);
        return x.add(y).dataSync();
      },

    tracedCall() {
      const f = jit((a: Untyped, b: Untyped) => a.ref.mul(b).add(a));
      return (a, b) => f(np.array(a), np.array(b)).dataSync();
    },

    adamStep(folder, { weights, batchSize, learningRate, beta1, beta2, epsilon }) {
      const lossOf = ([w1, b1, w2, b2]: Untyped[], x: Untyped, y: Untyped): Untyped => {
        const logits = np.matmul(nn.relu(np.matmul(x, w1).add(b1)), w2).add(b2);
        return nn
          .logSoftmax(logits, -1)
          .mul(y)
          .sum()
          .mul(-1 / batchSize);
      };
      // Adam is written out so that the update is inside the jit too.
      const step = jit((state: Untyped[], rate: Untyped, x: Untyped, y: Untyped) => {
        const [loss, grads] = valueAndGrad(lossOf)(
          state.map((s) => s.p.ref),
          x,
          y,
        );
        return [
          loss,
          state.map(({ p, m, v }, i) => {
            m = m.mul(beta1).add(grads[i].ref.mul(1 - beta1));
            v = v.mul(beta2).add(np.square(grads[i]).mul(1 - beta2));
            return { p: p.sub(m.ref.mul(rate.ref).div(np.sqrt(v.ref).add(epsilon))), m, v };
          }),
        ];
      });
      let state = weights.map((file) => {
        const { data, shape } = readArray(folder, file);
        return { p: np.array(data, { shape }), m: np.zeros(shape), v: np.zeros(shape) };
      });
      let t = 0;
      const rows = (data: Float32Array): Untyped =>
        np.array(data, { shape: [batchSize, data.length / batchSize] });
      return (images, labels) => {
        t++;
        const rate = np.array(Float32Array.of((learningRate * Math.sqrt(1 - beta2 ** t)) / (1 - beta1 ** t)));
        const [loss, next] = step(state, rate, rows(images), rows(labels));
        state = next;
        return loss.dataSync(); // Reading one output of a jit runs all of its kernels.
      };
    },
  };
}
