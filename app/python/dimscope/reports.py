"""The results of the commands besides infer, as plain immutable values that print as their reports."""

from __future__ import annotations

import shlex
from dataclasses import dataclass, field
from typing import Literal, Union

Amount = Union[int, str, None]
"""A number, a formula where sizes are open, or None if it is too large."""

Outcome = Literal["passed", "failed", "unproved"]
ProfileFormat = Literal["trtexec", "polygraphy", "ort"]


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


@dataclass(frozen=True)
class OperatorCost:
    """The total of all the nodes of one operator."""

    op: str
    count: int
    macs: Amount
    parameters: Amount
    weight_bytes: Amount
    output_bytes: Amount


@dataclass(frozen=True, repr=False)
class Cost(Report):
    """What a model weighs, computes and keeps in memory."""

    parameters: Amount
    weight_bytes: Amount
    macs: Amount
    """The multiply-adds of products and convolutions."""
    peak_bytes: Amount
    """The most bytes of computed tensors that live at once."""
    at_least: tuple[str, ...]
    """Those of the four that leave out something unknown."""
    operators: tuple[OperatorCost, ...]
    peak_node: str | None
    """With `peak_tensors`, where the peak lies, if that does not move with any size."""
    peak_tensors: tuple[str, ...]
    uncounted: tuple[str, ...]
    """The nodes whose multiply-adds are not known."""
    definitions: dict[str, str]
    """The short names in the formulas, and what they stand for."""


@dataclass(frozen=True, repr=False)
class Profile(Report):
    """A TensorRT profile. Its `text` is a line to paste into a shell."""

    warnings: tuple[str, ...]
    """What may still fail, and what was left out."""

    @property
    def arguments(self) -> list[str]:
        """The words of the line, for `subprocess`."""
        return shlex.split(self.text)

    @property
    def options(self) -> dict[str, str]:
        """The words that have the form KEY=VALUE. For the format "ort", these are the provider's options."""
        return dict(word.split("=", 1) for word in self.arguments if "=" in word)


@dataclass(frozen=True)
class Reading:
    """How one tensor compares with the other model's, or with what was claimed of it."""

    tensor: str
    node: str
    absolute_error: float | None
    relative_error: float | None
    cosine: float | None
    message: str | None
    """How it differs, or None if it is within the tolerance."""
    other_tensor: str = field(repr=False)
    other_node: str = field(repr=False)


@dataclass(frozen=True)
class Run:
    """One run in ONNX Runtime."""

    sizes: dict[str, int]
    optimized: bool
    outcome: Outcome
    message: str
    outputs: tuple[Reading, ...] = field(repr=False)


@dataclass(frozen=True)
class Observation:
    """A type that fits all the runs of a tensor that inference lost. It is not proved."""

    tensor: str
    declare: str
    """The text for the keyword `declare`."""


@dataclass(frozen=True, repr=False)
class Verdict(Report):
    """What running showed. It is true only if all was judged, and held."""

    equal: bool
    outcome: Outcome
    message: str
    runs: tuple[Run, ...]
    first_difference: Reading | None
    notes: tuple[str, ...]
    """What was not checked, or weakens the proof."""
    observed: tuple[Observation, ...]

    def __bool__(self) -> bool:
        return self.equal
