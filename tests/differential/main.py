"""Builds random graphs, runs them in ONNX Runtime, and fails on any false claim by dimscope-cli."""

import argparse
import collections
import contextlib
import ctypes
import fnmatch
import functools
import importlib
import multiprocessing
import os
import pathlib
import resource
import signal
import sys
import traceback

import onnxruntime
from builder import GENERATORS
from suite import grade_suite
from trial import Judge, Outcome, try_seed

HERE = pathlib.Path(__file__).resolve().parent
SEEDS_PER_PROCESS = 50
SECONDS_PER_SEED = 2  # of processor time, since ONNX Runtime also hangs
MEMORY_PER_SEED = 3 << 30
M_PERTURB = -6  # of glibc's mallopt()
TOTALS = (
    "graphs",
    "nodes",
    "runs",
    "runs outside the assumptions",
    "failing runs",
    "of them meet all requirements",
    "nodes simplified away",
    "runtime crashes",
    "failures",
)


def parse_arguments():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--cli", default=HERE.parent.parent / "build/app/dimscope-cli", type=pathlib.Path)
    parser.add_argument("--seed", default=0, type=int, help="the first seed")
    parser.add_argument("--count", default=1000, type=int, help="how many seeds to try, one graph each")
    parser.add_argument(
        "--only", nargs="+", default=["*"], metavar="GLOB", help="generators, such as 'nn.*pool*'"
    )
    parser.add_argument("--failures", default=1, type=int, help="stop after this many")
    parser.add_argument(
        "--unknowns", action="store_true", help="also show unknown shapes that may be knowable"
    )
    parser.add_argument(
        "--unforeseen", action="store_true", help="also show failing runs that meet all requirements"
    )
    parser.add_argument("--simplify", action="store_true", help="check nothing but --simplify")
    parser.add_argument("--verbose", action="store_true", help="count each generator's uses")
    parser.add_argument("--suite", action="store_true", help="grade ONNX's operator tests instead")
    arguments = parser.parse_args()
    if not arguments.cli.is_file():
        parser.error(f"{arguments.cli} does not exist: build it first")
    return arguments


def load_generators(patterns):
    for path in sorted(HERE.glob("families/*.py")):
        importlib.import_module(f"families.{path.stem}")
    return {
        name: entry for name, entry in GENERATORS.items() if any(fnmatch.fnmatch(name, p) for p in patterns)
    }


def work(pipe, trial, seeds):
    resource.setrlimit(resource.RLIMIT_AS, (MEMORY_PER_SEED, MEMORY_PER_SEED))
    ctypes.CDLL(None).mallopt(M_PERTURB, 255)  # so the outputs that a kernel never writes are zeros
    os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())
    for seed in seeds:
        signal.setitimer(signal.ITIMER_PROF, SECONDS_PER_SEED)
        try:
            pipe.send(trial(seed))
        except Exception:
            pipe.send(Outcome(failure=f"the tester failed\n{traceback.format_exc()}"))


def try_apart(trial, seeds):
    """In a process of their own, since ONNX Runtime crashes on some odd graphs. The list ends if it does."""
    context = multiprocessing.get_context("fork")
    receiver, sender = context.Pipe(duplex=False)
    process = context.Process(target=work, args=(sender, trial, seeds), daemon=True)
    process.start()
    sender.close()
    outcomes = []
    with contextlib.suppress(EOFError):
        while True:
            outcomes.append(receiver.recv())
    process.join()
    return outcomes


def try_all(trial, seeds):
    """Yield each seed with its outcome."""
    while seeds:
        outcomes = try_apart(trial, seeds[:SEEDS_PER_PROCESS])
        if not outcomes:
            # Most crashes come from empty tensors, so a second attempt avoids them.
            crash = Outcome(collections.Counter({"runtime crashes": 1}))
            outcomes = try_apart(functools.partial(trial, least_size=1), seeds[:1]) or [crash]
        yield from zip(seeds, outcomes, strict=False)
        seeds = seeds[len(outcomes) :]


def main():
    arguments = parse_arguments()
    if arguments.suite:
        return 0 if grade_suite(arguments.cli) else 1

    generators = load_generators(arguments.only)
    if not generators:
        sys.exit(f"no generator matches; there are {', '.join(GENERATORS)}")
    onnxruntime.set_default_logger_severity(4)

    counts = collections.Counter({f"generator {name}": 0 for name in generators})
    trial = functools.partial(
        try_seed, Judge(arguments.cli.resolve(), arguments.unknowns, not arguments.simplify), generators
    )
    with contextlib.suppress(KeyboardInterrupt):
        for seed, outcome in try_all(trial, range(arguments.seed, arguments.seed + arguments.count)):
            counts.update(outcome.counts)
            if outcome.unforeseen and arguments.unforeseen:
                print(f"seed {seed} fails {outcome.unforeseen}\n", flush=True)
            if outcome.failure:
                print(f"seed {seed}: {outcome.failure}\n", flush=True)
                counts["failures"] += 1
            if counts["failures"] >= arguments.failures:
                break

    if arguments.verbose:
        print(*(f"{counts[key]:8} {key}" for key in sorted(counts) if key not in TOTALS), sep="\n")
    print(", ".join(f"{counts[key]} {key}" for key in TOTALS))
    return 1 if counts["failures"] or not counts["graphs"] else 0


if __name__ == "__main__":
    sys.exit(main())
