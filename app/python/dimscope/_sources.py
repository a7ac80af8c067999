"""Opens a model from a path, from bytes or from a ModelProto. Only the last needs onnx."""

from __future__ import annotations

import os
import shutil
import sys
import tempfile
import weakref
from typing import TYPE_CHECKING, Any, Union

from . import _engine
from ._calls import Path, encode_path, interruptibly

if TYPE_CHECKING:
    from onnx import ModelProto as ModelProto  # type: ignore[import-not-found, unused-ignore]

ModelLike = Union[Path, bytes, bytearray, memoryview, "ModelProto"]

LARGEST_MESSAGE = 2**31 - 1
SPILL_LOCATION = "dimscope-weights.data"
SPILL_THRESHOLD = 1024


def is_proto(model: object) -> bool:
    """Whoever has a ModelProto has imported onnx."""
    return isinstance(model, getattr(sys.modules.get("onnx"), "ModelProto", ()))


def serialize(model: ModelProto) -> bytes | None:
    """None if it is too large for protobuf."""
    try:
        data: bytes = model.SerializeToString()
    except Exception:  # which one depends on protobuf's version
        return None
    return data if len(data) <= LARGEST_MESSAGE else None


def copy_without(source: Any, target: Any, name: str) -> None:
    fields = {field.name: value for field, value in source.ListFields() if field.name != name}
    target.MergeFrom(type(source)(**fields))


def spill(model: ModelProto, folder: str) -> str:
    """Writes the model with its weights as external data, one at a time, and leaves it as it was."""
    light = type(model)()
    copy_without(model, light, "graph")
    copy_without(model.graph, light.graph, "initializer")
    with open(os.path.join(folder, SPILL_LOCATION), "wb") as file:
        for tensor in model.graph.initializer:
            copy, data = light.graph.initializer.add(), tensor.raw_data
            if len(data) < SPILL_THRESHOLD:
                copy.CopyFrom(tensor)
                continue
            copy_without(tensor, copy, "raw_data")
            copy.ClearField("external_data")
            copy.data_location = copy.EXTERNAL
            for key, value in (("location", SPILL_LOCATION), ("offset", file.tell()), ("length", len(data))):
                copy.external_data.add(key=key, value=str(value))
            file.write(data)
    path = os.path.join(folder, "model.onnx")
    with open(path, "wb") as file:
        file.write(light.SerializeToString())
    return path


class Source:
    """A loaded model, and where it came from: `path` or else `data`."""

    def __init__(self, model: ModelLike) -> None:
        self.path: str | None = None
        self.data = b""
        self.is_spilled = False
        if isinstance(model, (bytes, bytearray, memoryview)):
            self._read(bytes(model))
        elif isinstance(model, (str, os.PathLike)):
            self._open(model)
        elif not is_proto(model):
            raise TypeError(f"a model is a path, bytes or an onnx.ModelProto, not {type(model).__name__}")
        elif (data := serialize(model)) is not None:
            self._read(data)
        else:
            folder = tempfile.mkdtemp(prefix="dimscope-")
            weakref.finalize(self, shutil.rmtree, folder, ignore_errors=True)
            self._open(spill(model, folder))
            self.is_spilled = True

    def _read(self, data: bytes) -> None:
        self.data = data
        self.model = interruptibly(lambda _: _engine.read_model(data))

    def _open(self, path: Path) -> None:
        self.model = interruptibly(lambda cancellable: _engine.open_model(cancellable, encode_path(path)))
        self.path = os.path.abspath(os.fsdecode(path))

    def parse(self, data: bytes, load_external_data: bool) -> ModelProto:
        """Makes a ModelProto of an export of this model."""
        import onnx

        model: ModelProto = onnx.ModelProto.FromString(data)
        if self.is_spilled:
            self._take_back(model)
        elif load_external_data and self.path is not None:
            onnx.load_external_data_for_model(model, os.path.dirname(self.path))
        return model

    def _take_back(self, model: ModelProto) -> None:
        with open(os.path.join(os.path.dirname(self.path or ""), SPILL_LOCATION), "rb") as file:
            for tensor in model.graph.initializer:
                entries = {entry.key: entry.value for entry in tensor.external_data}
                if entries.get("location") == SPILL_LOCATION:
                    file.seek(int(entries["offset"]))
                    tensor.raw_data = file.read(int(entries["length"]))
                    tensor.ClearField("external_data")
                    tensor.ClearField("data_location")
