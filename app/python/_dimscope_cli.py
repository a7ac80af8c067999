"""Starts the dimscope-cli that the wheel carries. It stands outside the package, so as not to import it."""

import os
import signal
import sys


def main() -> None:
    # Python ignores this signal, and a program that it becomes would inherit that.
    signal.signal(signal.SIGPIPE, signal.SIG_DFL)
    os.environ.setdefault("DIMSCOPE_PYTHON", sys.executable)
    os.execv(
        os.path.join(os.path.dirname(__file__), "dimscope/dimscope-cli"), ["dimscope-cli", *sys.argv[1:]]
    )
