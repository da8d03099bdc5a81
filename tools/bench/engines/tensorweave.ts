import * as tw from 'tensorweave';
import { type Engine, type Job, readArray } from '../engine.js';

export function open({ threads }: Job): Engine {
  tw.configure({ threads });
  return {
    version: '',

    eagerAdd:
      (_, { ops = 1 }) =>
      (a, b) => {
        let x = tw.tensor(a);
        const y = tw.tensor(b);
        for (let i = 0; i < ops; i++) x = tw.add(x, y);
        return x.data('float32');
      },

    tracedCall() {
      const f = tw.function((a: tw.Tensor, b: tw.Tensor) => tw.add(tw.mul(a, b), a));
      return (a, b) => f(tw.tensor(a), tw.tensor(b)).data('float32');
    },

    adamStep(folder, { weights, batchSize, learningRate, beta1, beta2, epsilon }) {
      const variables = weights.map((file) => {
        const { data, shape } = readArray(folder, file);
        return new tw.Variable(tw.tensor(data, { shape }));
      });
      const [w1, b1, w2, b2] = variables;
      const adam = new tw.Adam({ learningRate, beta1, beta2, epsilon });
      const loss = (x: tw.Tensor, y: tw.Tensor): tw.Tensor => {
        const logits = tw.add(tw.matMul(tw.relu(tw.add(tw.matMul(x, w1), b1)), w2), b2);
        return tw.mean(tw.executeOp('SoftmaxCrossEntropyWithLogits', [logits, y])[0]);
      };
      const step = tw.function((x: tw.Tensor, y: tw.Tensor) => adam.minimize(() => loss(x, y), variables));
      const rows = (data: Float32Array): tw.Tensor => tw.tensor(data, { shape: [batchSize, -1] });
      return (images, labels) => step(rows(images), rows(labels)).data('float32');
    },
  };
}
