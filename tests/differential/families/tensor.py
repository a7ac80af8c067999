"""The operators that move, combine and pick the elements of tensors."""

import math

import numpy as np
from builder import generator
from onnx import TensorProto, numpy_helper

INT64_MAX = 2**63 - 1
FAR_BOUNDS = (INT64_MAX, INT64_MAX, -INT64_MAX, -INT64_MAX - 1, 2**31 - 1, 10**9, 50, -50)
REDUCTIONS = ("L1", "L2", "LogSum", "LogSumExp", "Max", "Mean", "Min", "Prod", "Sum", "SumSquare")


def operand(g, least=0, most=None):
    """Mostly floats, but also the sizes that other generators have computed."""
    return g.pick(least, most, g.choice(np.float32, np.float32, None))


def some_axes(g, rank, least=1):
    axes = g.rng.sample(range(rank), g.between(least, rank))
    return [axis - rank if g.opset >= 11 and g.chance() else axis for axis in axes]


def node_with_list(g, op, x, name, values, since, outputs=1, **attributes):
    """For a list that is an attribute in old opsets, and an input from opset `since`."""
    if g.opset < since:
        return g.node(op, [x], outputs, **{name: values}, **attributes)
    if values is None:
        listed = None
    elif name != "axes":
        listed = g.ints(values)
    else:
        listed = g.const(values) if g.chance(0.9) else g.add_input([len(values)], np.int64, lambda *_: values)
    return g.node(op, [x, listed], outputs, **attributes)


def indices_into(g, size, shape):
    if g.chance(0.3):
        return g.input(shape, np.int64, below=1)
    values = g.several(math.prod(shape), -size, size - 1) if size else [0] * math.prod(shape)
    if len(shape) < 2:
        return g.ints(values) if shape else g.scalar(values[0])
    return g.const(np.reshape(values, shape))


@generator()
def unary(g):
    x = g.pick()
    op = g.choice(
        "Relu", "Neg", "Abs", "Softmax", "LogSoftmax", "Hardmax", "Dropout", "IsNaN", "Clip", "Cast"
    )
    axis = g.maybe(g.axis(x.rank)) if "max" in op and x.rank else None
    to = g.choice(TensorProto.INT64, TensorProto.BOOL, TensorProto.UINT8) if op == "Cast" else None
    g.node(op, [x], 2 if op == "Dropout" and g.opset >= 10 else 1, axis=axis, to=to)


@generator(weight=3)
def broadcast(g):
    a = g.pick()
    larger = [g.size() if size == 1 else size for size in [1] * g.between(0, 1) + a.shape]
    b = g.pick() if g.chance(0.3) else g.input(g.broadcastable(larger))
    op = g.choice("Add", "Mul", "Sub", "Max", "Sum", "Mean", "Less", "PRelu", "Pow", "Where")
    operands = g.rng.sample([a, b], 2)
    if op == "Where":
        operands.insert(0, g.input(g.broadcastable(larger), np.bool_))
    elif op in ("Max", "Sum", "Mean") and g.chance():
        operands.append(g.input(g.broadcastable(larger)))
    g.node(op, operands)


