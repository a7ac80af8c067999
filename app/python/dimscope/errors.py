"""The exceptions, whose texts are the command line's messages."""


class Error(Exception):
    """The base of all of Dimscope's exceptions."""


class ModelError(Error, ValueError):
    """The input is no ONNX model, is damaged, or is past a limit."""


class EditError(Error, ValueError):
    """An edit or a size is malformed, or names something that the model lacks."""


class RefusedError(Error):
    """The model cannot run with these edits or sizes."""


class UnmetError(Error):
    """The model falls short of what `require`, `strict` or `verify` asks."""


class RunError(Error):
    """A model could not be run or judged: there is no runtime, no weights, or the runtime failed."""


class UnknownTensorError(Error, KeyError):
    """The model has no tensor of that name."""

    def __str__(self) -> str:
        return Exception.__str__(self)


class FileError(Error, OSError):
    """A file cannot be read or written, or writing it would lose data."""


class MissingFileError(FileError, FileNotFoundError):
    """A file or a folder does not exist."""


class ExportWarning(UserWarning):
    """The model was written, with something to know, such as an absent data file."""
