"""The checks. Each yields (title, function), and the function gives a word or raises Failure."""

import functools

import numpy as np
import onnx
from corpus import Failure, expect_same, is_valid, load, open_session
from simplified import check_simplified

ZERO_WEIGHTS_ONLY = {"maskrcnn"}  # on noise, it may find no box and then cannot run

# ONNX Runtime 1.24 runs an L2 Normalizer in place once it knows the shapes, and then loses the signs.
MISCOMPUTED = {"ml-pipeline"}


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


def check_simplify(subject):
    if subject.name not in MISCOMPUTED:
        yield from check_simplified(subject, open_original(subject))


CHECKS = {"export": check_export, "fold": check_fold, "simplify": check_simplify}
