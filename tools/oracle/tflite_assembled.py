"""Models put together from TFLite's schema: what only older converters, or other tools, write."""
import struct

import flatbuffers
import numpy as np
import tensorflow as tf
from flatbuffers import flexbuffers
from tensorflow.lite.python import schema_py_generated as schema

random = np.random.default_rng(1)
ASSEMBLIES = {}


def assembly(build):
    ASSEMBLIES[build.__name__] = build


def filled(message, **fields):
    message.__dict__.update(fields)
    return message


class Model:
    """One subgraph with no signature. Tensors are their indices."""

    def __init__(self):
        self.graph = filled(schema.SubGraphT(), tensors=[], inputs=[], outputs=[], operators=[])
        self.model = filled(schema.ModelT(), version=3, operatorCodes=[], subgraphs=[self.graph], buffers=[schema.BufferT()])
        self.draws = {}

    def tensor(self, shape=(), dtype="float32", scale=None, zero=0, name=None, **fields):
        index = len(self.graph.tensors)
        tensor = filled(schema.TensorT(), shape=list(shape), type=getattr(schema.TensorType, dtype.upper()), name=name or f"t{index}", **fields)
        if scale is not None:
            scales = np.atleast_1d(scale).tolist()
            tensor.quantization = filled(schema.QuantizationParametersT(), scale=scales, zeroPoint=[zero] * len(scales))
        self.graph.tensors.append(tensor)
        return index

    def input(self, shape, dtype="float32", draw=None, **options):
        index = self.tensor(shape, dtype, **options)
        self.graph.inputs.append(index)
        self.draws[self.graph.tensors[index].name] = draw or (lambda: sample(shape, dtype))
        return index

    def constant(self, value, shape=None, dtype=None, **options):
        value = np.asarray(value)
        value = value.astype(np.int32) if value.dtype == np.int64 else value
        self.model.buffers.append(filled(schema.BufferT(), data=np.frombuffer(value.tobytes(), np.uint8)))
        return self.tensor(shape or value.shape, dtype or value.dtype.name, buffer=len(self.model.buffers) - 1, **options)

    def weights(self, *shape, dtype="float32", **options):
        return self.constant(sample(shape, dtype), **options)

    def state(self, *shape, **options):
        return self.tensor(shape, isVariable=True, **options)

    def output(self, name, *args, **options):
        self.graph.outputs.append(self.tensor(*args, name=name, **options))
        return self.graph.outputs[-1]

    def op(self, name, inputs, outputs, options=None, **fields):
        """`options` is the name of a table less "Options", or the bytes of a custom operator's."""
        code = getattr(schema.BuiltinOperator, name, schema.BuiltinOperator.CUSTOM)
        codes = dict(deprecatedBuiltinCode=min(code, 127), builtinCode=code * (code >= 127), customCode=name)
        self.model.operatorCodes.append(filled(schema.OperatorCodeT(), version=2 if name == "BROADCAST_TO" else 1, **codes))
        op = filled(schema.OperatorT(), opcodeIndex=len(self.model.operatorCodes) - 1, inputs=inputs, outputs=outputs)
        if isinstance(options, str):
            op.builtinOptionsType = getattr(schema.BuiltinOptions, f"{options}Options")
            op.builtinOptions = filled(getattr(schema, f"{options}OptionsT")(), **fields)
        elif options:
            op.customOptions = list(options)
        self.graph.operators.append(op)
        return outputs[0]

    def packed(self):
        builder = flatbuffers.Builder()
        builder.Finish(self.model.Pack(builder), b"TFL3")
        return bytes(builder.Output())


def sample(shape, dtype):
    if dtype == "float32":
        return random.uniform(-1, 1, shape).astype(dtype)
    return random.integers(max(np.iinfo(dtype).min, -127), min(np.iinfo(dtype).max, 255), shape).astype(dtype)


RELU, RELU6, TANH = 1, 3, 4


