"""The check of --simplify: dynamic at many sizes, and pinned."""

import functools
import json
import random

import onnx
from corpus import Failure, expect_same, find_difference, is_valid, list_inputs, load, open_session, pin

N_SIZES = 20
N_TRIES = 400
FEW, MANY = 8, 40  # any symbol may go this far, whatever was recorded: in a large model, and in a small one
SMALL_MODEL = 100  # nodes


def propose_sizes(bindings, limit):
    """The recorded sizes, each symbol at 0 and 1, and others, of which some keep the symbols' sums."""
    rng, first = random.Random(0), bindings[0]
    yield from bindings
    yield from (first | {name: size} for name in first for size in (0, 1))
    for _ in range(N_TRIES):
        a, b, c = rng.choices(bindings, k=3)
        step = rng.randint(-2, 2)
        name = rng.choice(sorted(first))
        yield {name: abs(a[name] + step * (b[name] - c[name])) for name in first}
        yield a | {name: rng.randint(1, limit[name])}
        yield a | dict.fromkeys(rng.sample(sorted(first), min(2, len(first))), rng.randint(1, FEW))


def run_original(subject, original):
    """Yields sizes, feeds and outputs. Some kernels crash on sizes that break a requirement."""
    conditions = json.loads(subject.infer(subject.path, "--json").stdout)["requirements"]
    least = MANY if len(subject.model.graph.node) < SMALL_MODEL else FEW
    limit = {
        name: max(least, *(binding[name] for binding in subject.bindings)) for name in subject.bindings[0]
    }
    seen, count = [], 0
    for binding in propose_sizes(subject.bindings, limit) if limit else [{}]:
        if binding in seen or count == N_SIZES or any(binding[name] > limit[name] for name in limit):
            continue
        seen.append(binding)
        if conditions and subject.infer(subject.path, *pin(binding)).returncode != 0:
            continue
        try:
            feeds = subject.make_feeds(binding)
            outputs = original.run(None, feeds)
        except Exception:  # ONNX Runtime's errors share no narrower base
            continue
        if not find_difference(outputs, outputs):
            count += 1
            yield binding, feeds, outputs


def try_simplified(subject, runs, flags):
    simplified = subject.export(subject.path, "simplified", "--simplify", *flags)
    model = load(simplified)
    if load(subject.export(simplified, "again", "--simplify")).graph != model.graph:
        raise Failure("a second run changes the graph")
    for ends in (list_inputs, lambda each: each.graph.output):
        if [value.name for value in ends(model)] != [value.name for value in ends(subject.model)]:
            raise Failure("its inputs or outputs have other names")
    if is_valid(subject.export(subject.path, "plain", *flags)):
        onnx.checker.check_model(simplified, full_check=True)
    session, optimized, count = open_session(simplified), open_session(simplified, optimize=True), 0
    for binding, feeds, expected in runs:
        expect_same(session.run(None, feeds), expected, binding)
        if 0 not in binding.values():  # on which ONNX Runtime's fused kernels fail
            expect_same(optimized.run(None, feeds), expected, f"{binding}, with optimisations,")
        count += 1
    if count == 0:
        raise Failure("the original runs at no size")
    return f"equal: at {count} sizes" if count > 1 else "equal"


def check_simplified(subject, original):
    yield "", functools.partial(try_simplified, subject, run_original(subject, original), [])
    if first := subject.bindings[0]:
        feeds = subject.make_feeds(first)
        yield (
            "pinned",
            functools.partial(
                try_simplified, subject, [(first, feeds, original.run(None, feeds))], pin(first)
            ),
        )
