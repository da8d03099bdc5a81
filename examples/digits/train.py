"""Trains the example's network in Keras and exports it, with the digits and TensorFlow's own predictions.

Needs TensorFlow 2.19 and scikit-learn:  python examples/digits/train.py
"""
import json
import shutil
from pathlib import Path

import keras
import numpy as np
import tensorflow as tf
from sklearn.datasets import load_digits
from sklearn.model_selection import train_test_split

HERE = Path(__file__).parent
keras.utils.set_random_seed(1)

digits = load_digits()
rows = np.column_stack([digits.target, digits.data]).astype(int)
train, held_out = train_test_split(rows, test_size=0.2, random_state=1, stratify=digits.target)
np.savetxt(HERE / "data/train.csv", train, fmt="%d", delimiter=",")
np.savetxt(HERE / "data/held-out.csv", held_out, fmt="%d", delimiter=",")


def images(rows):
    return (rows[:, 1:] / 16).reshape(-1, 8, 8, 1).astype("float32")


model = keras.Sequential(
    [
        keras.Input((8, 8, 1), name="image"),
        keras.layers.Conv2D(16, 3, padding="same", activation="relu", name="conv1"),
        keras.layers.Conv2D(32, 3, padding="same", activation="relu", name="conv2"),
        keras.layers.MaxPooling2D(),
        keras.layers.Flatten(),
        keras.layers.Dense(10, activation="softmax", name="classes"),
    ],
    name="digits",
)
model.compile(keras.optimizers.Adam(0.003), "sparse_categorical_crossentropy")
model.fit(images(train), train[:, 0], batch_size=32, epochs=20, verbose=0)

shutil.rmtree(HERE / "model", ignore_errors=True)
model.export(str(HERE / "model"), verbose=False)
# A new model of the same layers leaves the optimizer's state out of the file.
keras.Sequential([keras.Input((8, 8, 1), name="image"), *model.layers], name="digits").save(HERE / "digits.keras")

saved = tf.saved_model.load(str(HERE / "model"))
(probabilities,) = saved.signatures["serving_default"](image=images(held_out)).values()
predictions = probabilities.numpy().argmax(axis=1)
recorded = {"correct": int((predictions == held_out[:, 0]).sum()), "predictions": "".join(map(str, predictions))}
(HERE / "tensorflow.recorded.json").write_text(json.dumps(recorded, indent=2) + "\n")
