"""Python's side of bench.ts: bench_client.py TARGET GRAPH_FILE

Each line of input is a workload as JSON, and is answered with the milliseconds that it took.
"""

import json
import sys
import time
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import tensorflow.compat.v1 as tf


def measure(session, feed, shape, fetches, calls, inFlight):
    feeds = {feed: np.ones(shape, np.float32)}

    def call(i):
        session.run(fetches[i % len(fetches)], feeds)

    with ThreadPoolExecutor(inFlight) as pool:
        each = pool.map if inFlight > 1 else map
        start = time.perf_counter()
        list(each(call, range(calls)))
        return 1000 * (time.perf_counter() - start)


def main(target, graph_file):
    with open(graph_file, "rb") as file, tf.Graph().as_default():
        tf.import_graph_def(tf.GraphDef.FromString(file.read()), name="")
        with tf.Session(target) as session:
            for line in sys.stdin:
                print(measure(session, **json.loads(line)), flush=True)


if __name__ == "__main__":
    main(*sys.argv[1:])
