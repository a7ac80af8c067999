"""Inference, and all that can be done with its result."""

from __future__ import annotations

import functools
import json
import operator
import os
import typing
import warnings
from collections.abc import Iterator, Mapping
from typing import TYPE_CHECKING, Any, SupportsIndex

from . import _display, _engine
from ._calls import Path, build, encode_path, interruptibly, request
from ._edits import Edits, spell_edits
from ._sizes import Range, RunOptions, Sizes, run_settings, spell_range
from ._sources import SPILL_THRESHOLD, ModelLike, Source
from .errors import (
    EditError,
    ExportWarning,
    ModelError,
    RefusedError,
    RunError,
    UnknownTensorError,
    UnmetError,
)
from .findings import Condition, Decision, Edit, Level, Problem, Status, Symbol, Tensor
from .reports import Cost, Diff, Explanation, Profile, ProfileFormat, Step, Verdict

if TYPE_CHECKING:
    from typing_extensions import Unpack

    from ._sources import ModelProto


def infer(model: ModelLike, **edits: Unpack[Edits]) -> Analysis:
    """Infers every shape of a model: a path, bytes or an `onnx.ModelProto`, which is left as it is.

    A model that cannot run still gets an analysis, with problems of severity "error". The edits apply in
    the order in which they are written:

        set={"seq": 128, "unk__3": "batch"}     pin or rename symbols
        shape={"image": (1, 3, "H", "W")}       give inputs their shapes
        value={"use_cache": True}               turn small inputs into constants
        freeze_defaults=True                    treat inputs that have a default as constants
        dynamic={"image": {0: "batch"}}         free fixed input axes, and rewrite what baked them in
        decide={"/head/Div:B": "keep"}          settle decisions of `dynamic`
        name={"boxes": {0: "count"}}            name axes of any tensor
        declare={"y": ("float", ["batch", 4])}  state types that no rule can know
        assume="total == past + seq"            state facts about the symbols
        from_="hidden", to=["logits"]           cut the model
        add_output="hidden"                     make tensors outputs as well
        rename={"input.1": "image"}             rename tensors
        bypass="/Dropout"                       remove nodes that keep their input's type and shape
        edits="npu.edits"                       replay a file from the window, or `Edit` objects

    Raises ModelError, EditError, RefusedError or FileError.
    """
    spelt = _engine.extend_edits(None, spell_edits(edits))
    return Analysis(Source(model), spelt)


def find_choice(keyword: str, word: str, choices: object) -> int:
    """The engine's number for a word of a Literal."""
    words = typing.get_args(choices)
    if word not in words:
        raise ValueError(f"{keyword} takes one of {', '.join(words)}, not {word!r}")
    return words.index(word)


def as_analysis(model: ModelLike | Analysis) -> Analysis:
    return model if isinstance(model, Analysis) else infer(model)


