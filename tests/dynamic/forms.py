"""Runs each dynamic form. A form below builds the static model that an exporter would write for a height and
a width. Built for one size and freed, it must give what it gives when built for another."""

import argparse
import functools
import itertools
import json
import pathlib
import subprocess
import sys
import tempfile

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

MS = "com.microsoft"
FORMS = []


class Graph:
    """Its input is "x", float[n, 4, h, w]."""

    def __init__(self, opset, n, h, w):
        self.opset, self.n, self.h, self.w = opset, n, h, w
        self.nodes, self.constants, self.numbers = [], [], itertools.count()

    def name(self, value):
        if isinstance(value, str):
            return value
        array = np.asarray(value)
        name = f"c{next(self.numbers)}"
        self.constants.append(
            numpy_helper.from_array(array.astype("f") if array.dtype == "d" else array, name)
        )
        return name

    def __call__(self, op, *inputs, outputs=1, **attributes):
        names = [f"t{next(self.numbers)}" for _ in range(outputs)]
        self.nodes.append(helper.make_node(op, list(map(self.name, inputs)), names, **attributes))
        return names[0] if outputs == 1 else names

    def listed(self, op, since, x, outputs=1, **lists):
        """A node whose lists are inputs from the opset `since` on."""
        if self.opset < since:
            return self(op, x, outputs=outputs, **lists)
        return self(op, x, *lists.values(), outputs=outputs)

    def quantized(self, x):
        return self("QuantizeLinear", x, 0.02, np.uint8(128)), 0.02, np.uint8(128)

    def serialize(self, output):
        x = helper.make_tensor_value_info("x", onnx.TensorProto.FLOAT, [self.n, 4, self.h, self.w])
        graph = helper.make_graph(self.nodes, "form", [x], [onnx.ValueInfoProto(name=output)], self.constants)
        opsets = [helper.make_opsetid("", self.opset), helper.make_opsetid(MS, 1)]
        return helper.make_model(graph, opset_imports=opsets, ir_version=8).SerializeToString()


def form(*sizes, opsets=(17,), variants=(None,), by_default=True):
    """Each of `sizes` is (h, w) or (n, h, w). The first is the old one."""

    def register(function):
        for opset, variant in itertools.product(opsets, variants):
            build = function if variant is None else functools.partial(function, variant)
            title = f"{function.__name__} {variant or ''} at opset {opset}"
            FORMS.append((title, build, opset, [(1, *size)[-3:] for size in sizes], by_default))
        return function

    return register


def weights(*shape):
    return np.random.default_rng(1).standard_normal(shape)


