"""What every call of the engine needs."""

from __future__ import annotations

import dataclasses
import functools
import json
import os
import re
import sys
import threading
from collections.abc import Callable, Mapping
from typing import Any, TypeVar, Union, cast

from . import _engine

T = TypeVar("T")
Path = Union[str, "os.PathLike[str]"]

SECONDS_TO_STOP = 2


def interruptibly(call: Callable[[_engine.Cancellable], T]) -> T:
    """Python handles signals only between its own steps, so the engine works on another thread."""
    cancellable = _engine.new_cancellable()
    if threading.current_thread() is not threading.main_thread():
        return call(cancellable)

    results: list[T] = []
    errors: list[BaseException] = []
    done = threading.Event()

    def work() -> None:
        try:
            results.append(call(cancellable))
        except BaseException as error:
            errors.append(error)
        done.set()

    try:
        threading.Thread(target=work, name="dimscope", daemon=True).start()
        # The system may hand a signal to any thread, and then nothing wakes this one.
        while not done.wait(0.1):
            pass
    except BaseException:
        # Long enough to remove unfinished files. A read from a silent pipe is left behind.
        _engine.cancel(cancellable)
        done.wait(SECONDS_TO_STOP)
        raise
    if errors:
        raise errors.pop().with_traceback(None)
    return results[0]


def encode_path(path: Path) -> bytes:
    """To the library "-" is a standard stream, and to Python it is a file."""
    encoded = os.fsencode(path)
    return b"./-" if encoded == b"-" else encoded


@functools.cache
def find_fields(kind: type) -> dict[str, type | None]:
    """The fields of a dataclass, each with the dataclass of its module that its annotation names, if any."""
    scope = vars(sys.modules[kind.__module__])
    records = {name: value for name, value in scope.items() if hasattr(value, "__dataclass_fields__")}
    return {
        field.name: next(filter(None, map(records.get, re.findall(r"\w+", str(field.type)))), None)
        for field in dataclasses.fields(kind)
    }


def convert(value: Any, kind: type | None) -> Any:
    if isinstance(value, list):
        return tuple(convert(item, kind) for item in value)
    return build(kind, value) if kind is not None and value is not None else value


def build(kind: type[T], record: Mapping[str, Any]) -> T:
    """A dataclass from a JSON object, whose lists become tuples."""
    fields = find_fields(cast(type, kind))
    return kind(**{name: convert(record[name], fields[name]) for name in fields if name in record})


def request(kind: type[T], call: Callable[..., _engine.Reply], *arguments: object) -> T:
    """Runs a command of the engine, for a result that holds its report as `text`."""
    text, record = interruptibly(lambda cancellable: call(cancellable, *arguments))
    return build(kind, {**json.loads(record), "text": text})
