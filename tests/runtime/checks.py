"""The checks. Each yields (title, function), and the function gives a word or raises Failure."""

import functools
import json

import numpy as np
import onnx
from corpus import Failure, expect_same, find_difference, is_valid, list_inputs, load, open_session, pin
from simplified import check_simplified

SAMPLES = 3
ZERO_WEIGHTS_ONLY = {"maskrcnn"}  # on noise, it may find no box and then cannot run

# ONNX Runtime 1.24 runs an L2 Normalizer in place once it knows the shapes, and then loses the signs.
MISCOMPUTED = {"ml-pipeline"}

# Folding leaves no trace of how these used the size, so the static file is also that of a model that does
# not depend on it. Only these may differ at other sizes with no warning.
UNTRACEABLE = {
    "if-squeeze-rank": {"T"},  # it chose the branch
    "loop-unroll-rank": {"N"},  # it is added to the elements
}


class Difference(Failure):
    """A freed model gives other outputs than the original, at a size that it was not pinned to."""


def try_export(subject):
    subject.write_weights(seeded=False)
    exported = subject.export(subject.path, "exported")
    if subject.export(exported, "again").read_bytes() != exported.read_bytes():
        raise Failure("a second export changes the file")
    session, original = open_session(exported, optimize=True), open_session(subject.path)
    for binding in subject.bindings:
        feeds = subject.make_feeds(binding)
        expected = original.run(None, feeds)
        if [np.shape(x) for x in session.run(None, feeds)] != [np.shape(x) for x in expected]:
            raise Failure(f"at {binding} its outputs have other shapes")
    return "ran"


def check_export(subject):
    yield "", functools.partial(try_export, subject)


def try_fold(subject, original, binding):
    static = subject.pin_and_fold(binding)
    feeds = subject.make_feeds(binding)
    expect_same(open_session(static).run(None, feeds), original.run(None, feeds), binding)
    open_session(static, optimize=True).run(None, feeds)
    if subject.infer(static, "--require=static").returncode != 0:
        return "equal, with sizes that depend on data"
    if any(node.op_type == "Shape" for node in load(static).graph.node):
        raise Failure("a Shape node is left")
    if is_valid(subject.path):
        onnx.checker.check_model(static, full_check=True)
    return "equal"


def open_original(subject):
    subject.write_weights(seeded=subject.name not in ZERO_WEIGHTS_ONLY)
    return open_session(subject.path)


def check_fold(subject):
    if subject.name in MISCOMPUTED:
        return
    original = open_original(subject)
    for binding in subject.bindings[:2]:
        yield describe(binding), functools.partial(try_fold, subject, original, binding)


def describe(binding):
    return ",".join(f"{name}={size}" for name, size in binding.items())


def find_warning(result):
    """The first warning of --dynamic in a run with --json, or None."""
    warnings = [
        problem for problem in json.loads(result.stdout)["problems"] if problem["cause"] == "old_size"
    ]
    return warnings[0]["message"].partition("\n")[0] if warnings else None


def try_static_batch(subject, original):
    (image,) = list_inputs(subject.model)
    freed = subject.export(subject.path, "freed", f"--dynamic={image.name}:0=batch", "--strict")
    samples = [subject.make_feeds({}, seed) for seed in range(SAMPLES)]
    singles = [original.run(None, feeds) for feeds in samples]
    if not find_difference(singles[0], singles[1]):
        raise Failure("the outputs do not tell samples apart")
    batch = {image.name: np.concatenate([feeds[image.name] for feeds in samples])}
    expected = [np.concatenate(outputs) for outputs in zip(*singles, strict=True)]
    for optimize in (False, True):
        expect_same(open_session(freed, optimize).run(None, batch), expected, {"batch": SAMPLES})
    return "equal"


def run_other_sizes(subject, original, start, names):
    """The original's runs with `names` as other recorded runs have them, where it accepts that."""
    others = [start | {name: other[name] for name in names} for other in subject.bindings]
    for binding in {describe(other): other for other in others}.values():
        if subject.infer(subject.path, *pin(binding)).returncode == 0:
            feeds = subject.make_feeds(binding)
            yield binding, feeds, original.run(None, feeds)


def try_freeing(subject, original, start, names):
    flags = [
        f"--dynamic={value.name}:{axis}={dim.dim_param}"
        for value in list_inputs(subject.model)
        for axis, dim in enumerate(value.type.tensor_type.shape.dim)
        if dim.dim_param in names
    ]
    freed = subject.path.with_name("freed.out.onnx")
    result = subject.infer(subject.pin_and_fold(start), *flags, "--json", "-o", freed)
    if result.returncode == 1 and "stands in the way" in result.stderr:
        if names == ["batch"]:
            raise Failure(f"every model's batch can be freed, and yet: {result.stderr.strip()}")
        return "refused: " + result.stderr.strip().partition("dynamic. ")[2]
    if result.returncode != 0:
        raise Failure(f"exit status {result.returncode}: {result.stderr.strip()}")

    warning = find_warning(result)
    if warning and names == ["batch"]:
        raise Failure(f"a batch needs no warning, and yet: {warning}")
    try:
        outcome = compare_freed(
            subject, freed, run_other_sizes(subject, original, start, names), start, names
        )
    except Difference as difference:
        if warning:
            return f"different, with a warning: {warning}"
        if UNTRACEABLE.get(subject.name, set()).isdisjoint(names):
            raise
        return f"different, and folding left no trace of the size: {difference}"
    return f"{outcome}, with a warning: {warning}" if warning else outcome


def compare_freed(subject, freed, runs, start, names):
    session, optimized, others = open_session(freed), open_session(freed, optimize=True), 0
    for binding, feeds, expected in runs:
        if binding != start and subject.infer(freed, *pin({n: binding[n] for n in names})).returncode == 1:
            continue
        actual = session.run(None, feeds)
        optimized.run(None, feeds)
        if binding == start:
            expect_same(actual, expected, binding)
        elif difference := find_difference(actual, expected):
            raise Difference(f"at {binding} it gives {difference}")
        others += binding != start
    return "equal" if others else "equal, but no other recorded size fits"


def check_dynamic(subject):
    if subject.name in MISCOMPUTED:
        return
    original = open_original(subject)
    if subject.bindings == [{}]:
        yield "batch", functools.partial(try_static_batch, subject, original)
        return
    for start in subject.bindings[:2]:
        for names in [[name] for name in start] + [list(start)] * (len(start) > 1):
            title = f"{','.join(names)} from {describe(start)}"
            yield title, functools.partial(try_freeing, subject, original, start, names)


def check_simplify(subject):
    if subject.name not in MISCOMPUTED:
        yield from check_simplified(subject, open_original(subject))


CHECKS = {"export": check_export, "fold": check_fold, "simplify": check_simplify, "dynamic": check_dynamic}
