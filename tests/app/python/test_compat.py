"""dimscope.compat, beside the tools that it stands in for and inside their callers."""

import copy
import gzip
import inspect
import json
import logging
from unittest import mock

import numpy as np
import onnx
from dimscope import compat
from onnxruntime import quantization
from onnxruntime.tools import onnx_model_utils, symbolic_shape_infer
from onnxruntime.transformers import optimizer, shape_infer_helper
from support import MODELS, Case, custom, dims, limited, parse, plain, run, with_weights

logging.getLogger().setLevel(logging.ERROR)


def make_feeds(name, model):
    truth = json.loads(gzip.decompress((MODELS / f"{name}.truth.json.gz").read_bytes()))
    sizes, noise = truth["bindings"][0], np.random.default_rng(0)
    feeds = {}
    for value in model.graph.input:
        dtype = onnx.helper.tensor_dtype_to_np_dtype(value.type.tensor_type.elem_type)
        shape = [sizes.get(dim, dim) for dim in dims(value)]
        feeds[value.name] = (noise.standard_normal(shape) if dtype.kind == "f" else np.ones(shape)).astype(
            dtype
        )
    return feeds


class Signatures(Case):
    def test_parameters_have_the_same_names_and_order(self):
        theirs_helper = shape_infer_helper.SymbolicShapeInferenceHelper
        pairs = [(compat.SymbolicShapeInference, symbolic_shape_infer.SymbolicShapeInference)]
        pairs += [(compat.SymbolicShapeInferenceHelper, theirs_helper)]
        for name in ("infer_shapes", "infer", "get_edge_shape", "compare_shape"):
            pairs += [(getattr(compat.SymbolicShapeInferenceHelper, name), getattr(theirs_helper, name))]
        for name in ("make_dim_param_fixed", "make_input_shape_fixed", "fix_output_shapes"):
            pairs += [(getattr(compat, name), getattr(onnx_model_utils, name))]
        for ours, theirs in pairs:
            self.assertEqual(
                list(inspect.signature(ours).parameters), list(inspect.signature(theirs).parameters)
            )


class Inference(Case):
    def test_it_returns_a_copy_with_shapes(self):
        model = plain()
        result = compat.SymbolicShapeInference.infer_shapes(model, 2**31 - 1, True, True, 3)
        self.assertEqual(dims(result.graph.output[0]), ["N", "3*H"])
        self.assertEqual(model, plain())

    def test_incomplete_inference_goes_on_to_the_causes(self):
        with self.assertRaisesRegex(Exception, "(?s)^Incomplete symbolic shape inference.*acme::Mine"):
            compat.SymbolicShapeInference.infer_shapes(custom(), auto_merge=True, guess_output_rank=True)
        self.expect_files()

    def test_warnings_are_logged(self):
        model = parse("(float[N,3] x) => (float[N,4] y) { y = Relu(x) }")
        with self.assertLogs("dimscope", "WARNING"):
            compat.SymbolicShapeInference.infer_shapes(model)

    def test_the_quantiser_gives_models_that_run(self):
        self.enterContext(
            mock.patch.object(
                quantization.shape_inference, "SymbolicShapeInference", compat.SymbolicShapeInference
            )
        )
        for name in ("bert", "swin", "t5"):
            with self.subTest(name):
                model = with_weights(name)
                onnx.save(model, "float.onnx")
                quantization.quant_pre_process("float.onnx", "prepared.onnx")
                quantization.quantize_dynamic(
                    "prepared.onnx", "int8.onnx", weight_type=quantization.QuantType.QUInt8
                )
                self.assertIn("MatMulInteger", {node.op_type for node in onnx.load("int8.onnx").graph.node})

                feeds = make_feeds(name, model)
                for actual, expected in zip(run("int8.onnx", **feeds), run(model, **feeds), strict=True):
                    self.assertEqual(actual.shape, expected.shape)
                    self.assertGreater(np.corrcoef(actual.ravel(), expected.ravel())[0, 1], 0.95)


class Helper(Case):
    def test_it_answers_as_the_original_does(self):
        model = parse(
            "(float[N,3] x, float[M,3] z) => (float[?,?] y) <float[3] b = {1,2,3}>"
            "{ a = Add(x, b) s = SequenceConstruct(a) y = Concat<axis=0>(a, z) }"
        )
        ours = compat.SymbolicShapeInferenceHelper(model)
        theirs = shape_infer_helper.SymbolicShapeInferenceHelper(model)
        self.assertEqual(ours.infer({}), theirs.infer({}))
        self.assertEqual(ours.known_vi_.keys(), theirs.known_vi_.keys())
        for name in "xzba":
            self.assertEqual(ours.known_vi_[name], theirs.known_vi_[name])
        self.assertTrue(ours.known_vi_["s"].type.HasField("sequence_type"))
        self.assertEqual((ours.compare_shape("x", "a"), ours.compare_shape("x", "z")), (True, False))
        self.assertIsNone(ours.get_edge_shape("absent"))
        with self.assertRaisesRegex(Exception, "At least one shape"):
            ours.compare_shape("x", "absent")

        self.assertTrue(ours.infer({"N": 4, "M": 1, "unused": 7}))
        self.assertEqual(ours.get_edge_shape("y"), [5, 3])

    def test_it_tells_of_incomplete_inference(self):
        self.assertFalse(compat.SymbolicShapeInferenceHelper(custom()).infer({}))
        self.assertFalse(compat.SymbolicShapeInferenceHelper(limited()).infer({"K": 5}))

    def test_the_transformer_optimiser_fuses_with_it(self):
        model = with_weights("bert")
        module = inspect.getmodule(optimizer.BertOnnxModel.infer_runtime_shape)
        with mock.patch.object(module, "SymbolicShapeInferenceHelper", compat.SymbolicShapeInferenceHelper):
            fused = optimizer.optimize_by_fusion(copy.deepcopy(model), "bert")
        self.assertIsInstance(fused.shape_infer_helper, compat.SymbolicShapeInferenceHelper)
        self.assertTrue(fused.enable_shape_infer)
        self.assertGreater(fused.get_fused_operator_statistics()["SkipLayerNormalization"], 0)
        feeds = make_feeds("bert", model)
        np.testing.assert_allclose(run(fused.model, **feeds)[0], run(model, **feeds)[0], atol=1e-3)


