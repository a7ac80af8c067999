"""Sequences and optionals."""

from builder import generator
from families.tensor import operand, partition


def new_sequence(g):
    x = operand(g, 1)
    if g.chance(0.3):
        return g.node("SequenceConstruct", [x, *(g.pick(dtype=x.dtype) for _ in range(g.between(0, 2)))])
    if g.chance(0.15):
        return g.node("SequenceInsert", [g.node("SequenceEmpty", []), x])
    axis = g.axis(x.rank)
    sizes = g.choice(
        lambda: None,
        lambda: g.scalar(g.between(1, 4)),
        lambda: g.ints(partition(g, x.shape[axis], g.between(1, 3))),
    )()
    return g.node("SplitToSequence", [x, sizes], axis=axis, keepdims=g.maybe(0, 0.3))


@generator(since=11, weight=3)
def sequence(g):
    items = new_sequence(g)
    for _ in range(g.between(0, 2)):
        position = g.maybe(g.scalar(g.between(-len(items.value), len(items.value))))
        if g.chance() and items.value:
            first = items.value[0]
            items = g.node("SequenceInsert", [items, g.input(first.shape, first.dtype), position])
        else:
            items = g.node("SequenceErase", [items, position])

    if g.chance(0.2):
        g.node("ConstantOfShape", [g.node("Reshape", [g.node("SequenceLength", [items]), g.const([1])])])
    elif g.chance() and len({item.ndim for item in items.value}) == 1:
        stacks = g.between(0, 1)
        g.node("ConcatFromSequence", [items], axis=g.axis(items.value[0].ndim + stacks), new_axis=stacks)
    else:
        g.node("SequenceAt", [items, g.scalar(g.axis(len(items.value)))])


@generator(since=15, weight=0.3)
def optional(g):
    g.node(g.choice("OptionalGetElement", "OptionalHasElement"), [g.node("Optional", [g.pick()])])
