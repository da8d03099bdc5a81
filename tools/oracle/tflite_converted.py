"""Small programs for TFLite's converter. Each gives several results, so that a few files reach most operators."""
import numpy as np
import tensorflow as tf
import tf_keras

random = np.random.default_rng(0)
PROGRAMS = {}


def weights(*shape):
    return tf.constant(random.normal(0, 0.5, shape), tf.float32)


def floats(*shape):
    return lambda: random.uniform(-2, 2, shape).astype(np.float32)


def ints(low, high, *shape):
    return lambda: random.integers(low, high, shape).astype(np.int32)


def program(*inputs, modes=("float32",), dynamic=()):
    """`inputs` each draw a sample. `dynamic` are the axes of the first that the file leaves open."""

    def register(make):
        PROGRAMS[make.__name__] = (make, inputs, modes, dynamic)

    return register


@program(floats(1, 6, 5, 4), modes=("float32", "float16", "int8", "int16"))
def convolutions():
    full, depth, grouped, up, bias = weights(3, 2, 4, 3), weights(2, 3, 4, 2), weights(2, 2, 2, 4), weights(3, 2, 3, 4), weights(3)
    return lambda x: {
        "strided": tf.nn.relu6(tf.nn.conv2d(x, full, [2, 1], "SAME") + bias),
        "dilated": tf.nn.relu(tf.raw_ops.Conv2D(input=x, filter=full, strides=[1] * 4, padding="VALID", dilations=[1, 2, 3, 1])),
        "depthwise": tf.clip_by_value(tf.nn.depthwise_conv2d(x, depth, [1, 2, 2, 1], "SAME"), -1.0, 1.0),
        "grouped": tf.nn.conv2d(x, grouped, 2, "VALID"),
        "transposed": tf.nn.relu(tf.nn.conv2d_transpose(x, up, [1, 12, 5, 3], [2, 1], "SAME") + bias),
        "max": tf.nn.max_pool2d(x, [3, 2], [2, 3], "SAME"),
        "average": tf.nn.avg_pool2d(x, [2, 3], [3, 2], "SAME"),
        "bilinear": tf.image.resize(x, [4, 7]),
        "corners": tf.compat.v1.image.resize_bilinear(x, [3, 3], align_corners=True),
        "nearest": tf.image.resize(x, [7, 3], "nearest"),
    }


@program(floats(1, 3, 3, 4, 2))
def volumes():
    full, up, bias = weights(2, 1, 2, 2, 3), weights(2, 2, 1, 3, 2), weights(3)
    return lambda x: {
        "down": tf.nn.relu(tf.nn.conv3d(x, full, [1, 1, 2, 3, 1], "SAME") + bias),
        "up": tf.nn.conv3d_transpose(x, up, [1, 6, 4, 4, 3], [1, 2, 1, 1, 1], "VALID") + bias,
    }


@program(floats(2, 3, 32), ints(0, 32, 2, 3), modes=("float32", "dynamic-range", "int8", "uint8"), dynamic=[0])
def attention():
    table, dense, bias = weights(32, 32), weights(32, 32), weights(32)

    def run(x, ids):
        query = tf.matmul(x + tf.gather(table, ids), dense) * 0.1 + bias
        return {"mixed": tf.reduce_mean(tf.matmul(tf.nn.softmax(tf.matmul(query, x, transpose_b=True) * 0.1), x), 1)}

    return run


@program(floats(2, 5), modes=("float32", "int8"))
def activations():
    return lambda x: {
        "elu": tf.nn.elu(x),
        "gelu_tanh": tf.nn.gelu(x, approximate=True),
        "hard_swish": x * tf.nn.relu6(x + 3) * (1 / 6),
        "leaky": tf.nn.leaky_relu(x, 0.3),
        "log_softmax": tf.nn.log_softmax(x),
        "logistic": tf.sigmoid(x),
        "relu": tf.nn.relu(x),
        "relu6": tf.nn.relu6(x),
        "signed": tf.maximum(tf.minimum(x, 1.0), -1.0),
        "tanh": tf.tanh(x),
        "normalized": tf.math.l2_normalize(x, -1),
    }


