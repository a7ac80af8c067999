"""Python's values as edits."""

import re

import dimscope
import numpy as np
from dimscope._edits import Edits
from support import Case, cli, custom, parse, plain, run


def shape_of(model, tensor, **edits):
    return dimscope.infer(model, **edits)[tensor].shape


class Keywords(Case):
    def test_every_edit_of_the_command_line_has_one(self):
        listing = cli("--help").stdout.partition("Edits:")[2].partition("\n\n")[0]
        flags = {"--" + keyword.rstrip("_").replace("_", "-") for keyword in Edits.__annotations__}
        self.assertIn("--set", listing)
        self.assertLessEqual(set(re.findall(r"--[a-z-]+", listing)), flags)
        for keyword in Edits.__annotations__:
            self.assertIn(f" {keyword}=", dimscope.infer.__doc__)

    def test_set(self):
        for given in ({"N": 2, "H": "W"}, {"N": np.int64(2), "H": "W"}, "N=2,H=W", ["N=2", "H=W"]):
            self.assertEqual(shape_of(plain(), "x", set=given), (2, 3, "W"))

    def test_shape(self):
        for given in (
            {"x": (2, 3, "max_len")},
            {"x": "[2,3,max_len]"},
            [2, None, "max_len"],
            "x:[2,3,max_len]",
        ):
            self.assertEqual(shape_of(plain(), "x", shape=given), (2, 3, "max_len"))
        self.assertEqual(shape_of(plain(), "y", shape={"x": np.array([1, 3, 5])}), (1, 15))

    def test_value_and_defaults(self):
        model = parse("(float[6] x, int64[2] s = {2,3}) => (float[?,?] y) { y = Reshape(x, s) }")
        self.assertEqual(shape_of(model, "y", freeze_defaults=True), (2, 3))
        self.assertEqual(dimscope.infer(model, freeze_defaults=False, set=None).edits, ())
        for given in ([3, 2], (3, -1), np.array([3, 2])):
            self.assertEqual(shape_of(model, "y", value={"s": given}), (3, 2))
        model = parse("(bool flag, float scale) => (float y) { y = Where(flag, scale, scale) }")
        edited = dimscope.infer(model, value={"flag": np.True_, "scale": 1e-7}).to_proto()
        self.assertEqual(run(edited), [np.float32(1e-7)])

    def test_dynamic(self):
        model = parse("(float[1,2,3] x) => (float[1,6] y) <int64[2] s = {1,6}> { y = Reshape(x, s) }")
        for given in ({"x": {0: "batch"}}, {("x", 0): "batch"}, {"x:0": "batch"}, "x:0=batch"):
            self.assertEqual(shape_of(model, "y", dynamic=given), ("batch", 6))
        freed = dimscope.infer(model, dynamic={"x": {0: "batch"}})
        self.assertTrue(freed.rewrites)
        self.assertEqual(run(freed.to_proto(), x=np.zeros((5, 2, 3), "f"))[0].shape, (5, 6))

    def test_name_and_declare(self):
        model = parse("(float[N] x) => (int64[?,?] y) { y = NonZero(x) }")
        self.assertEqual(shape_of(model, "y", name={"y": {-1: "count"}}), (1, "count"))
        for given in ("float[N,7]", ("float", ["N", 7]), (np.float32, ("N", 7)), (np.dtype("f"), ("N", 7))):
            self.assertEqual(shape_of(custom(), "y", declare={"a": given}), ("N", 7))

    def test_surgery(self):
        def ends(**edits):
            analysis = dimscope.infer(model, **edits)
            return [tensor.name for tensor in (*analysis.inputs, *analysis.outputs)]

        model = plain()
        model.graph.node[0].name = "relu"
        self.assertEqual(ends(from_="a"), ["a", "y"])
        self.assertEqual(ends(to=["y", "a"]), ["x", "y", "a"])
        self.assertEqual(ends(add_output="a", rename={"x": "the image"}), ["the image", "y", "a"])
        bypassed = dimscope.infer(model, bypass="relu").to_proto()
        self.assertEqual([node.op_type for node in bypassed.graph.node], ["Flatten"])

    def test_odd_names_need_no_quoting(self):
        for name in ("x:0", "a,b=c", "it's [1]", ' "x" ', "图 像", "1x3"):
            model = plain()
            model.graph.input[0].name = model.graph.node[0].input[0] = name
            self.assertEqual(shape_of(model, "y", shape={name: (2, 3, "token count")})[0], 2)
            self.assertEqual(shape_of(model, "y", dynamic={name: {1: "C"}}, set={"H": 1})[1], "C")

    def test_they_apply_in_the_order_written(self):
        analysis = dimscope.infer(plain(), shape={"x": ("B", 3, 2)}, set={"B": 4})
        self.assertEqual(analysis["y"].shape, (4, 6))
        with self.assertRaises(dimscope.EditError):
            dimscope.infer(plain(), set={"B": 4}, shape={"x": ("B", 3, 2)})

    def test_they_are_saved_and_replayed(self):
        first = dimscope.infer(plain(), set={"N": 4})
        second = first.edit(set={"H": 2})
        second.save_edits("m.edits")
        self.assertEqual(first["y"].shape, (4, "3*H"))
        self.assertEqual(shape_of(plain(), "y", edits="m.edits"), (4, 6))
        self.assertEqual(shape_of(plain(), "y", edits=second.edits), (4, 6))

    def test_mistakes_are_named(self):
        for edits, kind, fragment in (
            ({"sett": {"N": 1}}, TypeError, "Did you mean 'set'"),
            ({"set": {"N": 1.5}}, TypeError, "set: a dim is a whole number"),
            ({"set": {"N": True}}, TypeError, "whole number"),
            ({"set": {"N": -1}}, dimscope.EditError, "negative"),
            ({"set": {"N": 2**70}}, dimscope.EditError, "too large"),
            ({"set": 5}, TypeError, "a dict"),
            ({"shape": {"x": 5}}, TypeError, "sequence of dims"),
            ({"edits": "absent.edits"}, FileNotFoundError, "absent.edits"),
        ):
            with self.subTest(edits), self.assertRaisesRegex(kind, fragment):
                dimscope.infer(plain(), **edits)
