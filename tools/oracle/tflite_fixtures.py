"""Writes small .tflite files, and answers.json: what the built-in kernels of TFLite's interpreter give for each.

Run with `npm run generate:tflite-fixtures`. It needs `tf-keras`.
"""
import json
import os
import shutil
import sys
import tempfile

os.environ["TF_CPP_MIN_LOG_LEVEL"] = "3"
import numpy as np
import tensorflow as tf
import tf_keras
from tensorflow.lite.tools import flatbuffer_utils

from tflite_assembled import ASSEMBLIES, Model
from tflite_converted import PROGRAMS

OpsSet = tf.lite.OpsSet
INTEGER_MODES = {
    "int8": (OpsSet.TFLITE_BUILTINS_INT8, tf.int8),
    "uint8": (OpsSet.TFLITE_BUILTINS_INT8, tf.uint8),
    "int16": (OpsSet.EXPERIMENTAL_TFLITE_BUILTINS_ACTIVATIONS_INT16_WEIGHTS_INT8, tf.int16),
}
# A second call shows whether state carries over.
STATEFUL = ("counter", "lstm", "rnns")


def convert(run, draws, mode, dynamic=()):
    specs = [tf.TensorSpec.from_tensor(tf.constant(draw()), f"x{i}") for i, draw in enumerate(draws)]
    specs[0] = tf.TensorSpec([None if axis in dynamic else dim for axis, dim in enumerate(specs[0].shape)], specs[0].dtype, "x0")
    module = tf.Module()
    module.held = [cell.cell_contents for cell in run.__closure__ or [] if isinstance(cell.cell_contents, tf.__internal__.tracking.Trackable)]
    with tempfile.TemporaryDirectory() as folder:
        tf.saved_model.save(module, folder, tf.function(run).get_concrete_function(*specs))
        converter = tf.lite.TFLiteConverter.from_saved_model(folder)
        if mode == "flex":
            converter.target_spec.supported_ops = [OpsSet.TFLITE_BUILTINS, OpsSet.SELECT_TF_OPS]
            converter._experimental_lower_tensor_list_ops = False
        elif mode != "float32":
            converter.optimizations = [tf.lite.Optimize.EXPERIMENTAL_SPARSITY if mode == "sparse" else tf.lite.Optimize.DEFAULT]
        if mode == "float16":
            converter.target_spec.supported_types = [tf.float16]
        if mode in INTEGER_MODES:
            ops, dtype = INTEGER_MODES[mode]
            converter.target_spec.supported_ops = [ops, OpsSet.TFLITE_BUILTINS]
            converter.inference_input_type = converter.inference_output_type = dtype
            converter.representative_dataset = lambda: ({spec.name: draw() for spec, draw in zip(specs, draws)} for _ in range(20))
        return converter.convert(), {spec.name: draw for spec, draw in zip(specs, draws)}


def without_long_names(content):
    """They are most of a small file."""
    model = flatbuffer_utils.read_model_from_bytearray(content)
    for subgraph in model.subgraphs:
        for index, tensor in enumerate(subgraph.tensors):
            tensor.name = f"t{index}"
    return bytes(flatbuffer_utils.convert_object_to_bytearray(model))


def interpreter_of(content):
    """Gives a function from inputs to outputs, and the details of both, all by name."""
    builtin = tf.lite.experimental.OpResolverType.BUILTIN_WITHOUT_DEFAULT_DELEGATES
    interpreter = tf.lite.Interpreter(model_content=content, experimental_op_resolver_type=builtin)
    if interpreter.get_signature_list():
        runner = interpreter.get_signature_runner()
        return runner, runner.get_input_details(), runner.get_output_details()
    interpreter.allocate_tensors()
    inputs, outputs = ({each["name"]: each for each in all} for all in (interpreter.get_input_details(), interpreter.get_output_details()))

    def run(**values):
        for name, value in values.items():
            interpreter.set_tensor(inputs[name]["index"], value)
        interpreter.invoke()
        return {name: interpreter.get_tensor(each["index"]) for name, each in outputs.items()}

    return run, inputs, outputs


def quantized(value, details):
    value = np.asarray(value)
    if value.dtype != np.float32 or details.get("dtype", np.float32) == np.float32:
        return value
    (scale, zero), limits = details["quantization"], np.iinfo(details["dtype"])
    return np.clip(np.round(value / scale) + zero, limits.min, limits.max).astype(details["dtype"])


def described(value, details):
    flat = value.flatten()
    dtype = "string" if value.dtype.kind in "SO" else value.dtype.name
    values = [text.decode() for text in flat] if dtype == "string" else [float(str(x)) for x in flat] if dtype == "float32" else flat.tolist()
    scale, zero = details.get("quantization", (0, 0))
    return {"dtype": dtype, "shape": value.shape, "values": values, **({"quantization": {"scale": scale, "zeroPoint": zero}} if scale else {})}


def record(content, draws, count, twin=None):
    run, inputs, outputs = (twin, {}, {}) if twin else interpreter_of(content)
    describe = lambda values, details: {name: described(value, details.get(name, {})) for name, value in sorted(values.items())}
    calls = []
    for _ in range(count):
        given = {name: quantized(draw(), inputs.get(name, {})) for name, draw in draws.items()}
        calls.append({"inputs": describe(given, inputs), "outputs": describe(run(**given), outputs)})
    return calls


def models():
    for name, build in ASSEMBLIES.items():
        model = Model()
        build(model)
        yield name, model.packed(), model.draws, getattr(model, "twin", None)
    for name, (make, draws, modes, dynamic) in PROGRAMS.items():
        for mode in modes:
            content, named = convert(make(), draws, mode, dynamic)
            yield f"{name}-{mode}", without_long_names(content), named, None


if __name__ == "__main__":
    folder = sys.argv[1]
    shutil.rmtree(folder, ignore_errors=True)
    os.makedirs(folder)
    tf_keras.utils.set_random_seed(0)
    lines = []
    for name, content, draws, twin in models():
        name = name.replace("_", "-")
        with open(f"{folder}/{name}.tflite", "wb") as file:
            file.write(content)
        calls = record(content, draws, 3 if name.startswith(STATEFUL) else 1, twin)
        lines.append(f"{json.dumps(name)}: {json.dumps(calls, separators=(',', ':'))}")
    with open(f"{folder}/answers.json", "w") as file:
        file.write("{\n" + ",\n".join(lines) + "\n}\n")
