"""Writes small models with custom gradients, and the gradients that TensorFlow gives for them.

Usage: custom_gradients.py FOLDER (npm run generate:custom-gradients)
"""
import json
import shutil
import sys
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from tensorflow.python.framework import function

tf1 = tf.compat.v1
OUT = Path(sys.argv[1])
X = [[0.7, -1.6, 2.2], [1.3, 0.4, -0.9]]
SPEC = tf.TensorSpec([None, 3], name="x")


@tf.custom_gradient
def reverse(x):
    return tf.identity(x), lambda dy: -dy


@tf.custom_gradient
def round_through(x):
    return tf.round(x), lambda dy: dy


@tf.custom_gradient
def softplus(x):
    """Its gradient captures a forward value, and is not the true one."""
    e = tf.exp(x)
    return tf.math.log1p(e), lambda dy: dy * e / (2 + e)


@tf.custom_gradient
def pair(a, count, b):
    """Several results, an integer argument, and no gradient for the first argument."""
    return (a + b, a * b * tf.cast(count, a.dtype)), lambda d_sum, d_product: (None, None, 10 * d_sum + a * d_product)


@tf.RegisterGradient("Tripled")
def tripled(_, dy):
    return 3 * dy


def loop(body, x):
    return tf.while_loop(lambda i, _: i < 3, lambda i, y: (i + 1, body(y)), (0, x))[1]


class Layers(tf.Module):
    """Each public method is a signature."""

    def __init__(self):
        self.w = tf.Variable([0.5, -1.0, 2.0], name="w")
        self.b = tf.Variable([0.1, 0.2, 0.3], name="b")
        self.gain = tf.Variable(3.0, trainable=False)
        self.spare = tf.Variable(7.0, trainable=False)
        self.table = tf.constant(np.linspace(1, 2, 300, dtype=np.float32))

    def _affine(self, x):
        @tf.custom_gradient
        def affine(x):
            def gradient(dy, variables):
                by_name = {"w:0": 2 * tf.reduce_sum(dy * x, 0), "b:0": -tf.reduce_sum(dy, 0)}
                return 3 * dy * self.w, [by_name[v.name] for v in variables]

            return x * self.w + self.b, gradient

        return affine(x)

    def reversal(self, x):
        return reverse(x * self.w) ** 2

    def rounding(self, x):
        return round_through(x * self.w) ** 2

    def forward_value(self, x):
        return softplus(x * self.w)

    def with_variables(self, x):
        return self._affine(x) ** 2

    def both_results(self, x):
        total, product = pair(x, 2, x * self.w)
        return total * product

    def one_result(self, x):
        return pair(x, 2, x * self.w)[1]

    def backward_only(self, x):
        """The gradient uses a large constant, and a variable and a tensor that the forward pass does not."""
        unused = tf.cos(x)
        return tf.custom_gradient(lambda x: (x * self.table[3], lambda dy: dy * self.spare * self.table[7] * unused))(x)

    def stateful_value(self, x):
        """The gradient captures the result of a read."""
        scale = self.gain.read_value()
        return tf.custom_gradient(lambda x: (x * scale, lambda dy: dy * scale * scale))(x)

    def in_call(self, x):
        inner = tf.function(lambda x: softplus(self._affine(x)))
        return inner(inner(x))

    def in_cond(self, x):
        branches = lambda y, first: tf.cond(first, lambda: softplus(y * self.w), lambda: reverse(y) * self.b)
        return branches(branches(x, x[0, 0] > 0), x[0, 0] < 0)

    def in_loop(self, x):
        return loop(lambda y: reverse(y * self.w) + self.b, x)

    def forward_value_in_loop(self, x):
        return loop(lambda y: softplus(y * self.w), x)

    def variables_in_loop(self, x):
        return loop(self._affine, x)

    def outer_value_in_cond(self, x):
        outer = tf.sin(x)
        inner = tf.custom_gradient(lambda y: (y * outer, lambda dy: dy * outer * 5))
        return tf.cond(x[0, 0] > 0, lambda: inner(x), lambda: x)

    def outer_value_in_loop(self, x):
        outer = tf.sin(x)
        return loop(tf.custom_gradient(lambda y: (y * 2, lambda dy: dy * outer)), x)

    def nested(self, x):
        """One custom gradient inside another, and inside its gradient."""
        return tf.custom_gradient(lambda x: (reverse(x), lambda dy: softplus(dy * x)))(x * self.w) ** 2

    def recomputed(self, x):
        return tf.recompute_grad(lambda x: tf.tanh(x * self.w))(x)

    def pass_through(self, x):
        return tf.grad_pass_through(tf.sign)(x) * x

    def sparse_gradient(self, x):
        slices = lambda dy: tf.IndexedSlices(dy * 3, tf.constant([1, 1]), tf.shape(x))
        gather = tf.custom_gradient(lambda x: (tf.gather(x, [1, 1]), slices))
        return gather(x) ** 2

    def differentiated_before(self, x):
        """The file has a second copy of `inner`, which also gives what its gradient needs."""
        inner = tf.function(softplus)
        with tf.GradientTape() as tape:
            tape.watch(x)
            y = inner(x)
        return y * tf.stop_gradient(tape.gradient(y, x))

    def overridden(self, x):
        @tf.function
        def traced(x):
            with tf1.get_default_graph().gradient_override_map({"Sign": "Identity", "Floor": "Tripled"}):
                return tf.sign(x * self.w) * tf.floor(x)

        return traced(x)


