"""The law of --dynamic on random graphs: pinned, folded and freed again, a graph gives the original's outputs
at other sizes, or warns, or is refused."""

import argparse
import collections
import contextlib
import functools
import json
import pathlib
import random
import re
import subprocess
import sys
import tempfile

HERE = pathlib.Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent / "differential"))

import numpy as np  # noqa: E402
import onnx  # noqa: E402
import onnxruntime  # noqa: E402
from case import Rejected, Session, uses, walk  # noqa: E402
from main import load_generators, try_all  # noqa: E402
from sketch import case_text  # noqa: E402
from trial import Outcome, build  # noqa: E402

N_SIZES = 6
RANDOM = ("Random", "Bernoulli", "Multinomial")


class Broken(Exception):
    """The law does not hold."""


def list_symbols(case):
    return sorted({dim for source in case.inputs.values() for dim in source.dims if isinstance(dim, str)})


def list_shape_tensors(case):
    """The tensors that are computed from shapes and constants alone, which folding turns into constants."""
    constant, shaped = set(case.constants) | {""}, set()
    for node in walk(case.nodes):
        if node.op_type in ("Shape", "Size") or (
            set(node.input) & shaped and set(node.input) <= constant | shaped
        ):
            shaped.update(node.output)
        elif set(node.input) <= constant and not any(attribute.g.node for attribute in node.attribute):
            constant.update(node.output)
    return shaped - {""}


def leaves_no_trace(case, old, new):
    """Whether a number changes with the sizes although the static graph cannot show that: it is computed from
    them but equals none of them, or it was 1."""
    arrays = [
        name for name in old if isinstance(old[name], np.ndarray) and np.ndim(new[name]) == old[name].ndim
    ]
    shaped = list_shape_tensors(case)
    made = set(shaped)
    for node in case.nodes:
        made.update(node.output if uses([node]) & made else [])
    sizes = {
        pair for name in set(arrays) - made for pair in zip(old[name].shape, new[name].shape, strict=True)
    }
    readers = [node for node in walk(case.nodes) if not set(node.output) & shaped]
    for name in shaped & (uses(readers) | (set(old) - uses(case.nodes))):
        if name not in arrays:
            return True
        if old[name].shape == new[name].shape:
            changes = {(a, b) for a, b in zip(old[name].flat, new[name].flat, strict=True) if a != b}
        else:
            changes = {(a, b) for a, b in zip(old[name].shape, new[name].shape, strict=True) if a != b}
        if any(change not in sizes or change[0] < 2 for change in changes):
            return True
    return False


def meets_another_axis(case, old, new):
    """Whether a Pad or a Slice takes a number from a size, for an axis that does not change."""
    old, new = case.constants | old, case.constants | new
    for node in case.nodes:
        lists = {"Pad": node.input[1:2], "Slice": node.input[1:3]}.get(node.op_type, [])
        for name in lists:
            data = node.input[0]
            axes = list(old[node.input[3]] if any(node.input[3:4]) else range(old[data].ndim))
            for axis, before, after in zip(axes * 2, old[name], new[name], strict=False):
                if before != after and old[data].shape[axis] == new[data].shape[axis]:
                    return True
    return False


def swaps_equal_sizes(case, old, new):
    """Whether a Reshape that changed nothing at the old sizes puts the same dims in another order."""
    old, new = case.constants | old, case.constants | new
    for node in (node for node in case.nodes if node.op_type == "Reshape"):
        source, result = node.input[0], node.output[0]
        before, after = new[source].shape, new[result].shape
        if old[source].shape == old[result].shape and before != after and sorted(before) == sorted(after):
            return True
    return False


def stretches_a_one(case, sizes, names):
    """Whether an axis has become 1 at an Expand, the one other size at which its old target runs."""
    return any(sizes[name] == 1 for name in names) and any(node.op_type == "Expand" for node in case.nodes)


