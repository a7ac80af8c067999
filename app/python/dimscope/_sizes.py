"""Spells sizes, ranges and the settings of runs for the engine."""

from __future__ import annotations

import contextlib
import math
import operator
import os
import sys
import tempfile
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, SupportsIndex, TypedDict, Union

from . import _engine
from ._calls import Path, encode_path
from ._edits import as_list, spell_name

Sizes = Mapping[str, SupportsIndex]
Range = Union[SupportsIndex, str, Sequence[Any]]


class RunOptions(TypedDict, total=False):
    """The keywords of `Analysis.verify`."""

    at: Sizes | str | Iterable[Sizes | str] | None
    feed: Mapping[str, Any] | Path | None
    random_weights: bool
    atol: float | None
    rtol: float | None
    timeout: float | None


def spell_sizes(sizes: Any) -> str:
    if isinstance(sizes, str):
        return sizes
    if not isinstance(sizes, Mapping):
        raise TypeError(f"sizes are a dict of whole numbers, not {sizes!r}")
    return ",".join(f"{spell_name(name)}={operator.index(size)}" for name, size in sizes.items())


def spell_range(name: str, given: Any) -> bytes:
    """From 4, (1, 8, 32), or for an input that steers shapes ([64, 64], [256, 256], [512, 512])."""
    points = ("x".join(str(operator.index(size)) for size in as_list(point)) for point in as_list(given))
    return f"{spell_name(name)}={given if isinstance(given, str) else ':'.join(points)}".encode()


def read_amount(options: Mapping[str, Any], key: str) -> float:
    """-1 leaves it to the engine."""
    if options.get(key) is None:
        return -1
    if not 0 <= options[key] < math.inf:
        raise ValueError(f"{key} takes a number that is 0 or more, not {options[key]!r}")
    return float(options[key])


def spell_feeds(feed: Any, stack: contextlib.ExitStack) -> Iterator[bytes]:
    """The runtime works in another process, so arrays reach it as files."""
    for name, given in feed.items() if isinstance(feed, Mapping) else [("", feed)]:
        if not isinstance(given, (str, os.PathLike)):
            import numpy  # type: ignore[import-not-found, unused-ignore]

            path = os.path.join(
                stack.enter_context(tempfile.TemporaryDirectory(prefix="dimscope-")), "feed.npy"
            )
            numpy.save(path, given, allow_pickle=False)
            given = path
        yield str.encode(name)
        yield encode_path(given)


@contextlib.contextmanager
def run_settings(options: RunOptions) -> Iterator[_engine.RunSettings]:
    for keyword in options.keys() - RunOptions.__annotations__.keys():
        raise TypeError(f"unexpected keyword {keyword!r}")
    at, feed = options.get("at"), options.get("feed")
    with contextlib.ExitStack() as stack:
        yield (
            os.fsencode(os.environ.get("DIMSCOPE_PYTHON") or sys.executable),
            tuple(spell_sizes(sizes).encode() for sizes in ([] if at is None else as_list(at))),
            () if feed is None else tuple(spell_feeds(feed, stack)),
            bool(options.get("random_weights")),
            read_amount(options, "atol"),
            read_amount(options, "rtol"),
            read_amount(options, "timeout"),
        )
