"""The value of a dim formula, in exact arithmetic."""

import ast
import functools
import math
from fractions import Fraction

import numpy as np

FUNCTIONS = {
    "__builtins__": {},
    "abs": abs,
    "broadcast": lambda *dims: next((dim for dim in dims if dim != 1), 1),
    "ceil": math.ceil,
    "exact": Fraction,
    "f32": lambda x: Fraction(float(np.float32(float(x)))),
    "floor": math.floor,
    "max": max,
    "min": min,
    "round": round,
    "trunc": math.trunc,
}


class Exact(ast.NodeTransformer):
    """Turns decimals and dividends into fractions."""

    @staticmethod
    def fraction(node):
        return ast.Call(ast.Name("exact", ast.Load()), [node], [])

    def visit_Constant(self, node):
        return self.fraction(ast.Constant(repr(node.value))) if isinstance(node.value, float) else node

    def visit_BinOp(self, node):
        self.generic_visit(node)
        if isinstance(node.op, ast.Div):
            node.left = self.fraction(node.left)
        return node


@functools.cache
def compiled(text):
    tree = Exact().visit(ast.parse(text, mode="eval"))
    return compile(ast.fix_missing_locations(tree), text, "eval")


class Scope(dict):
    """The values of the symbols in one run. Evaluating a name that has none raises NameError."""

    def __init__(self, sizes, definitions):
        super().__init__(sizes)
        self.definitions = definitions

    def __missing__(self, name):
        return self.evaluate(self.definitions[name])

    def evaluate(self, text):
        return eval(compiled(text), FUNCTIONS, self)
