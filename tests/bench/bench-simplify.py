"""bench-simplify.py CLI [PART...]: the figures of docs/simplify.md. PARTS names the parts.

It needs a Python that has onnx, ONNX Runtime and, for the peer, onnxslim.
"""

import collections
import gzip
import json
import logging
import os
import pathlib
import statistics
import subprocess
import sys
import tempfile
import time

import numpy as np
import onnx
import onnxruntime as ort
from onnx import TensorProto, helper, numpy_helper

sys.path.append(str(pathlib.Path(__file__).resolve().parent.parent / "runtime"))
from corpus import FOLDER, Subject, load, pin

MODELS = ("bert", "gpt2-past", "swin", "t5", "segformer", "efficientnet-same-pad", "wav2vec2", "llama-32")
N_LAYERS = 80  # of 64 MiB
CHANNELS = 4096
N_RUNS = 15


def verdict(met):
    return "met" if met else "MISSED"


def run_cli(*command):
    """Its output, processor seconds and peak megabytes."""
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL) as process:
        output = process.stdout.read()
        _, status, usage = os.wait4(process.pid, 0)
    if status != 0:
        sys.exit(f"{command} failed")
    return output, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1000


def write_large_model(folder):
    """Convolutions that are each scaled, so every weight is read and rewritten. The data file is sparse."""
    size = 4 * CHANNELS * CHANNELS
    nodes, constants = [], [numpy_helper.from_array(np.float32(2), "two")]
    with open(folder / "weights", "wb") as file:
        for i in range(N_LAYERS):
            file.seek((i + 1) * size - 4)
            file.write(np.float32(i + 1).tobytes())
            weights = TensorProto(name=f"w{i}", data_type=TensorProto.FLOAT, dims=[CHANNELS, CHANNELS, 1])
            weights.data_location = TensorProto.EXTERNAL
            for key, value in (("location", "weights"), ("offset", i * size), ("length", size)):
                weights.external_data.add(key=key, value=str(value))
            constants.append(weights)
            nodes.append(helper.make_node("Conv", [f"x{i}", f"w{i}"], [f"y{i}"]))
            nodes.append(helper.make_node("Mul", [f"y{i}", "two"], [f"x{i + 1}"]))
    ends = [
        [helper.make_tensor_value_info(f"x{i}", TensorProto.FLOAT, ["n", CHANNELS, 1])] for i in (0, N_LAYERS)
    ]
    onnx.save(helper.make_model(helper.make_graph(nodes, "large", *ends, constants)), folder / "large.onnx")
    return folder / "large.onnx"


def bench_memory(cli, folder):
    source = write_large_model(folder)
    output, seconds, megabytes = run_cli(
        cli, "infer", source, "--simplify", "--json", "-o", folder / "out.onnx"
    )
    is_folded = json.loads(output)["simplified"]["after"] == N_LAYERS
    print(f"5 GiB of weights, all rewritten (under 500 MB): {megabytes:.0f} MB, {seconds:.0f} s: ", end="")
    print(verdict(is_folded and megabytes < 500))


def list_subjects(cli, folder):
    for name in MODELS:
        subject = Subject(FOLDER / "models" / f"{name}.onnx", cli, folder)
        subject.write_weights()
        yield subject


def count_nodes(path):
    return sum(node.op_type != "Constant" for node in load(path).graph.node)


def bench_peer(cli, folder):
    """Both read, simplify and write. Python's start and its imports are not counted."""
    import onnxslim

    print("Nodes left and processor time (at most 1/30 of onnxslim's)")
    for subject in list_subjects(cli, folder):
        out, theirs = folder / "out.onnx", folder / "theirs.onnx"
        ours = statistics.median(
            run_cli(cli, "infer", subject.path, "--simplify", "-o", out)[1] for _ in range(5)
        )
        pinned = subject.export(subject.path, "pinned", "--simplify", *pin(subject.bindings[0]))
        start = time.process_time()
        onnx.save(onnxslim.slim(str(subject.path)), theirs)
        seconds = time.process_time() - start
        print(
            f"  {subject.name:22} {count_nodes(subject.path):5} nodes; ours {count_nodes(out):5} "
            f"({count_nodes(pinned):5} pinned) in {ours * 1e3:5.1f} ms; onnxslim {count_nodes(theirs):5} "
            f"in {seconds * 1e3:6.0f} ms; 1/{seconds / ours:.0f}: {verdict(ours <= seconds / 30)}",
            flush=True,
        )


def open_optimized(path):
    """A session with all of ONNX Runtime's optimisations, and the operators that they brought in."""
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    options.optimized_model_filepath = str(path.with_name("optimized.onnx"))
    session = ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    own = {node.op_type for node in load(path).graph.node}
    operators = [node.op_type for node in load(options.optimized_model_filepath).graph.node]
    return session, collections.Counter(op for op in operators if op not in own and op != "Split")


