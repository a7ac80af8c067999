"""The checks of exports. Each yields (title, function), and the function gives a word or raises Failure.

dimscope-cli does the running and comparing. These add what it does not look at: the file itself."""

import functools

import onnx
from corpus import Failure, describe, is_valid, load, pin

# With one element, which is never 0, its output is always the same and so proves nothing.
CONSTANT_AT_FIRST = {"nonzero-named-output"}


def try_export(subject):
    exported = subject.export(subject.path, "exported")
    if subject.export(exported, "again").read_bytes() != exported.read_bytes():
        raise Failure("a second export changes the file")
    subject.verify("verify", subject.path)
    subject.verify("verify", subject.path, exported)
    return "equal"


def check_export(subject):
    yield "", functools.partial(try_export, subject)


def try_fold(subject, binding):
    static = subject.export_verified("static", *pin(binding), "--fold")
    if subject.infer(static, "--require=static").returncode != 0:
        return "equal, with sizes that depend on data"
    if any(node.op_type == "Shape" for node in load(static).graph.node):
        raise Failure("a Shape node is left")
    if is_valid(subject.path):
        onnx.checker.check_model(static, full_check=True)
    return "equal"


def check_fold(subject):
    subject.write_weights()  # which the checker wants to see
    for binding in subject.bindings[subject.name in CONSTANT_AT_FIRST :][:2]:
        yield describe(binding), functools.partial(try_fold, subject, binding)
