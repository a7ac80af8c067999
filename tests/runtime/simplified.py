"""The check of --simplify: dynamic at many sizes, and pinned."""

import functools
import random

import onnx
from corpus import Failure, describe, is_valid, list_inputs, load, pin

N_SIZES = 20
N_TRIES = 400
FEW, MANY = 8, 40  # any symbol may go this far, whatever was recorded: in a large model, and in a small one
SMALL_MODEL = 100  # nodes
NEVER_EMPTY = {"ml-pipeline"}  # ONNX Runtime aborts on it without a sample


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
        if subject.accepts(binding) and (subject.name not in NEVER_EMPTY or 0 not in binding.values()):
            accepted.append(binding)
    return accepted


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
    return f"equal: at {len({describe(run['sizes']) for run in runs})} sizes" if sizes else "equal"


def check_simplified(subject):
    subject.write_weights(seeded=True)
    yield "", functools.partial(try_simplified, subject, False)
    if subject.bindings[0]:
        yield "pinned", functools.partial(try_simplified, subject, True)
