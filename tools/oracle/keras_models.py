"""Writes the Keras models in packages/model-io/test/fixtures/keras-models, with the answers of Keras 3 and of Keras 2 (tf-keras).

Most have one output for each use of a layer. They are gzipped, since HDF5 is mostly padding.
"""
import gzip
import json
import os
import pathlib
import shutil
import tempfile

# Parts of tf-keras reach themselves through `tf.keras`.
os.environ['TF_USE_LEGACY_KERAS'] = '1'

import h5py
import keras as keras3
import numpy as np
import tensorflow as tf
import tf_keras as keras2

FOLDER = pathlib.Path(__file__).parents[2] / 'packages/model-io/test/fixtures/keras-models'
FIRST = {'data_format': 'channels_first'}
random = np.random.default_rng(0)


def plain(value):
  value = np.asarray(value)
  values = value.ravel().tolist()
  if value.dtype.kind == 'f':
    values = [float(f'{item:.6g}') for item in values]
  return {'dtype': value.dtype.name, 'shape': value.shape, 'values': values}


def draw(*shape):
  return random.normal(size=shape).round(2).astype('float32')


def randomize(model):
  for weight in model.weights:
    if 'float' in str(weight.dtype):
      value = draw(*weight.shape) / 2
      weight.assign(abs(value) + 0.5 if 'variance' in weight.name else value)
  return model


def branches(k, shapes, uses):
  """A model with an input of each shape. A use is (class, input or inputs, arguments, keywords)."""
  inputs = {name: k.Input(shape, name=name) for name, shape in shapes.items()}
  outputs = {}
  for i, (name, source, args, keywords) in enumerate(uses):
    if hasattr(k.layers, name):
      taken = inputs[source] if isinstance(source, str) else [inputs[one] for one in source]
      outputs[f'{name}_{i}'] = getattr(k.layers, name)(*args, **keywords)(taken)
  return k.Model(inputs, outputs), {name: draw(2, *shape) for name, shape in shapes.items()}


def use(name, source, *args, **keywords):
  return name, source, args, keywords


SPATIAL = {'x1': (5, 2), 'x2': (4, 5, 2), 'x3': (3, 2, 3, 2)}


def activations(k):
  names = 'elu exponential gelu hard_sigmoid linear mish relu selu sigmoid softmax softplus softsign swish tanh'.split()
  if k is keras3:
    names += ('celu glu hard_shrink hard_silu hard_tanh leaky_relu log_sigmoid log_softmax relu6 soft_shrink '
              'sparse_plus sparse_sigmoid sparsemax squareplus tanh_shrink').split()
  return branches(k, {'x': (2, 4)}, [use('Activation', 'x', name) for name in names] + [
      use('ELU', 'x', 0.5),
      use('LeakyReLU', 'x'),
      use('PReLU', 'x', shared_axes=[1]),
      use('ReLU', 'x', 6),
      use('ReLU', 'x', 1, 0.1, 0.3),
      use('Softmax', 'x', 1),
      use('Softmax', 'x', [1, 2]),
      use('ThresholdedReLU', 'x', 0.4),
      use('Dense', 'x', 2, k.layers.LeakyReLU(0.1)),
  ])


def convolutions(k):
  return branches(k, SPATIAL, [
      use('Conv1D', 'x1', 2, 2, padding='causal', dilation_rate=2),
      use('Conv1D', 'x1', 4, 3, 2, 'same', groups=2),
      use('Conv2D', 'x2', 2, (2, 3), (2, 1), 'same', activation='relu', use_bias=False),
      use('Conv3D', 'x3', 2, 2, padding='same'),
      use('Conv1DTranspose', 'x1', 1, 2, 3),
      use('Conv2DTranspose', 'x2', 1, 3, 2, 'same'),
      use('Conv2DTranspose', 'x2', 1, 2, dilation_rate=2, padding='same'),
      use('Conv3DTranspose', 'x3', 1, 2),
      use('DepthwiseConv1D', 'x1', 2, 2, depth_multiplier=2),
      use('DepthwiseConv2D', 'x2', 2, padding='same', dilation_rate=(3, 2)),
      use('SeparableConv1D', 'x1', 2, 3, padding='same', dilation_rate=2),
      use('SeparableConv2D', 'x2', 1, 3, depth_multiplier=2),
      use('LocallyConnected1D', 'x1', 2, 2),
      use('LocallyConnected1D', 'x1', 2, 2, implementation=2, padding='same'),
      use('LocallyConnected2D', 'x2', 1, 2, 2, implementation=3, **FIRST),
  ])


