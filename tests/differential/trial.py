"""One seed's work: build a graph, run it at several sizes, judge Dimscope, and shrink any failure."""

import collections
import pathlib
import random
from dataclasses import dataclass, field, replace

import numpy as np
from builder import SIZES, Builder
from case import Rejected, Session, TooLarge, walk
from judge import (
    Fault,
    Refusal,
    Run,
    analyze,
    check_export,
    check_known,
    check_run,
    foresees,
    has_empty_tensor,
)
from simplified import check_simplified, reduces_empty_tensor
from sketch import case_text

OPSETS = (7, 8, 9, 10, 11, 11, 12, 13, 13, 14, 15, 16, 17, 17, 18, 18, 19, 20, 21, 21, 22, 23, 23, 24, 24, 25)
N_TRIES = 24


@dataclass
class Outcome:
    counts: collections.Counter = field(default_factory=collections.Counter)
    failure: str | None = None
    unforeseen: str | None = None  # the first failing run that meets all requirements


@dataclass(frozen=True)
class View:
    """How a case is shown to Dimscope: as it is, with its symbols pinned, or with some shapes hidden."""

    pinned: Run | None = None
    hidden: dict = field(default_factory=dict)  # the dims that some inputs declare instead
    has_constants: bool = False  # in place of its inputs

    def shown(self, case):
        inputs = {name: replace(i, dims=self.hidden.get(name, i.dims)) for name, i in case.inputs.items()}
        return replace(case, inputs=inputs)

    def flags(self, case):
        return [f"--set={name}={self.pinned.sizes[name]}" for name in case.symbols()] if self.pinned else []


def build(rng, generators, counts):
    builder = Builder(rng, rng.choice(OPSETS), generators)
    for _ in range(rng.randint(1, 7)):
        if name := builder.grow():
            counts[f"generator {name}"] += 1
    return builder.case.without(None)


def vary(rng, sizes, least):
    """Change a few symbols. Those that were equal mostly stay so, since the graph may need it."""
    varied = dict(sizes)
    for symbol in rng.sample(sorted(sizes), min(len(sizes), rng.randint(1, 3))):
        old = sizes[symbol]
        new = rng.choice([rng.choice(SIZES), rng.randint(0, 1), old + 1, max(old - 1, 0), min(2 * old, 32)])
        together = rng.random() < 0.6
        varied |= {
            other: max(new, least) for other in sizes if other == symbol or (together and sizes[other] == old)
        }
    return varied


def run_all(case, attempts):
    """The runs and the refusals. `attempts` gives sizes and a seed for each, and may look at the runs."""
    session, runs, refusals = Session(case), [], []
    for sizes, seed in attempts(runs):
        try:
            runs.append(Run(sizes, seed, session.run(sizes, seed)))
        except TooLarge:
            pass
        except Rejected as rejection:
            refusals.append(Refusal(sizes, str(rejection)))
    return runs, refusals


def explore(rng, case, least):
    def attempts(runs):
        yield case.sizes, 0
        for seed in range(1, N_TRIES if runs else 0):
            yield vary(rng, rng.choice(runs).sizes, least), seed

    return run_all(case, attempts)


def hide_shapes(rng, case):
    def blur(dims):
        return None if rng.random() < 0.4 else tuple(None if rng.random() < 0.5 else dim for dim in dims)

    return {name: blur(source.dims) for name, source in case.inputs.items() if rng.random() < 0.5}


def joins_unlike_parts(case, run):
    """ONNX Runtime lets an empty part of a Concat differ from the others, against the specification."""
    values = case.constants | run.values

    def differ(node):
        if not all(name in values for name in node.input):  # in a subgraph
            return has_empty_tensor(run)
        attributes = {attribute.name: attribute.i for attribute in node.attribute}
        names = node.input[2::3] if node.op_type == "QLinearConcat" else node.input
        parts = values[names[0]] if node.op_type == "ConcatFromSequence" else [values[name] for name in names]
        joined = [] if attributes.get("new_axis") else attributes["axis"]
        return len({tuple(np.delete(part.shape, joined)) for part in parts}) > 1

    joiners = ("Concat", "ConcatFromSequence", "QLinearConcat")
    return any(differ(node) for node in walk(case.nodes) if node.op_type in joiners)