def answer(f, variables):
    """The gradients of the sum of f(X), by the name of the variable."""
    x = tf.constant(X)
    sources = {"x": x, **variables}
    with tf.GradientTape() as tape:
        tape.watch(x)
        y = f(x)
    gradients = tape.gradient(y, sources)
    return {"y": y.numpy().tolist(), "gradients": {k: g if g is None else tf.convert_to_tensor(g).numpy().tolist() for k, g in gradients.items()}}


def save(name, module, functions, variables, **options):
    """The answers are those of eager code: a loaded model cannot differentiate them all."""
    def signature(f):
        return tf.function(lambda x: {"y": f(x)}, autograph=False).get_concrete_function(SPEC)

    signatures = {key: signature(f) for key, f in functions.items()}
    tf.saved_model.save(module, str(OUT / name), signatures, tf.saved_model.SaveOptions(**options))
    (OUT / name / "fingerprint.pb").unlink()
    (OUT / name / "assets").rmdir()
    return {key: answer(f, variables) for key, f in functions.items()}


def layers():
    module = Layers()
    methods = {name: getattr(module, name) for name in vars(Layers) if name[0] != "_"}
    return save("layers", module, methods, {"w": module.w, "b": module.b})


def unsaved():
    module = Layers()
    save("unsaved", module, {"reversal": module.reversal}, {}, experimental_custom_gradients=False)


def int8():
    keras.utils.set_random_seed(1)
    first, second = keras.layers.Dense(4, name="first"), keras.layers.Dense(2, name="second")
    model = keras.Sequential([keras.Input([3]), first, second])
    second.quantize("int8")
    module = tf.Module()
    module.weights = [v.value for v in model.variables]
    return save("int8", module, {"serving_default": model}, {module.weights[0].name[:-2]: module.weights[0]})


def first_version():
    """A GraphDef with a function that has a `gradient` entry, and an op under `gradient_override_map`."""
    backward = function.Defun(tf.float32, tf.float32, tf.float32, func_name="Backward")(lambda a, b, dy: (dy * b * 7, dy - a))
    forward = function.Defun(tf.float32, tf.float32, func_name="Forward", grad_func=backward)(lambda a, b: a * b)
    with tf.Graph().as_default() as graph:
        x = tf1.placeholder(tf.float32, [None, 3], "x")
        with graph.gradient_override_map({"Round": "Identity"}):
            rounded = tf.round(x)
        y = tf.identity(forward(rounded, tf.sin(x)), "y")
        (OUT / "defun.pb").write_bytes(graph.as_graph_def().SerializeToString())
        value, (dx,) = tf1.Session().run([y, tf.gradients(y, x)], {x: X})
    return {"serving_default": {"y": value.tolist(), "gradients": {"x": dx.tolist()}}}


shutil.rmtree(OUT, ignore_errors=True)
OUT.mkdir(parents=True)
unsaved()
models = {"layers": layers(), "int8": int8(), "defun.pb": first_version()}
(OUT / "gradients.recorded.json").write_text(json.dumps({"x": X, "models": models}) + "\n")