class Analysis(Mapping[str, Tensor]):
    """The result of `infer`: a mapping from names to tensors, which never changes.

    Printing it gives the command line's report.
    """

    def __init__(self, source: Source, edits: _engine.Edits) -> None:
        if not isinstance(source, Source):
            raise TypeError("an Analysis is made by dimscope.infer()")
        self._source, self._edits = source, edits
        self._handle = interruptibly(lambda cancellable: _engine.analyze(cancellable, source.model, edits))

    def edit(self, **edits: Unpack[Edits]) -> Analysis:
        """A new analysis, with further edits as `infer` takes them. The model is not read again."""
        return Analysis(self._source, _engine.extend_edits(self._edits, spell_edits(edits)))

    # Tensors.

    @functools.cached_property
    def _report(self) -> Mapping[str, Any]:
        report: Mapping[str, Any] = json.loads(self.to_json())
        return report

    @functools.cached_property
    def _records(self) -> Mapping[str, Mapping[str, Any]]:
        records: dict[str, Mapping[str, Any]] = {}
        for record in sorted(self._report["tensors"], key=lambda record: record["graph"] != ""):
            records.setdefault(record["name"], record)
        return records

    def __getitem__(self, name: str) -> Tensor:
        """The tensor of that name, in the main graph or else in another."""
        if name in self._records:
            return build(Tensor, self._records[name])
        if not isinstance(name, str) or not name.isprintable():
            raise UnknownTensorError(f"The model has no tensor {name!r}.")
        raise UnknownTensorError(self.explain(name).text)

    def __contains__(self, name: object) -> bool:
        return name in self._records

    def __iter__(self) -> Iterator[str]:
        return iter(self._records)

    def __len__(self) -> int:
        return len(self._records)

    @functools.cached_property
    def tensors(self) -> tuple[Tensor, ...]:
        """The tensors of all graphs, but for branches that never run. Names may repeat between graphs."""
        return tuple(build(Tensor, record) for record in self._report["tensors"])

    @property
    def inputs(self) -> tuple[Tensor, ...]:
        """The tensors that can be fed, in order."""
        return tuple(self[name] for name in self._report["inputs"])

    @property
    def outputs(self) -> tuple[Tensor, ...]:
        """The outputs, in order."""
        return tuple(self[name] for name in self._report["outputs"])

    # Findings.

    @property
    def summary(self) -> dict[Status, int]:
        """How many of `tensors` have each status."""
        return dict(self._report["summary"])

    @property
    def symbols(self) -> dict[str, Symbol]:
        """The input dims, pinned ones too, and then the sizes that arise inside the graph."""
        return {row[0]: Symbol(*row) for row in _engine.list_symbols(self._handle)}

    @property
    def problems(self) -> tuple[Problem, ...]:
        """One for each root cause, worst first."""
        return tuple(build(Problem, record) for record in self._report["problems"])

    @property
    def requirements(self) -> tuple[Condition, ...]:
        """What the input dims must satisfy for the model to run."""
        return tuple(build(Condition, record) for record in self._report["requirements"])

    @property
    def assumptions(self) -> tuple[Condition, ...]:
        """What the formulas take for granted beyond the requirements."""
        return tuple(build(Condition, record) for record in self._report["assumptions"])

    @property
    def definitions(self) -> dict[str, str]:
        """The short names in formulas, and what they stand for."""
        return dict(self._report["definitions"])

    @property
    def decisions(self) -> tuple[Decision, ...]:
        """What `dynamic` made of each constant that may have come from an old size."""
        return tuple(build(Decision, record) for record in self._report["decisions"])

    @property
    def rewrites(self) -> tuple[str, ...]:
        """A sentence for each change that the edits made to the graph."""
        return tuple(self._report["rewrites"])

    @property
    def edits(self) -> tuple[Edit, ...]:
        """The edits that were applied, in order."""
        return tuple(Edit(f"--{flag}", text or None) for flag, text in _engine.list_edits(self._edits))

    def explain(self, tensor: str | None = None) -> Explanation:
        """How each dim of a tensor arose or, without one, all the problems and conditions."""
        try:
            text, steps = _engine.explain(self._handle, tensor)
        except EditError as error:
            raise UnknownTensorError(str(error)) from None
        return Explanation(text, tuple(Step(None if step[0] < 0 else step[0], *step[1:]) for step in steps))

    def check(self, require: Level | None = None, strict: bool = False) -> None:
        """Raises RefusedError if the model cannot run.

        Raises UnmetError unless every tensor reaches the level `require`, or if there is a warning and
        `strict` is set. With "ranked" each has a type, a rank and a name or a number on each dim, as the
        TensorRT provider needs. With "symbolic" each dim follows from the input dims, and with "static"
        it is a number.
        """
        level = -1 if require is None else find_choice("require", require, Level)
        can_run, message = _engine.judge(self._handle, level, strict)
        if message:
            raise (UnmetError if can_run else RefusedError)(message.removeprefix("error: "))

    # Measuring and comparing.

    def cost(self, at: Sizes | None = None, /, **sizes: SupportsIndex) -> Cost:
        """Parameters, multiply-adds and memory: numbers at the given sizes, and formulas of the others.

        `cost(batch=8)` is `cost({"batch": 8})`. It takes no weights and no run.
        """
        pins = {name: operator.index(size) for name, size in {**(at or {}), **sizes}.items()}
        analysis = self.edit(set=pins) if pins else self
        analysis.check()
        return request(Cost, _engine.cost, analysis._handle)

    def profile(
        self,
        given: Mapping[str, Range] | None = None,
        /,
        *,
        format: ProfileFormat = "trtexec",
        **ranges: Range,
    ) -> Profile:
        """The flags that give TensorRT the least, the usual and the greatest shape of every input.

        Each input dim takes a size or three, as in `profile(batch=(1, 8, 32), seq=128)` or the same in a
        dict. Raises RefusedError if the model cannot run at one of the three points.
        """
        texts = tuple(spell_range(*item) for item in {**(given or {}), **ranges}.items())
        tool = find_choice("format", format, ProfileFormat)
        text, remarks = interruptibly(
            lambda cancellable: _engine.profile(cancellable, self._source.model, self._edits, texts, tool)
        )
        return Profile(text, tuple(remarks))

    def verify(self, other: ModelLike | Analysis | None = None, **options: Unpack[RunOptions]) -> Verdict:
        """Runs the model in ONNX Runtime to check every claimed shape or, with `other`, to compare the two.

            at={"batch": 2}         the sizes of a run, or a list of such; a few are chosen without it
            feed={"image": array}   real inputs, as arrays or .npy files, or the path of an .npz file
            random_weights=True     stand-ins for absent weights
            atol=1e-5, rtol=1e-4    the tolerances
            timeout=600             the seconds that a run may take, or 0 for any number

        The runtime works in a process of its own. Raises RunError if the model cannot be run.
        """
        others = [] if other is None else [as_analysis(other)._handle]
        with run_settings(options) as settings:
            return request(Verdict, _engine.verify, settings, self._handle, *others)

    def verify_export(
        self,
        fold: bool = False,
        simplify: bool = False,
        *,
        clear: bool = False,
        **options: Unpack[RunOptions],
    ) -> Verdict:
        """Runs what `save` would write beside the model as it was opened. The keywords are `verify`'s."""
        self.check()
        with run_settings(options) as settings:
            return request(Verdict, _engine.verify_export, settings, self._handle, (fold, simplify, clear))

    def diff(self, other: ModelLike | Analysis) -> Diff:
        """What differs in another model: nodes, attributes, weights, inputs and outputs. Nothing is run."""
        return request(Diff, _engine.diff, self._handle, as_analysis(other)._handle)

    # Writing.

    def save(
        self,
        path: Path,
        fold: bool = False,
        simplify: bool = False,
        *,
        clear: bool = False,
        require: Level | None = None,
        strict: bool = False,
        external_data: bool | str = False,
        size_threshold: int = SPILL_THRESHOLD,
        verify: bool = False,
        **options: Unpack[RunOptions],
    ) -> None:
        """Writes the edited model with its shapes, and its external data beside it, all or nothing.

        `fold` replaces constant shape arithmetic by its values, `simplify` also makes every other rewrite
        that keeps the results, and `clear` leaves out `value_info`. Nothing is written unless
        `check(require, strict)` passes and, with `verify`, `verify_export(fold, simplify, **options)` too.
        `external_data` moves the weights of at least `size_threshold` bytes to a file of that name or, if
        it is True, to `path` with ".data" added.
        """
        self.check(require, strict)
        if operator.index(size_threshold) < 0:
            raise ValueError("size_threshold cannot be negative")
        if clear and require is not None:
            warnings.warn("require judges the shapes that clear leaves out.", ExportWarning, stacklevel=2)

        if options and not verify:
            raise TypeError(f"unexpected keyword {next(iter(options))!r}; those of a run need verify=True")
        if verify and not (verdict := self.verify_export(fold, simplify, clear=clear, **options)):
            raise (UnmetError if verdict.outcome == "failed" else RunError)(verdict.message)

        target, flags = encode_path(path), (fold, simplify, clear)
        location, threshold = None, -1
        if external_data or self._source.is_spilled:
            default = f"{os.path.basename(os.fsdecode(path))}.data"
            location = default if isinstance(external_data, bool) else os.fspath(external_data)
            threshold = size_threshold
        for warning in interruptibly(
            lambda cancellable: _engine.export(cancellable, self._handle, flags, target, location, threshold)
        ):
            warnings.warn(warning, ExportWarning, stacklevel=2)

    def to_bytes(self, fold: bool = False, simplify: bool = False, *, clear: bool = False) -> bytes:
        """What `save` would write. Tensors in external data keep their references."""
        if self._source.is_spilled:
            raise ModelError("The model would pass 2 GiB. Use save() or to_proto() instead.")
        return self._export(fold, simplify, clear)

    def to_proto(
        self,
        fold: bool = False,
        simplify: bool = False,
        *,
        clear: bool = False,
        load_external_data: bool = False,
    ) -> ModelProto:
        """What `save` would write, as a new `onnx.ModelProto`.

        Tensors in external data keep their references, unless `load_external_data` is set and the model
        came from a path.
        """
        return self._source.parse(self._export(fold, simplify, clear), load_external_data)

    def _export(self, *flags: Unpack[_engine.ExportFlags]) -> bytes:
        self.check()
        return interruptibly(lambda cancellable: _engine.export_to_bytes(cancellable, self._handle, flags))

    def to_json(self) -> str:
        """The report of `dimscope-cli infer --json`."""
        return _engine.report_json(self._handle)

    def save_edits(self, path: Path) -> None:
        """Writes the edits to a file that the window, `--edits` and the keyword `edits` read."""
        _engine.save_edits(self._edits, encode_path(path))

    def extract(self, node: str, path: Path, *, anonymize: bool = False) -> tuple[str, ...]:
        """Writes a small model, without weights, that shows the same problem at a node.

        `anonymize` replaces every name. Returns a sentence for each thing that the file still holds.
        """
        return tuple(
            interruptibly(lambda _: _engine.extract(self._handle, node, encode_path(path), anonymize))
        )

    # Showing.

    def show(self, *, wait: bool = False) -> None:
        """Opens the window on the model, with its edits. Raises Error if the window is not installed."""
        window = _display.open_window(self._source, self._edits)
        if wait:
            window.wait()

    def __str__(self) -> str:
        return _engine.report_text(self._handle)

    def __repr__(self) -> str:
        origin = f" of {os.path.basename(self._source.path)!r}" if self._source.path else ""
        return f"<dimscope.Analysis{origin}: {_engine.summarize(self._handle)}>"

    def _repr_html_(self) -> str:
        return _display.format_table(self, _engine.summarize(self._handle))

    # Two analyses with the same shapes may still be of different models.
    __eq__ = object.__eq__
    __hash__ = object.__hash__

    def __copy__(self) -> Analysis:
        return self

    def __deepcopy__(self, memo: object) -> Analysis:
        return self
