"""Holds what --simplify writes against the runs of the original."""

import json
import pathlib
import re
import subprocess
import tempfile
from dataclasses import replace

import numpy as np
import onnx
from case import Rejected, open_session, uses, walk
from judge import Fault, has_empty_tensor

RANDOM = (
    "Random",
    "Bernoulli",
    "Multinomial",
    "Dropout",
    "BiasDropout",
    "BitmaskDropout",
    "BitmaskBiasDropout",
)


def simplify(cli, source, target, flags):
    """The counts of nodes, or None if Dimscope says that the model cannot run."""
    command = [cli, "infer", source, "--simplify", "--json", "-o", target, *flags]
    try:
        done = subprocess.run(command, capture_output=True, text=True, timeout=10, check=False)
    except subprocess.TimeoutExpired:
        raise Fault("hang", "--simplify gives no answer in 10 s") from None
    if done.returncode not in (0, 1):
        raise Fault("crash", f"--simplify has status {done.returncode}: {done.stderr}")
    return json.loads(done.stdout).get("simplified")


def differs(actual, expected, by_shape_alone):
    if isinstance(expected, dict):
        return differs(list(actual.values()), list(expected.values()), by_shape_alone)
    if isinstance(expected, list):
        pairs = zip(actual, expected, strict=False)
        return len(actual) != len(expected) or any(differs(a, b, by_shape_alone) for a, b in pairs)
    if actual is None or expected is None:
        return actual is not expected
    actual, expected = np.asarray(actual), np.asarray(expected)
    if actual.shape != expected.shape or actual.dtype != expected.dtype:
        return True
    if by_shape_alone or expected.dtype.kind != "f":
        return not by_shape_alone and not np.array_equal(actual, expected)
    tolerance = 1e-2 if expected.dtype == np.float16 else 1e-4
    scale = max(np.abs(expected[np.isfinite(expected)]).max(initial=0), 1)
    return not np.allclose(actual, expected, rtol=0, atol=tolerance * float(scale), equal_nan=True)


def show(value):
    return f"{np.shape(value)} {np.ravel(value)[:8]}" if isinstance(value, np.ndarray) else str(value)[:80]


def reduces_empty_tensor(case, run):
    """ONNX Runtime then overlooks negative axes and a product's batch dims, against the specification."""
    return has_empty_tensor(run) and any(
        node.op_type.startswith(("Reduce", "Arg", "MatMul")) for node in walk(case.nodes)
    )


def pads_itself(node):
    """Where it works out its own padding, ONNX Runtime's ConvTranspose may read beyond its buffer."""
    return node.op_type == "ConvTranspose" and any(
        attribute.name in ("output_shape", "auto_pad") for attribute in node.attribute
    )


def is_unrepeatable(node):
    return node.op_type.startswith(RANDOM) or pads_itself(node)


def multiplies_empty_tensor(case, run):
    """ONNX Runtime may then leave the result as it found it in memory."""
    return has_empty_tensor(run) and any(
        re.search("MatMul|Gemm|Conv|GroupQueryAttention", node.op_type) for node in walk(case.nodes)
    )


def reads_beyond_signal(case, run):
    """ONNX Runtime's STFT takes steps of twice the length in a complex signal, and its DFT takes one of
    rank 2 for a batch, whatever the axis."""
    values = case.constants | run.values
    return any(
        (node.op_type == "STFT" and values[node.input[0]].shape[-1] == 2)
        or (node.op_type == "DFT" and values[node.input[0]].ndim == 2)
        for node in case.nodes
    )


def reflects_beyond_axis(case, run):
    """ONNX Runtime's Pad reads what lies there, if it is to reflect as many places as the axis has."""
    values = case.constants | run.values

    def overreaches(node):
        attributes = {a.name: onnx.helper.get_attribute_value(a) for a in node.attribute}
        if attributes.get("mode") != b"reflect":
            return False
        shape = values[node.input[0]].shape
        axes = values[node.input[3]] if any(node.input[3:]) else range(len(shape))
        pads = np.reshape(attributes["pads"] if "pads" in attributes else values[node.input[1]], (2, -1))
        return any(
            max(ends) > 0 and max(ends) >= shape[axis] + min(*ends, 0)
            for axis, ends in zip(axes, pads.T, strict=False)
        )

    return any(overreaches(node) for node in case.nodes if node.op_type == "Pad")


def compare(case, outputs, written, runs):
    is_random = any(map(is_unrepeatable, walk(case.nodes)))
    try:
        session = open_session(written)
    except Rejected as rejection:
        raise Fault("the simplified model does not load", rejection) from None
    for run in runs:
        feed = {name: run.values[name] for name in case.inputs}
        expected = [run.values[name] for name in outputs]
        try:
            actual = session.run(outputs, feed)
        except Exception as error:
            if not reduces_empty_tensor(case, run):
                raise Fault("the simplified model fails", f"at {run.sizes}: {error}") from None
            continue
        by_shape_alone = is_random or any(
            reads_stray_memory(case, run)
            for reads_stray_memory in (multiplies_empty_tensor, reads_beyond_signal, reflects_beyond_axis)
        )
        for name, one, other in zip(outputs, actual, expected, strict=True):
            if differs(one, other, by_shape_alone) and not reduces_empty_tensor(case, run):
                raise Fault(
                    "simplifying changes a result",
                    f"at {run.sizes}, {name} is {show(one)}, not {show(other)}",
                )


def survives_export(cli, case, outputs, runs, flags):
    """ONNX Runtime refuses or miscomputes some odd graphs as soon as it is told their shapes."""
    command = [cli, "infer", "-", "-o", "-", *flags]
    written = subprocess.run(command, input=case.model(outputs), capture_output=True, check=True).stdout
    try:
        compare(case, outputs, written, runs)
    except Fault:
        return False
    return True


def check_outputs(cli, case, outputs, runs, flags):
    """Return how many nodes went."""
    with tempfile.TemporaryDirectory() as folder:
        source, once, twice = (pathlib.Path(folder, name) for name in ("in.onnx", "once.onnx", "twice.onnx"))
        source.write_bytes(case.model(outputs))
        counts = simplify(cli, source, once, flags)
        if not counts:
            return 0
        try:
            compare(case, outputs, once.read_bytes(), runs)
        except Fault:
            if survives_export(cli, case, outputs, runs, flags):
                compare(case, outputs, once.read_bytes(), runs)  # a kernel that reads past its input varies
        if (
            counts["before"] != counts["after"]
            and simplify(cli, once, twice, [])
            and onnx.load(twice).graph.node != onnx.load(once).graph.node
        ):
            raise Fault("a second run changes the nodes", onnx.printer.to_text(onnx.load(once).graph))
    return counts["before"] - counts["after"]


def check_simplified(cli, case, runs, flags, with_constants):
    """With only its last tensors as outputs, or else with the first run's inputs as constants."""
    if not runs:
        return 0
    if with_constants:
        constants = case.constants | {name: runs[0].values[name] for name in case.inputs}
        folded = replace(case, inputs={}, constants=constants)
        try:
            open_session(folded.model())
        except Rejected:
            return 0
        return check_outputs(cli, folded, case.outputs(), runs[:1], [])
    read = uses(case.nodes)
    return check_outputs(cli, case, [name for name in case.outputs() if name not in read], runs, flags)