def reads_outside(case, values):
    """ONNX Runtime crops regions from an empty batch, and so gives whatever its memory holds."""
    crops = [node for node in case.nodes if node.op_type in ("CropAndResize", "MaxRoiPool", "RoiAlign")]
    return any((case.constants | values)[node.input[0]].size == 0 for node in crops)


def takes_for_batch(case, names, decisions):
    """Whether a number was changed on the strength of what docs/dynamic.md says is taken for granted."""
    firsts = {source.dims[0] for source in case.inputs.values() if source.dims} & set(names)
    return any(
        re.search(rf"\b{name}\b", decision["message"])
        and (case.sizes[name] == 1 or decision["id"].endswith((":sizes", ":shape")))
        for name in firsts
        for decision in decisions
    )


def is_same(actual, expected):
    if isinstance(expected, dict):
        return is_same(list(actual.values()), list(expected.values()))
    if isinstance(expected, list):
        return len(actual) == len(expected) and all(map(is_same, actual, expected))
    actual, expected = np.asarray(actual), np.asarray(expected)
    if actual.shape != expected.shape or expected.dtype.kind != "f":
        return np.array_equal(actual, expected)
    return np.allclose(actual, expected, 1e-4, 1e-5, equal_nan=True)


class Graph:
    """A case with its last tensors as outputs, in a scratch folder."""

    def __init__(self, cli, case, folder):
        self.cli, self.case, self.folder = cli, case, pathlib.Path(folder)
        self.outputs = [name for name in case.outputs() if name not in uses(case.nodes)]
        model = onnx.load_from_string(case.model())
        model.graph.ClearField("output")
        model.graph.output.extend(onnx.ValueInfoProto(name=name) for name in self.outputs)
        onnx.save(model, self.folder / "open")

    def infer(self, name, *flags):
        done = subprocess.run(
            [self.cli, "infer", name, *flags], cwd=self.folder, capture_output=True, text=True
        )
        if done.returncode not in (0, 1):
            raise Broken(f"exit status {done.returncode} for {flags}: {done.stderr}")
        return done

    def free(self, names):
        return [
            f"--dynamic={name}:{axis}={dim}"
            for name, source in self.case.inputs.items()
            for axis, dim in enumerate(source.dims)
            if dim in names
        ]

    def gives(self, name, values):
        options = onnxruntime.SessionOptions()
        options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_DISABLE_ALL
        options.intra_op_num_threads = 1
        options.enable_mem_pattern = False
        try:
            session = onnxruntime.InferenceSession(self.folder / name, options, enable_fallback=False)
            actual = session.run(self.outputs, {i.name: values[i.name] for i in session.get_inputs()})
        except Exception:  # ONNX Runtime's errors share no narrower base
            return False
        return is_same(actual, [values[name] for name in self.outputs])


def run_other_sizes(rng, session, names):
    sizes = session.case.sizes
    for seed in range(1, N_SIZES + 1):
        change = rng.choice(
            [lambda n: n + 1, lambda n: n + 2, lambda n: 2 * n, lambda n: 3 * n, lambda n: max(n - 1, 1)]
        )
        other = sizes | {name: change(sizes[name]) for name in names if seed % 2 or rng.random() < 0.6}
        try:
            if other != sizes:
                yield other, session.run(other, seed)
        except Rejected:
            pass


def pin(sizes, names):
    return [f"--set={name}={sizes[name]}" for name in names]


def choose_names(rng, case):
    """Symbols of one size mostly go together, since the graph may need that."""
    candidates = [name for name in list_symbols(case) if case.sizes[name] > 0]
    chosen = rng.sample(candidates, min(rng.randint(1, 3), len(candidates)))
    together = {case.sizes[name] for name in chosen if rng.random() < 0.7}
    return [name for name in candidates if name in chosen or case.sizes[name] in together]


