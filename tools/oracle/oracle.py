"""Asks real TensorFlow. Reads one JSON request on stdin and writes the answer to the file named in argv.

    {"ask": "signatures"}             every op's signature, without its documentation
    {"ask": "cases", "cases": [...]}  what each graph gives; see `answer`

A tensor is {dtype, shape, data}: base64 of its little-endian bytes, or a list of those for strings.
"""
import base64
import contextlib
import json
import math
import sys

import numpy as np
import tensorflow as tf
from tensorflow.core.framework import op_def_pb2
from tensorflow.python.client import pywrap_tf_session
from tensorflow.python.framework import errors_impl
from tensorflow.python.ops import handle_data_util

STATUS_NAMES = {number: name for name, number in errors_impl.error_codes_pb2.Code.items()}


def dtype_name(number):
    return tf.as_dtype(number).name


def to_base64(data):
    return base64.b64encode(data).decode()


def to_array(tensor):
    if tensor["dtype"] == "string":
        values = np.array([base64.b64decode(item) for item in tensor["data"]], dtype=object)
    else:
        values = np.frombuffer(base64.b64decode(tensor["data"]), tf.as_dtype(tensor["dtype"]).as_numpy_dtype)
    return values.reshape(tensor["shape"])


def from_array(dtype, value):
    if dtype == tf.string:
        array = np.asarray(value, dtype=object)
        data = [to_base64(item) for item in array.flat]
    else:
        array = np.asarray(value)
        data = to_base64(array.tobytes())
    return {"dtype": dtype.base_dtype.name, "shape": list(array.shape), "data": data}


def dims(shape):
    shape = tf.TensorShape(shape)
    return None if shape.rank is None else shape.as_list()


def inferred(tensor):
    facts = {"shape": dims(tensor.shape)}
    if tensor.dtype in (tf.resource, tf.variant):
        entries = handle_data_util.get_resource_handle_data(tensor).shape_and_type
        facts["handleData"] = [{"dtype": dtype_name(e.dtype), "shape": dims(e.shape)} for e in entries]
    return facts


def run(session, tensors, feeds):
    """The value of each tensor; None for a handle, which cannot be fetched, and for None."""
    wanted = {i: t for i, t in enumerate(tensors) if t is not None and t.dtype not in (tf.resource, tf.variant)}
    values = session.run(wanted, feeds) if wanted else {}
    return [from_array(t.dtype, values[i]) if i in wanted else None for i, t in enumerate(tensors)]


def gradients(fetches, values, xs):
    """d(fetches)/d(xs), weighting element i of each float or complex fetch by (7i mod 11 - 4) / 4."""
    pairs = [(y, value["shape"]) for y, value in zip(fetches, values) if y.dtype.is_floating or y.dtype.is_complex]
    weights = [
        tf.constant(((7 * np.arange(math.prod(shape)) % 11 - 4) / 4).reshape(shape).astype(y.dtype.as_numpy_dtype))
        for y, shape in pairs
    ]
    grads = tf.gradients([y for y, _ in pairs], xs, grad_ys=weights)
    return [None if grad is None else tf.convert_to_tensor(grad) for grad in grads]


def refusal(error):
    return {"error": STATUS_NAMES[getattr(error, "error_code", tf.errors.INVALID_ARGUMENT)], "message": str(error)}


def answer(case):
    """Imports `graph` and infers `fetches`. Given `feeds`, runs them too, and their gradients by each of `xs`.

    Gives `inferred` and `values` per fetch and `gradients` per x, or the `error` code of a refusal.
    """
    with tf.Graph().as_default() as graph:
        try:
            tf.import_graph_def(tf.compat.v1.GraphDef.FromString(base64.b64decode(case["graph"])), name="")
        except (ValueError, tf.errors.OpError) as error:
            return refusal(error)
        fetches = [graph.get_tensor_by_name(name) for name in case["fetches"]]
        result = {"inferred": [inferred(tensor) for tensor in fetches]}
        if "feeds" not in case:
            return result
        feeds = {name: to_array(tensor) for name, tensor in case["feeds"].items()}
        # Grappler would answer for its rewritten graph, not for the ops under test.
        config = tf.compat.v1.ConfigProto()
        config.graph_options.rewrite_options.disable_meta_optimizer = True
        try:
            with tf.compat.v1.Session(config=config) as session:
                result["values"] = run(session, fetches, feeds)
        except tf.errors.OpError as error:
            return result | refusal(error)
        if case.get("xs"):
            # Where TensorFlow has no gradient, or none for this dtype, there is nothing to record.
            with contextlib.suppress(AssertionError, LookupError, NotImplementedError, TypeError, ValueError, tf.errors.OpError):
                grads = gradients(fetches, result["values"], [graph.get_tensor_by_name(x) for x in case["xs"]])
                with tf.compat.v1.Session(config=config) as session:
                    result["gradients"] = run(session, grads, feeds) if any(g is not None for g in grads) else None
        return result


def default_value(attr):
    kind = attr.type.removeprefix("list(").removesuffix(")")
    field, convert = {
        "string": ("s", bytes.decode),
        "int": ("i", int),
        "float": ("f", lambda f: float(str(np.float32(f))) if math.isfinite(f) else json.dumps(f)),
        "bool": ("b", bool),
        "type": ("type", lambda number: dtype_name(number) if number else "unknown"),
        "shape": ("shape", dims),
        "tensor": ("tensor", lambda t: {"dtype": dtype_name(t.dtype), "values": tf.make_ndarray(t).tolist()}),
        "func": ("func", lambda func: func.name),
    }[kind]
    if kind == attr.type:
        return convert(getattr(attr.default_value, field))
    return [convert(item) for item in getattr(attr.default_value.list, field)]


def signature(op):
    def arg(a):
        element = a.type_attr or a.type_list_attr or dtype_name(a.type)
        return {"name": a.name, "type": element, "count": a.number_attr, "isRef": a.is_ref}

    def attr(a):
        allowed = [dtype_name(t) for t in a.allowed_values.list.type] + [s.decode() for s in a.allowed_values.list.s]
        optional = {"minimum": a.minimum} if a.has_minimum else {}
        if a.HasField("default_value"):
            optional["default"] = default_value(a)
        return {"name": a.name, "type": a.type, "allowed": allowed, **optional}

    return {
        "name": op.name,
        "isStateful": op.is_stateful,
        "inputs": [arg(a) for a in op.input_arg],
        "outputs": [arg(a) for a in op.output_arg],
        "attrs": [attr(a) for a in op.attr],
    }


def signatures():
    ops = op_def_pb2.OpList.FromString(pywrap_tf_session.TF_GetBuffer(pywrap_tf_session.TF_GetAllOpList()))
    # The registry also holds TensorFlow's test ops and those of its own rewrites; converters save the fused ones.
    return [signature(op) for op in ops.op if hasattr(tf.raw_ops, op.name) or op.name.startswith("_Fused")]


if __name__ == "__main__":
    if not tf.__version__.startswith("2.19."):
        sys.exit(f"The oracle is TensorFlow 2.19, and this is {tf.__version__}.")
    request = json.load(sys.stdin)
    reply = signatures() if request["ask"] == "signatures" else [answer(case) for case in request["cases"]]
    with open(sys.argv[1], "w", encoding="utf-8") as file:
        json.dump(reply, file)