@assembly
def asymmetric(m):
    """As TensorFlow 1 quantized: uint8 weights with zero points, and parts of a join that differ in scale."""
    x = m.input([1, 4, 5, 2], "uint8", scale=0.02, zero=120)
    filter = m.weights(3, 2, 2, 2, dtype="uint8", scale=0.01, zero=140)
    conv = m.op("CONV_2D", [x, filter, m.weights(3, dtype="int32", scale=0.0002)], [m.tensor([1, 4, 5, 3], "uint8", 0.03, 10)], "Conv2D", strideW=1, strideH=1, fusedActivationFunction=RELU6)
    taps = m.weights(1, 2, 2, 4, dtype="uint8", scale=0.01, zero=100)
    m.op("DEPTHWISE_CONV_2D", [x, taps, m.weights(4, dtype="int32", scale=0.0002)], [m.output("depthwise", [1, 4, 3, 4], "uint8", 0.05, 128)], "DepthwiseConv2D", strideW=2, strideH=1, depthMultiplier=2)
    joined = m.op("CONCATENATION", [x, conv], [m.tensor([1, 4, 5, 5], "uint8", 0.04, 64)], "Concatenation", axis=-1)
    m.op("RESHAPE", [joined], [m.output("joined", [10, 10], "uint8", 0.04, 64)], "Reshape", newShape=[10, -1])
    m.op("SOFTMAX", [x], [m.output("softmax", [1, 4, 5, 2], "uint8", 1 / 256)], "Softmax", beta=0.7)
    m.op("PRELU", [x, m.weights(2, dtype="uint8", scale=0.005, zero=90)], [m.output("prelu", [1, 4, 5, 2], "uint8", 0.03, 100)])
    m.op("CAST", [x], [m.output("stored", [1, 4, 5, 2])])


@assembly
def int4(m):
    x = m.input([2, 6], "int8", scale=0.02, zero=-5)
    packed = m.constant(sample([9], "uint8"), [3, 6], "int4", scale=[0.1, 0.05, 0.2])
    m.op("FULLY_CONNECTED", [x, packed, -1], [m.output("y", [2, 3], "int8", 0.05, 3)], "FullyConnected")


@assembly
def oddments(m):
    x, start = m.input([1, 3, 4, 3]), m.input([4], "int32", lambda: random.integers(-1, 4, 4).astype(np.int32))
    m.op("L2_POOL_2D", [x], [m.output("l2")], "Pool2D", strideW=2, strideH=1, filterWidth=3, filterHeight=2)
    m.op("LOCAL_RESPONSE_NORMALIZATION", [x], [m.output("lrn")], "LocalResponseNormalization", radius=1, bias=2.0, alpha=0.5, beta=0.75)
    m.op("FAKE_QUANT", [x], [m.output("fake")], "FakeQuant", min=-0.5, max=0.8, numBits=4)
    m.op("GELU", [x], [m.output("gelu")], "Gelu")
    m.op("PRELU", [x, m.weights(1, 4, 1)], [m.output("prelu")])
    m.op("RELU_0_TO_1", [x], [m.output("unit")])
    m.op("SQUEEZE", [x], [m.output("squeezed")], "Squeeze", squeezeDims=[-4])
    m.op("BROADCAST_TO", [start, m.constant([2, 4])], [m.output("broadcast", dtype="int32")])
    m.op("RANK", [x], [m.output("rank", dtype="int32")])
    m.op("DYNAMIC_UPDATE_SLICE", [x, m.weights(1, 2, 2, 3), start], [m.output("updated")])
    m.op("STRIDED_SLICE", [x, *[m.constant(v) for v in ([0, 1, 1, 0], [1, 2, 2, 1], [1] * 4)]], [m.output("offset")], "StridedSlice", offset=True)
    m.op("MEAN", [x, m.constant([1, 1, -1, 3])], [m.output("mean")], "Reducer")
    m.op("TRANSPOSE", [x, m.constant([0, -1, 1, 2])], [m.output("transposed")])
    m.op("ARG_MAX", [x, m.constant([2])], [m.output("argmax", dtype="int32")], "ArgMax", outputType=schema.TensorType.INT32)
    m.op("FULLY_CONNECTED", [x, m.weights(2, 18), m.weights(2)], [m.output("flattened")], "FullyConnected", fusedActivationFunction=RELU)
    m.op("CONV_2D", [x, x, m.weights(1)], [m.output("own_filter")], "Conv2D", strideW=2, strideH=2)
    m.op("EMBEDDING_LOOKUP", [m.constant([2, 0]), m.weights(3, 4, dtype="int8", scale=0.01)], [m.output("embedded")])
    # TFLite rounds the input of this one to 8 bits, which leaves these values as they are.
    whole = m.constant(np.float32([[127, -3, 40, 9]]))
    m.op("FULLY_CONNECTED", [whole, m.weights(3, 4, dtype="uint8", scale=0.01), m.weights(3)], [m.output("signed_uint8")], "FullyConnected")


