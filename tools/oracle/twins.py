"""Calls TensorFlow's Python functions eagerly. Reads {"calls": [{python, args}]} on stdin; see twins.ts.

Writes the values and gradients of each call, or the class of its exception, to the file named in argv.
"""
import contextlib
import json
import math
import re
import sys

import numpy as np
import tensorflow as tf

from oracle import from_array, to_array

# For the twins of the cases, which give Python's functions the arguments of ours.

v1 = tf.compat.v1


def floats(x):
    """Plain numbers are float32 for us, whole or not."""
    return x if tf.is_tensor(x) else tf.constant(x, tf.float32)


def seeded(seed):
    return [seed, 0] if np.ndim(seed) == 0 else seed


def in_float32(fn):
    """`fn` with its float arguments in float32, and its results in the dtype of the first."""

    def call(*args):
        wide = [tf.cast(x, tf.float32) if tf.is_tensor(x) and x.dtype.is_floating else x for x in args]
        return tf.nest.map_structure(lambda y: tf.cast(y, args[0].dtype), fn(*wide))

    return call


def batched(rank, fn):
    """`fn`, which takes a batch of this rank, for a single item too."""
    return lambda x, *args: fn(x[None], *args)[0] if x.shape.rank == rank - 1 else fn(x, *args)


def channels_last(fn, x, data_format):
    """On a CPU, TensorFlow convolves only with channels last."""
    if data_format not in ("NCW", "NCHW", "NCDHW"):
        return fn(x, data_format)
    result = fn(tf.experimental.numpy.moveaxis(x, 1, -1), f"N{data_format[2:]}C")
    return tf.experimental.numpy.moveaxis(result, -1, 1)


def padding(pad):
    if isinstance(pad, int):
        return [[0, 0], [pad, pad], [pad, pad], [0, 0]]
    return pad.upper() if isinstance(pad, str) else pad


def weighing(weights=None, reduction="sumByNonzeroWeights"):
    """The last arguments of a loss."""
    names = {"sum": "weighted_sum", "mean": "weighted_mean", "sumByNonzeroWeights": "weighted_sum_by_nonzero_weights"}
    return {"weights": 1.0 if weights is None else weights, "reduction": names.get(reduction, reduction)}


# The recorder.


def decode(arg, fed):
    if isinstance(arg, list):
        return [decode(item, fed) for item in arg]
    if not isinstance(arg, dict):
        return arg
    [(kind, content)] = arg.items()
    if kind == "float":
        return float(content)
    value = tf.constant(to_array(content), content["dtype"])
    if kind == "fed":
        fed.append(value)
    return value


def is_differentiable(x):
    return x.dtype.is_floating or x.dtype.is_complex


def stored(x):
    x = tf.convert_to_tensor(x)
    return from_array(x.dtype, x.numpy())


def weights_of(y):
    """Element i counts (7i mod 11 - 4) / 4 times, as in oracle.py."""
    weights = (7 * np.arange(math.prod(y.shape)) % 11 - 4) / 4
    return tf.constant(weights.reshape(y.shape).astype(y.dtype.as_numpy_dtype))


def answer(call):
    fed = []
    fn, args = eval(call["python"]), decode(call["args"], fed)
    xs = list(filter(is_differentiable, fed))
    with tf.GradientTape() as tape:
        tape.watch(xs)
        try:
            values = [tf.convert_to_tensor(y) for y in tf.nest.flatten(fn(*args))]
        except (AssertionError, AttributeError, LookupError, TypeError, ValueError, tf.errors.OpError) as error:
            message = re.sub(r"\{\{.*?\}\} ", "", str(error)).split("\n")[0]
            return {"error": type(error).__name__, "message": message[:160]}
    result = {"values": [stored(y) for y in values]}
    ys = list(filter(is_differentiable, values))
    if xs and ys:
        # Where TensorFlow has no gradient, or none for this dtype, there is nothing to record.
        with contextlib.suppress(AssertionError, LookupError, NotImplementedError, TypeError, ValueError, tf.errors.OpError):
            grads = tape.gradient(ys, xs, [weights_of(y) for y in ys])
            result["gradients"] = [None if grad is None else stored(grad) for grad in grads]
    return result


if __name__ == "__main__":
    if not tf.__version__.startswith("2.19."):
        sys.exit(f"The oracle is TensorFlow 2.19, and this is {tf.__version__}.")
    reply = [answer(call) for call in json.load(sys.stdin)["calls"]]
    with open(sys.argv[1], "w", encoding="utf-8") as file:
        json.dump(reply, file)