def write_eager_bert(folder, n_layers=4, heads=4, width=256):
    """Attention as older exporters write it, which is the pattern that ONNX Runtime fuses as it loads."""
    rng, nodes, constants = np.random.default_rng(0), [], []

    def const(value, dtype=np.float32):
        constants.append(numpy_helper.from_array(np.array(value, dtype), f"c{len(constants)}"))
        return constants[-1].name

    def op(kind, *inputs, **attributes):
        nodes.append(helper.make_node(kind, inputs, [f"t{len(nodes)}"], **attributes))
        return nodes[-1].output[0]

    def noise(*shape):
        return const(rng.normal(0, 0.05, shape))

    def dense(x):
        return op("Add", op("MatMul", x, noise(width, width)), noise(width))

    def normalize(x):
        centred = op("Sub", x, op("ReduceMean", x, axes=[-1]))
        variance = op("ReduceMean", op("Pow", centred, const(2)), axes=[-1])
        scaled = op("Div", centred, op("Sqrt", op("Add", variance, const(1e-12))))
        return op("Add", op("Mul", scaled, noise(width)), noise(width))

    def reshape(x, *last):
        dims = [
            op("Unsqueeze", op("Gather", op("Shape", x), const(axis, np.int64)), axes=[0]) for axis in (0, 1)
        ]
        return op("Reshape", x, op("Concat", *dims, *(const([size], np.int64) for size in last), axis=0))

    x = normalize("x")
    mask = op("Unsqueeze", op("Unsqueeze", "mask", axes=[1]), axes=[2])
    mask = op("Mul", op("Sub", const(1), op("Cast", mask, to=TensorProto.FLOAT)), const(-10000))
    for _ in range(n_layers):
        orders = ([0, 2, 1, 3], [0, 2, 3, 1], [0, 2, 1, 3])
        q, k, v = (op("Transpose", reshape(dense(x), heads, width // heads), perm=perm) for perm in orders)
        scores = op("Add", op("Div", op("MatMul", q, k), const(np.sqrt(width // heads))), mask)
        mixed = op("Transpose", op("MatMul", op("Softmax", scores, axis=3), v), perm=[0, 2, 1, 3])
        x = normalize(op("Add", dense(reshape(mixed, width)), x))
    ends = [
        helper.make_tensor_value_info(name, TensorProto.FLOAT, ["batch", "seq", width]) for name in ("x", x)
    ]
    inputs = [ends[0], helper.make_tensor_value_info("mask", TensorProto.INT64, ["batch", "seq"])]
    graph = helper.make_graph(nodes, "eager", inputs, ends[1:], constants)
    path = folder / "eager-bert.onnx"
    onnx.save(helper.make_model(graph, opset_imports=[helper.make_opsetid("", 11)], ir_version=8), path)
    path.with_suffix(".truth.json.gz").write_bytes(gzip.compress(b'{"bindings": [{"batch": 1, "seq": 128}]}'))
    return path


def time_run(session, feeds):
    start = time.process_time()
    session.run(None, feeds)
    return time.process_time() - start


def bench_runtime(cli, folder):
    print("Processor time in ONNX Runtime with all optimisations, and the fusions that differ")
    (folder / "made").mkdir()
    for subject in [Subject(write_eager_bert(folder / "made"), cli, folder), *list_subjects(cli, folder)]:
        before, fused_before = open_optimized(subject.path)
        after, fused_after = open_optimized(subject.export(subject.path, "simplified", "--simplify"))
        feeds = subject.make_feeds(subject.bindings[0])
        samples = [(time_run(before, feeds), time_run(after, feeds)) for _ in range(N_RUNS)]
        old, new = (statistics.median(column) for column in zip(*samples, strict=True))
        print(
            f"  {subject.name:22} {old * 1e3:7.2f} to {new * 1e3:7.2f} ms, ratio {new / old:.2f}; "
            f"lost {dict(fused_before - fused_after)}, gained {dict(fused_after - fused_before)}",
            flush=True,
        )


def bench_offline(cli, folder):
    """The tool that people run on a transformer before they deploy it."""
    from onnxruntime.transformers import optimizer

    def fuse(path, kind):
        model = optimizer.optimize_model(str(path), kind, opt_level=0)
        return {op: count for op, count in model.get_fused_operator_statistics().items() if count}

    logging.disable()
    print("What onnxruntime.transformers.optimizer fuses")
    (folder / "made").mkdir()
    kinds = {"eager-bert": "bert", "bert": "bert", "gpt2-past": "gpt2", "t5": "t5"}
    for subject in [Subject(write_eager_bert(folder / "made"), cli, folder), *list_subjects(cli, folder)]:
        if kind := kinds.get(subject.name):
            simplified = subject.export(subject.path, "simplified", "--simplify")
            print(f"  {subject.name:22} {fuse(subject.path, kind)}, simplified {fuse(simplified, kind)}")


PARTS = {"memory": bench_memory, "peer": bench_peer, "runtime": bench_runtime, "offline": bench_offline}

if __name__ == "__main__":
    for part in sys.argv[2:] or PARTS:
        with tempfile.TemporaryDirectory() as scratch:
            PARTS[part](os.path.abspath(sys.argv[1]), pathlib.Path(scratch))
