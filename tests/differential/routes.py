"""routes.py PRINT-ROWS COUNT: holds the routes of the operators' rows against ONNX Runtime.

Each node of a generated graph is run alone. If its row says that an axis is kept, a change to one place along
that axis must change the output only at the same place of the axis that the route leads to.
"""

import collections
import contextlib
import functools
import pathlib
import random
import subprocess
import sys
import tempfile

import numpy as np
import onnxruntime
from case import Case, Input, Rejected, Session
from main import load_generators, try_all
from simplified import pads_itself
from trial import Outcome, build

# These choose one scale for the whole tensor, so places do touch each other, by rounding.
ROUNDS_TOGETHER = {"DynamicQuantizeLinear", "DynamicQuantizeMatMul", "DynamicQuantizeLSTM"}

# Its route takes the indices to come from a MaxPool, and the generator's do not.
TRUSTS_INDICES = {"MaxUnpool"}


def isolate(node, values, rng):
    """The node's inputs, with random numbers in place of weights that are all alike; or None."""
    inputs = {name: values[name] for name in node.input if name}
    if any(a.HasField("g") for a in node.attribute) or len(inputs) < sum(map(bool, node.input)):
        return None
    if not all(isinstance(value, np.ndarray) and value.size for value in inputs.values()):
        return None
    return {
        name: (rng.random(v.shape) + 0.25).astype(v.dtype) if v.dtype.kind == "f" and v.ndim > 1 else v
        for name, v in inputs.items()
    }


def list_routes(program, opset, isolated):
    with tempfile.TemporaryDirectory() as folder:
        paths = [pathlib.Path(folder, f"{number}.onnx") for number in range(len(isolated))]
        for path, (node, inputs) in zip(paths, isolated, strict=True):
            path.write_bytes(Case(opset, constants=inputs, nodes=[node]).model())
        lines = subprocess.run([program, *paths], check=True, capture_output=True, text=True).stdout
    routes = collections.defaultdict(list)
    for number, index, axis, kind, to in map(str.split, lines.splitlines()):
        routes[int(number)].append((int(index), int(axis), kind, int(to)))
    return routes


class Runner:
    def __init__(self, opset, node, inputs):
        declared = {name: Input(v.dtype, v.shape, None) for name, v in inputs.items()}
        self.session = Session(Case(opset, inputs=declared, nodes=[node])).session
        self.output = node.output[0]

    def __call__(self, inputs):
        try:
            return self.session.run([self.output], inputs)[0]
        except Exception as error:
            raise Rejected(error) from None


def differs(a, b):
    if a.dtype.kind == "f":
        return ~np.isclose(a, b, rtol=1e-3, atol=1e-5, equal_nan=True)
    return a != b


def judge(run, inputs, out, name, axis, kind, to):
    """A fault, True if the route was seen to hold, or None if the run tells nothing."""
    size = inputs[name].shape[axis]
    if not 0 <= to < out.ndim:
        return f"leads outside the output's shape {out.shape}"
    if kind == "merged":
        return out.shape[to] % size == 0 or f"is no factor of axis {to} of {out.shape}"
    if size == 1:
        return None

    # Another place's elements are as valid as its own, also if they are indices.
    changed = inputs[name].copy()
    changed.swapaxes(0, axis)[1] = changed.swapaxes(0, axis)[0]
    other = run(inputs | {name: changed})
    if other.shape != out.shape:
        return None
    # ONNX Runtime leaves a part of some outputs unwritten, which shows only once its memory is reused.
    if differs(out, run(inputs)).any():
        return None
    places = set(np.nonzero(differs(out, other))[to].tolist())
    return f"moves from place 1 to {sorted(places)} of axis {to}" if places - {1} else bool(places) or None


def check_node(opset, node, inputs, routes, outcome):
    run = Runner(opset, node, inputs)
    out = run(inputs)
    if not isinstance(out, np.ndarray) or not out.size or differs(out, run(inputs)).any():
        return
    for index, axis, kind, to in routes:
        verdict = None if kind == "other" else judge(run, inputs, out, node.input[index], axis, kind, to)
        if isinstance(verdict, str):
            shapes = {name: value.shape for name, value in inputs.items()}
            outcome.failure = f"opset {opset}: axis {axis} of input {index} {verdict}\n{node}{shapes}"
        elif verdict:
            outcome.counts[node.op_type] += 1


def try_seed(program, generators, seed, least_size=0):
    outcome, rng = Outcome(), np.random.default_rng(seed)
    case = build(random.Random(seed), generators, collections.Counter())
    try:
        values = case.constants | Session(case).run(case.sizes, 0)
    except Rejected:
        return outcome
    nodes = [n for n in case.nodes if n.output[0] and n.op_type not in ROUNDS_TOGETHER | TRUSTS_INDICES]
    isolated = [(node, inputs) for node in nodes if (inputs := isolate(node, values, rng))]
    isolated = [(node, inputs) for node, inputs in isolated if not pads_itself(node)]
    for number, routes in list_routes(program, case.opset, isolated).items() if isolated else []:
        with contextlib.suppress(Rejected):
            check_node(case.opset, *isolated[number], routes, outcome)
    return outcome


def main():
    onnxruntime.set_default_logger_severity(4)
    trial = functools.partial(try_seed, pathlib.Path(sys.argv[1]).resolve(), load_generators(["*"]))
    counts, n_failures = collections.Counter(), 0
    for seed, outcome in try_all(trial, range(int(sys.argv[2]))):
        counts.update(outcome.counts)
        if outcome.failure:
            print(f"seed {seed}: {outcome.failure}\n")
            n_failures += 1
    del counts["runtime crashes"]
    print(f"{counts.total()} routes of {len(counts)} operators held, and {n_failures} failed")
    return 1 if n_failures or not counts else 0


if __name__ == "__main__":
    sys.exit(main())
