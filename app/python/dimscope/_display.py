"""Shows an analysis in a notebook, or in the window."""

from __future__ import annotations

import html
import os
import shutil
import subprocess
import tempfile
import threading
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING

from . import _engine
from .errors import Error
from .findings import Tensor

if TYPE_CHECKING:
    from ._sources import Source
    from .analysis import Analysis

MOST_ROWS = 12


def as_html(text: str) -> str:
    visible = "".join(c if c.isprintable() else repr(c)[1:-1] for c in text)
    return html.escape(visible)


def describe_type(tensor: Tensor) -> str:
    dims = (
        "" if tensor.shape is None else f"[{', '.join('?' if d is None else str(d) for d in tensor.shape)}]"
    )
    return (tensor.type or "?") + dims


def format_rows(title: str, rows: Sequence[tuple[str, str]]) -> Iterable[str]:
    if len(rows) > MOST_ROWS:
        rows = [*rows[: MOST_ROWS - 1], ("…", f"and {len(rows) - MOST_ROWS + 1} more")]
    for index, row in enumerate(rows):
        cells = "".join(f'<td style="text-align:left"><code>{as_html(cell)}</code></td>' for cell in row)
        yield f'<tr><th style="text-align:left">{"" if index else title}</th>{cells}</tr>'


def format_table(analysis: Analysis, summary: str) -> str:
    inputs = sorted(analysis.inputs, key=lambda tensor: tensor.role != "input")
    rows = [
        *format_rows("Inputs", [(tensor.name, describe_type(tensor)) for tensor in inputs]),
        *format_rows("Outputs", [(tensor.name, describe_type(tensor)) for tensor in analysis.outputs]),
        *format_rows("Requirements", [(each.expression, each.node) for each in analysis.requirements]),
        *format_rows(
            "Problems", [(each.severity, each.message.split("\n")[0]) for each in analysis.problems]
        ),
    ]
    # The classes keep a notebook from reading the dollar signs in names as mathematics.
    return (
        f'<table class="tex2jax_ignore mathjax_ignore"><caption>{as_html(summary)}</caption>'
        f"{''.join(rows)}</table>"
    )


def open_window(source: Source, edits: _engine.Edits) -> subprocess.Popen[bytes]:
    program = shutil.which("dimscope")
    if program is None:
        raise Error("The window is not installed: there is no program “dimscope” on the PATH.")
    if not (os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")):
        raise Error("There is no display to open a window on.")

    # The window inherits open files that have no name, so it may outlive this process and leaves nothing.
    with tempfile.TemporaryDirectory() as folder, tempfile.TemporaryFile() as model:
        path = os.path.join(folder, "edits")
        _engine.save_edits(edits, os.fsencode(path))
        model.write(source.data)
        model.seek(0)
        with open(path, "rb") as file:
            command = [program, "--edits", f"/dev/fd/{file.fileno()}", source.path or "-"]
            window = subprocess.Popen(command, stdin=model, pass_fds=[file.fileno()], start_new_session=True)
    threading.Thread(target=window.wait, daemon=True).start()
    return window
