"""The commands that measure and compare models."""

import dimscope
import numpy as np
import onnx
from support import BERT, Case, cli, custom, limited, parse, plain


class Diff(Case):
    def test_it_lists_changes(self):
        other = plain()
        other.graph.node[0].op_type = "Tanh"
        onnx.save(plain(), "a.onnx")
        onnx.save(other, "b.onnx")
        analysis = dimscope.infer(plain())
        self.assertFalse(analysis.diff(analysis))
        (change,) = analysis.diff(other).changes
        self.assertEqual((change.kind, change.other_nodes), ("changed", ("Tanh#0",)))
        self.assertEqual(str(analysis.diff("b.onnx")), cli("diff", "a.onnx", "b.onnx").stdout.rstrip())


class Cost(Case):
    def test_it_gives_formulas_and_numbers(self):
        analysis = dimscope.infer(limited())
        self.assertEqual(analysis.cost().macs, "4*N")
        cost = analysis.cost(N=8)
        self.assertEqual((cost.parameters, cost.weight_bytes, cost.macs), (4, 16, 32))
        self.assertEqual((cost.operators[0].op, cost.operators[0].count), ("MatMul", 1))
        self.assertEqual(analysis.cost({"N": 8}), cost)
        with self.assertRaises(dimscope.RefusedError):
            analysis.cost(K=5)
        with self.assertRaisesRegex(dimscope.EditError, "batch"):
            analysis.cost(batch=5)

    def test_it_prints_as_the_command_line_s(self):
        self.assertEqual(
            str(dimscope.infer(BERT).cost(seq=9)), cli("cost", BERT, "--at", "seq=9").stdout.rstrip()
        )


class Profile(Case):
    def test_it_writes_for_each_tool(self):
        analysis = dimscope.infer(plain())
        profile = analysis.profile(N=(1, 2, 4), H=8)
        self.assertEqual(
            profile.arguments, ["--minShapes=x:1x3x8", "--optShapes=x:2x3x8", "--maxShapes=x:4x3x8"]
        )
        options = analysis.profile({"N": "1:2:4", "H": 8}, format="ort").options
        self.assertEqual(options["trt_profile_max_shapes"], "x:4x3x8")
        self.assertIn("--trt-min-shapes", analysis.profile(N=1, H=8, format="polygraphy").arguments)

    def test_it_refuses_sizes_that_cannot_run(self):
        with self.assertRaises(dimscope.RefusedError):
            dimscope.infer(limited()).profile(N=1, K=(2, 2, 3))
        with self.assertRaisesRegex(ValueError, "trtexec"):
            dimscope.infer(plain()).profile(N=1, H=1, format="tensorrt")


class Verify(Case):
    def test_it_checks_one_model(self):
        verdict = dimscope.infer(plain()).verify(at=[{"N": 2, "H": 5}])
        self.assertTrue(verdict)
        self.assertEqual(verdict.runs[0].sizes, {"N": 2, "H": 5})

    def test_it_compares_two_on_arrays(self):
        analysis = dimscope.infer(parse("(float[N] x) => (float[N] y) { y = Relu(x) }"))
        other = parse("(float[N] x) => (float[N] y) { y = Abs(x) }")
        self.assertTrue(analysis.verify(other, feed={"x": np.array([1, 2], "f")}))
        verdict = analysis.verify(other, feed={"x": np.array([1, -2], "f")})
        self.assertEqual((verdict.outcome, verdict.first_difference.absolute_error), ("failed", 2))

    def test_nothing_is_written_that_is_not_proved(self):
        with self.assertRaisesRegex(dimscope.RunError, "bert.onnx.data"):
            dimscope.infer(BERT).save("out.onnx", verify=True)
        with self.assertRaises(dimscope.Error):
            dimscope.infer(custom()).save("out.onnx", verify=True)
        with self.assertRaisesRegex(TypeError, "verify=True"):
            dimscope.infer(plain()).save("out.onnx", at={"N": 1})
        self.expect_files()
        dimscope.infer(plain()).save("out.onnx", simplify=True, verify=True, at={"N": 1})
        self.expect_files("out.onnx")
