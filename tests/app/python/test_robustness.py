"""Wrong arguments, lifetimes, threads and Ctrl+C."""

import concurrent.futures
import contextlib
import copy
import gc
import os
import signal
import subprocess
import sys
import threading

import dimscope
from dimscope import _engine
from dimscope._edits import Edits
from support import BERT, Case, plain

ODD_VALUES = (
    *(None, True, -1, 2**70, 1.5, float("nan"), "", "\0", "\ud800", "x" * 5000, "[" * 5000, b"", b"\xff\0"),
    *((), [None], [[]], {}, {None: None}, {"x": None}, {"x": {0: None}}, {"\0": "\0"}, object(), dimscope),
)
ORDINARY_ERRORS = (dimscope.Error, TypeError, ValueError, OverflowError)


class Arguments(Case):
    def test_bad_models(self):
        for model, kind, fragment in (
            (b"", dimscope.ModelError, "empty"),
            (b"<html>", dimscope.ModelError, "HTML"),
            (BERT.read_bytes()[:999], dimscope.ModelError, ""),
            (".", dimscope.ModelError, "folder"),
            ("absent.onnx", FileNotFoundError, "absent.onnx"),
            (plain().graph, TypeError, "not GraphProto"),
        ):
            with self.subTest(fragment), self.assertRaisesRegex(kind, fragment):
                dimscope.infer(model)

    def test_any_argument_gives_a_result_or_an_ordinary_error(self):
        analysis = dimscope.infer(plain())
        calls = [dimscope.infer, analysis.__getitem__, analysis.explain, analysis.check, analysis.save]
        calls += [analysis.to_bytes, analysis.save_edits, lambda odd: analysis.extract(odd, "out.onnx")]
        calls += [lambda odd: analysis.save("out.onnx", external_data=odd)]
        calls += [lambda odd: analysis.save("out.onnx", external_data=True, size_threshold=odd)]
        calls += [analysis.cost, analysis.profile, analysis.diff, lambda odd: analysis.cost(N=odd)]
        calls += [
            lambda odd: analysis.profile(N=odd, H=1),
            lambda odd: analysis.profile({"H": 1}, format=odd),
        ]
        calls += [lambda odd, key=key: analysis.edit(**{key: odd}) for key in Edits.__annotations__]
        for call in calls:
            for odd in ODD_VALUES:
                with contextlib.suppress(*ORDINARY_ERRORS):
                    call(odd)

    def test_the_extension_checks_its_own_arguments(self):
        analysis = dimscope.infer(plain())
        values = (analysis._handle, analysis._edits, _engine.new_cancellable(), None, 7, ((1,),))
        for function in filter(callable, vars(_engine).values()):
            for first in values:
                for rest in ((), *((value,) * count for value in values for count in (1, 2, 3))):
                    with contextlib.suppress(*ORDINARY_ERRORS):
                        function(first, *rest)


class Lifetimes(Case):
    def test_objects_outlive_what_they_came_from(self):
        data = bytearray(BERT.read_bytes())
        first = dimscope.infer(data)
        expected = first.to_bytes()
        tensor, second = first.outputs[0], copy.deepcopy(first.edit())
        data[:] = bytes(len(data))
        del first, data
        gc.collect()
        self.assertEqual(second.to_bytes(), expected)
        del second
        gc.collect()
        self.assertEqual(tensor.shape[0], "batch")

    def test_bytes_are_given_back(self):
        data = plain().SerializeToString()
        before = sys.getrefcount(data)
        dimscope.infer(data).edit(set={"N": 1}).to_bytes(simplify=True)
        for thread in threading.enumerate():
            if thread.name == "dimscope":
                thread.join()
        self.assertEqual(sys.getrefcount(data), before)

    def test_threads_share_an_analysis(self):
        analysis = dimscope.infer(BERT)
        with concurrent.futures.ThreadPoolExecutor(4) as pool:
            shapes = pool.map(lambda size: analysis.edit(set={"seq": size}).outputs[0].shape[1], range(1, 9))
        self.assertEqual(list(shapes), list(range(1, 9)))


class LongCalls(Case):
    """A pipe makes a call last for as long as the test likes."""

    def test_they_release_the_gil(self):
        os.mkfifo("pipe")
        with concurrent.futures.ThreadPoolExecutor(1) as pool:
            analysis = pool.submit(dimscope.infer, "pipe")
            with open("pipe", "wb") as pipe:
                pipe.write(BERT.read_bytes())
        self.assertEqual(analysis.result().outputs[0].shape[0], "batch")

    def test_ctrl_c_stops_them(self):
        os.mkfifo("pipe")
        script = (
            "import dimscope, signal; signal.signal(signal.SIGINT, signal.default_int_handler)\n"
            "try: dimscope.infer('pipe')\n"
            f"except KeyboardInterrupt: print('stopped', dimscope.infer({str(BERT)!r}).summary['conflict'])"
        )
        with (
            subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as child,
            open("pipe", "wb"),
        ):
            child.send_signal(signal.SIGINT)
            self.assertEqual(child.communicate(timeout=120)[0], "stopped 0\n")

    def test_importing_needs_no_onnx(self):
        script = "import sys, dimscope.compat; dimscope.infer(sys.argv[1]); assert 'onnx' not in sys.modules"
        subprocess.run([sys.executable, "-c", script, BERT], check=True)
