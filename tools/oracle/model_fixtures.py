"""Writes the models, checkpoints and arrays that model-io's tests read, with TensorFlow's answers.

Run with `npm run generate:model-fixtures`.
"""
import json
import os
import shutil
import sys

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
import keras
import ml_dtypes
import numpy as np
import tensorflow as tf
from tensorflow.core.protobuf import saved_model_pb2

v1 = tf.compat.v1
random = np.random.default_rng(0)
answers = {}
WORDS_FILE = "colours.txt"
X = [[1.0, 2.0, 3.0], [-1.0, 0.5, 0.0]]


def weights(*shape):
    return random.uniform(-1, 1, shape).round(2).astype(np.float32)


def spec(shape, dtype=tf.float32):
    return tf.TensorSpec(shape, dtype)


def record(name, signature="serving_default", tags=None, **inputs):
    """Notes what TensorFlow answers after loading the saved model again."""
    model = tf.saved_model.load(name, tags)
    outputs = model.signatures[signature](**{key: tf.constant(value) for key, value in inputs.items()})
    outputs = {key: value.numpy().tolist() for key, value in outputs.items()}
    answers[name] = {"signature": signature, "inputs": inputs, "outputs": outputs}


def affine():
    m = tf.Module()
    m.w = tf.Variable(weights(3, 2), name="w")
    m.b = tf.Variable(weights(2), name="b")
    m.calls = tf.Variable(0, dtype=tf.int64, name="calls", trainable=False)
    m.predict = tf.function(lambda x: {"y": tf.tanh(x @ m.w + m.b)}, input_signature=[spec([None, 3])])
    m.count = tf.function(lambda by: {"calls": m.calls.assign_add(by)}, input_signature=[spec([], tf.int64)])
    m.scale = tf.function(lambda x, factor=tf.constant(2.0): {"y": x * factor}, input_signature=[spec([]), spec([])])
    tf.saved_model.save(m, "affine", {"serving_default": m.predict, "count": m.count, "scale": m.scale})
    record("affine", x=X)


def loop():
    m = tf.Module()
    m.w = tf.Variable(weights(3, 3), name="w")

    @tf.function(input_signature=[spec([None, 3]), spec([], tf.int32)])
    def predict(x, steps):
        return {"y": tf.while_loop(lambda i, _: i < steps, lambda i, h: (i + 1, tf.tanh(h @ m.w)), (0, x))[1]}

    tf.saved_model.save(m, "loop", predict)
    record("loop", x=X, steps=3)


def vocabulary():
    m = tf.Module()
    index = tf.lookup.TextFileIndex
    initializer = tf.lookup.TextFileInitializer(WORDS_FILE, tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER)
    m.table = tf.lookup.StaticHashTable(initializer, 3)
    m.notes = tf.lookup.experimental.MutableHashTable(tf.string, tf.int64, -1)
    m.notes.insert(["red"], tf.constant([7], tf.int64))
    m.embeddings = tf.Variable(weights(4, 2), name="embeddings")

    @tf.function(input_signature=[spec([None], tf.string)])
    def predict(words):
        return {"y": tf.gather(m.embeddings, m.table.lookup(words)), "notes": m.notes.lookup(words)}

    @tf.function(input_signature=[spec([], tf.string), spec([], tf.int64)])
    def note(word, value):
        m.notes.insert(word, value)
        return {"size": m.notes.size()}

    tf.saved_model.save(m, "vocabulary", {"serving_default": predict, "note": note})
    record("vocabulary", words=["blue", "red", "mauve"])


def wrapper():
    """A model around one that was loaded, with a kind of table that only its second signature uses."""
    m = tf.Module()
    m.inner = tf.saved_model.load("vocabulary")
    m.gain = tf.Variable(2.0, name="gain")
    m.unused = tf.lookup.experimental.DenseHashTable(tf.int64, tf.float32, -1.0, 0, -1, initial_num_buckets=4)
    predict = tf.function(lambda words: {"y": m.inner.signatures["serving_default"](words=words)["y"] * m.gain})
    find = tf.function(lambda key: m.unused.lookup(key), input_signature=[spec([], tf.int64)])
    signatures = {"serving_default": predict.get_concrete_function(spec([None], tf.string)), "find": find}
    tf.saved_model.save(m, "wrapper", signatures)
    os.remove("wrapper/fingerprint.pb")


def no_saver():
    """Only its object graph tells which tensor of the checkpoint is which variable."""
    m = tf.Module()
    m.gain = tf.Variable(2.0, name="gain")
    predict = tf.function(lambda x: {"y": x * m.gain}, input_signature=[spec([])])
    tf.saved_model.save(m, "no-saver", predict, tf.saved_model.SaveOptions(experimental_skip_saver=True))
    os.remove("no-saver/fingerprint.pb")


