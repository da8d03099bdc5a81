"""Writes the models in tools/integration/fixtures/keras-layers, with the answers of Keras 3 and of Keras 2 (tf-keras).

Each is made of a list in keras_layer_cases.py, and has an output for each tensor of each case.
"""
import gzip
import json
import pathlib
import re
import tempfile

import keras as keras3
import keras_layer_cases as cases
import numpy as np
import tensorflow as tf
import tf_keras as keras2
from tf_keras.src.engine.base_layer import TensorFlowOpLayer
from tf_keras.src.layers import CuDNNGRU, CuDNNLSTM

FOLDER = pathlib.Path(__file__).parents[1] / 'integration/fixtures/keras-layers'
random = np.random.default_rng(0)


def draw(*shape):
  return np.asarray(random.normal(size=shape).round(2), 'float32')


FEEDS = {
    'x': draw(2, 4, 6),
    'y': draw(2, 4, 6),
    'v': draw(2, 4),
    'p': random.uniform(0.1, 0.9, (2, 4, 6)).round(2).astype('float32'),
    'i': np.int32([[0, 4, 2, 0], [3, 3, 1, 0]]),
    'ids': np.int32([[0, 1, 0, 2, 3], [4, 2, 1, 0, 0]]),
    'grid': np.int32([[[1, 0], [0, 0], [2, 3]], [[0, 4], [1, 1], [0, 0]]]),
    'seq': draw(2, 5, 3),
    'fixed': draw(2, 4, 3) * np.float32([[0], [1], [1], [0]]),
    'img': random.integers(0, 256, (2, 5, 6, 3)).astype('float32'),
    'anyimg': draw(2, 5, 6, 3),
    'vol': draw(2, 3, 3, 4, 2),
    'wave': draw(2, 40),
    'word': np.array([['cat', 'x', 'émú', ''], ['dog', 'dog', 'fish', 'cat']], object),
    'text': np.array([['a  dög sat on\tthe Cat, the bird.'], ['THE dog?']], object),
}
# Of the other inputs, only the batch size is unknown.
SHAPES = {'ids': (None, None), 'seq': (None, None, 3), 'anyimg': (None, None, None, 3), 'fixed': (2, 4, 3)}


def input_for(k, name):
  value = FEEDS[name]
  batch, *shape = SHAPES.get(name, (None, *value.shape[1:]))
  return k.Input(shape, batch, name=name, dtype='string' if value.dtype == object else value.dtype.name)


def names_for(k):
  """What a case may use besides the inputs. The functions of `keras.ops` need no prefix."""
  L = k.layers

  def adapt(layer, data):
    layer.adapt(tf.constant(data))
    return layer

  def block(x):
    return L.Add()([x, L.MultiHeadAttention(1, 2)(x, x)])

  def op_layer(op, attrs, constants):
    node = {'name': op, 'op': op, 'input': ['a', 'b'], 'attr': {'T': {'type': 'DT_FLOAT'}, **attrs}}
    return TensorFlowOpLayer(node, op, {position: tf.constant(value) for position, value in constants.items()})

  return {
      **(vars(k.ops) if k is keras3 else {}),
      'keras': k, 'tf': tf, 'np': np, 'L': L, 'M': draw, 'adapt': adapt, 'block': block, 'op_layer': op_layer,
      'E': lambda ids: L.Embedding(5, 3, mask_zero=True)(ids),
      'TOKENS': ['cat', 'dog', 'cat', 'émú'],
      'TEXTS': ['The cat, the Dog!', 'a dög sat on the cat.'],
  }


def plain(value):
  value = np.asarray(value)
  values = value.ravel().tolist()
  if value.dtype == object:
    return {'dtype': 'string', 'shape': value.shape, 'values': [tf.compat.as_str(item) for item in values]}
  if value.dtype.kind == 'f':
    values = [float(f'{item:.6g}') if np.isfinite(item) else json.dumps(item) for item in values]
  return {'dtype': value.dtype.name, 'shape': value.shape, 'values': values}


