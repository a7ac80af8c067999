"""If, Loop, Scan and SequenceMap, whose bodies come from all the other generators."""

import numpy as np
from builder import generator
from case import Rejected
from families.sequences import new_sequence
from onnx import TensorProto, ValueInfoProto, helper


def declare(tensor):
    """ONNX Runtime insists on the shapes of a Loop's counter and condition, which alone are not floats."""
    if isinstance(tensor.value, list):
        return helper.make_tensor_sequence_value_info(tensor.name, TensorProto.FLOAT, None)
    shape = None if tensor.dtype == np.float32 else []
    return helper.make_tensor_value_info(tensor.name, helper.np_dtype_to_tensor_dtype(tensor.dtype), shape)


def subgraph(g, nodes, inputs, outputs):
    """The nodes that stood in for the inputs are left out."""
    names = {t.name for t in inputs}
    nodes = [node for node in nodes if node.output[0] not in names]
    results = [ValueInfoProto(name=t.name) for t in outputs]
    return helper.make_graph(nodes, g.name("body"), [declare(t) for t in inputs], results)


def grow_result(g):
    for _ in range(g.between(0, 2)):
        g.grow()
    return g.node("Identity", [g.pick()])


def condition(g):
    if g.chance(0.3):
        return g.input([], np.bool_)
    size = g.size()
    operands = [g.scalar(size, np.float32), g.scalar(size + g.between(-1, 1), np.float32)]
    return g.node(g.choice("Less", "Greater", "Equal"), operands)


@generator(weight=3)
def branch(g):
    decision, branches = condition(g), {}
    for name in ("then_branch", "else_branch"):
        with g.lifted() as nodes:
            result = grow_result(g)
        branches[name] = subgraph(g, nodes, [], [result])
    g.node("If", [decision], **branches)


def carried_result(g, carried):
    if carried.rank > 0 and g.chance(0.4):
        axis = g.between(0, carried.rank - 1)
        piece = g.weights([g.between(1, 2) if i == axis else size for i, size in enumerate(carried.shape)])
        return g.node("Concat", [carried, g.choice(piece, piece, carried)], axis=axis)
    return grow_result(g)


@generator(weight=3)
def loop(g):
    initial = g.pick()
    trips = g.scalar(g.between(0, 4))
    start = g.choice(None, g.const(True, np.bool_), condition(g))
    with g.lifted() as nodes:
        counter = g.node("Identity", [g.const(0)])
        going = g.node("Identity", [g.const(True, np.bool_)])
        carried = g.node("Identity", [initial])
        goes_on = g.node("Identity", [going])
        if g.chance(0.3):
            goes_on = g.node("Less", [counter, g.scalar(g.between(0, 3))])
            trips = g.maybe(trips) if start else trips
        outputs = [goes_on, carried_result(g, carried)] + [grow_result(g) for _ in range(g.between(0, 1))]
    body = subgraph(g, nodes, [counter, going, carried], outputs)
    g.node("Loop", [trips, start, initial], len(outputs) - 1, body=body)


@generator(since=17)
def sequence_map(g):
    items = new_sequence(g)
    if not items.value or items.value[0].dtype != np.float32:
        raise Rejected("no first element")
    with g.lifted() as nodes:
        item = g.node("SequenceAt", [items, g.const(0)])
        result = grow_result(g)
    body = subgraph(g, nodes, [item], [result])
    body.output[0].CopyFrom(declare(result))
    mapped = g.node("SequenceMap", [items], body=body)
    g.node("SequenceAt", [mapped, g.scalar(g.axis(len(items.value)))])


@generator(since=9)
def scan(g):
    initial, scanned = g.pick(), g.pick(1)
    axis = g.axis(scanned.rank) if g.opset >= 11 else 0
    if scanned.shape[axis] == 0:
        raise Rejected("no first slice")
    with g.lifted() as nodes:
        state = g.node("Identity", [initial])
        piece = g.node("Gather", [scanned, g.const(0)], axis=axis)
        outputs = [g.node("Relu", [state]), grow_result(g)]
    g.node(
        "Scan",
        [initial, scanned],
        2,
        body=subgraph(g, nodes, [state, piece], outputs),
        num_scan_inputs=1,
        scan_input_axes=[axis],
        scan_output_axes=g.maybe([g.axis(outputs[1].rank + 1)], since=11),
    )


@generator(since=11, weight=2)
def chunked_loop(g):
    """Each trip takes a window of one tensor, and appends it to a tensor or to a sequence."""
    x = g.pick(1)
    axis, stride = g.axis(x.rank), g.between(1, 4)
    in_sequence = g.chance()
    initial = g.node("SequenceEmpty", []) if in_sequence else x
    size = g.node("Gather", [g.node("Shape", [x]), g.const(axis)])
    trips = g.node("Div", [g.node("Add", [size, g.const(g.between(0, stride))]), g.const(stride)])
    with g.lifted() as nodes:
        counter = g.node("Identity", [g.const(0)])
        going = g.node("Identity", [g.const(True, np.bool_)])
        carried = g.node("SequenceEmpty", []) if in_sequence else g.node("Identity", [initial])
        start = g.node("Mul", [counter, g.const([stride])])
        end = g.node("Add", [start, g.const([stride + g.choice(0, 0, 0, 1, -1)])])
        window = g.node("Slice", [x, start, end, g.const([axis])])
        if in_sequence:
            result = g.node("SequenceInsert", [carried, window, g.maybe(g.const(0), 0.2)])
        else:
            result = g.node("Concat", [carried, window], axis=axis)
        goes_on = g.node("Identity", [going])
        if g.chance(0.3):
            goes_on = g.node("Less", [g.node("Squeeze", [end]), g.choice(size, g.scalar(g.size()))])
    body = subgraph(g, nodes, [counter, going, carried], [goes_on, result])
    final = g.node("Loop", [g.choice(trips, trips, g.scalar(g.size())), None, initial], body=body)
    if in_sequence and g.chance():
        g.node("ConcatFromSequence", [final], axis=axis)
    elif in_sequence:
        g.node("SequenceAt", [final, g.scalar(g.axis(len(final.value)))])
