"""Cuts models in two, and holds the halves, run in turn in ONNX Runtime, to the whole. Prints TAP."""

import argparse
import pathlib
import random
import subprocess
import sys
import tempfile

import numpy as np
import onnx
import onnxruntime
from onnx import TensorProto, helper, numpy_helper

CASES = pathlib.Path(__file__).resolve().parent / "cases"
NAMES = (
    "patch-merge",
    "pads-through-transpose",
    "if-squeeze-rank",
    "loop-scan-output",
    "initializers-not-inputs",
)


def infer(cli, *arguments):
    done = subprocess.run([cli, "infer", *map(str, arguments)], capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout + done.stderr


def run(path, values):
    session = onnxruntime.InferenceSession(path, providers=["CPUExecutionProvider"])
    outputs = session.run(None, {source.name: values[source.name] for source in session.get_inputs()})
    # An output that is an input shares its memory.
    return {output.name: np.copy(value) for output, value in zip(session.get_outputs(), outputs, strict=True)}


def make_feeds(model):
    constants = {tensor.name for tensor in model.graph.initializer}
    feeds = {}
    for source in model.graph.input:
        if source.name not in constants:
            kind = source.type.tensor_type
            shape = [dim.dim_value or 8 for dim in kind.shape.dim]
            dtype = helper.tensor_dtype_to_np_dtype(kind.elem_type)
            feeds[source.name] = np.asarray(np.random.default_rng(0).uniform(1, 4, shape)).astype(dtype)
    return feeds


def expect_same(actual, expected):
    assert list(actual) == list(expected)
    for name, value in expected.items():
        np.testing.assert_allclose(actual[name], value, rtol=1e-4, atol=1e-5)


def check_halves(cli, folder, path):
    model = onnx.load(path)
    feeds = make_feeds(model)
    expected = run(path, feeds)
    computed = [name for node in model.graph.node if node.op_type != "Constant" for name in node.output]
    for name in random.Random(0).sample(computed, min(len(computed), 4)):
        infer(cli, path, "--to", name, "-o", folder / "head.onnx")
        infer(cli, path, "--from", name, "-o", folder / "tail.onnx")
        expect_same(run(folder / "tail.onnx", feeds | run(folder / "head.onnx", feeds)), expected)


def write_layers(folder):
    """Two products, whose weights share a data file, and an input that holds the length."""
    rng = np.random.default_rng(0)
    weights = [numpy_helper.from_array(rng.random((32, 32), np.float32), name) for name in ("v", "w")]
    nodes = [
        helper.make_node("MatMul", ["x", "v"], ["a"]),
        helper.make_node("Relu", ["a"], ["b"], name="relu"),
        helper.make_node("MatMul", ["b", "w"], ["c"]),
        helper.make_node("Cast", ["n"], ["length"], to=TensorProto.FLOAT),
        helper.make_node("Div", ["c", "length"], ["y"]),
    ]
    inputs = [
        helper.make_tensor_value_info("x", TensorProto.FLOAT, ["T", 32]),
        helper.make_tensor_value_info("n", TensorProto.INT32, [1]),
    ]
    outputs = [helper.make_tensor_value_info("y", TensorProto.FLOAT, ["T", 32])]
    graph = helper.make_graph(nodes, "layers", inputs, outputs, weights)
    note = graph.quantization_annotation.add(tensor_name="a")
    note.quant_parameter_tensor_names.add(key="SCALE_TENSOR", value="v")
    model = helper.make_model(graph, opset_imports=[helper.make_opsetid("", 13)], ir_version=8)
    (folder / "in").mkdir()
    onnx.save(model, folder / "in/m.onnx", save_as_external_data=True, location="m.data")
    return folder / "in/m.onnx", {"x": rng.random((5, 32), np.float32), "n": np.array([5], np.int32)}


def check_weights(cli, folder):
    path, feeds = write_layers(folder)
    for half, flag in (("head", "--to"), ("tail", "--from")):
        infer(cli, path, flag, "b", "-o", folder / f"{half}.onnx")
        onnx.checker.check_model(folder / f"{half}.onnx", full_check=True)
        assert (folder / f"{half}.onnx.data").stat().st_size == 32 * 32 * 4
    assert not (folder / "m.data").exists()
    assert not onnx.load(folder / "tail.onnx").graph.quantization_annotation
    expect_same(run(folder / "tail.onnx", feeds | run(folder / "head.onnx", feeds)), run(path, feeds))


def check_names_and_ties(cli, folder):
    path, feeds = write_layers(folder)
    infer(
        cli,
        path,
        "--rename=x=in,a=hidden,v=first",
        "--value=n=[T]",
        "--bypass=relu",
        "-o",
        folder / "out.onnx",
    )
    onnx.checker.check_model(folder / "out.onnx", full_check=True)
    (note,) = onnx.load(folder / "out.onnx").graph.quantization_annotation
    assert (note.tensor_name, note.quant_parameter_tensor_names[0].value) == ("hidden", "first")
    expect_same(run(folder / "out.onnx", {"in": feeds["x"]}), run(path, feeds))


def check_verify(cli, folder):
    path, _ = write_layers(folder)
    for edit in ("--to=b", "--from=b", "--add-output=a", "--rename=x=in,y=out", "--value=n=[T]"):
        infer(cli, path, edit, "--verify", "-o", folder / "in/out.onnx")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", required=True, type=pathlib.Path)
    parser.add_argument("models", nargs="*", type=pathlib.Path, default=[CASES / f"{n}.onnx" for n in NAMES])
    arguments = parser.parse_args()
    onnxruntime.set_default_logger_severity(4)
    checks = [(path.stem, check_halves, [path]) for path in arguments.models]
    checks += [(check.__name__, check, []) for check in (check_weights, check_names_and_ties, check_verify)]
    print(f"1..{len(checks)}")
    failed = False
    for number, (title, check, rest) in enumerate(checks, 1):
        try:
            with tempfile.TemporaryDirectory() as folder:
                check(arguments.cli.resolve(), pathlib.Path(folder), *rest)
            print(f"ok {number} {title}")
        except Exception as error:  # ONNX Runtime's errors have no base class of their own
            print(f"not ok {number} {title}\n# {' '.join(repr(error).split())[:600]}")
            failed = True
    return int(failed)


if __name__ == "__main__":
    sys.exit(main())