@generator(weight=4)
def reshape(g):
    x = operand(g)
    target = x.shape
    for _ in range(g.between(0, 2)):
        axis = g.between(0, len(target))
        if axis + 1 < len(target) and g.chance():
            target[axis : axis + 2] = [target[axis] * target[axis + 1]]
        elif axis < len(target) and g.chance(0.8):
            factor = g.choice(*(n for n in (1, 2, 3, 4) if target[axis] % n == 0))
            target[axis : axis + 1] = g.rng.sample([factor, target[axis] // factor], 2)
        else:
            target.insert(axis, 1)
    if g.chance(0.15):
        g.rng.shuffle(target)
    allow_zero = g.maybe(1, 0.2, since=14)
    if not allow_zero:
        target = [0 if x.shape[i : i + 1] == [n] and g.chance(0.3) else n for i, n in enumerate(target)]
    if target and g.chance():
        target[g.between(0, len(target) - 1)] = -1
    g.node("Reshape", [x, g.ints(target)], allowzero=allow_zero)


@generator()
def flatten(g):
    x = operand(g)
    g.node("Flatten", [x], axis=g.maybe(g.between(-x.rank, x.rank), 0.8))


@generator()
def squeeze(g):
    x = operand(g)
    ones = [axis - g.choice(0, x.rank) for axis, size in enumerate(x.shape) if size == 1 and g.chance(0.8)]
    node_with_list(g, "Squeeze", x, "axes", g.maybe(ones, 0.8), 13)


@generator()
def unsqueeze(g):
    x, count = operand(g, 0, 3), g.between(1, 2)
    node_with_list(g, "Unsqueeze", x, "axes", some_axes(g, x.rank + count, count)[:count], 13)


@generator()
def transpose(g):
    x = operand(g)
    g.node("Transpose", [x], perm=g.maybe(g.rng.sample(range(x.rank), x.rank), 0.8))


@generator(weight=0.5)
def blocks(g):
    side, (batch, channels, height, width) = g.between(1, 3), g.several(4, 0, 3)
    shape = [batch, channels, height * side, width * side]
    x = (
        g.pick(4, 4)
        if g.chance(0.3)
        else g.input(g.choice(shape, [batch, channels * side**2, height, width]))
    )
    g.node(g.choice("SpaceToDepth", "DepthToSpace"), [x], blocksize=side)


@generator(weight=4)
def slice_axes(g):
    x = operand(g, 1)
    axes = g.maybe(some_axes(g, x.rank), 0.8)
    sizes = [x.shape[axis] for axis in axes or range(g.between(1, x.rank))]
    starts, ends = (
        [g.choice(*FAR_BOUNDS) if g.chance(far) else g.between(-size - 2, size + 2) for size in sizes]
        for far in (0.1, 0.4)
    )
    if g.opset < 10:
        g.node("Slice", [x], starts=starts, ends=ends, axes=axes)
    else:
        steps = g.maybe([g.choice(1, 1, 2, 3, -1, -1, -2, -3) for _ in sizes])
        steps = steps and g.choice(g.const, g.const, g.ints)(steps)
        g.node("Slice", [x, g.ints(starts), g.ints(ends), axes and g.const(axes), steps])


@generator(weight=2)
def concat(g):
    x = operand(g, 1)
    axis, parts = g.axis(x.rank), [x]
    for _ in range(g.between(0, 2)):
        shape = x.shape
        shape[axis] = g.size()
        parts.append(g.pick(x.rank, x.rank, x.dtype) if g.chance(0.3) else g.input(shape, x.dtype))
    g.node("Concat", g.rng.sample(parts, len(parts)), axis=axis)


def partition(g, size, count):
    cuts = [0, *sorted(g.several(count - 1, 0, size)), size]
    return np.diff(cuts).tolist()


@generator(weight=2)
def split(g):
    x, count = operand(g, 1), g.between(1, 3)
    axis = g.axis(x.rank)
    sizes = g.maybe(partition(g, x.shape[axis], count))
    stated = count if g.opset >= 18 and not sizes else None
    node_with_list(g, "Split", x, "split", sizes, 13, count, axis=axis, num_outputs=stated)


@generator(since=8, weight=2)
def expand(g):
    x = operand(g, 0, 3)
    larger = [g.size() if size == 1 else size for size in [1] * g.between(0, 1) + x.shape]
    g.node("Expand", [x, g.ints(g.broadcastable(larger))])


@generator()
def tile(g):
    x = operand(g, 0, 3)
    g.node("Tile", [x, g.ints([g.choice(0, 1, 1, 1, 2, 2, 3) for _ in x.shape])])


@generator(weight=2)
def pad(g):
    x = operand(g, 1)
    axes = g.maybe(some_axes(g, x.rank), since=18)
    pads = [g.choice(-2, -1, 0, 0, 0, 0, 1, 1, 2, 3) for _ in range(2 * len(axes or x.shape))]
    mode = g.maybe(g.choice("reflect", "edge"), 0.2)
    if g.opset < 11:
        g.node("Pad", [x], pads=pads, mode=mode)
    else:
        g.node("Pad", [x, g.ints(pads), g.maybe(g.const(2, x.dtype)), axes and g.const(axes)], mode=mode)


@generator(since=18, weight=0.5)
def center_crop_pad(g):
    x = g.pick(1)
    axes = g.maybe(some_axes(g, x.rank))
    sizes = g.node("Abs", [g.ints([g.size() for _ in axes or x.shape])])
    g.node("CenterCropPad", [x, sizes], axes=axes)


@generator(weight=2)
def gather(g):
    x = operand(g, 1)
    axis = g.axis(x.rank)
    indices = indices_into(g, x.shape[axis], g.several(g.between(0, 2), 0, 3))
    g.node("Gather", [x, g.pick(0, 2, np.int64) if g.chance(0.2) else indices], axis=axis)


@generator(since=9)
def by_elements(g):
    x = operand(g, 1, 3)
    axis = g.axis(x.rank)
    shape = [g.choice(size, g.between(0, size)) for size in x.shape]
    shape[axis] = g.between(0, 3)
    indices = indices_into(g, x.shape[axis], shape)
    if g.opset >= 11 and g.chance():
        g.node("GatherElements", [x, indices], axis=axis)
    else:
        op, reduction = "ScatterElements" if g.opset >= 11 else "Scatter", g.choice("add", "mul", "max")
        g.node(op, [x, indices, g.weights(shape, x.dtype)], axis=axis, reduction=g.maybe(reduction, since=18))


@generator(since=11)
def by_tuples(g):
    x = operand(g, 1)
    batch = g.between(0, x.rank - 1) if g.opset >= 12 and g.chance(0.3) else 0
    length = g.between(1, x.rank - batch)
    outer = x.shape[:batch] + g.several(g.between(0, 2), 0, 3)
    indices = indices_into(g, min(x.shape[batch : batch + length]), [*outer, length])
    if batch or g.chance():
        g.node("GatherND", [x, indices], batch_dims=batch or None)
    else:
        g.node("ScatterND", [x, indices, g.weights(outer + x.shape[length:], x.dtype)])


@generator(weight=3)
def reduce(g):
    x, op = operand(g), "Reduce" + g.choice(*REDUCTIONS)
    since = 13 if op == "ReduceSum" else 18
    attributes = {"keepdims": g.maybe(0), "noop_with_empty_axes": g.maybe(1, 0.2, since)}
    node_with_list(g, op, x, "axes", g.maybe(some_axes(g, x.rank, 0), 0.8), since, **attributes)


@generator()
def along_axis(g):
    x = operand(g, 1)
    axis = g.axis(x.rank)
    if g.opset >= 11 and g.chance(0.4):
        g.node("CumSum", [x, g.const(axis)], exclusive=g.maybe(1), reverse=g.maybe(1))
    else:
        last = g.maybe(1, since=12)
        g.node(g.choice("ArgMax", "ArgMin"), [x], axis=axis, keepdims=g.maybe(0), select_last_index=last)


@generator()
def top_k(g):
    x = operand(g, 1)
    axis = g.axis(x.rank)
    k = g.between(0, x.shape[axis])
    if g.opset < 10:
        g.node("TopK", [x], 2, axis=axis, k=k)
    else:
        g.node("TopK", [x, g.ints([k])], 2, axis=axis)


@generator(since=9)
def by_contents(g):
    x = operand(g)
    axis = g.maybe(g.axis(x.rank)) if x.rank else None
    op = g.choice("NonZero", "Compress", "Unique")
    if op == "NonZero":
        g.node(op, [x])
    elif op == "Unique":
        g.node(op, [x], g.between(1, 4), axis=axis, sorted=g.maybe(0))
    else:
        fixed = g.const(g.several(g.size(), 0, 1), np.bool_)
        g.node(op, [x, fixed if g.chance() else g.pick(1, 1, np.bool_)], axis=axis)


@generator(since=9)
def fill(g):
    value = numpy_helper.from_array(np.array([g.between(0, 2)], g.choice(np.float32, np.int64, np.bool_)))
    g.node("ConstantOfShape", [g.ints([g.size() for _ in range(g.between(0, 3))])], value=g.maybe(value, 0.8))


@generator(since=9, weight=0.5)
def one_hot(g):
    indices = g.pick(0, 3, np.int64)
    g.node("OneHot", [indices, g.scalar(g.size()), g.const([0, 1])], axis=g.maybe(g.axis(indices.rank + 1)))


@generator(since=10)
def matrix(g):
    x = operand(g, 2, 3)
    op, operands, attributes = g.choice(
        ("EyeLike", [x], {"k": g.between(-2, 2), "dtype": g.maybe(TensorProto.INT64)}),
        ("Trilu", [x, g.maybe(g.scalar(g.between(-2, 2)))], {"upper": g.maybe(0)}),
        ("ReverseSequence", [x, g.input(x.shape[1:2], np.int64, below=1)], {}),
        ("Multinomial", [x], {"sample_size": g.between(1, 3)}),
        ("RandomUniformLike", [x], {"seed": 1.0}),
    )
    g.node(op, operands, **attributes)