def judge(graph, names, seed):
    """A word for the outcome, or None if the graph shows nothing."""
    case, session = graph.case, Session(graph.case)
    old, others = session.run(case.sizes, 0), list(run_other_sizes(random.Random(seed), session, names))
    if (
        not others
        or graph.infer("open", *pin(case.sizes, list_symbols(case)), "--fold", "-o", "static").returncode
    ):
        return None
    if reads_outside(case, old) or not graph.gives("static", old):
        return None

    done = graph.infer("static", *graph.free(names), "--json", "-o", "freed")
    if done.returncode == 1:
        return "refused"
    decisions = json.loads(done.stdout)["decisions"]
    warns = any(not decision["proved"] for decision in decisions)

    # Only a Squeeze that comes to keep an axis changes anything at the old sizes.
    if not graph.gives("freed", old) and not any(
        d["id"].endswith(":axes") and not d["proved"] for d in decisions
    ):
        raise Broken("it differs at the old sizes")
    differing = [(sizes, new) for sizes, new in others if not graph.gives("freed", new)]
    if warns or not differing:
        return ("different" if differing else "equal") + ", with a warning" * warns
    differing = [
        (sizes, new) for sizes, new in differing if graph.infer("freed", *pin(sizes, names)).returncode == 0
    ]
    if not differing:
        return "equal where its requirements hold"
    if takes_for_batch(case, names, decisions):
        return "different, where a first axis was taken for a batch"
    for sizes, new in differing:
        is_excused = (
            leaves_no_trace(case, old, new)
            or meets_another_axis(case, old, new)
            or swaps_equal_sizes(case, old, new)
            or stretches_a_one(case, sizes, names)
        )
        if not is_excused and graph.gives("open", new):
            raise Broken(f"it differs at {[(name, sizes[name]) for name in names]}, with no warning")
    return "different, with no trace on the axis"


def try_case(cli, case, names, seed):
    names = [name for name in names if name in list_symbols(case)]
    with tempfile.TemporaryDirectory() as folder, contextlib.suppress(Rejected):
        return judge(Graph(cli, case, folder), names, seed) if names else None
    return None


def shrink(cli, case, names, seed, broken):
    """Drop each node that the failure does not need."""
    for node in reversed(case.nodes):
        try:
            try_case(cli, case.without(node), names, seed)
        except Broken as again:
            case, broken = case.without(node), again
    sizes = {name: case.sizes[name] for name in list_symbols(case)}
    return f"{broken}\n{[name for name in names if name in sizes]} freed from {sizes}\n{case_text(case)}"


def try_seed(cli, generators, seed, least_size=0):
    if least_size:  # a second try after a crash, which would go the same way
        return Outcome(collections.Counter(["runtime crashes"]))
    rng = random.Random(seed)
    case = build(rng, generators, collections.Counter())
    if any(node.op_type.startswith(RANDOM) for node in walk(case.nodes)):
        return Outcome()
    names = choose_names(rng, case)
    try:
        word = try_case(cli, case, names, seed)
    except Broken as broken:
        return Outcome(collections.Counter(["graphs", "failures"]), shrink(cli, case, names, seed, broken))
    return Outcome(collections.Counter(["graphs", word] if word else []))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=HERE.parent.parent / "build/app/dimscope-cli", type=pathlib.Path)
    parser.add_argument("--seed", default=0, type=int, help="the first seed")
    parser.add_argument("--count", default=3000, type=int, help="how many graphs to judge")
    arguments = parser.parse_args()
    onnxruntime.set_default_logger_severity(4)

    # A seed is passed over if its graph runs at one size only.
    trial = functools.partial(try_seed, arguments.cli.resolve(), load_generators(["*"]))
    counts, failed = collections.Counter(), False
    with contextlib.suppress(KeyboardInterrupt):
        for seed, outcome in try_all(trial, range(arguments.seed, arguments.seed + 10 * arguments.count)):
            counts.update(outcome.counts)
            if outcome.failure:
                print(f"seed {seed}: {outcome.failure}\n", flush=True)
                failed = True
            if counts["graphs"] >= arguments.count:
                break
    print(*(f"{count:6} {word}" for word, count in counts.most_common()), f"up to seed {seed}", sep="\n")
    return failed or counts["graphs"] < arguments.count


if __name__ == "__main__":
    sys.exit(main())