@dataclass(frozen=True)
class Judge:
    cli: pathlib.Path
    wants_all_known: bool
    checks_claims: bool = True

    def __call__(self, case, runs, view):
        """Return how many runs Dimscope's report was held to."""
        report = analyze(self.cli, view.shown(case), view.flags(case))
        if view.pinned:
            runs = [run for run in runs if run.sizes == view.pinned.sizes]
        lacks_ranks = view.hidden or any(tensor["shape"] is None for tensor in report["tensors"])
        if lacks_ranks or any(problem["severity"] == "error" for problem in report["problems"]):
            runs = [run for run in runs if not joins_unlike_parts(case, run)]
        if view.hidden:
            runs = [run for run in runs if not reduces_empty_tensor(case, run)]
        n_checked = sum(check_run(report, run) for run in runs)
        if self.wants_all_known and not view.hidden:
            check_known(report, case, runs)
        if not view.hidden:
            check_export(self.cli, case, view.flags(case), view.pinned)
        return n_checked

    def simplify(self, case, runs, view):
        """Return how many nodes --simplify removed."""
        runs = [run for run in runs if not joins_unlike_parts(case, run)]
        if view.pinned:
            runs = [run for run in runs if run.sizes == view.pinned.sizes]
        return check_simplified(self.cli, case, runs, view.flags(case), with_constants=view.has_constants)


def shrink(judge, case, runs, view, fault):
    """Drop each node that the fault does not need."""
    for node in reversed(case.nodes):
        smaller = case.without(node)
        try:
            if smaller.nodes:
                judge(smaller, run_all(smaller, lambda _: [(run.sizes, run.seed) for run in runs])[0], view)
        except Rejected:
            pass
        except Fault as again:
            if again.kind == fault.kind:
                case, fault = smaller, again
    return f"{fault}\n{case_text(view.shown(case))}\n{' '.join(view.flags(case))}".rstrip()


def count_refusals(judge, case, refusals, outcome):
    """Count the failing runs that the requirements let through. Contents cause some, and no size can tell."""
    report = analyze(judge.cli, case, []) if refusals else None
    outcome.counts["failing runs"] += len(refusals)
    for refusal in refusals:
        if foresees(report, refusal):
            continue
        kind = "with an empty input" if 0 in map(refusal.sizes.get, case.symbols()) else "with no empty input"
        outcome.counts.update(["of them meet all requirements", f"unforeseen {kind}: {refusal.operator}"])
        outcome.unforeseen = outcome.unforeseen or f"at {refusal.sizes}: {refusal.message}\n{case_text(case)}"


def try_seed(judge, generators, seed, least_size=0):
    rng, outcome = random.Random(seed), Outcome()
    case = build(rng, generators, outcome.counts)
    try:
        runs, refusals = explore(rng, case, least_size) if case.nodes else ([], [])
    except Rejected:
        return outcome
    if not runs:
        return outcome

    outcome.counts.update(graphs=1, nodes=len(case.nodes), runs=len(runs))
    views = (View(), View(pinned=rng.choice(runs)), View(hidden=hide_shapes(rng, case)))
    for view in views if judge.checks_claims else ():
        try:
            n_checked = judge(case, runs, view)
        except Fault as fault:
            outcome.failure = shrink(judge, case, runs, view, fault)
            break
        if view == View():
            outcome.counts["runs outside the assumptions"] += len(runs) - n_checked
            count_refusals(judge, case, refusals, outcome)
    for view in (View(), View(pinned=rng.choice(runs)), View(has_constants=True)):
        try:
            outcome.counts["nodes simplified away"] += (
                0 if outcome.failure else judge.simplify(case, runs, view)
            )
        except Fault as fault:
            outcome.failure = shrink(judge.simplify, case, runs, view, fault)
    return outcome
