"""Chains of arithmetic on sizes. Each ends in a shape, where a false value shows."""

import numpy as np
from builder import generator
from case import Rejected
from families.tensor import INT64_MAX, node_with_list
from onnx import TensorProto, numpy_helper

LARGEST = 400
SCALES = (0.5, 2.0, 1.5, 0.7, 0.1, 1 / 3, 3.0, 7.0, 0.25, -0.5, 32.0)


def cast(g, x, to):
    return g.node("Cast", [x], to=to)


def unsqueeze(g, x, axis):
    return node_with_list(g, "Unsqueeze", x, "axes", [axis], 13)


def some_dim(g):
    """A vector of one size."""
    x = g.pick(1, dtype=None)
    if g.chance(0.1):
        return unsqueeze(g, g.node("Size", [x]), 0)
    if g.opset >= 15 and g.chance(0.3):
        axis = g.axis(x.rank)
        return g.node("Shape", [x], start=axis, end=axis + 1 or None)
    return g.node("Gather", [g.node("Shape", [x]), g.const([g.axis(x.rank)])])


def term(g, terms):
    if g.chance(0.55):
        return g.const([g.choice(-3, -2, -1, 0, 1, 1, 2, 2, 3, 4, 5, 7, 8)])
    return g.rng.choice(terms) if g.chance() else some_dim(g)


def binary(g, x, terms):
    op = g.choice("Add", "Add", "Sub", "Sub", "Mul", "Mul", "Div", "Div", "Mod", "Mod", "Min", "Max")
    operands = [x, term(g, terms)][:: g.choice(1, 1, 1, -1)]
    if op in ("Div", "Mod"):
        operands[1] = divisor(g, operands[1])
    return g.node(op, operands, fmod=g.maybe(1, 0.2) if op == "Mod" else None)


def divisor(g, x):
    """Never 0, on which ONNX Runtime crashes."""
    if x.name in g.case.constants:
        return x if x.value.all() else g.const([2])
    return g.node("Add", [g.node("Abs", [x]), g.const(1)])


def unary(g, x, terms):
    op, operands = g.choice(
        *((op, [x]) for op in ("Neg", "Abs", "Sign", "Identity", "BitwiseNot")),
        ("Pow", [x, g.const(g.between(0, 2))]),
        ("Clip", [x, g.maybe(g.const(g.between(-1, 3))), g.maybe(g.const(g.between(2, 9)))]),
        ("BitwiseAnd", [x, g.const(g.choice(1, 3, -4, 5))]),
    )
    return g.node(op, operands)


def through_integers(g, x, terms):
    narrow = g.choice(
        TensorProto.INT32, TensorProto.INT32, TensorProto.UINT8, TensorProto.INT8, TensorProto.BOOL
    )
    return cast(g, cast(g, x, narrow), TensorProto.INT64)


def through_reals(g, x, terms):
    to, dtype = g.choice(*[(TensorProto.FLOAT, np.float32)] * 3, (TensorProto.DOUBLE, np.float64))
    real = cast(g, x, to)
    for _ in range(g.between(1, 3)):
        other = g.const(g.choice(*SCALES), dtype)
        if g.chance(0.25):
            other = cast(g, divisor(g, term(g, terms)), to)
        real = g.node(g.choice("Mul", "Mul", "Div", "Div", "Add", "Sub", "Min", "Max"), [real, other])
    if g.chance(0.8):
        real = g.node(g.choice("Floor", "Ceil", "Round"), [real])
    return cast(g, real, TensorProto.INT64)


def comparison(g, x, terms):
    ops = ("Equal", "Less", "Greater", *(("LessOrEqual", "GreaterOrEqual") if g.opset >= 12 else ()))
    return g.node(g.choice(*ops), [x, term(g, terms)])


def choice(g, x, terms):
    condition = comparison(g, x, terms)
    if g.chance(0.3):
        condition = g.node(g.choice("And", "Or", "Xor"), [condition, comparison(g, term(g, terms), terms)])
    if g.chance(0.2):
        condition = g.node("Not", [condition])
    return g.node("Where", [condition, *g.rng.sample([x, term(g, terms)], 2)])


