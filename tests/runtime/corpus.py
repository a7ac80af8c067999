"""A corpus model in a scratch folder, with stand-in weights, ready to be edited and run.

Running it here is for tests that need an opinion other than that of `dimscope-cli verify`."""

import contextlib
import functools
import gzip
import json
import math
import pathlib
import shutil
import subprocess
import sys

import numpy as np
import onnx
import onnxruntime as ort

sys.path.append(str(pathlib.Path(__file__).resolve().parent.parent / "differential"))
from formula import Scope

FOLDER = pathlib.Path(__file__).resolve().parent.parent / "corpus"
FEW_TOKENS = 8
GAINS = {"maskrcnn": 0.5}  # at 2, its residual sums grow until it finds no box, and then it cannot run

ort.set_default_logger_severity(4)


class Failure(Exception):
    """A check that the product did not pass."""


def load(path):
    return onnx.load(path, load_external_data=False)


def is_valid(path):
    try:
        onnx.checker.check_model(path, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError):
        return False
    return True


def list_inputs(model):
    constants = {tensor.name for tensor in model.graph.initializer}
    return [value for value in model.graph.input if value.name not in constants]


class Subject:
    def __init__(self, source, cli, folder):
        record = json.loads(gzip.decompress(source.with_suffix(".truth.json.gz").read_bytes()))
        self.name = source.stem
        self.bindings = record["bindings"]
        self.given = record.get("feeds", {})
        self.cli = cli
        self.path = pathlib.Path(shutil.copy(source, folder))
        self.model = load(source)

    def write_weights(self):
        """Noise at a scale that keeps a signal alive through many layers."""
        gain = GAINS.get(self.name, 2)
        rng = np.random.default_rng(0)
        for tensor in self.model.graph.initializer:
            place = {entry.key: entry.value for entry in tensor.external_data}
            if not place:
                continue
            path = self.path.with_name(place["location"])
            path.touch()
            with path.open("r+b") as file:
                file.seek(int(place["offset"]))
                fan_in = math.prod(tensor.dims[1:]) if len(tensor.dims) > 2 else tensor.dims[0]
                file.write(rng.normal(0, math.sqrt(gain / fan_in), tensor.dims).astype("<f4").tobytes())

    def make_feeds(self, binding, seed=0):
        rng = np.random.default_rng(seed)
        wanted = {value.name for value in list_inputs(self.model)} | set(self.given)
        feeds = {}
        for value in (value for value in self.model.graph.input if value.name in wanted):
            tensor = value.type.tensor_type
            dtype = onnx.helper.tensor_dtype_to_np_dtype(tensor.elem_type)
            shape = [binding[dim.dim_param] if dim.dim_param else dim.dim_value for dim in tensor.shape.dim]
            if value.name in self.given:
                data = self.given[value.name]
            elif "mask" in value.name:
                data = rng.random(shape) < 0.8
                data[..., :1] = True
            elif dtype.kind == "f":
                data = rng.standard_normal(shape)
            else:
                data = rng.integers(FEW_TOKENS, size=shape)
            feeds[value.name] = np.asarray(data, dtype)
        return feeds

    def infer(self, source, *flags):
        return subprocess.run([self.cli, "infer", source, *flags], capture_output=True, text=True)

    @functools.cached_property
    def report(self):
        return json.loads(self.infer(self.path, "--json").stdout)

    def accepts(self, binding):
        """Whether the sizes meet the requirements and the assumptions, as far as the inputs decide those."""
        scope = Scope(binding, self.report["definitions"])
        for condition in self.report["requirements"] + self.report["assumptions"]:
            with contextlib.suppress(NameError):
                if not scope.evaluate(condition["expression"]):
                    return False
        return True

    def export(self, source, name, *flags):
        output = self.path.with_name(name + ".out.onnx")
        result = self.infer(source, *flags, "-o", output)
        if result.returncode != 0:
            raise Failure(f"exit status {result.returncode}: {result.stderr.strip()}")
        return output

    def verify(self, *arguments, may_decline=False):
        """Gives the runs that passed. With `may_decline`, the original need not run at all the sizes."""
        result = subprocess.run(
            [self.cli, *arguments, "--random-weights", "--json"], capture_output=True, text=True
        )
        report = json.loads(result.stdout or "{}")
        report = report.get("verify", report)
        passed = [run for run in report.get("runs", []) if run["outcome"] == "passed"]
        if result.returncode != 0 and not (may_decline and passed and report["outcome"] == "unproved"):
            raise Failure(f"exit status {result.returncode}: {result.stderr.strip()}")
        return passed

    def export_verified(self, name, *flags):
        output = self.path.with_name(name + ".out.onnx")
        self.verify("infer", self.path, *flags, "--verify", "-o", output)
        return output

    def pin_and_fold(self, binding):
        return self.export(self.path, "static", *pin(binding), "--fold")


def pin(binding):
    return [f"--set={name}={size}" for name, size in binding.items()]


def describe(binding):
    return ",".join(f"{name}={size}" for name, size in binding.items())


def open_original(subject):
    subject.write_weights()
    return open_session(subject.path)


def open_session(path, optimize=False):
    options = ort.SessionOptions()
    options.intra_op_num_threads = 1
    if not optimize:
        options.graph_optimization_level = ort.GraphOptimizationLevel.ORT_DISABLE_ALL
    return ort.InferenceSession(path, options, providers=["CPUExecutionProvider"])


def find_difference(actual, expected):
    """None if two results agree, up to rounding against the largest element."""
    if isinstance(expected, dict):
        actual, expected = list(actual.values()), list(expected.values())
    if isinstance(expected, list):
        if len(actual) != len(expected):
            return f"{len(actual)} tensors, not {len(expected)}"
        return next(filter(None, map(find_difference, actual, expected)), None)
    actual, expected = np.asarray(actual), np.asarray(expected)
    if actual.shape != expected.shape:
        return f"the shape {actual.shape}, not {expected.shape}"
    if expected.dtype.kind != "f":
        return None if np.array_equal(actual, expected) else "other elements"
    if not np.isfinite(expected).all():
        return "nothing to compare with, since the original's output is not finite"
    error, scale = np.abs(actual - expected).max(initial=0), np.abs(expected).max(initial=0)
    return None if error <= 1e-4 * scale else f"an error of {error:.3g} in elements up to {scale:.3g}"


def expect_same(actual, expected, binding):
    if difference := find_difference(actual, expected):
        raise Failure(f"at {binding} it gives {difference}")