@program(floats(2, 3), floats(3), ints(-9, 9, 2, 3))
def arithmetic():
    unary = "abs ceil cos exp floor negative round sign sin square".split()
    binary = "add atan2 divide floordiv floormod maximum minimum multiply squared_difference subtract".split()
    comparisons = "equal greater greater_equal less less_equal not_equal".split()

    def run(x, y, n):
        positive, both = tf.exp(x), (x > 0, n > 0)
        return {
            **{name: getattr(tf.math, name)(x) for name in unary},
            **{name: getattr(tf.math, name)(positive, x) for name in binary},
            **{name: getattr(tf.math, name)(n, n[0]) for name in comparisons},
            **{name: getattr(tf.math, name)(positive + 1) for name in ["log", "sqrt", "rsqrt"]},
            **{name: getattr(tf, name)(*both) for name in ["logical_and", "logical_or"]},
            "not": tf.logical_not(tf.reduce_any(both[0], 0)),
            "all": tf.reduce_all(both[1], 1),
            "pow": tf.pow(positive, y),
            "sum": tf.add_n([x, positive, tf.cast(n, tf.float32)]),
            "select": tf.compat.v1.where(both[0], x, positive),
            "broadcast_select": tf.where(y > 0, x, y),
            "int_quotient": tf.raw_ops.Div(x=n, y=4),
            "xor": tf.bitwise.bitwise_xor(n, 5),
            "shift": tf.bitwise.right_shift(n, 1),
            "bits": tf.bitcast(x, tf.int32),
        }

    return run


@program(floats(1, 2, 4, 4), floats(1, 2, 4, 1), modes=("float32", "int8"))
def layout():
    def run(x, y):
        first, second = tf.split(x, 2, 2)
        return {
            "blocks": tf.nn.depth_to_space(tf.reverse(tf.nn.space_to_depth(x, 2), [3]), 2),
            "batches": tf.batch_to_space(tf.space_to_batch(x, [2, 2], [[0, 0], [1, 1]])[::-1], [2, 2], [[0, 1], [0, 2]]),
            "joined": tf.concat([tf.split(x, [1, 3], 3)[0], y * 3], 2),
            "stacked": tf.stack([second[0, 0], tf.unstack(first, axis=1)[1][0]], -1),
            "mirrored": tf.pad(y, [[0, 0], [1, 0], [0, 2], [0, 0]], "SYMMETRIC"),
            "padded": tf.pad(y, [[0, 0], [1, 0], [0, 2], [0, 0]]),
            "filled": tf.pad(y, [[0, 0], [0, 1], [0, 0], [0, 0]], constant_values=1.5),
            "sliced": tf.transpose(tf.slice(x, [0, 1, 1, 0], [1, 1, 2, -1]), [3, 1, 0, 2]),
            "tiled": tf.tile(y[..., :1, :], [1, 2, 2, 1]),
            "gathered": tf.gather_nd(x, [[0, 1, 2], [0, 0, 3]]),
            "best": tf.math.top_k(x[0, 0], 2).values,
            "sum": tf.reduce_sum(x, [1, 3]),
            "max": tf.reduce_max(x, [1, -1], keepdims=True),
            "min": tf.reduce_min(x, 2),
            "product": tf.reduce_prod(y, 1),
            "argmax": tf.argmax(y, 2),
            "argmin": tf.argmin(y, 2, tf.int32),
        }

    return run


