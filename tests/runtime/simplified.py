"""The check of --simplify: dynamic at many sizes, and pinned."""

import functools
import random

import onnx
from corpus import (
    Failure,
    describe,
    expect_same,
    find_difference,
    is_valid,
    list_inputs,
    load,
    open_session,
    pin,
)

N_SIZES = 20
N_TRIES = 400
FEW, MANY = 8, 40  # any symbol may go this far, whatever was recorded: in a large model, and in a small one
SMALL_MODEL = 100  # nodes
NEVER_EMPTY = {"ml-pipeline"}  # ONNX Runtime aborts on it without a sample


def propose_sizes(bindings, limit):
    """The recorded sizes, each symbol at 1, and others, of which some keep the symbols' sums."""
    rng, first = random.Random(0), bindings[0]
    yield from bindings
    yield from (first | {name: 1} for name in first)
    for _ in range(N_TRIES):
        a, b, c = rng.choices(bindings, k=3)
        step = rng.randint(-2, 2)
        name = rng.choice(sorted(first))
        yield {name: abs(a[name] + step * (b[name] - c[name])) for name in first}
        yield a | {name: rng.randint(1, limit[name])}
        yield a | dict.fromkeys(rng.sample(sorted(first), min(2, len(first))), rng.randint(1, FEW))


def list_sizes(subject):
    """Some kernels crash on sizes that break a requirement."""
    least = MANY if len(subject.model.graph.node) < SMALL_MODEL else FEW
    limit = {
        name: max(least, *(binding[name] for binding in subject.bindings)) for name in subject.bindings[0]
    }
    seen, accepted = [], []
    for binding in propose_sizes(subject.bindings, limit) if limit else []:
        if binding in seen or len(accepted) == N_SIZES or any(binding[name] > limit[name] for name in limit):
            continue
        seen.append(binding)
        if 0 not in binding.values() and subject.accepts(binding):
            accepted.append(binding)
    return accepted


def compare_at_edges(subject, simplified):
    """Each symbol at 0 and 1. `verify` keeps to the formulas' assumptions, and simplifying must not."""
    first, count = subject.bindings[0], 0
    original, session = open_session(subject.path), open_session(simplified)
    for binding in (first | {name: size} for name in first for size in (0, 1)):
        if subject.name in NEVER_EMPTY or (0 not in binding.values() and subject.accepts(binding)):
            continue
        if subject.infer(subject.path, *pin(binding)).returncode != 0:
            continue
        feeds = subject.make_feeds(binding)
        try:
            expected = original.run(None, feeds)
        except Exception:  # ONNX Runtime's errors share no narrower base
            continue
        if not find_difference(expected, expected):
            expect_same(session.run(None, feeds), expected, binding)
            count += 1
    return count


def try_simplified(subject, is_pinned):
    flags = pin(subject.bindings[0]) if is_pinned else []
    simplified = subject.export(subject.path, "simplified", "--simplify", *flags)
    model = load(simplified)
    if load(subject.export(simplified, "again", "--simplify")).graph != model.graph:
        raise Failure("a second run changes the graph")
    for ends in (list_inputs, lambda each: each.graph.output):
        if [value.name for value in ends(model)] != [value.name for value in ends(subject.model)]:
            raise Failure("its inputs or outputs have other names")
    if is_valid(subject.export(subject.path, "plain", *flags)):
        onnx.checker.check_model(simplified, full_check=True)
    sizes = [] if is_pinned else [f"--at={describe(binding)}" for binding in list_sizes(subject)]
    runs = subject.verify("infer", subject.path, *flags, "--simplify", "--verify", *sizes, may_decline=True)
    if not sizes:
        return "equal"
    count = len({describe(run["sizes"]) for run in runs})
    return f"equal: at {count} sizes, and {compare_at_edges(subject, simplified)} at the edges"


def check_simplified(subject):
    subject.write_weights()
    yield "", functools.partial(try_simplified, subject, False)
    if subject.bindings[0]:
        yield "pinned", functools.partial(try_simplified, subject, True)