def pooling(k):
  uses = [use(f'{kind}Pooling{rank}D', f'x{rank}', *args, **keywords) for rank in (1, 2, 3) for kind, args, keywords in [
      ('Max', [2], {'padding': 'same'}),
      ('Average', [2, 1], {}),
      ('GlobalMax', [], FIRST),
      ('GlobalAverage', [], {'keepdims': True}),
      ('AdaptiveMax', [2], {}),
      ('AdaptiveAverage', [2], FIRST),
  ]]
  return branches(k, SPATIAL, uses)


def normalization(k):
  return branches(k, {'x': (3, 4)}, [
      use('BatchNormalization', 'x'),
      use('BatchNormalization', 'x', 1, scale=False),
      use('BatchNormalization', 'x', center=False, renorm=True),
      use('GroupNormalization', 'x', 2),
      use('LayerNormalization', 'x', [1, 2]),
      use('LayerNormalization', 'x', 1, center=False),
      use('RMSNormalization', 'x'),
      use('SpectralNormalization', 'x', k.layers.Dense(2)),
      use('UnitNormalization', 'x', 1),
  ])


def reshaping(k):
  return branches(k, {**SPATIAL, 'x0': (2,)}, [
      use('Cropping1D', 'x1', (2, 0)),
      use('Cropping2D', 'x2', ((0, 1), (1, 0)), **FIRST),
      use('Cropping3D', 'x3', (1, 0, 1)),
      use('Flatten', 'x2', **FIRST),
      use('Permute', 'x1', (2, 1)),
      use('RepeatVector', 'x0', 2),
      use('Reshape', 'x1', (2, -1)),
      use('UpSampling1D', 'x1'),
      use('UpSampling2D', 'x2', (1, 2), interpolation='bilinear'),
      use('UpSampling2D', 'x2', (2, 1), **FIRST),
      use('UpSampling3D', 'x3', (1, 2, 1)),
      use('ZeroPadding1D', 'x1', (0, 1)),
      use('ZeroPadding2D', 'x2', (1, 0)),
      use('ZeroPadding3D', 'x3', ((0, 0), (1, 0), (0, 0))),
      use('Dot', ['x1', 'x0'], (2, 1), normalize=True),
      use('Add', ['x1', 'x0']),
      *[use(name, 'x1', 0.5) for name in 'Dropout SpatialDropout1D AlphaDropout GaussianDropout GaussianNoise'.split()],
  ])


def masks(k):
  """The mean over the steps shows the mask that each merging layer gives."""
  ids, steps = k.Input((4,), name='ids', dtype='int32'), k.Input((4, 2), name='steps')
  both = [k.layers.Embedding(5, 2, mask_zero=True)(ids), k.layers.Dense(2)(k.layers.Masking()(steps))]
  names = 'Add Average Concatenate Maximum Minimum Multiply Subtract'.split()
  outputs = {name: k.layers.GlobalAveragePooling1D()(getattr(k.layers, name)()(both)) for name in names}
  feeds = {'ids': np.int32([[1, 0, 3, 0], [4, 2, 1, 0]]), 'steps': draw(2, 4, 2) * np.float32([[1], [1], [0], [1]])}
  return k.Model({'ids': ids, 'steps': steps}, outputs), feeds


def nested(k):
  """A partly frozen model that is called twice, inside a Sequential that is inside another."""
  inner = k.Input((3,))
  frozen = k.layers.Dense(3, name='frozen', trainable=False)(inner)
  tower = k.Model(inner, k.layers.Dense(3, name='top')(k.layers.BatchNormalization(name='norm')(frozen)), name='tower')
  head = k.Sequential([k.Sequential([k.layers.Dense(2, name='dense_1')], name='deep'), k.layers.Dense(1, name='dense')], name='head')
  left, right = k.Input((3,), name='left'), k.Input((3,), name='right')
  difference = k.layers.Subtract()([tower(left), tower(right)])
  return k.Model([left, right], [head(difference), difference]), {'left': draw(2, 3), 'right': draw(2, 3)}


def half(k):
  model = k.Sequential([k.Input((3,), name='x'), k.layers.Dense(2, dtype='mixed_float16')])
  return model, {'x': draw(2, 3)}