@program(floats(3, 3), ints(0, 3, 3), dynamic=[0])
def indices():
    def run(x, ids):
        shape = tf.shape(x)
        segments = {f"segment_{name}": getattr(tf.math, f"unsorted_segment_{name}")(x, [2, 0, 2], 3)[::2] for name in ["max", "min", "prod", "sum"]}
        return {
            **segments,
            "sorted_segments": tf.math.segment_sum(x, [0, 0, 1]),
            "buckets": tf.raw_ops.Bucketize(input=x, boundaries=[-1.0, 0.5]),
            "rows": tf.gather(x, ids, axis=1, batch_dims=1),
            "one_hot": tf.one_hot(ids, 4, 2.0, -1.0, axis=0),
            "scattered": tf.scatter_nd(ids[:, None], x, [4, 3]),
            "dense": tf.raw_ops.SparseToDense(sparse_indices=[2, 0], output_shape=[4], sparse_values=x[0, :2], default_value=7.0, validate_indices=False),
            "unique": tf.unique(ids).idx,
            "where": tf.where(x > 0),
            "range": tf.range(shape[0]),
            "fill": tf.fill(shape, x[0, 0]),
            "zeros": tf.zeros_like(x),
            "broadcast": tf.broadcast_to(ids, tf.broadcast_dynamic_shape(shape, tf.shape(ids))),
            "expanded": tf.squeeze(tf.expand_dims(x, 0)[..., None, :] * 2, 2),
            "diagonal": tf.raw_ops.MatrixDiag(diagonal=x[0]),
            "set_diagonal": tf.raw_ops.MatrixSetDiag(input=x, diagonal=x[0]),
            "reversed": tf.reverse_sequence(x, ids, seq_axis=1),
            "running": tf.cumsum(x, 1, exclusive=True, reverse=True),
        }

    return run


@program(floats(2, 8))
def spectra():
    def run(x):
        spectrum = tf.signal.rfft(x)
        return {"real": tf.math.real(spectrum), "imag": tf.math.imag(spectrum), "size": tf.abs(spectrum)}

    return run


@program(floats(12, 2), floats(12))
def suppression():
    def run(corners, scores):
        boxes = tf.concat([corners, corners + 2], 1)
        hard = tf.raw_ops.NonMaxSuppressionV4(boxes=boxes, scores=scores, max_output_size=6, iou_threshold=0.2, score_threshold=0.0, pad_to_max_output_size=True)
        soft = tf.image.non_max_suppression_with_scores(boxes, scores, 8, 1.0, 0.1, 0.5)
        return {"hard": hard[0], "count": hard[1], "soft": soft[0], "scores": soft[1]}

    return run


@program(floats(3), ints(1, 5))
def counter():
    total = tf.Variable([1.0, 2.0, 3.0])

    def run(x, n):
        before = total.read_value()
        for _ in tf.range(n):
            x = x * 0.5 if tf.reduce_sum(x) > 0 else x + 1
            total.assign_add(x)
        return {"before": before, "x": x}

    return run


@program(lambda: random.choice([b"ant", b"bee", b"cow"], 4))
def words():
    table = tf.lookup.StaticHashTable(tf.lookup.KeyValueTensorInitializer(["ant", "bee"], tf.constant([3, 5], tf.int64)), -1)
    return lambda x: {"ids": table.lookup(x), "size": tf.reshape(table.size(), [1]), "is_bee": tf.equal(x, "bee")}


@program(floats(2, 3, 2), modes=("flex",), dynamic=[1])
def select_ops():
    def run(x):
        items = tf.TensorArray(tf.float32, tf.shape(x)[1])
        for i in tf.range(tf.shape(x)[1]):
            items = items.write(i, tf.math.erf(x[:, i]))
        return {"stacked": items.stack(), "running": tf.math.cumprod(x, 1, exclusive=True)}

    return run


@program(floats(2, 4, 3), modes=("float32", "float16", "int8"))
def lstm():
    model = tf_keras.Sequential([tf_keras.Input([4, 3], 2), tf_keras.layers.LSTM(3, return_sequences=True)])
    return lambda x: {"y": model(x)}


@program(floats(2, 8), modes=("sparse",))
def pruned():
    blocks = weights(8, 16) * tf.repeat(tf.cast(weights(2, 16) > 0.4, tf.float32), 4, 0)
    scattered = weights(2, 2, 4, 8) * tf.cast(weights(2, 2, 4, 8) > 0.6, tf.float32)
    return lambda x: {"y": tf.nn.conv2d(tf.reshape(tf.matmul(x, blocks), [2, 2, 2, 4]), scattered, 1, "VALID")}
