"""Changes one node of a model at a time, and expects `verify` to name that node.

Whether a change alters an output is decided here, by running both models."""

import functools
import json
import random
import subprocess

import numpy as np
import onnx
from corpus import Failure, find_difference, open_original, open_session
from onnx import numpy_helper

MOST_TRIES = 40
OTHER_OPERATORS = {
    "Add": "Sub",
    "AveragePool": "LpPool",
    "Cos": "Sin",
    "Div": "Mul",
    "Erf": "Tanh",
    "GlobalAveragePool": "GlobalMaxPool",
    "Mul": "Add",
    "Neg": "Abs",
    "ReduceMean": "ReduceMax",
    "Relu": "Abs",
    "Sigmoid": "Tanh",
    "Sin": "Cos",
    "Softmax": "LogSoftmax",
    "Sqrt": "Abs",
    "Sub": "Add",
    "Tanh": "Sigmoid",
}


def change_operator(node, model, folder, rng):
    node.op_type = OTHER_OPERATORS[node.op_type]


def swap_inputs(node, model, folder, rng):
    node.input[-2], node.input[-1] = node.input[-1], node.input[-2]


def change_attribute(node, model, folder, rng):
    attribute = rng.choice(node.attribute)
    if attribute.ints:
        attribute.ints[:] = attribute.ints[1:] + attribute.ints[:1]
    elif attribute.HasField("t"):
        value = numpy_helper.to_array(attribute.t)
        attribute.t.CopyFrom(numpy_helper.from_array(np.asarray(value + 1, value.dtype)))
    elif attribute.HasField("f"):
        attribute.f += 0.1
    else:
        attribute.i -= 1


def nudge_weight(node, model, folder, rng):
    """By one percent, and for this node alone."""
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    index = rng.choice([i for i, name in enumerate(node.input) if name in weights])
    copy = onnx.TensorProto()
    copy.CopyFrom(weights[node.input[index]])
    value = numpy_helper.to_array(copy, str(folder))
    node.input[index] += ".nudged"
    model.graph.initializer.append(
        numpy_helper.from_array(np.asarray(value * 1.01, value.dtype), node.input[index])
    )


def list_candidates(model, change):
    weights = {tensor.name for tensor in model.graph.initializer}
    suits = {
        change_operator: lambda node: node.op_type in OTHER_OPERATORS,
        swap_inputs: lambda node: len(node.input) >= 2,
        change_attribute: lambda node: node.attribute,
        nudge_weight: lambda node: weights.intersection(node.input),
    }[change]
    return [node for node in model.graph.node if suits(node)]


def make_change(subject, feeds, expected, rng):
    """Writes a changed model that runs and gives other outputs. Gives its path, the change and the node."""
    path = subject.path.with_name("changed.onnx")
    change = None
    for _ in range(MOST_TRIES):
        model = onnx.ModelProto()
        model.CopyFrom(subject.model)
        del model.graph.value_info[:]
        if change is None or rng.random() < 0.2:
            change = rng.choice([change_operator, swap_inputs, change_attribute, nudge_weight])
        if not (candidates := list_candidates(model, change)):
            continue
        node = rng.choice(candidates)
        change(node, model, path.parent, rng)
        path.write_bytes(model.SerializeToString())
        try:
            if find_difference(open_session(path).run(None, feeds), expected):
                return path, change, node
        except Exception:  # ONNX Runtime's errors share no narrower base
            continue
    raise Failure("no change was found that alters an output")


def try_change(subject, feeds, expected, seed):
    path, change, node = make_change(subject, feeds, expected, random.Random(f"{subject.name} {seed}"))
    result = subprocess.run(
        [subject.cli, "verify", subject.path, path, "--json"], capture_output=True, text=True
    )
    what = f"{change.__name__} at {node.name}"
    if result.returncode != 1:
        raise Failure(f"{what} gives exit status {result.returncode}: {result.stderr.strip()}")
    if (found := json.loads(result.stdout)["first_difference"]["node"]) != node.name:
        raise Failure(f"{what} is blamed on {found}")
    return f"caught: {what}"


def check_changes(subject, count):
    feeds = subject.make_feeds(subject.bindings[0])
    expected = open_original(subject).run(None, feeds)
    for seed in range(count):
        yield str(seed), functools.partial(try_change, subject, feeds, expected, seed)
