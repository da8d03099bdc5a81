"""One task of a local TensorFlow cluster: server.py TASK ADDRESS...

It prints "ready" once it serves, and exits when its standard input closes, as it does when its parent dies.
"""

import os
import socket
import sys
import threading


def exit_with_parent():
    sys.stdin.buffer.read()
    os._exit(0)


def require_loopback():
    """The probe never listens, so nothing is exposed if the library is not in force."""
    with socket.socket() as probe:
        probe.bind(("0.0.0.0", 0))
        if probe.getsockname()[0] != "127.0.0.1":
            sys.exit("loopback.c is not preloaded, so the server would listen on every interface")


def main(task, *addresses):
    threading.Thread(target=exit_with_parent, daemon=True).start()
    require_loopback()

    import tensorflow as tf

    server = tf.distribute.Server({"worker": list(addresses)}, job_name="worker", task_index=int(task))
    print("ready", flush=True)
    server.join()


if __name__ == "__main__":
    main(*sys.argv[1:])
