"""What an analysis finds, as plain immutable values."""

from __future__ import annotations

from dataclasses import dataclass, field
from typing import Literal, Union

Dim = Union[int, str, None]
"""A number, or a formula over the symbols. It is None where the elements of a sequence differ."""

Status = Literal["static", "symbolic", "data_dependent", "unknown", "conflict"]
Level = Literal["ranked", "symbolic", "static"]


@dataclass(frozen=True)
class Tensor:
    """What is known of one tensor."""

    name: str
    type: str | None
    """Such as "float" or "sequence(int64)", or None if unknown."""
    shape: tuple[Dim, ...] | None
    """None if the rank is unknown. Equal dims have equal text."""
    status: Status
    role: Literal["input", "default", "constant", "computed", "undefined"]
    """A default is an input that has an initializer."""
    graph: str = field(repr=False)
    """Empty for the main graph, or else a path such as "/decode/Loop/body"."""


@dataclass(frozen=True)
class Symbol:
    """A name for a size: an input dim, or one that arises inside the graph."""

    name: str
    status: Status
    """Static if an edit pinned it, and symbolic for the other input dims."""
    tensor: str
    """With `axis`, the first place that has it."""
    axis: int
    least: int
    most: int | None


@dataclass(frozen=True)
class Condition:
    """A requirement or an assumption."""

    expression: str
    """A Python expression over the symbols, such as "seq <= 512"."""
    node: str
    """The node that needs it. It is empty if an edit stated it."""

    def __str__(self) -> str:
        return self.expression


@dataclass(frozen=True)
class Edit:
    """One edit, as the command line spells it. The keyword `edits` takes a list of these."""

    flag: str
    """Such as "--set"."""
    argument: str | None = None
    complete: bool = field(default=True, repr=False)
    """False for a suggestion whose argument is only a pattern to correct."""


@dataclass(frozen=True)
class Problem:
    """One root cause. `node`, `op` and `tensor` are empty where they do not apply."""

    severity: Literal["error", "warning", "note"]
    """An error means that the model cannot run."""
    cause: str
    """A word to match on, such as "no_rule" or "conflict"."""
    node: str
    message: str
    op: str = field(repr=False)
    graph: str = field(repr=False)
    tensor: str = field(repr=False)
    affected: int = field(repr=False)
    """The number of tensors that it affects."""
    fix: Edit | None = field(repr=False)

    def __str__(self) -> str:
        return f"{self.severity}: {self.message}"


@dataclass(frozen=True)
class Decision:
    """What `dynamic` made of a constant that may have come from an old size."""

    id: str
    """The key for the keyword `decide`."""
    node: str
    choice: Literal["follow", "keep"]
    proved: bool
    message: str
