"""What an analysis says, and writes."""

import os
import pathlib
from unittest import mock

import dimscope
import numpy as np
import onnx
from support import BERT, Case, cli, custom, dims, limited, parse, plain, run, with_weights


class Findings(Case):
    def test_a_path_bytes_and_a_proto_agree(self):
        proto = onnx.load(BERT, load_external_data=False)
        data = BERT.read_bytes()
        for model in (BERT, str(BERT), data, bytearray(data), memoryview(data), proto):
            analysis = dimscope.infer(model, set={"seq": 128})
            self.assertEqual(analysis.outputs[0].shape[:2], ("batch", 128))
        self.assertEqual(proto.SerializeToString(), data)

    def test_it_maps_names_to_tensors(self):
        analysis = dimscope.infer(plain())
        self.assertEqual(
            analysis["y"], dimscope.Tensor("y", "float", ("N", "3*H"), "symbolic", "computed", "")
        )
        self.assertEqual((list(analysis), len(analysis), "a" in analysis), (["x", "a", "y"], 3, True))
        self.assertEqual((analysis.inputs, analysis.outputs), ((analysis["x"],), (analysis["y"],)))
        self.assertEqual(analysis.summary["symbolic"], 3)
        self.assertIsNone(analysis.get("yy"))
        with self.assertRaisesRegex(KeyError, "^The model has no tensor .yy"):
            analysis["yy"]

    def test_conditions_and_symbols(self):
        analysis = dimscope.infer(limited(), assume="N <= 8")
        self.assertEqual([str(each) for each in analysis.requirements], ["K == 2"])
        self.assertEqual(analysis.assumptions, (dimscope.Condition("N <= 8", ""),))
        self.assertEqual(analysis.symbols["N"], dimscope.Symbol("N", "symbolic", "x", 0, 0, 8))

    def test_a_problem_offers_its_fix(self):
        analysis = dimscope.infer(custom())
        (problem,) = analysis.problems
        self.assertEqual((problem.severity, problem.cause, problem.op), ("warning", "no_rule", "Mine"))
        self.assertIsNone(analysis["a"].shape)
        with self.assertRaisesRegex(dimscope.EditError, "only a pattern"):
            analysis.edit(edits=problem.fix)

        analysis = dimscope.infer(
            parse("(float[6] x, int64[2] s = {2,3}) => (float[?,?] y) { y = Reshape(x, s) }")
        )
        self.assertEqual(analysis.edit(edits=analysis.problems[0].fix)["y"].shape, (2, 3))

    def test_texts_are_the_command_line_s(self):
        analysis = dimscope.infer(BERT)
        name = analysis.outputs[0].name
        self.assertEqual(str(analysis.explain(name)), cli("explain", BERT, name).stdout.rstrip())
        self.assertEqual(str(analysis.explain()), cli("explain", BERT).stdout.rstrip())
        self.assertEqual(analysis.to_json(), cli("infer", BERT, "--json").stdout)
        self.assertIn(cli("infer", BERT).stdout.rstrip(), str(analysis))
        self.assertIn("'bert.onnx'", repr(analysis))
        with self.assertRaises(dimscope.EditError) as caught:
            analysis.edit(set={"sek": 1})
        self.assertEqual(f"error: {caught.exception}\n", cli("infer", BERT, "--set", "sek=1").stderr)

    def test_an_explanation_has_steps(self):
        steps = dimscope.infer(plain()).explain("y").steps
        self.assertEqual({step.axis for step in steps}, {0, 1})
        self.assertIn("x", [step.tensor for step in steps])

    def test_check(self):
        dimscope.infer(plain()).check("symbolic", strict=True)
        with self.assertRaisesRegex(dimscope.UnmetError, "not static"):
            dimscope.infer(plain()).check("static")
        with self.assertRaisesRegex(dimscope.UnmetError, "no shape rule"):
            dimscope.infer(custom()).check(strict=True)
        with self.assertRaisesRegex(dimscope.RefusedError, "cannot run"):
            dimscope.infer(limited(), set={"K": 5}).check()