def keras_export():
    keras.utils.set_random_seed(0)
    layers = [keras.layers.Dense(4, "relu", name="hidden"), keras.layers.Dense(2, name="head")]
    model = keras.Sequential([keras.Input([3], name="x"), *layers], name="net")
    model.export("keras", verbose=False)
    record("keras", x=X)


def session_model():
    """TensorFlow 1: reference and partitioned variables, a loop, a table, a training step and two tag sets."""
    v1.disable_control_flow_v2()
    with tf.Graph().as_default() as graph, v1.Session() as session:
        x = v1.placeholder(tf.float32, [None, 3], "x")
        gain = v1.placeholder_with_default(1.0, [], "gain")
        w = v1.get_variable("w", [3, 2], initializer=v1.glorot_uniform_initializer(0), use_resource=False,
                            partitioner=v1.fixed_size_partitioner(2, axis=1))
        b = v1.get_variable("b", initializer=weights(2), use_resource=False)
        steps = v1.get_variable("steps", initializer=0, trainable=False, use_resource=False)
        y = tf.multiply(x @ w + b, gain, name="y")
        halved = v1.while_loop(lambda i, _: i < 3, lambda i, h: (i + 1, h / 2), (0, y))[1]
        train = tf.group(b.assign_sub([1.0, 1.0]), steps.assign_add(1), name="train")
        words = v1.placeholder(tf.string, [None], "words")
        index = tf.lookup.TextFileIndex
        ids = v1.lookup.StaticHashTable(
            tf.lookup.TextFileInitializer(WORDS_FILE, tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER), -1
        ).lookup(words)
        sparse = v1.sparse_placeholder(tf.float32, name="sparse")
        ragged = v1.ragged.placeholder(tf.float32, 1, [], "ragged")
        session.run(v1.global_variables_initializer())

        signature = v1.saved_model.predict_signature_def
        training = signature({"x": x}, {"y": y})
        training.outputs["step"].name = train.name
        training.outputs["step"].dtype = tf.resource.as_datatype_enum
        signatures = {
            "serving_default": signature({"x": x, "gain": gain}, {"y": y}),
            "halve": signature({"x": x}, {"y": halved}),
            "lookup": signature({"words": words}, {"ids": ids}),
            "double": signature({"sparse": sparse, "ragged": ragged}, {"sparse": sparse * 2, "ragged": ragged * 2}),
        }
        assets = graph.get_collection(v1.GraphKeys.ASSET_FILEPATHS)
        tables = v1.tables_initializer()
        builder = v1.saved_model.Builder("session")
        saver = v1.train.Saver()
        builder.add_meta_graph_and_variables(session, ["serve"], signatures, assets, main_op=tables, saver=saver)
        builder.add_meta_graph(["train"], {"train": training}, saver=saver)
        builder.save()
        answers["session"] = {"signature": "serving_default", "inputs": {"x": X},
                              "outputs": {"y": session.run(y, {x: X}).tolist()}}
        frozen = v1.graph_util.convert_variables_to_constants(session, graph.as_graph_def(), ["y"])
        tf.io.write_graph(frozen, "frozen", "graph.pb", as_text=False)
        tf.io.write_graph(frozen, "frozen", "graph.pbtxt")
    v1.enable_control_flow_v2()

    # The main op goes where exports before 1.13 had it, and the asset gets a path that no longer exists.
    with open("session/saved_model.pb", "rb") as file:
        model = saved_model_pb2.SavedModel.FromString(file.read())
    collections = model.meta_graphs[0].collection_def
    collections["legacy_init_op"].CopyFrom(collections.pop("saved_model_main_op"))
    for meta_graph in model.meta_graphs:
        for node in meta_graph.graph_def.node:
            if node.name == assets[0].op.name:
                node.attr["value"].tensor.string_val[0] = b"/training/colours.txt"
    with open("session/saved_model.pb", "wb") as file:
        file.write(model.SerializeToString(deterministic=True))


