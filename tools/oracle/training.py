"""Records how Keras trains: `npm run record:training`."""
import json
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf

ROOT = Path(__file__).parents[2]

# Class, and options as we spell them.
OPTIMIZERS = [
    ("SGD", {}),
    ("SGD", {"learningRate": 0.1, "momentum": 0.9}),
    ("SGD", {"learningRate": 0.1, "momentum": 0.5, "nesterov": True, "weightDecay": 0.1}),
    ("Adam", {}),
    ("Adam", {"learningRate": 0.1, "beta1": 0.8, "beta2": 0.9, "epsilon": 0.01}),
    ("Adam", {"learningRate": 0.5, "beta2": 0.5, "amsgrad": True}),
    ("AdamW", {"learningRate": 0.1}),
    ("AdamW", {"learningRate": 0.1, "weightDecay": 0.5}),
]
KERAS_NAMES = {"learningRate": "learning_rate", "weightDecay": "weight_decay", "beta1": "beta_1", "beta2": "beta_2"}


def minimize(optimizer, loss, variables):
    with tf.GradientTape() as tape:
        value = loss()
    optimizer.apply_gradients(zip(tape.gradient(value, variables), variables))
    return float(value)


def five_steps(name, options):
    optimizer = getattr(keras.optimizers, name)(**{KERAS_NAMES.get(key, key): value for key, value in options.items()})
    w, b = keras.Variable([1.0, -2.0]), keras.Variable(0.5)
    losses = [minimize(optimizer, lambda: tf.reduce_sum(tf.square(tf.sin(w) + b)), [w, b]) for _ in range(5)]
    return {"name": name, "options": options, "losses": losses, "variables": [w.numpy().tolist(), float(b.numpy())]}


def digits_losses():
    """The network of examples/train-digits, on the first ten batches. Element i of kernel n starts as sin(n + i²) / 5."""
    model = keras.Sequential(
        [
            keras.Input((8, 8, 1)),
            keras.layers.Conv2D(16, 3, padding="same", activation="relu"),
            keras.layers.Conv2D(32, 3, padding="same", activation="relu"),
            keras.layers.MaxPooling2D(),
            keras.layers.Flatten(),
            keras.layers.Dense(10),
        ]
    )
    for n, kernel in enumerate(model.weights[::2], 1):
        kernel.assign(np.sin(n + np.arange(np.prod(kernel.shape)) ** 2).reshape(kernel.shape) / 5)
    optimizer = keras.optimizers.Adam(0.003)
    cross_entropy = keras.losses.SparseCategoricalCrossentropy(from_logits=True)
    rows = np.loadtxt(ROOT / "examples/digits/data/train.csv", delimiter=",")
    return [
        minimize(optimizer, lambda: cross_entropy(batch[:, 0], model(batch[:, 1:].reshape(-1, 8, 8, 1) / 16)), model.weights)
        for batch in rows[:320].reshape(10, 32, -1)
    ]


def write(path, items):
    (ROOT / path).write_text("[\n" + ",\n".join(map(json.dumps, items)) + "\n]\n")


write("packages/autodiff/test/optimizers.recorded.json", [five_steps(*optimizer) for optimizer in OPTIMIZERS])
write("tools/integration/train-digits.recorded.json", digits_losses())
