"""main.py [GLOB]: tests the dimscope that Python finds, beside the dimscope-cli on the PATH, in TAP."""

import pathlib
import sys
import unittest


def flatten(suite):
    for item in suite:
        yield from flatten(item) if isinstance(item, unittest.TestSuite) else [item]


def main():
    loader = unittest.TestLoader()
    loader.testNamePatterns = sys.argv[1:] or None
    tests = list(flatten(loader.discover(str(pathlib.Path(__file__).parent))))
    print(f"1..{len(tests)}")
    all_pass = bool(tests)
    for number, test in enumerate(tests, 1):
        result = test.run()
        for case, trace in result.errors + result.failures:
            print(case, trace, sep="\n", file=sys.stderr)
        print("ok" if result.wasSuccessful() else "not ok", number, test.id(), flush=True)
        all_pass &= result.wasSuccessful()
    return 0 if all_pass else 1


if __name__ == "__main__":
    sys.exit(main())