def round_up(g, x, terms):
    """The padding that completes a window."""
    window = g.const(g.choice(2, 3, 4, 7))
    padding = g.node("Mod", [g.node("Sub", [window, g.node("Mod", [x, window])]), window])
    return g.node("Add", [x, padding]) if g.chance() else padding


def through_vector(g, x, terms):
    vector = g.node("Concat", g.rng.sample([x, *(term(g, terms) for _ in range(3))], 4), axis=0)
    for _ in range(g.between(0, 2)):
        vector = rearrange(g, vector)
    return one_of(g, vector)


def through_range(g, x, terms):
    start, limit = (g.node("Reshape", [t, g.const([])]) for t in (term(g, terms), bounded(g, x)))
    vector = g.node(
        "Range", [*[start, limit][:: g.choice(1, 1, -1)], g.const(g.choice(1, 1, 1, 2, 3, -1, -2))]
    )
    for _ in range(g.between(0, 2)):
        vector = rearrange(g, vector) if g.chance() else binary(g, vector, terms)
    return g.node("Shape", [vector]) if g.chance(0.3) else one_of(g, vector)


def rearrange(g, vector):
    """Another vector."""

    def flat(x):
        return g.node("Reshape", [x, g.const([-1])])

    def part():
        bounds = [
            g.between(-3, 3),
            g.choice(INT64_MAX, -INT64_MAX, g.between(-3, 5)),
            0,
            g.choice(1, 1, 2, -1),
        ]
        return g.node("Slice", [vector, *(g.const([bound]) for bound in bounds)])

    return g.choice(
        part,
        lambda: flat(g.node("Transpose", [g.node("Reshape", [vector, g.const([-1, 2])])])),
        lambda: flat(g.node("Add", [unsqueeze(g, vector, 1), g.const([0, 2])])),
        lambda: flat(
            g.node("Expand", [unsqueeze(g, vector, g.between(0, 1)), g.ints(g.choice([2, 1], [1, 2]))])
        ),
        lambda: g.node("Tile", [vector, g.const([2])]),
        lambda: g.node("Pad", [vector, g.const(g.several(2, -1, 2))]),
        lambda: g.node("Concat", [vector, g.const([g.between(-1, 5)])], axis=0),
        lambda: g.node("CumSum", [vector, g.const(0)], exclusive=g.maybe(1), reverse=g.maybe(1)),
        lambda: g.node("ScatterND", [vector, g.const([[g.between(-1, 1)]]), g.const([3])]),
        lambda: g.node("Compress", [vector, g.node("Greater", [vector, g.const(1)])]),
        lambda: flat(g.node("NonZero", [vector])),
        lambda: g.node("TopK", [vector, g.const([2])], 2, largest=g.maybe(0))[g.between(0, 1)],
    )()


def one_of(g, vector):
    if g.chance(0.4):
        return g.node("Gather", [vector, g.const([g.axis(max(vector.shape[0], 1))])])
    return g.node(
        g.choice("ReduceSum", "ReduceProd", "ReduceMax", "ReduceMin", "ReduceMean", "ArgMax"), [vector]
    )


def bounded(g, x):
    if abs(x.value).max(initial=0) > LARGEST:
        raise Rejected("too large")
    return x


STEPS = (
    *[binary] * 6,
    unary,
    through_integers,
    *[through_reals] * 2,
    choice,
    round_up,
    through_vector,
    through_range,
)


@generator(since=11, weight=6)
def arithmetic(g):
    terms = [some_dim(g)]
    for _ in range(g.between(1, 5)):
        with g.attempt():
            terms.append(bounded(g, g.choice(*STEPS)(g, terms[-1], terms)))

    size = terms[-1]
    if size.value.min(initial=0) < 0 or g.chance():
        size = g.node("Add", [size, g.const(g.between(0, 20) - min(size.value.min(initial=0), 0))])
    dtype = g.choice(np.float32, np.float32, np.int64)
    filled = g.node("ConstantOfShape", [size], value=numpy_helper.from_array(np.ones(1, dtype)))
    if g.chance(0.3):
        x, bounds = g.pick(1), g.rng.sample([terms[-1], term(g, terms)], 2)
        g.node("Slice", [x, *bounds, g.const([g.axis(x.rank)]), g.maybe(g.const([g.choice(2, -1)]), 0.3)])
    elif g.chance(0.2):
        g.node("Add", [filled, g.pick(1, dtype=dtype)])
