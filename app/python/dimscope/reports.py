"""The results of the commands besides infer, as plain immutable values that print as their reports."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal


@dataclass(frozen=True)
class Step:
    """One link in the history of a dim."""

    axis: int | None
    """The axis of the explained tensor, or None if its rank is unknown."""
    depth: int
    """0 for an axis's first step, and one more than the step that it feeds for the others."""
    tensor: str
    """Where the step happens."""
    text: str


@dataclass(frozen=True, repr=False)
class Report:
    """A result that prints as the command line's report."""

    text: str

    def __repr__(self) -> str:
        return self.text


@dataclass(frozen=True, repr=False)
class Explanation(Report):
    """How each dim of a tensor arose, or all of a model's problems."""

    steps: tuple[Step, ...]


@dataclass(frozen=True)
class Change:
    """One cause of difference between two models. `node` and `tensor` are empty where they do not apply."""

    kind: Literal["added", "removed", "changed"]
    message: str
    node: str = field(repr=False)
    tensor: str = field(repr=False)
    repeats: int = field(repr=False)
    """In how many places the change stands."""
    nodes: tuple[str, ...] = field(repr=False)
    """With `tensors`, all that it concerns in the first model."""
    tensors: tuple[str, ...] = field(repr=False)
    other_nodes: tuple[str, ...] = field(repr=False)
    other_tensors: tuple[str, ...] = field(repr=False)


@dataclass(frozen=True, repr=False)
class Diff(Report):
    """What differs between two models. It is true if anything does."""

    changes: tuple[Change, ...]
    warnings: tuple[str, ...]
    """What could not be compared, such as absent weights."""
    notes: tuple[str, ...]
    """What differs without changing any result, such as the names of nodes."""

    def __bool__(self) -> bool:
        return bool(self.changes)