def same_pads(g, kernel, stride, is_lower=False):
    totals = [max(kernel - 1 - (size - 1) % stride, 0) for size in (g.h, g.w)]
    heads = [(total + is_lower) // 2 for total in totals]
    return heads + [total - head for total, head in zip(totals, heads, strict=True)]


def slide(g, op, kernel, **attributes):
    attributes["kernel_shape"] = kernel
    small = (weights(3, 4, *kernel) * 9).astype("i1")
    if op == "FusedConv":
        return g(op, "x", weights(3, 4, *kernel), domain=MS, activation="Relu", **attributes)
    if op == "QLinearConv":
        return g(op, *g.quantized("x"), small, 0.1, np.int8(0), 0.2, np.uint8(128), **attributes)
    if op == "ConvInteger":
        return g(op, g.quantized("x")[0], small.astype("u1"), **attributes)
    if op == "QLinearAveragePool":
        return g(op, *g.quantized("x"), 0.02, np.uint8(128), domain=MS, **attributes)
    return g(op, "x", *[weights(3, 4, *kernel)] * (op == "Conv"), **attributes)


CONVOLUTIONS = ("Conv", "FusedConv", "QLinearConv", "ConvInteger")
POOLS = ("AveragePool", "MaxPool", "LpPool", "QLinearAveragePool")


@form((16, 16), (17, 21), (10, 13), variants=CONVOLUTIONS + POOLS)
def same_padding(op, g):
    return slide(g, op, [3, 3], strides=[2, 2], pads=same_pads(g, 3, 2))


@form((12, 9), (13, 10), (14, 11), variants=("upper", "lower"))
def wide_same_padding(side, g):
    return slide(g, "Conv", [6, 6], strides=[3, 3], pads=same_pads(g, 6, 3, side == "lower"))


@form((16, 16), (17, 21), (10, 13), opsets=(11, 17), variants=("Conv", "MaxPool"))
def same_padding_in_a_pad(op, g):
    top, left, bottom, right = same_pads(g, 5, 2)
    padded = g("Pad", "x", [0, 0, top, left, 0, 0, bottom, right])
    return g(op, padded, *[weights(3, 4, 5, 5)] * (op == "Conv"), kernel_shape=[5, 5], strides=[2, 2])


@form((7, 7), (9, 11), (2, 3), variants=POOLS)
@form((2, 2), (9, 11), opsets=(9,), variants=POOLS[:2])
@form((1, 5), (9, 11), variants=POOLS[:2])
def global_pool(op, g):
    return slide(g, op, [g.h, g.w])


@form((5, 7), (9, 11), opsets=(9, 18), variants=POOLS[:2])
def strip_pool(op, g):
    return slide(g, op, [1, g.w])


@form((12, 18), (15, 9), (7, 11), opsets=(9, 13, 18), variants=POOLS[:2])
def adaptive_pool(op, g):
    if g.h % 3 == 0 and g.w % 3 == 0:
        return slide(g, op, [g.h // 3, g.w // 3], strides=[g.h // 3, g.w // 3])

    def cell(row, column):
        starts, ends = (
            [row * g.h // 3, column * g.w // 3],
            [-(-(row + 1) * g.h // 3), -(-(column + 1) * g.w // 3)],
        )
        return g(f"Global{op}", g.listed("Slice", 10, "x", starts=starts, ends=ends, axes=[2, 3]))

    return g("Concat", *(g("Concat", *(cell(i, k) for k in range(3)), axis=3) for i in range(3)), axis=2)


@form((6, 8), (12, 16), (4, 5), opsets=(9, 17), variants=(2, 3, 4))
def output_shape(kernel, g):
    return g(
        "ConvTranspose", "x", weights(4, 2, kernel, kernel), strides=[2, 2], output_shape=[2 * g.h, 2 * g.w]
    )


@form((6, 6), (8, 6), (4, 9), opsets=(9, 11, 17), variants=("flat", "plane", "row"))
@form((2, 3), (8, 6), variants=("flat", "plane"))
def cell_grid(layout, g):
    rows, columns = np.mgrid[: g.h, : g.w].astype("f")
    grids = {
        "flat": lambda grid: g("Reshape", grid.ravel(), [1, 1, g.h, g.w]),
        "plane": lambda grid: grid,
        "row": lambda grid: grid[:1] if grid is columns else grid[:, :1],
    }[layout]
    across = g("Div", g("Add", "x", grids(columns)), float(g.w))
    return g("Concat", across, g("Mul", g("Add", "x", grids(rows)), 1 / g.h), axis=1)


@form((8, 8), (12, 8), (6, 10), opsets=(10, 17))
def anchors_of_two_scales(g):
    def points(h, w, stride):
        return (np.mgrid[:h, :w].reshape(2, -1).repeat(2, 0) + 0.5) * stride

    halved = g("MaxPool", "x", kernel_shape=[2, 2], strides=[2, 2])
    cells = g("Concat", g("Reshape", "x", [1, 4, g.h * g.w]), g("Reshape", halved, [1, 4, -1]), axis=2)
    return g("Add", cells, np.hstack([points(g.h, g.w, 8), points(g.h // 2, g.w // 2, 16)]))


@form((5, 7), (9, 4), variants=("ends", "centres", "corners"))
def unit_grid(kind, g):
    cells = (np.arange(g.w) + 0.5 * (kind == "centres")) / g.w
    return g("Add", "x", np.linspace(-1, 1, g.w) if kind == "ends" else cells)


@form((5, 7), (9, 4), opsets=(11, 17), variants=("Div", "Mul"))
@form((2, 2), (9, 4), variants=("Div", "Mul"))
def mean(op, g):
    total = g.listed("ReduceSum", 13, "x", axes=[2, 3])
    return g(op, total, float(g.h * g.w) ** (1 if op == "Div" else -1))


@form((5, 7), (9, 4), by_default=False)
def scale_by_size(g):
    return g("Mul", "x", np.array([g.w, g.h, g.w, g.h], "f").reshape(4, 1, 1))


@form((5, 8), (9, 12), opsets=(9, 17))
def crop(g):
    return g.listed("Slice", 10, "x", starts=[1, 0], ends=[g.h - 1, g.w], axes=[2, 3])


@form((5, 8), (9, 12), opsets=(9, 11, 17), variants=("halves", "rest"))
def split(kind, g):
    first = g.w // 2 if kind == "halves" else 1
    lengths = [first, g.w - first]
    parts = (
        g("Split", "x", lengths, outputs=2, axis=3)
        if g.opset >= 13
        else g("Split", "x", outputs=2, axis=3, split=lengths)
    )
    return g("Concat", *parts[::-1], axis=3)


@form((5, 8), (9, 12))
def last_place(g):
    return g("Gather", "x", g.w - 1, axis=3)


@form((5, 8), (9, 12), opsets=(11, 17))
def window_partition(g):
    rows, columns = -(-g.h // 3), -(-g.w // 3)
    padded = g("Pad", "x", [0, 0, 0, 0, 0, 0, -g.h % 3, -g.w % 3])
    return g("ReduceMax", g("Reshape", padded, [1, 4, rows, 3, columns, 3]), axes=[3, 5])


@form((7, 4), (4, 5), (3, 3))
def every_other_place(g):
    padded = g("Pad", "x", [0, 0, 0, 0, 0, 0, g.h % 2, g.w % 2])
    return g("Slice", g("Slice", padded, [1], [2**62], [2], [2]), [1], [2**62], [3], [2])


def loop(g, trips, first, body):
    """`body` gets the counter and the state, and gives the condition and the next state."""
    outer, g.nodes = g.nodes, []
    results = body("i", "state")
    kinds = {"i": onnx.TensorProto.INT64, "on": onnx.TensorProto.BOOL, "state": onnx.TensorProto.FLOAT}
    inputs = [
        helper.make_tensor_value_info(name, kind, None if name == "state" else [])
        for name, kind in kinds.items()
    ]
    graph = helper.make_graph(g.nodes, "body", inputs, [onnx.ValueInfoProto(name=name) for name in results])
    g.nodes = outer
    return g("Loop", trips, True, first, body=graph)


@form((9, 6), (5, 9), (3, 4), variants=("Gather", "Slice", "Div"), by_default=False)
def while_loop(op, g):
    def body(i, state):
        end = g("Add", i, [1])
        term = {
            "Gather": lambda: g("Gather", "x", i, axis=3),
            "Slice": lambda: g("Slice", "x", [0], end, [3]),
            "Div": lambda: g("Div", "x", g("Cast", end, to=1)),
        }[op]()
        return g("Less", i, g.w - 1), g("Add", state, g("ReduceMax", term, keepdims=0))

    return loop(g, "", 0.0, body)


@form((4, 2, 3), (7, 2, 3))
@form((1, 2, 3), (7, 2, 3))
def loop_over_samples(g):
    def body(i, state):
        return g("Identity", "on"), g("Add", state, g("ReduceMax", g("Gather", "x", i), keepdims=0))

    return loop(g, g.n, 0.0, body)


@form((5, 6), (9, 4))
def mean_by_stages(g):
    total = g("ReduceSum", g("ReduceSum", "x", [1]), [2, 3])
    return g("Mul", total, -1 / (4 * g.h * g.w))


@form((5, 6), (9, 8))
def flip(g):
    return g("Slice", "x", [-1], [-g.w - 1], [3], [-1])


@form((1, 1), (9, 1), (3, 4))
def transpose_as_reshape(g):
    return g("Reshape", "x", [-1, 1, 1, 4]) if g.h == 1 else g("Transpose", "x", perm=[0, 2, 3, 1])


@form((4, 4), (6, 6), (3, 7))
@form((3, 5), (6, 6), (1, 7))
def causal_mask(g):
    return g("Add", "x", np.triu(np.full((g.h, g.w), -9.0), g.w - g.h + 1))


@form((7, 7), (12, 12), (2, 2), (3, 9), variants=((2, 0), (2, 99), (1, 3), (99, 1)))
@form((5, 8), (12, 12), (1, 7), variants=((2, 0),))
def sliding_window_mask(reach, g):
    ahead = np.arange(g.w) - np.arange(g.w - g.h, g.w)[:, None]
    return g("Add", "x", np.where((-reach[0] <= ahead) & (ahead <= reach[1]), 0.0, -9.0))


@form((6, 8), (9, 5), (3, 12), opsets=(9, 17))
def taps_inside_the_image(g):
    """What an average that leaves its padding out divides by."""
    rows, columns = ([2, *[3] * (size - 2), 2] for size in (g.h, g.w))
    return g("Div", "x", np.outer(rows, columns).astype("f"))


@form((8, 6), (10, 12), (4, 4))
@form((4, 4), (10, 12), (6, 4))
def mask_of_shifted_windows(g):
    rows, columns = (np.maximum(np.arange(size) - size + 3, 0) for size in (g.h, g.w))
    regions = (3 * rows[:, None] + columns).reshape(g.h // 2, 2, g.w // 2, 2).swapaxes(1, 2).reshape(-1, 4)
    cells = g("Transpose", g("Reshape", "x", [4, g.h // 2, 2, g.w // 2, 2]), perm=[1, 3, 2, 4, 0])
    windows = g("Reshape", cells, [len(regions), 4, 4])
    return g("Add", windows, -100.0 * (regions[:, :, None] != regions[:, None, :]))


@form((8, 20), (13, 9), (4, 16))
@form((9, 10), (13, 11), (4, 16))
def rolled_windows(g):
    """Padded up to whole windows of 4, with a mask that is computed from constants."""
    h, w = -(-g.h // 4) * 4, -(-g.w // 4) * 4
    rows, columns = (np.maximum(np.arange(size) - size + 3, 0) for size in (h, w))
    marks = np.argwhere(rows[:, None] + columns)
    mask = g("ScatterND", np.zeros((h, w)), marks, (3.0 * rows[:, None] + columns)[tuple(marks.T)])
    x = g("Pad", g("Conv", "x", weights(4, 4, 1, 1)), [0, 0, 0, 0, 0, 0, h - g.h, w - g.w])
    x = g("Concat", g("Slice", x, [2], [2**63 - 1], [3]), g("Slice", x, [0], [2], [3]), axis=3)
    cells = g("Softmax", g("Reshape", x, [1, 4, h // 4, 4, w // 4, 4]))
    x = g("Add", g("Reshape", cells, [1, 4, h, w]), mask)
    x = g("Concat", g("Slice", x, [-2], [2**63 - 1], [3]), g("Slice", x, [0], [-2], [3]), axis=3)
    return g("Slice", x, [0, 0], [g.h, g.w], [2, 3])


@form((1, 2, 3), (3, 2, 3), opsets=(9, 17), variants=(1, 2), by_default=False)
def samples_in_order(n_levels, g):
    levels = ["x", g("GlobalMaxPool", "x")][:n_levels]
    if g.n == 1:
        return g(
            "Concat", *(g("Reshape", g("Transpose", x, perm=[2, 3, 0, 1]), [-1, 2]) for x in levels), axis=0
        )
    rows = [g("Reshape", g("Transpose", x, perm=[0, 2, 3, 1]), [g.n, -1, 2]) for x in levels]
    return g("Reshape", g("Concat", *rows, axis=1), [-1, 2])


@form((1, 1, 1), (3, 1, 1), opsets=(11, 17))
def squeeze_before_a_layer(g):
    if g.n > 1:
        return g("Gemm", g("Flatten", "x"), weights(4, 2))
    return g("Gemm", g.listed("Unsqueeze", 13, g("Squeeze", "x"), axes=[0]), weights(4, 2))


@form((1, 1, 1), (3, 1, 1), opsets=(11, 17))
def squeeze_before_softmax(g):
    return g("Reshape", g("Softmax", g("Flatten", "x") if g.n > 1 else g("Squeeze", "x"), axis=-1), [-1])


@form((1, 2, 3), (3, 2, 3), variants=("open", "stated"))
def layer_norm_as_batch_norm(target, g):
    rows = 8 * g.n
    samples = g("Reshape", "x", [1, -1 if target == "open" else rows, 3, 1])
    means = g("ReduceMean", samples, axes=[0, 2, 3])
    spread = g("ReduceSumSquare", g("Sub", samples, means), axes=[0, 2, 3], keepdims=0)
    normal = g(
        "BatchNormalization", samples, np.ones(rows), np.zeros(rows), g("Reshape", means, [-1]), spread
    )
    return g("Reshape", normal, [g.n, 4, 2, 3])


@form((7, 7), (9, 11))
def global_pool_of_bytes(g):
    return g("MaxPool", g.quantized("x")[0], kernel_shape=[g.h, g.w])


@form((6, 5), (9, 11), variants=("int64", "stacked"))
def grid_by_way_of_other_nodes(kind, g):
    rows, columns = np.mgrid[: g.h, : g.w]
    if kind == "int64":
        return g("Add", "x", g("Cast", g("Reshape", columns.ravel(), [-1, g.h, g.w]), to=1))
    points = np.stack([columns, rows] * 2, -1).reshape(-1, 4) + 0.5
    return g("Add", g("Transpose", "x", perm=[0, 2, 3, 1]), g("Reshape", points, [1, g.h, g.w, 4]))


@form((3, 5), (4, 7))
def constant_output(g):
    g("Reshape", "x", [4, g.h * g.w])
    return g("Identity", np.mgrid[: g.h, : g.w].reshape(2, -1).T.astype("f"))


def run(model, size):
    x = np.random.default_rng(0).standard_normal((size[0], 4, *size[1:])).astype("f")
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    return onnxruntime.InferenceSession(model, options).run(None, {"x": x})[0]


def check(cli, folder, build, opset, sizes, by_default):
    def export(size):
        graph = Graph(opset, *size)
        return graph.serialize(build(graph))

    (folder / "static").write_bytes(export(sizes[0]))
    axes = "x:0=n" if sizes[0][0] != sizes[1][0] else "x:2=h,x:3=w"
    flags = ["--dynamic", axes, *["--decide", "*=follow"] * (not by_default), "--json", "-o", "freed"]
    done = subprocess.run([cli, "infer", "static", *flags], cwd=folder, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert json.loads(done.stdout)["decisions"], "it decided nothing"
    onnx.checker.check_model(folder / "freed", full_check=True)
    for size in sizes:
        actual, expected = run(folder / "freed", size), run(export(size), size)
        assert actual.shape == expected.shape, (
            f"at {size} it has the shape {actual.shape}, not {expected.shape}"
        )
        assert np.allclose(actual, expected, 1e-4, 1e-4), f"at {size} it has other elements"


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=pathlib.Path(__file__).parents[2] / "build/app/dimscope-cli")
    cli = pathlib.Path(parser.parse_args().cli).resolve()
    onnxruntime.set_default_logger_severity(4)
    print(f"1..{len(FORMS)}")
    for number, (title, *rest) in enumerate(FORMS, 1):
        try:
            with tempfile.TemporaryDirectory() as folder:
                check(cli, pathlib.Path(folder), *rest)
            print(f"ok {number} {title}")
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            print(f"not ok {number} {title}: {' '.join(str(error).split())}")


if __name__ == "__main__":
    sys.exit(main())
