"""The commands that measure and compare models."""

import dimscope
import onnx
from support import Case, cli, plain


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
