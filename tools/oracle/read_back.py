"""Reads files that Tensorweave wrote, and answers with the values that TensorFlow and NumPy find in them.

The request, on standard input, lists jobs. The reply goes to the file named by the first argument.
"""
import json
import sys

import numpy as np
import tensorflow as tf
from object_fixtures import write_reusable

v1 = tf.compat.v1


def plain(value):
    if isinstance(value, (tf.RaggedTensor, v1.ragged.RaggedTensorValue)):
        return value.to_list()
    array = np.asarray(value)
    if array.dtype.kind in "OS":
        return np.vectorize(bytes.decode, otypes=[object])(array).tolist()
    # JSON has no NaN or infinity, so those go as strings.
    return json.loads(json.dumps(array.astype(np.float64).tolist()), parse_constant=str)


def model(path, signature, inputs, ragged=()):
    """Runs a signature through both loaders. The inputs named in `ragged` are ragged."""
    with v1.Session(graph=tf.Graph()) as session:
        definition = v1.saved_model.load(session, ["serve"], path).signature_def[signature]
        find = v1.saved_model.get_tensor_from_tensor_info
        feeds = {
            find(definition.inputs[name]): v1.ragged.constant_value(value) if name in ragged else value
            for name, value in inputs.items()
        }
        in_session = session.run({name: find(info) for name, info in definition.outputs.items()}, feeds)
    arguments = {}
    for name, value in inputs.items():
        if name in ragged:
            # A loaded signature takes a composite input as its parts.
            parts = tf.nest.flatten(tf.ragged.constant(value), expand_composites=True)
            arguments.update({f"{name}_component_{i}": part for i, part in enumerate(parts)})
        else:
            arguments[name] = tf.constant(value, tf.as_dtype(definition.inputs[name].dtype))
    loaded = tf.saved_model.load(path)
    eager = loaded.signatures[signature](**arguments)
    return [{name: plain(value) for name, value in outputs.items()} for outputs in (in_session, eager)]


def frozen(path, feeds, fetches):
    """Runs a GraphDef. `fetches` gives the tensor for each name in the reply."""
    with open(path, "rb") as file, v1.Session(graph=tf.Graph()) as session:
        tf.import_graph_def(v1.GraphDef.FromString(file.read()), name="")
        return {name: plain(value) for name, value in session.run(fetches, feeds).items()}


def gradients(path, x):
    """By signature: the gradient with respect to `x` from a tape and in a Session, or the name of the error."""

    def on_tape(name):
        source = tf.constant(x)
        with tf.GradientTape() as tape:
            tape.watch(source)
            outputs = loaded.signatures[name](source)
        return tf.convert_to_tensor(tape.gradient(outputs, source))

    def in_session(name):
        with v1.Session(graph=tf.Graph()) as session:
            definition = v1.saved_model.load(session, ["serve"], path).signature_def[name]
            (source,), (output,) = definition.inputs.values(), definition.outputs.values()
            source, output = map(v1.saved_model.get_tensor_from_tensor_info, (source, output))
            return session.run(tf.gradients(output, source)[0], {source: x})

    def attempt(way, name):
        try:
            return plain(way(name))
        except tf.errors.OpError as error:
            return type(error).__name__

    loaded = tf.saved_model.load(path)
    return {name: [attempt(way, name) for way in (on_tape, in_session)] for name in loaded.signatures}


def module(path, x, copy):
    """Calls a saved object in both modes, differentiates it, trains it for a step, and saves it again to `copy`."""
    root = tf.saved_model.load(path)
    weights = root.trainable_variables
    reply = {"variables": [variable.name for variable in root.variables]}
    for mode, keywords in (("inference", {}), ("training", {"training": True})):
        with tf.GradientTape() as tape:
            y = root(tf.constant(x), **keywords)
            loss = tf.reduce_sum(y**2)
        found = tape.gradient(loss, weights, unconnected_gradients="zero")
        reply[mode] = {"y": plain(y), "gradients": {w.name: plain(g) for w, g in zip(weights, found)}}
    for weight, gradient in zip(weights, found):
        weight.assign_sub(0.1 * gradient)
    tf.saved_model.save(root, copy, root.signatures)
    return {**reply, "trained": plain(root(tf.constant(x)))}


def expressions(path, texts):
    """The value of each Python expression, in which `root` is the loaded object."""
    scope = {"tf": tf, "root": tf.saved_model.load(path)}
    values = [eval(text, scope) for text in texts]
    return tf.nest.map_structure(lambda value: None if value is None else plain(value), values)


def manager(path, saves):
    """The checkpoints that a CheckpointManager has in a folder, once it has made some more."""
    keeper = tf.train.CheckpointManager(tf.train.Checkpoint(), path, max_to_keep=None)
    for _ in range(saves):
        keeper.save()
    return [prefix.removeprefix(f"{path}/") for prefix in keeper.checkpoints]


def checkpoint(path):
    reader = tf.train.load_checkpoint(path)
    return {name: plain(reader.get_tensor(name)) for name in reader.get_variable_to_shape_map()}


def npz(path):
    return {name: plain(array) for name, array in np.load(path).items()}


if __name__ == "__main__":
    jobs = (model, frozen, checkpoint, npz, gradients, manager, module, expressions, write_reusable)
    kinds = {job.__name__: job for job in jobs}
    replies = [kinds[job.pop("kind")](**job) for job in json.load(sys.stdin)["jobs"]]
    with open(sys.argv[1], "w", encoding="utf-8") as file:
        json.dump(replies, file)
