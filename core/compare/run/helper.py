"""Loads and runs models in ONNX Runtime, as runtime.c asks on descriptor 3. It judges nothing.

A message is a line of percent-encoded words. A value is "tensor TYPE BYTES DIM..." and that many bytes,
"list COUNT" and that many values, "map KEYS" and a tensor of their values, or "opaque".
It must run on any Python that has onnxruntime.
"""

from __future__ import annotations

import contextlib
import importlib
import os
import re
import resource
import shutil
import signal
import socket
import sys
import threading
from typing import Any
from urllib.parse import quote, unquote

HOME = os.getcwd()
CHANNEL = socket.socket(fileno=3).makefile("rwb")

# Status codes and places in the runtime's source, which tell a user nothing.
NOISE = re.compile(
    r"\[ONNXRuntimeError\] : \d+ : \w+ : |\S+\.(?:cc|cpp|h):\d+ (?:.*? was false\. |.*?\)(?: const)? )"
)
PLACE = re.compile(r"Non-zero status code returned while running (\S+) node. Name:('.*?') Status Message: ")


def send(*words: object) -> None:
    CHANNEL.write(" ".join(quote(str(word), errors="replace") for word in words).encode() + b"\n")


def receive() -> list[str]:
    return [unquote(word, errors="surrogateescape") for word in CHANNEL.readline().decode()[:-1].split(" ")]


class Server:
    def __init__(self) -> None:
        self.np = importlib.import_module("numpy")
        self.ort = importlib.import_module("onnxruntime")
        self.ort.set_default_logger_severity(4)
        self.session: Any = None

    def send_value(self, value: Any) -> None:
        if isinstance(value, dict):
            keys = sorted(value)
            send("map", ascii(keys))
            value = self.np.array([value[key] for key in keys], "f4")
        if isinstance(value, list):
            send("list", len(value))
            for member in value:
                self.send_value(member)
        elif not isinstance(value, self.np.ndarray):
            send("opaque")
        elif value.dtype.kind in "OSU":
            texts = (text if isinstance(text, bytes) else str(text).encode() for text in value.flat)
            data = b"".join(text + b"\0" for text in texts)
            send("tensor", "string", len(data), *value.shape)
            CHANNEL.write(data)
        else:
            dtype = value.dtype.newbyteorder("<")
            flat = self.np.ascontiguousarray(value.ravel(), dtype)
            send("tensor", dtype.str, flat.nbytes, *value.shape)
            CHANNEL.write(flat.view("u1").data)

    def receive_value(self) -> Any:
        kind, *words = receive()
        if kind == "list":
            return [self.receive_value() for _ in range(int(words[0]))]
        data, shape = CHANNEL.read(int(words[1])), [int(word) for word in words[2:]]
        if words[0] == "string":
            return self.np.array(data.decode(errors="replace").split("\0")[:-1], object).reshape(shape)
        return self.np.frombuffer(data, words[0]).reshape(shape).copy()

    def load(self, path: str, data_folder: str, level: str, purpose: str) -> dict[str, Any]:
        options = self.ort.SessionOptions()
        options.graph_optimization_level = getattr(self.ort.GraphOptimizationLevel, level)
        if purpose == "probe":
            options.execution_order = self.ort.ExecutionOrder.PRIORITY_BASED
            options.enable_mem_reuse = False
        options.enable_cpu_mem_arena = False
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        self.session = None

        # A model that comes as bytes looks for its data in the current folder, which is no import path.
        os.chdir(data_folder)
        with open(path, "rb") as file:
            self.session = self.ort.InferenceSession(file.read(), options, providers=["CPUExecutionProvider"])
        return {}

    def run(self, n_feeds: str, *names: str) -> dict[str, Any]:
        feeds = {receive()[0]: self.receive_value() for _ in range(int(n_feeds))}
        results = self.session.run(names, feeds)
        return {name: results[i] for i, name in enumerate(names)}

    def types(self) -> dict[str, Any]:
        return {output.name: self.np.array(output.type) for output in self.session.get_outputs()}

    def read(self, path: str) -> dict[str, Any]:
        contents = self.np.load(path, allow_pickle=False)
        return {"": contents} if isinstance(contents, self.np.ndarray) else dict(contents)

    def serve(self) -> None:
        command, *words = receive()
        try:
            values = getattr(self, command)(*words)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            text = " ".join(NOISE.sub("", PLACE.sub(r"\1 node \2: ", str(error))).split())
            is_full = isinstance(error, MemoryError) or re.search("bad_alloc|bad alloc|Failed to alloc", text)
            send("memory" if is_full else "refused", text)
            return
        send("done", len(values))
        for name in list(values):
            send(name)
            self.send_value(values.pop(name))


def end_with_parent() -> None:
    """Standard input closes only if the parent died, and then nobody else tidies up."""
    os.read(0, 1)
    shutil.rmtree(HOME, ignore_errors=True)
    os._exit(1)


def main() -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    # When memory runs out, the kernel should end this process, and not the window.
    with contextlib.suppress(OSError), open("/proc/self/oom_score_adj", "w") as file:
        file.write("1000")
    threading.Thread(target=end_with_parent, daemon=True).start()

    try:
        server = Server()
    except Exception as error:  # a broken installation raises all sorts
        sys.exit(" ".join(str(error).split()))
    send("ready", server.ort.__version__)
    try:
        while True:
            CHANNEL.flush()
            server.serve()
    except OSError:
        end_with_parent()


main()