@assembly
def seeded(m):
    seeds, logits = dict(options="Random", seed=3, seed2=4), m.input([2, 3])
    m.op("RANDOM_UNIFORM", [m.constant([2, 3])], [m.output("uniform")], **seeds)
    m.op("RANDOM_STANDARD_NORMAL", [m.constant([5])], [m.output("normal")], **seeds)
    m.op("MULTINOMIAL", [logits, m.constant(4)], [m.output("classes", dtype="int64")], **seeds)


@assembly
def rnns(m):
    step, sequence = m.input([2, 3]), m.input([2, 4, 3])
    cell = lambda batch=2: [m.weights(2, 3), m.weights(2, 2), m.weights(2), m.state(batch, 2)]
    m.op("RNN", [step, *cell()], [m.output("step")], "RNN", fusedActivationFunction=RELU)
    m.op("UNIDIRECTIONAL_SEQUENCE_RNN", [sequence, *cell(4)], [m.output("time_major")], "SequenceRNN", timeMajor=True, fusedActivationFunction=TANH)
    both = dict(options="BidirectionalSequenceRNN", fusedActivationFunction=TANH)
    m.op("BIDIRECTIONAL_SEQUENCE_RNN", [sequence, *cell(), *cell(), -1, -1, -1], [m.output("forward"), m.output("backward")], **both)
    auxiliary = [m.weights(2, 4, 3), m.weights(2, 3), m.weights(2, 3)]
    m.op("BIDIRECTIONAL_SEQUENCE_RNN", [sequence, *cell(), *cell(), *auxiliary], [m.output("merged")], mergeOutputs=True, **both)
    m.op("SVDF", [step, m.weights(4, 3), m.weights(4, 2), m.weights(2), m.state(2, 8)], [m.output("svdf")], "SVDF", rank=2, fusedActivationFunction=RELU)
    long = m.op("TILE", [sequence, m.constant([1, 40, 1])], [m.tensor([2, 160, 3])])
    looped = m.op("UNIDIRECTIONAL_SEQUENCE_RNN", [long, *cell()], [m.tensor([2, 160, 2])], "SequenceRNN", fusedActivationFunction=TANH)
    m.op("SLICE", [looped, m.constant([0, 157, 0]), m.constant([-1] * 3)], [m.output("looped")])


@assembly
def lstms(m):
    step, sequence = m.input([2, 3]), m.input([4, 2, 3])

    def cell(coupled=False, peepholes=False, outputs=4):
        gates = lambda *shape: [-1 if coupled else m.weights(*shape)] + [m.weights(*shape) for _ in range(3)]
        projection = [-1, -1] if outputs == 4 else [m.weights(outputs, 4), m.weights(outputs)]
        return [*gates(4, 3), *gates(4, outputs), *(gates(4)[:3] if peepholes else [-1] * 3), *gates(4), *projection]

    state = lambda outputs=4: [m.state(2, outputs), m.state(2, 4)]
    norms = [m.weights(4) for _ in range(4)]
    m.op("LSTM", [step, *cell(peepholes=True, outputs=2), *state(2), *norms], [m.output("normalized")], "LSTM", fusedActivationFunction=TANH, cellClip=0.6, projClip=0.7)
    m.op("UNIDIRECTIONAL_SEQUENCE_LSTM", [sequence, *cell(True, True), *state()], [m.output("coupled")], "UnidirectionalSequenceLSTM", fusedActivationFunction=TANH, timeMajor=True)
    both = dict(options="BidirectionalSequenceLSTM", fusedActivationFunction=TANH)
    layers = lambda: [sequence, *cell(outputs=2), *cell(outputs=2), *state(2), *state(2)]
    m.op("BIDIRECTIONAL_SEQUENCE_LSTM", [*layers(), *[-1] * 9], [m.output("merged")], mergeOutputs=True, **both)
    m.op("BIDIRECTIONAL_SEQUENCE_LSTM", [*layers(), m.weights(4, 2, 3), *[m.weights(4, 3) for _ in range(8)]], [m.output("forward"), m.output("backward")], **both)
    basic = [m.output("basic"), m.output("cell"), m.tensor(), m.tensor()]
    m.op("LSTM", [step, m.state(2, 4), m.weights(16, 7), m.weights(16), m.state(2, 4)], basic, "LSTM", fusedActivationFunction=TANH, kernelType=1)