class Showing(Case):
    def test_a_model_s_text_stays_text_in_a_notebook(self):
        model = custom()
        model.graph.input[0].name = model.graph.node[0].input[0] = "<img src=x>\x1b"
        model.graph.input[0].type.tensor_type.shape.dim[0].dim_param = "<b>"
        model.graph.node[0].name = "<script>"
        table = dimscope.infer(model)._repr_html_()
        self.assertNotRegex(table, "<img|<b>|<script|\x1b")
        self.assertIn("&lt;img src=x&gt;\\x1b", table)

    def test_show_hands_the_window_the_model_and_its_edits(self):
        window = pathlib.Path("dimscope")
        window.write_text('#!/bin/sh\nexec dimscope-cli infer "$@" -o shown.onnx >/dev/null\n')
        window.chmod(0o755)
        onnx.save(plain(), "m.onnx")
        with mock.patch.dict(os.environ, DISPLAY=":0", PATH=f"{os.getcwd()}:{os.environ['PATH']}"):
            for model, size in ((plain(), 2), ("m.onnx", 3)):
                dimscope.infer(model, set={"H": size}).show(wait=True)
                self.assertEqual(dims(onnx.load("shown.onnx").graph.output[0]), ["N", 3 * size])
        with (
            mock.patch.dict(os.environ, PATH="/absent"),
            self.assertRaisesRegex(dimscope.Error, "not installed"),
        ):
            dimscope.infer(plain()).show()


class Writing(Case):
    def test_it_writes_what_the_command_line_does(self):
        analysis = dimscope.infer(BERT, set={"batch": 1, "seq": 8})
        for option in ("fold", "simplify", "clear"):
            cli("infer", BERT, "--set", "batch=1", "--set", "seq=8", f"--{option}", "-o", "cli.onnx")
            analysis.save("-", **{option: True})
            written = pathlib.Path("cli.onnx").read_bytes()
            self.assertEqual(pathlib.Path("-").read_bytes(), written)
            self.assertEqual(analysis.to_bytes(**{option: True}), written)

    def test_nothing_is_written_that_fails_its_check(self):
        with self.assertRaises(dimscope.RefusedError):
            dimscope.infer(limited(), set={"K": 5}).save("out.onnx")
        with self.assertRaises(dimscope.RefusedError):
            dimscope.infer(limited(), set={"K": 5}).to_proto()
        with self.assertRaises(dimscope.UnmetError):
            dimscope.infer(custom()).save("out.onnx", require="ranked")
        with self.assertRaisesRegex(FileNotFoundError, "Cannot write"):
            dimscope.infer(plain()).save("absent/out.onnx")
        self.expect_files()

    def test_a_proto_needs_no_file_and_keeps_its_references(self):
        model = onnx.load(BERT, load_external_data=False)
        with mock.patch("tempfile.mkdtemp", side_effect=AssertionError):
            result = dimscope.infer(model).to_proto()
        self.assertTrue(any(tensor.external_data for tensor in result.graph.initializer))
        self.assertEqual(list(result.graph.initializer), list(model.graph.initializer))
        with self.assertWarnsRegex(dimscope.ExportWarning, "absent"):
            dimscope.infer(model).save("out.onnx")

    def test_external_data(self):
        dimscope.infer(with_weights("bert")).save("out.onnx", external_data=True)
        self.expect_files("out.onnx", "out.onnx.data")
        loaded = dimscope.infer("out.onnx").to_proto(load_external_data=True)
        self.assertFalse(any(tensor.external_data for tensor in loaded.graph.initializer))

    def test_a_proto_too_large_for_protobuf(self):
        model = parse("(float[N,400] x) => (float[?,?] y) { y = MatMul(x, w) }")
        model.graph.initializer.append(onnx.numpy_helper.from_array(np.full((400, 2), 0.5, "f"), "w"))
        with mock.patch("dimscope._sources.LARGEST_MESSAGE", 2000):
            analysis = dimscope.infer(model)
        self.assertEqual(analysis.to_proto(), dimscope.infer(model).to_proto())
        analysis.save("out.onnx")
        self.expect_files("out.onnx", "out.onnx.data")
        self.assertEqual(run("out.onnx", x=np.ones((1, 400), "f"))[0].tolist(), [[200, 200]])

    def test_extract(self):
        model = limited()
        model.graph.node[0].name = "product"
        self.assertTrue(dimscope.infer(model, set={"K": 5}).extract("product", "fault.onnx", anonymize=True))
        self.assertEqual(dimscope.infer("fault.onnx").problems[0].cause, "conflict")