class Fixing(Case):
    def test_it_changes_what_the_originals_do(self):
        branch = "graph () => (float[N,3] t) { t = Relu(x) }"
        model = parse(
            f"(float[N,3] x, float[?,M] z, bool c) => (float[N,3] y, float[?,M] w)"
            f"{{ y = If<then_branch={branch}, else_branch={branch}>(c) w = Relu(z) }}"
        )
        results = []
        for tools in (compat, onnx_model_utils):
            fixed = copy.deepcopy(model)
            tools.make_dim_param_fixed(fixed.graph, "N", 2)
            tools.make_input_shape_fixed(fixed.graph, "z", [4, 5])
            tools.fix_output_shapes(fixed)
            results.append(fixed)
        self.assertEqual(*results)
        self.assertEqual(dims(results[0].graph.output[1]), [4, 5])

    def test_outputs_follow_through_arithmetic_on_shapes(self):
        model = with_weights("swin")
        feeds = make_feeds("swin", model)
        for name, array in feeds.items():
            compat.make_input_shape_fixed(model.graph, name, array.shape)
        compat.fix_output_shapes(model)
        self.assertEqual([dims(v) for v in model.graph.output], [list(a.shape) for a in run(model, **feeds)])

    def test_a_shape_that_does_not_fit_changes_nothing(self):
        model = plain()
        for name, shape, fragment in (
            ("z", [1], "not found"),
            ("x", [1], "Rank"),
            ("x", [1, 4, 2], "fixed size"),
        ):
            with self.assertRaisesRegex(ValueError, fragment):
                compat.make_input_shape_fixed(model.graph, name, shape)
        self.assertEqual(model, plain())

    def test_placeholders_are_not_one_symbol(self):
        model = plain()
        for axis in (0, 2):
            model.graph.input[0].type.tensor_type.shape.dim[axis].dim_param = "?"
        compat.make_input_shape_fixed(model.graph, "x", [1, 3, 8])
        self.assertEqual(dims(model.graph.input[0]), [1, 3, 8])


class Simplify(Case):
    def test_it_gives_a_smaller_model_with_the_same_results(self):
        model = with_weights("bert")
        feeds = make_feeds("bert", model)
        shapes = {name: list(array.shape) for name, array in feeds.items()}
        simple, ok = compat.simplify(model, overwrite_input_shapes=shapes)
        self.assertIs(ok, True)
        self.assertNotIn("Shape", {node.op_type for node in simple.graph.node})
        np.testing.assert_allclose(run(simple, **feeds)[0], run(model, **feeds)[0], atol=1e-4)

    def test_defaults_are_constants_unless_mutable(self):
        model = parse("(float[N] x, float[1] b = {1}) => (float[N] y) { y = Add(x, b) }")
        self.assertEqual(len(compat.simplify(model)[0].graph.input), 1)
        self.assertEqual(len(compat.simplify(model, mutable_initializer=True)[0].graph.input), 2)
        self.assertEqual(
            dims(compat.simplify(model, overwrite_input_shapes={None: [4]})[0].graph.output[0]), [4]
        )

    def test_a_size_of_zero_or_less_keeps_the_dim(self):
        model = parse("(float[N, 3, M] x) => (float[N, 3, M] y) { y = Relu(x) }")
        for shapes in ({"x": [0, 0, 4]}, {"x": [-1, -1, 4]}, {None: np.array([-1, 0, 4])}):
            simple, _ = compat.simplify(model, overwrite_input_shapes=shapes)
            self.assertEqual(dims(simple.graph.input[0]), ["N", 3, 4])

    def test_unused_outputs_go(self):
        model = parse("(float[N] x) => (float[N] y, float[N] z) { y = Relu(x) z = Neg(x) }")
        simple, _ = compat.simplify(model, unused_output=["z"])
        self.assertEqual([node.op_type for node in simple.graph.node], ["Relu"])

    def test_it_checks_when_asked_to(self):
        with mock.patch.object(
            compat.Analysis, "verify_export", autospec=True, side_effect=compat.Analysis.verify_export
        ) as spy:
            self.assertIs(compat.simplify(plain(), check_n=1, test_input_shapes={"x": [2, 3, 7]})[1], True)
        self.assertEqual(spy.call_args.kwargs["at"], {"N": 2, "H": 7})
