"""Writes SavedModels that have objects to the folder named, with what `tf.saved_model.load` answers for them."""
import collections
import json
import os
import pathlib
import shutil
import sys
import tempfile

os.environ.setdefault("TF_CPP_MIN_LOG_LEVEL", "3")

import numpy as np
import tensorflow as tf

X = tf.constant([[1.0, -2.0], [0.5, 3.0]])
ROWS = tf.TensorSpec([None, 2])
Pair = collections.namedtuple("Pair", ["second", "first"])


class Block(tf.Module):

    def __init__(self, seed):
        self.w = tf.Variable(np.random.default_rng(seed).normal(size=[2, 2]).astype("float32"), name="w")

    @tf.function(input_signature=[ROWS])
    def __call__(self, x):
        return tf.tanh(x @ self.w)


def reusable():
    """A model in TensorFlow Hub's reusable style, which has no signatures."""
    root = tf.Module()
    root.blocks = [Block(0), Block(1)]
    root.named = {"gain": tf.Variable(2.0), "a/b.c": tf.Variable(3.0, trainable=False)}
    root.steps = tf.Variable(0, trainable=False)
    root.encoder = root.blocks[0]
    root.encoder.owner = root
    offset = tf.constant([0.25, -0.25])

    @tf.function
    def call(x, training=False):
        y = root.blocks[1](root.blocks[0](x)) * root.named["gain"] + offset
        if training:
            root.steps.assign_add(1)
            y *= 0.5
        return y

    for training in (False, True):
        call.get_concrete_function(ROWS, training)
    root.__call__ = call
    root.regularization_losses = [tf.function(lambda: tf.reduce_sum(root.encoder.w ** 2), input_signature=[])]

    @tf.custom_gradient
    def clipped(x):
        return x * offset, lambda dy: tf.clip_by_value(dy * x * offset, -0.1, 0.1)

    root.clipped = tf.function(lambda x: clipped(x * root.named["gain"]), input_signature=[ROWS])
    return root


def calls():
    """Each way of taking arguments and giving results."""
    root = tf.Module()

    def add(name, fn, *traces):
        setattr(root, name, tf.function(fn, autograph=False))
        for args, kwargs in traces:
            getattr(root, name).get_concrete_function(*args, **kwargs)

    scalar, vector = tf.TensorSpec([]), tf.TensorSpec([None])
    specs = [tf.TensorSpec([2]), vector, tf.TensorSpec(None), tf.TensorSpec([None], tf.int32), tf.TensorSpec([], tf.string)]
    add("which", lambda x: tf.constant(f"{x.dtype.name} {x.shape}"), *[((spec,), {}) for spec in specs])
    add("bound", lambda x, scale=2, *, mode="sum", shift=None: (x * scale if mode == "sum" else -x) + (0.0 if shift is None else shift),
        ((scalar,), {}), ((scalar, 3), {}), ((scalar, scalar), {}), ((scalar,), {"mode": "negate"}), ((scalar,), {"shift": scalar}))
    add("variadic", lambda first, *rest, **named: first + 10 * sum(rest) + 100 * named.get("b", 0.0) + 1000 * named.get("a", 0.0),
        ((scalar,), {}), ((scalar, scalar, scalar), {"b": scalar, "a": scalar}))
    add("nested", lambda v: {"z": Pair(v["pair"].second, v["pair"].first * 2), "a": [v["list"][0] - v["list"][1], None], "n": 7},
        (({"pair": Pair(scalar, vector), "list": [scalar, scalar]},), {}))
    add("ragged", lambda r: r * 2, ((tf.RaggedTensorSpec([None, None, None], tf.float32),), {}))
    add("narrow", lambda r: r + 1, ((tf.RaggedTensorSpec([None, None], tf.int32, row_splits_dtype=tf.int32),), {}))
    add("sparse", lambda s: (tf.sparse.to_dense(s), s * 2.0), ((tf.SparseTensorSpec([None, 3]),), {}))
    add("bump", lambda v, by: v.assign_add(by), ((tf.Variable(0.0), scalar), {}))
    add("cast", lambda x, dtype=tf.int32: tf.cast(x, dtype), ((scalar,), {}), ((scalar, tf.int64), {}))
    add("nothing", lambda: None, ((), {}))
    add("untraced", lambda x: x)
    root.bare = tf.function(lambda x, y, power=2: x - y ** power).get_concrete_function(scalar, scalar, 3)
    root.pair = Pair(tf.Variable(1.0), tf.Variable(2.0))
    root.tuple = (tf.Variable(3.0), "plain", tf.Variable(4.0))
    root.constant = tf.constant([5, 6])
    add("uses_constant", lambda: root.constant + 1, ((), {}))
    root.odd = Block(2)
    for name in ("__proto__", "length", "call", "then", "prototype"):
        setattr(root.odd, name, tf.Variable(float(len(name))))
    root.odd._track_trackable(tf.Variable(4.0), "name")
    return root


