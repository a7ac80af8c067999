"""Holds what dimscope-cli reports of a graph against the runs that succeeded."""

import json
import re
import subprocess
import tempfile
from dataclasses import dataclass, replace

import numpy as np
import onnx
from formula import Scope
from onnx import TensorProto, helper


@dataclass(frozen=True)
class Run:
    sizes: dict
    seed: int
    values: dict


@dataclass(frozen=True)
class Refusal:
    """A run that ONNX Runtime refused."""

    sizes: dict
    message: str

    @property
    def operator(self):
        found = re.search(r"while running (\w+) node", self.message)
        return found[1] if found else "?"


class Fault(Exception):
    """Dimscope said something false."""

    def __init__(self, kind, detail):
        super().__init__(f"{kind}: {detail}")
        self.kind = kind


def analyze(cli, case, flags):
    with tempfile.NamedTemporaryFile(suffix=".onnx") as file:
        file.write(case.model())
        file.flush()
        try:
            command = [cli, "infer", file.name, "--json", *flags]
            done = subprocess.run(command, capture_output=True, text=True, timeout=10, check=False)
        except subprocess.TimeoutExpired:
            raise Fault("hang", "no answer in 10 s") from None
    if done.returncode not in (0, 1) or not done.stdout:
        raise Fault("crash", f"status {done.returncode}: {done.stderr}")
    return json.loads(done.stdout)


def value_or_none(scope, formula):
    try:
        return scope.evaluate(formula)
    except NameError:
        return None
    except ZeroDivisionError:
        return "a division by zero"


def check_type(claim, value):
    elem = TensorProto.DataType.Name(helper.np_dtype_to_tensor_dtype(value.dtype)).lower()
    if claim["type"] not in (None, "?", elem, f"optional({elem})"):
        raise Fault("false type", f"{claim['name']} is {elem}, not {claim['type']}")


def check_shape(claim, value, scope, run):
    def holds(dim, size):
        return dim is None or (dim if isinstance(dim, int) else value_or_none(scope, dim)) in (None, size)

    dims = claim["shape"]
    if dims is not None and (len(dims) != value.ndim or not all(map(holds, dims, value.shape))):
        raise Fault("false shape", f"{claim['name']} is {list(value.shape)} at {run.sizes}, not {dims}")


def bind_new_symbols(observed, scope):
    """A name that Dimscope made up takes the size at which it first appears."""
    for claim, value in observed:
        for dim, size in zip(claim["shape"] or (), value.shape, strict=False):
            if isinstance(dim, str) and dim.isidentifier() and dim not in scope.definitions:
                scope.setdefault(dim, size)


def check_run(report, run):
    """Return False if the run lies outside what Dimscope assumed."""
    claims = {tensor["name"]: tensor for tensor in report["tensors"] if not tensor["graph"]}
    observed = [(claims[name], value) for name, value in run.values.items() if isinstance(value, np.ndarray)]
    scope = Scope(run.sizes, report.get("definitions", {}))
    bind_new_symbols(observed, scope)
    if not all(value_or_none(scope, assumed["expression"]) == 1 for assumed in report["assumptions"]):
        return False

    for problem in report["problems"]:
        if problem["severity"] == "error":
            raise Fault("false error", f"it runs at {run.sizes}, yet {problem['message']}")
    for required in report["requirements"]:
        if value_or_none(scope, required["expression"]) not in (None, 1):
            raise Fault("false requirement", f"it runs at {run.sizes}, which breaks {required['expression']}")
    for claim, value in observed:
        check_type(claim, value)
        check_shape(claim, value, scope, run)
    return True


def foresees(report, refusal):
    """Whether the report tells that these sizes cannot run. Assumptions do not count."""
    scope = Scope(refusal.sizes, report.get("definitions", {}))
    return any(problem["severity"] == "error" for problem in report["problems"]) or any(
        value_or_none(scope, required["expression"]) not in (None, 1) for required in report["requirements"]
    )


def find_objection(model):
    try:
        onnx.checker.check_model(model, full_check=True)
    except (onnx.checker.ValidationError, onnx.shape_inference.InferenceError) as error:
        return error
    return None


def annotate_if_valid(case):
    """The case with the shapes that onnx gives it, or None unless it then passes the checker."""
    try:
        model = onnx.shape_inference.infer_shapes(onnx.load_from_string(case.model()), strict_mode=True)
    except onnx.shape_inference.InferenceError:
        return None
    return None if find_objection(model) else model


def is_onnx_at_fault(objection):
    """Told that a ConvTranspose's input is larger than its output_shape, onnx infers too few axes."""
    return re.search(r"\(op_type:ConvTranspose\b.*differ in rank", str(objection)) is not None


def was_invalid_already(model, objection):
    """Before opset 11 an If's branches must agree in shape. An export can show onnx that they do not."""
    is_old = any(not opset.domain and opset.version < 11 for opset in model.opset_import)
    return (
        is_old
        and re.search(r"\(op_type:If\b.*(Mismatch between number of|Can't merge)", str(objection)) is not None
    )


def has_empty_tensor(run):
    return any(getattr(value, "size", 1) == 0 for value in run.values.values())


def objects_to_empty_operand(objection, pinned):
    """ONNX Runtime overlooks the dims of one, against the specification. An export shows them to onnx."""
    is_empty = pinned and has_empty_tensor(pinned)
    return is_empty and re.search(r"\(op_type:(Concat|MatMul)\b", str(objection)) is not None


def check_export(cli, case, flags, pinned):
    """A model that passes onnx.checker, also at the sizes of the run `pinned`, must pass after export."""
    sizes = pinned.sizes if pinned else {}
    inputs = {
        name: replace(i, dims=tuple(sizes.get(d, d) for d in i.dims)) for name, i in case.inputs.items()
    }
    model = annotate_if_valid(case)
    if not model or not annotate_if_valid(replace(case, inputs=inputs)):
        return
    with tempfile.TemporaryDirectory() as folder:
        onnx.save(model, f"{folder}/in.onnx")
        command = [cli, "infer", f"{folder}/in.onnx", "-o", f"{folder}/out.onnx", *flags]
        if subprocess.run(command, capture_output=True, timeout=10, check=False).returncode != 0:
            return
        objection = find_objection(f"{folder}/out.onnx")
        is_excused = (
            is_onnx_at_fault(objection)
            or was_invalid_already(model, objection)
            or objects_to_empty_operand(objection, pinned)
        )
        if objection and not is_excused:
            raise Fault("export fails the checker", objection)


def check_known(report, case, runs):
    """A shape may be lost only if its rank varies, or a size hangs on the contents of an input."""
    if any(source.dtype != np.float32 for source in case.inputs.values()):
        return
    status = {tensor["name"]: tensor["status"] for tensor in report["tensors"] if not tensor["graph"]}
    for name in case.outputs():
        ranks = {getattr(run.values[name], "ndim", None) for run in runs}
        if len(ranks) > 1:
            return
        if ranks != {None} and runs and status[name] == "unknown":
            raise Fault("needless unknown", name)