def custom(k):
  class Gain(k.layers.Layer):
    def __init__(self, offset=0.0, **keywords):
      super().__init__(**keywords)
      self.offset = offset

    def build(self, shape):
      self.gain = self.add_weight(name='gain', shape=shape[-1:])

    def call(self, x):
      return x * self.gain + self.offset

    def get_config(self):
      return {**super().get_config(), 'offset': self.offset}

  # A Lambda is saved as bytecode, which would otherwise have this file's path.
  layers = [k.layers.Dense(2), Gain(0.5, name='gain'), k.layers.Lambda(eval('lambda x: x * x', {}), name='square')]
  return k.Sequential([k.Input((3,), name='x'), k.Sequential(layers[:2], name='inner'), layers[2]]), {'x': draw(2, 3)}


def convnet(k):
  return k.Sequential([
      k.Input((4, 4, 1), name='image'),
      k.layers.Conv2D(2, 3, padding='same', name='conv'),
      k.layers.BatchNormalization(momentum=0.8, name='norm'),
      k.layers.GlobalAveragePooling2D(name='pool'),
      k.layers.Dense(3, name='scores'),
  ]), {'image': draw(2, 4, 4, 1)}


def answer(model, feeds, **keywords):
  names = [one.name for one in tf.nest.flatten(model.inputs)]
  given = feeds if isinstance(getattr(model, 'input', None) if len(names) > 1 else None, dict) else [feeds[name] for name in names]
  outputs = model(given[0] if len(names) == 1 else given, **keywords)
  return outputs if isinstance(outputs, dict) else {f'output_{i}': one for i, one in enumerate(tf.nest.flatten(outputs))}


def one_training_step(model, feeds):
  with tf.GradientTape() as tape:
    loss = tf.reduce_sum(tf.square(answer(model, feeds, training=True)['output_0']))
  gradients = tape.gradient(loss, model.trainable_weights)
  return {'loss': plain(loss), 'gradients': [plain(one) for one in gradients], 'weights': [plain(one.numpy()) for one in model.weights]}


def rewrite(source, target, dataset={}, split=False, **options):
  """Copies an HDF5 file, with other options of h5py."""
  def copy(old, new):
    for key, value in old.attrs.items():
      if split and key == 'weight_names' and len(value) > 1:
        new.attrs['weight_names0'], new.attrs['weight_names1'] = np.array(list(value[:1]), 'S'), np.array(list(value[1:]), 'S')
      else:
        new.attrs[key] = value
    for name, item in old.items():
      if isinstance(item, h5py.Group):
        copy(item, new.create_group(name))
      else:
        new.create_dataset(name, data=item[()], **dataset)

  with h5py.File(source) as old, h5py.File(target, 'w', **options) as new:
    copy(old, new)


def write_variants(model, folder):
  """Other forms of the same model, and files that must be refused."""
  source = folder / 'convnet-2.h5'
  rewrite(source, folder / 'chunked.h5', {'chunks': True, 'compression': 'gzip', 'shuffle': True})
  rewrite(source, folder / 'latest.h5', libver='latest')
  rewrite(source, folder / 'user-block.h5', userblock_size=1024)
  rewrite(source, folder / 'split-names.h5', split=True)
  model.save_weights(folder / 'weights-only.h5')
  shutil.copy(source, folder / 'external-link.h5')
  with h5py.File(folder / 'external-link.h5', 'a') as file:
    del file['model_weights/conv/conv']
    file['model_weights/conv/conv'] = h5py.ExternalLink(source.name, 'model_weights/conv/conv')


def main():
  folder = pathlib.Path(tempfile.mkdtemp())
  answers = {}
  for version, k in [(3, keras3), (2, keras2)]:
    for build in [activations, convolutions, pooling, normalization, reshaping, masks, nested, half, custom, convnet]:
      model, feeds = build(k)
      randomize(model)
      name = f'{build.__name__}-{version}'
      suffixes = ['keras', 'h5'] if build in (nested, custom, convnet) else ['keras' if k is keras3 else 'h5']
      for suffix in suffixes:
        model.save(folder / f'{name}.{suffix}')
      answers[name] = {
          'files': [f'{name}.{suffix}' for suffix in suffixes],
          'inputs': {key: plain(value) for key, value in feeds.items()},
          'outputs': {key: plain(value) for key, value in answer(model, feeds, training=False).items()},
      }
      if build is convnet:
        answers[name]['training'] = one_training_step(model, feeds)
  write_variants(model, folder)

  shutil.rmtree(FOLDER, ignore_errors=True)
  FOLDER.mkdir()
  (folder / 'answers.json').write_text(json.dumps(answers))
  for file in folder.iterdir():
    (FOLDER / f'{file.name}.gz').write_bytes(gzip.compress(file.read_bytes(), mtime=0))
  shutil.rmtree(folder)


if __name__ == '__main__':
  main()