def tables(folder):
    root = tf.Module()
    path = folder / "words.txt"
    path.write_text("red\ngreen\nblue\n")
    root.file = tf.saved_model.Asset(str(path))
    lines = tf.lookup.TextFileInitializer(root.file, tf.string, -2, tf.int64, -1)
    root.words = tf.lookup.StaticHashTable(lines, -1)
    root.fixed = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["red"], [7]), 0, experimental_is_anonymous=True)
    root.counts = tf.lookup.experimental.DenseHashTable(tf.string, tf.int64, 0, "", "$", initial_num_buckets=8)
    root.hidden = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, 0, experimental_is_anonymous=True)
    root.counts.insert(["red"], tf.constant([10], tf.int64))
    root.hidden.insert(["blue"], tf.constant([20], tf.int64))
    root.scale = tf.Variable(2, dtype=tf.int64)
    words = [tf.TensorSpec([None], tf.string)]

    @tf.function(input_signature=words)
    def lookup(word):
        return {"id": root.words.lookup(word) * root.scale, "fixed": root.fixed.lookup(word),
        "count": root.counts.lookup(word), "hidden": root.hidden.lookup(word)}

    @tf.function(input_signature=words)
    def count(word):
        for table in (root.counts, root.hidden):
            table.insert(word, table.lookup(word) + 1)

    root.lookup, root.count = lookup, count
    root.read = tf.function(lambda: tf.io.read_file(root.file), input_signature=[])
    return root


def keras2():
    import tf_keras

    tf_keras.utils.set_random_seed(0)
    layers = tf_keras.layers
    model = tf_keras.Sequential([layers.Dense(2, input_shape=[2], kernel_regularizer="l2"), layers.BatchNormalization()])
    model.compile(tf_keras.optimizers.legacy.Adam(), "mse")
    model.train_on_batch(X, X)
    return model


def keras3():
    import keras

    keras.utils.set_random_seed(0)
    model = keras.Sequential([keras.Input([2]), keras.layers.Dense(2)])
    model(X)
    return model


def with_gradients(fn, variables):
    with tf.GradientTape() as tape:
        y = fn()
        loss = tf.reduce_sum(y ** 2)
    return {"y": y.numpy().tolist(), "gradients": [g.numpy().tolist() for g in tape.gradient(loss, variables)]}


def write_reusable(path):
    """Saves that model, and gives its answers once it is loaded again."""
    tf.saved_model.save(reusable(), path, signatures={})
    root = tf.saved_model.load(path)
    weights = [root.blocks[0].w, root.blocks[1].w, root.named["gain"]]
    return {
        "x": X.numpy().tolist(),
        "inference": with_gradients(lambda: root(X), weights),
        "training": with_gradients(lambda: root(X, training=True), weights),
        "encoder": with_gradients(lambda: root.encoder(X), weights[:1]),
        "clipped": with_gradients(lambda: root.clipped(X), weights[2:]),
        "regularization": with_gradients(root.regularization_losses[0], weights[:1]),
    }


def main(out):
    shutil.rmtree(out, ignore_errors=True)
    answers = write_reusable(out / "reusable")
    tf.saved_model.save(calls(), out / "calls")
    with tempfile.TemporaryDirectory() as folder:
        for name, skip in (("tables", False), ("tables-no-saver", True)):
            root = tables(pathlib.Path(folder))
            tf.saved_model.save(root, out / name, root.lookup, tf.saved_model.SaveOptions(experimental_skip_saver=skip))
    keras2().save(out / "keras2")
    keras3().export(str(out / "keras3"), verbose=False)
    for extra in [*out.glob("*/fingerprint.pb"), *out.glob("*/keras_metadata.pb")]:
        extra.unlink()

    two, three = (tf.saved_model.load(out / name) for name in ("keras2", "keras3"))
    answers |= {
        "keras2": with_gradients(lambda: two(X), two.trainable_variables),
        "keras2Training": with_gradients(lambda: two(X, training=True), two.trainable_variables),
        "keras2Variables": [v.numpy().tolist() for v in two.variables],
        "keras2Slot": two.optimizer.get_slot(two.variables[0], "m").numpy().tolist(),
        "keras3": three.serve(X).numpy().tolist(),
    }
    (out / "answers.json").write_text(json.dumps(answers) + "\n")


if __name__ == "__main__":
    main(pathlib.Path(sys.argv[1]))
