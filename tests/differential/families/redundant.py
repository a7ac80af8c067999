"""Runs of nodes that --simplify may merge, and near misses that it must leave."""

import numpy as np
from builder import generator
from case import Rejected
from families.control import subgraph
from families.tensor import INT64_MAX, node_with_list
from onnx import TensorProto, numpy_helper

TYPES = ("FLOAT", "DOUBLE", "FLOAT16", "INT64", "INT32", "INT8", "UINT8", "BOOL")


def noise(g, shape, least=-1.0):
    return g.const(np.random.default_rng(g.between(0, 99)).uniform(least, 2, shape), np.float32)


def regroup(g, x):
    target = list(x.shape)
    if len(target) > 1 and g.chance():
        axis = g.between(0, len(target) - 2)
        target[axis : axis + 2] = [target[axis] * target[axis + 1]]
    elif g.chance():
        g.rng.shuffle(target)
    else:
        target.insert(g.between(0, len(target)), 1)
    if target and g.chance(0.3):
        target[g.axis(len(target))] = g.choice(-1, -1, 0)
    return g.node("Reshape", [x, g.ints(target)], allowzero=g.maybe(1, 0.2, since=14))


def transpose(g, x):
    return g.node("Transpose", [x], perm=g.maybe(g.rng.sample(range(x.rank), x.rank), 0.9))


def view(g, x):
    ones = [axis for axis, size in enumerate(x.shape) if size == 1]
    if ones and g.chance(0.4):
        axis = g.rng.choice(ones)
        if g.chance(0.3):
            return g.node("Gather", [x, g.const(g.choice(0, -1))], axis=axis)
        return node_with_list(g, "Squeeze", x, "axes", [axis], 13)
    if g.chance(0.3):
        return node_with_list(g, "Unsqueeze", x, "axes", [g.between(0, x.rank)], 13)
    if g.chance(0.15):
        return g.node("Expand", [x, g.ints([1] * g.between(0, 1) + x.shape)])
    if g.chance(0.15):
        return g.node("Flatten", [x], axis=g.between(0, x.rank))
    return g.choice(regroup, regroup, transpose)(g, x)


@generator(weight=4)
def views(g):
    x = g.pick()
    for _ in range(g.between(2, 4)):
        x = view(g, x)


@generator()
def transposes(g):
    transpose(g, transpose(g, g.pick(2)))


def cut(g, x, axis, start, end, step=1):
    if g.opset < 10:
        return g.node("Slice", [x], starts=[start], ends=[end], axes=[axis])
    return g.node("Slice", [x, g.ints([start]), g.ints([end]), g.const([axis]), g.const([step])])


@generator(weight=3)
def slices(g):
    x = g.pick(1)
    axis = g.axis(x.rank)
    for _ in range(g.between(2, 3)):
        axis = axis if g.chance(0.7) else g.axis(x.rank)
        end = g.choice(INT64_MAX, x.shape[axis], x.shape[axis] - 1, g.between(-3, 6))
        x = cut(g, x, axis, g.choice(0, 0, 1, 2, -1, -3), end, g.choice(1, 1, 1, 2, -1))


@generator()
def halves(g):
    x = g.pick(1)
    axis = g.axis(x.rank)
    middle = g.between(0, x.shape[axis])
    bounds = [(0, middle), (middle + g.choice(0, 0, 0, 1), INT64_MAX)][:: g.choice(1, -1)]
    g.node("Concat", [cut(g, x, axis, *pair) for pair in bounds], axis=axis)


@generator(since=9)
def casts(g):
    x = g.node("Mul", [g.pick(), g.const(g.choice(1, 3, 100), np.float32)])
    for name in (*g.rng.choices(TYPES, k=3), "FLOAT"):
        x = g.node("Cast", [x], to=getattr(TensorProto, name))


def adjust(g, x):
    """Scales or shifts each channel, or else another axis."""
    channels = x.shape[1]
    if g.chance(0.4):
        statistics = [noise(g, [channels], least) for least in (-1, -1, -1, 0.1)]
        return g.node("BatchNormalization", [x, *statistics], epsilon=g.maybe(0.1))
    by_channel = [channels] + [1] * (x.rank - 2)
    shape = g.choice([], by_channel, [1, *by_channel], g.broadcastable(x.shape), [1] * (x.rank + 1))
    operands = [x, noise(g, shape, 0.5)][:: g.choice(1, 1, -1)]
    op = g.choice("Add", "Sub", "Mul", "Div") if operands[0] is x else g.choice("Add", "Sub", "Mul")
    return g.node(op, operands)