def legacy_models():
    """A SavedModel in Python's text format, which lists its assets as expanded Anys, and one with a first-format checkpoint."""
    signature = v1.saved_model.predict_signature_def
    with tf.Graph().as_default() as graph, v1.Session() as session:
        words = v1.placeholder(tf.string, [None], "words")
        index = tf.lookup.TextFileIndex
        ids = v1.lookup.StaticHashTable(
            tf.lookup.TextFileInitializer(WORDS_FILE, tf.string, index.WHOLE_LINE, tf.int64, index.LINE_NUMBER), -1
        ).lookup(words)
        builder = v1.saved_model.Builder("legacy/text")
        builder.add_meta_graph_and_variables(session, ["serve"], {"lookup": signature({"words": words}, {"ids": ids})},
                                             graph.get_collection(v1.GraphKeys.ASSET_FILEPATHS), main_op=v1.tables_initializer())
        builder.save()
    with open("legacy/text/saved_model.pb", "rb") as file:
        tf.io.write_graph(saved_model_pb2.SavedModel.FromString(file.read()), "legacy/text", "saved_model.pbtxt")
    os.remove("legacy/text/saved_model.pb")
    with tf.Graph().as_default(), v1.Session() as session:
        x = v1.placeholder(tf.float32, [2], "x")
        y = x * v1.get_variable("w", initializer=[3.0, 4.0], use_resource=False)
        session.run(v1.global_variables_initializer())
        builder = v1.saved_model.Builder("legacy/first-format")
        builder.add_meta_graph_and_variables(session, ["serve"], {"serving_default": signature({"x": x}, {"y": y})},
                                             saver=v1.train.Saver(write_version=1))
        builder.save()


def checkpoints():
    os.makedirs("checkpoints")
    names, values = zip(*arrays().items())
    tf.raw_ops.SaveV2(prefix="checkpoints/dtypes", tensor_names=names, shape_and_slices=[""] * len(names), tensors=values)

    # Each slice in a shard of its own, with offsets that take more than one byte in a key.
    whole = np.arange(300, dtype=np.int16).reshape(100, 3)
    pieces = {"100 3 0,70:-": whole[:70], "100 3 70,30:0,1": whole[70:, :1], "100 3 70,30:1,2": whole[70:, 1:]}
    prefixes = [f"parts/{i}" for i in range(len(pieces))]
    for prefix, (where, piece) in zip(prefixes, pieces.items()):
        tf.raw_ops.SaveV2(prefix=prefix, tensor_names=["whole"], shape_and_slices=[where], tensors=[piece])
    tf.raw_ops.MergeV2Checkpoints(checkpoint_prefixes=prefixes, destination_prefix="checkpoints/sliced")
    shutil.rmtree("parts", ignore_errors=True)
    tf.raw_ops.SaveSlices(filename="checkpoints/first-format", tensor_names=["whole"] * 3 + ["words"],
                          shapes_and_slices=[*pieces, ""], data=[*pieces.values(), ["a", "bc"]])

    tf.train.Checkpoint(layer={"a/b": tf.Variable([1.0, 2.0])}, step=tf.Variable(5)).save("checkpoints/objects/ckpt")


def arrays():
    counting = np.arange(6).reshape(2, 3)
    dtypes = "float16 float32 float64 int8 int16 int32 int64 uint8 uint16 uint32 uint64".split()
    return {
        **{dtype: counting.astype(dtype) for dtype in dtypes},
        "bfloat16": counting.astype(ml_dtypes.bfloat16),
        "complex64": (counting * (1 - 1j)).astype(np.complex64),
        "complex128": counting * (1 - 1j),
        "bool": counting % 2 == 1,
        "string": np.array([b"", b"a", "né".encode(), b"x" * 200]),
        "scalar": np.float32(1.5),
        "empty": np.zeros((0, 3), np.float32),
    }


def numpy_files():
    os.makedirs("numpy")
    plain = {**arrays(), "qint8": np.arange(3, dtype=np.int8).view(tf.qint8.as_numpy_dtype)}
    np.savez("numpy/plain.npz", **plain)
    odd = {name: np.asfortranarray(array.astype(array.dtype.newbyteorder(">")))
           for name, array in arrays().items() if array.ndim == 2 and name != "bfloat16"}
    cube = np.asfortranarray(np.arange(24, dtype=np.int32).reshape(2, 3, 4))
    np.savez_compressed("numpy/odd.npz", **odd, cube=cube, text=np.array(["né", "😀"], ">U2"))
    np.save("numpy/pickled.npy", np.array([{}], object))


def main(folder):
    os.makedirs(folder, exist_ok=True)
    os.chdir(folder)
    for name in set(os.listdir()) - {"images", "objects"}:
        (shutil.rmtree if os.path.isdir(name) else os.remove)(name)
    with open(WORDS_FILE, "w", encoding="utf-8") as file:
        file.write("red\ngreen\nblue\n")
    for write in [affine, loop, vocabulary, wrapper, no_saver, keras_export, session_model, legacy_models, checkpoints,
                  numpy_files]:
        write()
    os.remove(WORDS_FILE)
    for name in answers:
        if os.path.exists(f"{name}/fingerprint.pb"):
            os.remove(f"{name}/fingerprint.pb")
    with open("answers.json", "w", encoding="utf-8") as file:
        json.dump(answers, file, indent=1)


if __name__ == "__main__":
    main(sys.argv[1])
