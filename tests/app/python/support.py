"""Models, and a scratch folder for each test."""

import contextlib
import math
import pathlib
import subprocess
import tempfile
import unittest
import warnings

import dimscope
import numpy as np
import onnx
import onnxruntime

MODELS = pathlib.Path(__file__).resolve().parents[2] / "corpus/models"
BERT = MODELS / "bert.onnx"
onnxruntime.set_default_logger_severity(4)


def parse(graph):
    """A model from ONNX's own text syntax."""
    return onnx.parser.parse_model(f'<ir_version: 8, opset_import: ["": 17, "acme": 1]> model {graph}')


def plain():
    return parse("(float[N,3,H] x) => (float[?,?] y) { a = Relu(x) y = Flatten(a) }")


def limited():
    return parse("(float[N,K] x) => (float[?,?] y) <float[2,2] w = {1,2,3,4}> { y = MatMul(x, w) }")


def custom():
    return parse("(float[N,3] x) => (float[?,?] y) { a = acme.Mine(x) y = Relu(a) }")


def with_weights(name):
    """A model of the corpus, with seeded noise in place of its absent weights."""
    model = onnx.load(MODELS / f"{name}.onnx", load_external_data=False)
    noise = np.random.default_rng(0)
    for tensor in model.graph.initializer:
        if tensor.external_data:
            values = noise.normal(0, 1 / math.sqrt(max(tensor.dims)), tensor.dims).astype("f")
            tensor.CopyFrom(onnx.numpy_helper.from_array(values, tensor.name))
    return model


def run(model, **feeds):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    source = model.SerializeToString() if isinstance(model, onnx.ModelProto) else model
    return onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"]).run(None, feeds)


def dims(value):
    return [dim.dim_param or dim.dim_value for dim in value.type.tensor_type.shape.dim]


def cli(*arguments):
    return subprocess.run(["dimscope-cli", *arguments], capture_output=True, text=True)


class Case(unittest.TestCase):
    def setUp(self):
        self.enterContext(contextlib.chdir(self.enterContext(tempfile.TemporaryDirectory())))
        self.enterContext(warnings.catch_warnings())
        warnings.simplefilter("ignore", dimscope.ExportWarning)

    def expect_files(self, *names):
        self.assertEqual(sorted(path.name for path in pathlib.Path().iterdir()), sorted(names))