@assembly
def detectors(m):
    """The scores all differ, since TFLite leaves the order of equal ones open. One equals the threshold of `few`."""
    boxes = m.input([1, 24, 6], "uint8", scale=0.02, zero=128)
    scores = m.input([1, 24, 4], "uint8", lambda: random.permutation(np.arange(160, 256, dtype=np.uint8)).reshape(1, 24, 4), scale=1 / 256)
    anchors = m.constant(np.concatenate([random.uniform(0.3, 0.7, [24, 2]), random.uniform(0.2, 0.4, [24, 2])], 1).astype(np.float32))
    boxes, scores = (m.op("DEQUANTIZE", [tensor], [m.tensor(m.graph.tensors[tensor].shape)]) for tensor in (boxes, scores))
    common = dict(max_detections=5, max_classes_per_detection=1, nms_score_threshold=0.25, nms_iou_threshold=0.5, num_classes=3, y_scale=10.0, x_scale=9.0, h_scale=5.0, w_scale=4.0)
    variants = {
        "fast": {},
        "two_classes": dict(max_classes_per_detection=2, num_classes=4),
        "regular": dict(use_regular_nms=True, detections_per_class=2),
        "few": dict(use_regular_nms=True, num_classes=4, nms_score_threshold=253 / 256),
    }
    for name, options in variants.items():
        outputs = [m.output(f"{name}:{i}", dtype="uint8" if name == "regular" else "float32") for i in range(4)]
        m.op("TFLite_Detection_PostProcess", [boxes, scores, anchors], outputs, flexbuffers.Dumps({**common, **options}))


@assembly
def speech(m):
    spectrogram = m.op("AudioSpectrogram", [m.input([96, 1])], [m.tensor()], flexbuffers.Dumps(dict(window_size=64, stride=32, magnitude_squared=True)))
    bands = dict(upper_frequency_limit=4000, lower_frequency_limit=20, filterbank_channel_count=6, dct_coefficient_count=4)
    m.op("Mfcc", [spectrogram, m.constant(np.int32([16000]))], [m.output("mfcc")], flexbuffers.Dumps(bands))


@assembly
def mediapipe(m):
    """The interpreter lacks these operators, so `m.twin` has the same results from NumPy and TensorFlow."""
    x, filter, bias = m.input([1, 4, 6, 2], name="x"), sample([3, 3, 2, 2], "float32"), sample([3], "float32")
    SAME, VALID = 1, 2
    for name, padding in (("same", SAME), ("valid", VALID)):
        m.op("Convolution2DTransposeBias", [x, m.constant(filter), m.constant(bias)], [m.output(name)], struct.pack("<3i", padding, 1, 2))
    window = struct.pack("<10i", SAME, 3, 2, 3, 2, *[0] * 5)
    pooled = [m.output("pooled"), m.tensor()]
    m.op("MaxPoolingWithArgmax2D", [x], pooled, window)
    m.op("MaxUnpooling2D", pooled, [m.output("unpooled")], window)

    def twin(x):
        up = lambda shape, padding: tf.nn.conv2d_transpose(x, filter.transpose(1, 2, 0, 3), shape, [2, 1], padding).numpy() + bias
        maxima = tf.nn.max_pool2d(x, [2, 3], [2, 3], "SAME").numpy()
        unpooled = np.where(x == maxima.repeat(2, 1).repeat(3, 2), x, np.float32(0))
        return {"same": up([1, 8, 6, 3], "SAME"), "valid": up([1, 9, 7, 3], "VALID"), "pooled": maxima, "unpooled": unpooled}

    m.twin = twin
