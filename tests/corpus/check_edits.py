"""Checks what dimscope-cli reports and writes for the cases of edits/, and reports in TAP."""

import argparse
import json
import multiprocessing
import pathlib
import signal
import subprocess
import sys
import tempfile

import numpy as np
import onnx
import onnxruntime

HERE = pathlib.Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "differential"))
from formula import Scope  # noqa: E402

SECONDS_PER_CASE = 30  # of processor time, since ONNX Runtime can hang on sizes that it does not expect
TOLERANCE = 1e-4


def shape_of(given):
    return list(np.shape(given["values"])) if isinstance(given, dict) else given


def make_feeds(path, run):
    noise = np.random.default_rng(0)
    types = {value.name: value.type.tensor_type.elem_type for value in onnx.load(path).graph.input}
    feeds = {}
    for name, given in run.items():
        dtype = onnx.helper.tensor_dtype_to_np_dtype(types[name])
        if isinstance(given, dict):
            values = given["values"]
        else:
            values = noise.standard_normal(given) if dtype.kind == "f" else noise.integers(0, 100, given)
        feeds[name] = np.array(values, dtype)
    return feeds


def run_model(path, feeds):
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = 1
    session = onnxruntime.InferenceSession(path, options, providers=["CPUExecutionProvider"])
    names = [output.name for output in session.get_outputs()]
    return dict(zip(names, session.run(None, feeds), strict=True))


def run_stacked(path, feeds):
    """Runs one batch of the model's own size after another, and joins the results."""
    first = onnx.load(path).graph.input[0]
    size = first.type.tensor_type.shape.dim[0].dim_value
    parts = [
        run_model(path, {name: array[start : start + size] for name, array in feeds.items()})
        for start in range(0, len(feeds[first.name]), size)
    ]
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


class Case:
    def __init__(self, cli, path, folder):
        self.cli, self.model, self.out = cli, path.with_suffix(".onnx"), pathlib.Path(folder, "out.onnx")
        self.wanted = json.loads(path.read_text())
        self.report = None

    def infer(self, *flags):
        command = [self.cli, "infer", self.model, *self.wanted["args"], *flags, "--json", "-o", self.out]
        return subprocess.run(command, capture_output=True, text=True)

    def evaluate(self, formula, run):
        """With the names that the export gives its input dims."""
        sizes = {}
        for value in onnx.load(self.out).graph.input:
            given = shape_of(run.get(value.name, []))
            for dim, size in zip(value.type.tensor_type.shape.dim, given, strict=False):
                if name := dim.dim_param:
                    assert sizes.setdefault(name, size) == size, f"at {run}, {name} stands for two sizes"
        return Scope(sizes, self.report["definitions"]).evaluate(str(formula))

    def run_reference(self, feeds):
        kind = self.wanted["equals"]
        if kind == "stacked":
            return run_stacked(self.model, feeds)
        return run_model(
            {"original": self.model, "right": self.model.with_suffix(".right.onnx")}[kind], feeds
        )

    def check_results(self):
        for run in self.wanted["runs"] if "equals" in self.wanted else []:
            feeds = make_feeds(self.model, run)
            actual = run_model(self.out, feeds)
            for name, right in self.run_reference(feeds).items():
                assert actual[name].shape == right.shape, f"at {run}, {name} has shape {actual[name].shape}"
                error = np.abs(actual[name].astype(float) - right).max(initial=0)
                assert error <= TOLERANCE * np.abs(right).max(initial=1), (
                    f"at {run}, {name} is off by {error}"
                )

    def check_shapes(self):
        claims = {tensor["name"]: tensor["shape"] for tensor in self.report["tensors"] if not tensor["graph"]}
        for name, shapes in self.wanted.get("shapes", {}).items():
            assert claims[name] is not None, f"{name} has no shape"
            for run, shape in zip(self.wanted["runs"], shapes, strict=True):
                sizes = [self.evaluate(dim, run) for dim in claims[name]]
                assert sizes == shape, f"at {run}, {name} is {shape}, but is reported as {claims[name]}"

    def check_requirements(self):
        conditions = [requirement["expression"] for requirement in self.report["requirements"]]
        for key, can_run in (("accepts", True), ("rejects", False)):
            for run in self.wanted.get(key, []):
                is_met = all(self.evaluate(condition, run) for condition in conditions)
                assert is_met == can_run, f"the requirements {conditions} are {is_met} at {run}"

    def check(self):
        done = self.infer()
        assert done.returncode == 0, f"exit {done.returncode}: {done.stderr}"
        self.report = json.loads(done.stdout)
        self.check_results()
        self.check_shapes()
        self.check_requirements()
        if self.wanted.get("checker"):
            onnx.checker.check_model(self.out, full_check=True)


def judge(cli, path, folder):
    signal.setitimer(signal.ITIMER_PROF, SECONDS_PER_CASE)
    case = Case(cli, path, folder)
    try:
        case.check()
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        if not (case.wanted.get("may_doubt") and case.infer("--strict").returncode == 1):
            sys.exit(f"{path.stem}: {type(error).__name__}: {error}")


def passes(cli, path):
    """In a process of its own, which the runtime may bring down."""
    with tempfile.TemporaryDirectory() as folder:
        process = multiprocessing.get_context("fork").Process(target=judge, args=(cli, path, folder))
        process.start()
        process.join()
    return process.exitcode == 0


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=HERE.parent.parent / "build/app/dimscope-cli", type=pathlib.Path)
    parser.add_argument("cases", nargs="?", default="*", metavar="GLOB")
    arguments = parser.parse_args()
    paths = sorted(HERE.glob(f"edits/{arguments.cases}.json"))
    if not paths:
        parser.error("no case matches")

    onnxruntime.set_default_logger_severity(4)
    print(f"1..{len(paths)}", flush=True)
    all_pass = True
    for number, path in enumerate(paths, 1):
        is_right = passes(arguments.cli.resolve(), path)
        print("ok" if is_right else "not ok", number, path.stem, flush=True)
        all_pass &= is_right
    return 0 if all_pass else 1


if __name__ == "__main__":
    sys.exit(main())
