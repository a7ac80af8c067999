"""Exports, folds, simplifies and changes the corpus, and has dimscope-cli verify the results."""

import argparse
import collections
import fnmatch
import functools
import os
import pathlib
import sys
import tempfile

from changes import check_changes
from checks import check_export, check_fold
from corpus import FOLDER, Subject
from simplified import check_simplified

CHECKS = {"export": check_export, "fold": check_fold, "simplify": check_simplified}


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=FOLDER.parent.parent / "build/app/dimscope-cli", type=pathlib.Path)
    parser.add_argument(
        "--check", action="append", choices=[*CHECKS, "change"], help="all but change by default"
    )
    parser.add_argument("--changes", type=int, default=10, help="for each model")
    parser.add_argument("models", nargs="*", default=["*"], metavar="GLOB", help="such as 'models/bert*'")
    return parser.parse_args()


def attempt(function):
    try:
        return function()
    except Exception as error:  # ONNX Runtime's errors share no narrower base
        return f"FAILED: {error}".strip()


def main():
    arguments = parse_arguments()
    checks = CHECKS | {"change": functools.partial(check_changes, count=arguments.changes)}
    os.environ["DIMSCOPE_PYTHON"] = sys.executable
    totals = collections.Counter()
    for source in sorted([*FOLDER.glob("cases/*.onnx"), *FOLDER.glob("models/*.onnx")]):
        if not any(fnmatch.fnmatch(f"{source.parent.name}/{source.stem}", glob) for glob in arguments.models):
            continue
        for check in arguments.check or CHECKS:
            with tempfile.TemporaryDirectory() as folder:
                for title, function in checks[check](Subject(source, arguments.cli, folder)):
                    outcome = attempt(function)
                    totals[check, outcome.partition(":")[0]] += 1
                    print(f"{check} {source.stem} {title}: {outcome}", flush=True)
    for (check, outcome), count in sorted(totals.items()):
        print(f"{count:5} {check}: {outcome}")
    return not totals or any(outcome == "FAILED" for _, outcome in totals)


if __name__ == "__main__":
    sys.exit(main())
