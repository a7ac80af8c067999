"""Grades the shapes that Dimscope and its peers write against real runs, and prints the table of scores."""

import argparse
import collections
import contextlib
import gzip
import json
import logging
import math
import operator
import pathlib
import subprocess
import sys
import tempfile
import warnings

import onnx
from onnxruntime.tools.symbolic_shape_infer import SymbolicShapeInference

HERE = pathlib.Path(__file__).resolve().parent
sys.path.append(str(HERE.parent / "differential"))
from formula import Scope  # noqa: E402
from suite import TESTS, OperatorTest  # noqa: E402

DEFINITION = "dimscope.define."
SYMPY_FUNCTIONS = {"Abs": abs, "Max": max, "Min": min, "Mod": operator.mod, "ceiling": math.ceil}
EXACT, OPEN, WRONG = range(3)

# `runs` holds the input dims of each run, and `tensors` is {name: [element type, shape in each run...]}.
Sample = collections.namedtuple("Sample", "model runs tensors")


def read_corpus(folder):
    for path in sorted(HERE.glob(f"{folder}/*.onnx")):
        truth = json.loads(gzip.decompress(path.with_suffix(".truth.json.gz").read_bytes()))
        model = onnx.load(path, load_external_data=False)
        if not truth.get("as_declared"):
            model.graph.ClearField("value_info")
            for output in model.graph.output:
                if output.type.HasField("tensor_type"):
                    output.type.tensor_type.ClearField("shape")
        yield Sample(model, truth["bindings"], truth["tensors"])


def read_operator_tests(symbolic):
    for folder in sorted(TESTS.iterdir()):
        test = OperatorTest(folder, symbolic)
        tensors = {
            name: [onnx.helper.np_dtype_to_tensor_dtype(value.dtype), value.shape]
            for name, value in test.outputs.items()
        }
        yield Sample(test.proto, [test.sizes], tensors)


SETS = {
    "models": lambda: read_corpus("models"),
    "cases": lambda: read_corpus("cases"),
    "static": lambda: read_operator_tests(symbolic=False),
    "symbolic": lambda: read_operator_tests(symbolic=True),
}


def stand_in_for_weights(model):
    """The corpus has no data files, and ONNX Runtime's script reads a few weights."""
    for tensor in model.graph.initializer:
        if entry := {item.key: item.value for item in tensor.external_data}:
            with open(entry["location"], "ab") as file:
                file.truncate(max(file.tell(), int(entry["offset"]) + int(entry["length"])))


def run_dimscope(model, cli):
    command = [cli, "infer", "-", "-o", "-"]
    return onnx.load_from_string(
        subprocess.run(command, input=model.SerializeToString(), capture_output=True, check=True).stdout
    )


def run_onnx(model, cli):
    return onnx.shape_inference.infer_shapes(model, data_prop=True)


def run_script(model, cli):
    with tempfile.TemporaryDirectory() as folder, contextlib.chdir(folder):
        stand_in_for_weights(model)
        return SymbolicShapeInference.infer_shapes(model, auto_merge=True) or onnx.ModelProto()


TOOLS = {"dimscope": run_dimscope, "onnx": run_onnx, "script": run_script}


class Run:
    """A name that does not follow from the input dims gets the size that it first has, and must keep it."""

    def __init__(self, sizes, definitions):
        # A short name may stand for an input dim whose own name is no identifier.
        aliases = {alias: sizes[text] for alias, text in definitions.items() if text in sizes}
        sizes = SYMPY_FUNCTIONS | sizes | aliases
        self.inputs, self.all = Scope(sizes, definitions), Scope(sizes, definitions)

    def grade(self, dim, size):
        if dim.HasField("dim_value") and dim.dim_value >= 0:
            return EXACT if dim.dim_value == size else WRONG
        if not (text := dim.dim_param):
            return OPEN
        for grade, scope in ((EXACT, self.inputs), (OPEN, self.all)):
            try:
                value = scope[text] if text in scope else scope.evaluate(text)
            except (NameError, SyntaxError, TypeError):
                continue
            except ZeroDivisionError:
                return WRONG
            return grade if value == size else WRONG
        self.all[text] = size
        return OPEN


def grade_tensor(claim, elem_type, shapes, runs):
    if claim.elem_type not in (0, elem_type):
        return WRONG
    if not claim.elem_type or not claim.HasField("shape"):
        return OPEN
    if any(len(shape) != len(claim.shape.dim) for shape in shapes):
        return WRONG
    grades = [
        run.grade(dim, size)
        for shape, run in zip(shapes, runs, strict=True)
        for dim, size in zip(claim.shape.dim, shape, strict=True)
    ]
    return max(grades, default=EXACT)


def grade(sample, tool, cli):
    try:
        model = tool(sample.model, cli)
    except Exception:  # a tool that gives up has claimed nothing
        model = onnx.ModelProto()
    claims = {value.name: value.type.tensor_type for value in (*model.graph.value_info, *model.graph.output)}
    entries = [entry for entry in model.metadata_props if entry.key.startswith(DEFINITION)]
    definitions = {entry.key.removeprefix(DEFINITION): entry.value for entry in entries}
    runs = [Run(sizes, definitions) for sizes in sample.runs]
    return [
        grade_tensor(claims.get(name, onnx.TypeProto.Tensor()), elem_type, shapes, runs)
        for name, (elem_type, *shapes) in sample.tensors.items()
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=HERE.parent.parent / "build/app/dimscope-cli", type=pathlib.Path)
    parser.add_argument("--tools", nargs="+", choices=TOOLS, default=TOOLS)
    parser.add_argument("--sets", nargs="+", choices=SETS, default=SETS)
    arguments = parser.parse_args()
    if not arguments.cli.is_file():
        parser.error(f"{arguments.cli} does not exist: build it first")

    logging.disable()
    warnings.simplefilter("ignore")
    sets = [list(SETS[name]()) for name in arguments.sets]
    print("|", *(f"| {name}" for name in arguments.sets), "|")
    print("| Tensors", *(f"| {sum(len(sample.tensors) for sample in samples):,}" for samples in sets), "|")
    is_wrong = False
    for name in arguments.tools:
        print("|", name, end=" ")
        for samples in sets:
            grades = [each for sample in samples for each in grade(sample, TOOLS[name], arguments.cli)]
            print(f"| {grades.count(EXACT) / len(grades):.1%} / {grades.count(WRONG):,}", end=" ", flush=True)
            is_wrong |= name == "dimscope" and WRONG in grades
        print("|")
    return 1 if is_wrong else 0


if __name__ == "__main__":
    sys.exit(main())