@generator(weight=3)
def scaled_convolution(g):
    groups, n_in, n_out, rank = g.between(1, 3), g.between(1, 2), g.between(1, 3), g.between(1, 2)
    x = g.input([g.between(1, 2), groups * n_in, *g.several(rank, 3, 6)])
    op = g.choice("Conv", "ConvTranspose")
    shape = [groups * n_out, n_in] if op == "Conv" else [groups * n_in, n_out]
    weights = noise(g, shape + g.several(rank, 1, 3))
    x = g.node(op, [x, weights, g.maybe(noise(g, [groups * n_out]))], group=groups)
    for _ in range(g.between(1, 2)):
        x = adjust(g, x)


@generator(weight=2)
def scaled_gemm(g):
    rows, inner, columns = g.several(3, 1, 3)
    x = g.input([rows, g.between(1, 2), inner])
    flat = g.node("Reshape", [x, g.const([-1, inner])])
    is_transposed = g.chance(0.3)
    weights = noise(g, [inner, columns][:: -1 if is_transposed else 1])
    bias = g.maybe(noise(g, g.broadcastable([flat.shape[0], columns])), 0.8)
    factors = {name: g.maybe(0.5, 0.2) for name in ("alpha", "beta")}
    y = g.node("Gemm", [flat, weights, bias], transB=int(is_transposed), **factors)
    if g.chance():
        adjust(g, y)
    else:
        g.node("Reshape", [y, g.ints([*x.shape[:2][:: g.choice(1, 1, -1)], columns])])


@generator(weight=2)
def padded_convolution(g):
    x = g.input([1, 2, g.between(3, 7)])
    kernel, stride = g.between(1, 3), g.between(1, 3)
    if g.opset >= 11 and g.chance():
        size = g.node("Gather", [g.node("Shape", [x]), g.const([2])])
        short = g.node("Mod", [g.node("Neg", [size]), g.const([stride])])
        total = g.node("Add", [short, g.const([kernel - stride + g.choice(0, 0, 1)])])
        head = g.node("Div", [total, g.const([2])])
        ends = [head, g.node("Sub", [total, head])][:: g.choice(1, 1, -1)]
        pads = g.node("Concat", [g.const([0, 0]), ends[0], g.const([0, 0]), ends[1]], axis=0)
        x = g.node("Pad", [x, pads])
    else:
        pads = [0, 0, g.between(-1, 2), 0, 0, g.between(0, 2)]
        mode, value = g.maybe("edge", 0.2), g.choice(0.0, 0.0, 1.0)
        if g.opset >= 11:
            x = g.node("Pad", [x, g.const(pads), g.const(value, np.float32)], mode=mode)
        else:
            x = g.node("Pad", [x], pads=pads, mode=mode, value=value)
    padding = g.choice({}, {}, {"pads": [1, 0]}, {"auto_pad": "VALID"}, {"auto_pad": "SAME_LOWER"})
    g.node("Conv", [x, noise(g, [2, 2, kernel])], strides=[stride], dilations=g.maybe([2], 0.2), **padding)


@generator(since=9)
def legacy_range(g):
    value = numpy_helper.from_array(np.array([g.choice(1, 1, 0)], np.int64))
    ones = g.node("ConstantOfShape", [g.ints([g.size()])], value=value)
    node_with_list(g, "Squeeze", g.node("Transpose", [g.node("NonZero", [ones])]), "axes", [1], 13)


@generator(since=11)
def optional_squeeze(g):
    x = g.pick(1)
    axis = g.axis(x.rank)
    if x.shape[axis] != 1:
        raise Rejected("nothing to squeeze")
    is_one = g.node("Equal", [g.node("Gather", [g.node("Shape", [x]), g.const(axis)]), g.const(1)])
    with g.lifted() as squeezing:
        squeezed = node_with_list(g, "Squeeze", x, "axes", [axis], 13)
    with g.lifted() as keeping:
        kept = g.node("Identity", [x])
    branches = {
        "then_branch": subgraph(g, squeezing, [], [squeezed]),
        "else_branch": subgraph(g, keeping, [], [kept]),
    }
    view(g, g.node("If", [is_one], **branches))


@generator(since=11, weight=2)
def counting_loop(g):
    x, bound, first = g.pick(), g.scalar(g.choice(0, 1, 3, 12)), g.const(g.between(-1, 2))
    op = g.choice("Less", "LessOrEqual")
    starts = g.node(op, [first, bound]) if g.chance(0.8) else g.const(True, np.bool_)
    with g.lifted() as nodes:
        inputs = [g.node("Identity", [value]) for value in (g.const(0), g.const(True, np.bool_), first, x)]
        following = g.node("Add", [inputs[2], g.const(g.choice(1, 1, 1, 2))])
        summed = g.node("Add", [inputs[3], g.node("Cast", [inputs[2]], to=TensorProto.FLOAT)])
        outputs = [g.node(op, [following, bound]), following, summed]
    limit = g.choice(None, g.const(INT64_MAX), g.const(10))
    g.node("Loop", [limit, starts, first, x], 2, body=subgraph(g, nodes, inputs, outputs))
