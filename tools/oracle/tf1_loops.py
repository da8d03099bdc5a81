"""Writes a TensorFlow 1 SavedModel of loops, with their values and gradients: `npm run generate:tf1-loops`."""
import json
import os
import shutil
import sys

os.environ["TF_USE_LEGACY_KERAS"] = "1"
import numpy as np
import tensorflow.compat.v1 as tf

tf.disable_v2_behavior()
random = np.random.RandomState(0)


def recurrent(x, w, r):
    cell = tf.nn.rnn_cell.LSTMCell(2, initializer=tf.random_uniform_initializer(-1, 1, seed=1))
    outputs, state = tf.nn.dynamic_rnn(cell, x, sequence_length=[3, 2], dtype=tf.float32)
    loss = tf.reduce_sum(outputs * outputs) + tf.reduce_sum(state.c)
    # A model that was trained has TensorFlow's own gradient in its graph.
    tf.gradients(loss, x)
    return loss


def nested(x, w, r):
    def outer(i, total):
        inner = lambda j, y: (j + 1, tf.tanh(y * r + x[:, j]))
        return i + 1, tf.matmul(tf.while_loop(lambda j, _: j < i, inner, [0, total])[1], w)

    return tf.while_loop(lambda i, _: i < 3, outer, [0, x[:, 0]])[1]


def branching(x, w, r):
    def step(i, y):
        odd = lambda: tf.cond(i > 1, lambda: (tf.sin(y) * r, 2.0), lambda: (y + x[:, 1], 3.0))
        z, factor = tf.cond(tf.equal(i % 2, 0), lambda: (tf.matmul(y, w), 0.5), odd)
        with tf.control_dependencies([tf.Assert(i < 9, [i])]):
            return i + 1, z * factor

    return tf.while_loop(lambda i, _: i < 4, step, [0, x[:, 0]])[1]


def guarded(x, w, r):
    loop = lambda: tf.while_loop(lambda i, _: i < 2, lambda i, y: (i + 1, y * y * r), [0, x])[1]
    size = tf.size(x)
    return tf.cond(size > 0, loop, lambda: x) + tf.cond(size < 0, loop, lambda: x * r)


def mapped(x, w, r):
    scanned = lambda rows: tf.scan(lambda total, row: tf.tanh(total * r + row), rows)
    return tf.matmul(tf.map_fn(scanned, x), w)


def growing(x, w, r):
    array = tf.TensorArray(tf.float32, 0, dynamic_size=True, infer_shape=False)
    step = lambda i, rows, array: (i + 1, tf.concat([rows, rows * r], 0), array.write(i, rows))
    invariants = [tf.TensorShape([]), tf.TensorShape([None, 2]), tf.TensorShape(None)]
    _, rows, array = tf.while_loop(lambda i, *_: i < 3, step, [0, x[0], array], invariants)
    return tf.reduce_sum(tf.square(array.concat())) + tf.reduce_sum(rows)


def chained(x, w, r):
    def step(i, y):
        cases = [(tf.equal(i, 0), lambda: y * r), (tf.equal(i, 1), lambda: y * tf.gather(w, i))]
        return i + 1, tf.case(cases, lambda: tf.sin(y), exclusive=True)

    first = tf.while_loop(lambda i, _: i < 3, step, [0, x])[1]
    return tf.while_loop(lambda i, _: i < 2, step, [0, first])[1]


def dropping(x, w, r):
    return tf.map_fn(lambda rows: tf.nn.dropout(rows, rate=0.5), x)


def idle(x, w, r):
    return tf.while_loop(lambda y: tf.size(y) < 0, lambda y: y * r, [x * x])


folder = sys.argv[1]
shutil.rmtree(folder, ignore_errors=True)
x = tf.placeholder(tf.float32, [None, 3, 2], name="x")
w = tf.Variable(random.randn(2, 2).astype("f"), name="w")
r = tf.Variable(random.randn(2).astype("f"), name="r", use_resource=True)
ys = {f.__name__: f(x, w, r) for f in [recurrent, nested, branching, guarded, mapped, growing, chained, idle]}
dropped = dropping(x, w, r)
given = random.randn(2, 3, 2).astype("f")
with tf.Session() as session:
    session.run(tf.global_variables_initializer())
    builder = tf.saved_model.Builder(folder)
    signatures = {name: tf.saved_model.predict_signature_def({"x": x}, {"y": y}) for name, y in ys.items()}
    builder.add_meta_graph_and_variables(session, ["serve"], signatures, strip_default_attrs=True)
    builder.save()
    sources = {"x": x, **{v.op.name: v for v in tf.trainable_variables()}}
    answers = {}
    for name, y in ys.items():
        dxs = dict(zip(sources, tf.gradients(y, list(sources.values()))))
        fetches = {"y": y, "gradients": {key: tf.convert_to_tensor(dx) for key, dx in dxs.items() if dx is not None}}
        answers[name] = {"output": y.name, **session.run(fetches, {x: given})}
with open(f"{folder}/answers.json", "w") as file:
    json.dump({"x": given, "dropped": dropped.name, "signatures": answers}, file, default=lambda value: value.tolist())