def write(name, data):
  (FOLDER / f'{name}.gz').write_bytes(gzip.compress(data, mtime=0))


def record(k, file, uses, *, calls=1, training=False, gradients=False, stand_in=None):
  """`stand_in` has the uses of a model that Keras runs instead, with the weights that it loads from the file."""
  inputs = {name: input_for(k, name) for name in FEEDS if re.search(rf'(?<![.\w]){name}\b', ';'.join(uses))}

  def build(uses):
    results = [(use, tf.nest.flatten(eval(use, {**names_for(k), **inputs}))) for use in uses]
    labels = [use for use, tensors in results for _ in tensors]
    return k.Model(list(inputs.values()), [tensor for _, tensors in results for tensor in tensors]), labels

  model, labels = build(uses)
  for weight in model.trainable_weights:
    weight.assign(draw(*weight.shape) / 2)
  with tempfile.TemporaryDirectory() as folder:
    path = pathlib.Path(folder, file)
    model.save(path)
    write(file, path.read_bytes())
    if stand_in:
      model, _ = build(stand_in)
      model.load_weights(path)

  feeds = {name: tf.constant(FEEDS[name]) for name in inputs}
  floats = {name: feed for name, feed in feeds.items() if feed.dtype.is_floating}
  answer = {'training': training, 'labels': labels, 'inputs': {name: plain(FEEDS[name]) for name in inputs}, 'calls': []}
  for _ in range(calls):
    with tf.GradientTape() as tape:
      tape.watch(floats if gradients else [])
      outputs = tf.nest.flatten(model(list(feeds.values()), training=training))
      loss = gradients and sum(tf.reduce_sum(tf.square(output)) for output in outputs)
    answer['calls'].append([plain(output) for output in outputs])
  if gradients:
    answer['gradients'] = {name: plain(tf.convert_to_tensor(value)) for name, value in tape.gradient(loss, floats).items()}
  return {file: answer}


def main():
  FOLDER.mkdir(exist_ok=True)
  keras2.layers.CuDNNGRU, keras2.layers.CuDNNLSTM = CuDNNGRU, CuDNNLSTM
  cudnn = ['L.CuDNNLSTM(2)(seq)', 'L.Bidirectional(L.CuDNNGRU(2, return_sequences=True))(seq)']
  answers = {
      **record(keras3, 'recurrent-3.keras', cases.RECURRENT + cases.RECURRENT_3),
      **record(keras3, 'differentiated-3.keras', cases.DIFFERENTIATED, gradients=True),
      **record(keras2, 'recurrent-2.h5', cases.RECURRENT + cases.RECURRENT_2),
      **record(keras3, 'stateful-3.h5', cases.STATEFUL, calls=2),
      **record(keras2, 'stateful-2.keras', cases.STATEFUL, calls=2),
      **record(keras2, 'cudnn-2.h5', cudnn, stand_in=[use.replace('CuDNN', '') for use in cudnn]),
      **record(keras3, 'attention-3.keras', cases.ATTENTION + cases.ATTENTION_3),
      **record(keras2, 'attention-2.h5', cases.ATTENTION),
      **record(keras3, 'preprocessing-3.keras', cases.PREPROCESSING + cases.PREPROCESSING_3),
      **record(keras2, 'preprocessing-2.keras', cases.PREPROCESSING),
      **record(keras3, 'augmentation-3.keras', cases.AUGMENTATION, training=True),
      **record(keras2, 'augmentation-2.keras', cases.AUGMENTATION + cases.AUGMENTATION_2, training=True),
      **record(keras3, 'ops-3.keras', cases.KERAS_OPS),
      **record(keras2, 'ops-2.keras', cases.TF_FUNCTIONS + cases.OP_LAYERS),
  }
  write('answers.json', json.dumps(answers).encode())


if __name__ == '__main__':
  main()
