"""Pins, folds and frees each model of the corpus, one symbol at a time and all together, and compares it with
the original at its other recorded sizes."""

import argparse
import collections
import fnmatch
import functools
import json
import pathlib
import sys
import tempfile

sys.path.insert(0, str(pathlib.Path(__file__).resolve().parent.parent / "runtime"))

import numpy as np  # noqa: E402
from corpus import (  # noqa: E402
    FOLDER,
    Failure,
    Subject,
    describe,
    expect_same,
    find_difference,
    list_inputs,
    open_original,
    open_session,
    pin,
)

SAMPLES = 3

# Folding leaves no trace of how these used the size, so the static file is also that of a model that does
# not depend on it. Only these may differ at other sizes with no warning.
UNTRACEABLE = {
    "if-squeeze-rank": {"T"},  # it chose the branch
    "loop-unroll-rank": {"N"},  # it is added to the elements
    "pads-through-transpose": {"W"},  # it is padded to a least size that it had already
}


class Difference(Failure):
    """A freed model gives other outputs than the original, at a size that it was not pinned to."""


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
        try:
            actual = session.run(None, feeds)
            optimized.run(None, feeds)
        except Exception as error:  # ONNX Runtime's errors share no narrower base
            raise (Failure if binding == start else Difference)(f"at {binding}: {error}") from None
        if binding == start:
            expect_same(actual, expected, binding)
        elif difference := find_difference(actual, expected):
            raise Difference(f"at {binding} it gives {difference}")
        others += binding != start
    return "equal" if others else "equal, but no other recorded size fits"


def list_trials(subject):
    original = open_original(subject)
    if subject.bindings == [{}]:
        yield "batch", functools.partial(try_static_batch, subject, original)
        return
    for start in subject.bindings[:2]:
        for names in [[name] for name in start] + [list(start)] * (len(start) > 1):
            title = f"{','.join(names)} from {describe(start)}"
            yield title, functools.partial(try_freeing, subject, original, start, names)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=FOLDER.parent.parent / "build/app/dimscope-cli", type=pathlib.Path)
    parser.add_argument("--only", default="*", metavar="GLOB", help="trials, such as 'batch from*'")
    parser.add_argument("models", nargs="*", default=["*"], metavar="GLOB", help="such as 'models/bert*'")
    arguments = parser.parse_args()
    totals = collections.Counter()
    for source in sorted([*FOLDER.glob("cases/*.onnx"), *FOLDER.glob("models/*.onnx")]):
        if not any(fnmatch.fnmatch(f"{source.parent.name}/{source.stem}", glob) for glob in arguments.models):
            continue
        with tempfile.TemporaryDirectory() as folder:
            for title, function in list_trials(Subject(source, arguments.cli, folder)):
                if not fnmatch.fnmatch(title, arguments.only):
                    continue
                try:
                    outcome = function()
                except Exception as error:  # ONNX Runtime's errors share no narrower base
                    outcome = f"FAILED: {error}".strip()
                totals[outcome.partition(":")[0]] += 1
                print(f"{source.stem} {title}: {outcome}", flush=True)
    print(*(f"{count:5} {outcome}" for outcome, count in totals.most_common()), sep="\n")
    return not totals or "FAILED" in totals


if __name__ == "__main__":
    sys.exit(main())
