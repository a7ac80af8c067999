"""The operators of com.microsoft that ONNX Runtime can run on a processor."""

import numpy as np
from builder import generator
from families.nn import conv_filter, pool_window, product_operands, scale_and_zero

MS = "com.microsoft"


@generator()
def attention(g):
    x, heads, size = g.pick(3, 3), g.between(1, 3), g.between(1, 3)
    widths = g.maybe([heads * size, heads * size, heads * g.between(1, 3)], 0.3)
    total = sum(widths or [3 * heads * size])
    past = None if widths else g.maybe(g.input([2, x.shape[0], heads, g.size(), size]))
    operands = [x, g.weights([x.shape[2], total]), g.weights([total]), None, past]
    g.node("Attention", operands, 2 if past else 1, MS, num_heads=heads, qkv_hidden_sizes=widths)


@generator(weight=0.5)
def quantized_attention(g):
    x, heads, size = g.pick(3, 3, np.uint8), g.between(1, 3), g.between(1, 3)
    past = g.maybe(g.input([2, x.shape[0], heads, g.size(), size]))
    operands = [x, g.weights([x.shape[2], 3 * heads * size], np.uint8), g.weights([3 * heads * size])]
    operands += [g.const(1, np.float32), g.const(1, np.float32), None, None, None, past]
    g.node("QAttention", operands, 2 if past else 1, MS, num_heads=heads)


@generator()
def multi_head_attention(g):
    batch, heads, length, kv_length, size = g.several(5, 1, 3)
    shape = g.choice([batch, kv_length, heads * size], [batch, heads, kv_length, size])
    operands = [g.input([batch, length, heads * size]), g.input(shape), g.input(shape)]
    if g.chance():
        cache = [batch, heads, g.size() + kv_length, size]
        operands += [None, None, None, g.input(cache), g.input(cache), g.maybe(g.const([0], np.int32), 0.3)]
    g.node("MultiHeadAttention", operands, 3 if len(operands) > 3 or g.chance() else 1, MS, num_heads=heads)


@generator()
def group_query_attention(g):
    kv_heads, length, past = g.between(1, 2), g.between(1, 3), g.between(0, 4)
    size = g.choice(8, 16)
    heads, total = kv_heads * g.between(1, 2), past + length
    operands = [g.input([1, length, size * n]) for n in (heads, kv_heads, kv_heads)]
    if g.chance():
        operands = [g.input([1, length, size * (heads + 2 * kv_heads)]), None, None]
    cache = [1, kv_heads, g.choice(past, total + 2), size]
    operands += [g.input(cache), g.input(cache)] if past or g.chance() else [None, None]
    operands += [g.const([total - 1], np.int32), g.scalar(total, np.int32)]
    rotary = g.maybe(1) if size == 16 else None
    if rotary:
        operands += [g.weights([total + g.between(0, 2), size // 2])] * 2
    scores = g.maybe(1)
    g.node(
        "GroupQueryAttention",
        operands,
        4 if scores else 3,
        MS,
        num_heads=heads,
        kv_num_heads=kv_heads,
        qk_output=scores,
        do_rotary=rotary,
    )


@generator(weight=0.5)
def rotary_embedding(g):
    batch, heads, length, half = g.several(4, 1, 3)
    x = g.input(g.choice([batch, heads, length, 2 * half], [batch, length, heads * 2 * half]))
    positions = g.input([batch, length], np.int64, below=1) if g.chance() else g.const([0])
    rows = length + g.between(0, 2)
    g.node("RotaryEmbedding", [x, positions, g.weights([rows, half]), g.weights([rows, half])], domain=MS)


@generator(weight=0.5)
def embed_layer_normalization(g):
    ids, width = g.input([g.size(), g.size()], np.int32), g.between(1, 4)
    tables = [
        g.const(np.ones(shape), np.float32) for shape in ([2, width], [g.size(), width], [width], [width])
    ]
    optional = [g.maybe(g.input(ids.shape, np.int32), 0.4) for _ in range(2)]
    g.node(
        "EmbedLayerNormalization", [ids, None, *tables[:2], None, *tables[2:], *optional], g.between(2, 3), MS
    )


@generator()
def skip_layer_normalization(g):
    x = g.pick(2, 3)
    operands = [x, g.input(g.choice(x.shape, x.shape[-2:], [1, *x.shape[-2:]])), g.weights(x.shape[-1:])]
    op = g.choice("SkipLayerNormalization", "SkipSimplifiedLayerNormalization")
    g.node(op, [*operands, g.maybe(g.weights(x.shape[-1:]))], g.choice(1, [True, False, False, True]), MS)


@generator(weight=0.5)
def gelu(g):
    x = g.pick()
    bias = g.weights(x.shape[-1:])
    op, operands = g.choice(
        ("Gelu", [x]), ("QuickGelu", [x]), ("BiasGelu", [x, bias]), ("FastGelu", [x, g.maybe(bias)])
    )
    g.node(op, operands, domain=MS)


@generator()
def fused_matmul(g):
    batch, (rows, inner, columns), attributes = g.several(g.between(0, 2), 1, 3), g.several(3, 1, 4), {}

    def operand(side, matrix):
        flags = {f"trans{side}": g.between(0, 1), f"transBatch{side}": g.between(0, 1) if batch else 0}
        attributes.update(flags)
        first, last = matrix[::-1] if flags[f"trans{side}"] else matrix
        return g.input([first, *batch, last] if flags[f"transBatch{side}"] else [*batch, first, last])

    operands = [operand("A", [rows, inner]), operand("B", [inner, columns])]
    g.node("FusedMatMul", operands, domain=MS, **attributes)


@generator()
def quantized_matmul(g):
    a, b = product_operands(g, np.uint8)
    scale, zero = scale_and_zero(g)
    op, operands = g.choice(
        ("MatMulIntegerToFloat", [a, b, scale, scale]),
        ("DynamicQuantizeMatMul", [g.input(a.shape), b, scale]),
        ("QGemm", [a, scale, zero, b, scale, zero, *g.choice([], [None, scale, zero])]),
    )
    g.node(op, operands, domain=MS)


@generator(weight=0.5)
def matmul_n_bits(g):
    x, columns = g.input([*g.several(g.between(0, 2), 0, 3), 16]), g.between(1, 4)
    operands = [x, g.const(np.ones([columns, 1, 8]), np.uint8), g.const(np.ones(columns), np.float32)]
    g.node("MatMulNBits", operands, domain=MS, K=16, N=columns, bits=4, block_size=16)


@generator(weight=0.5)
def gather_block_quantized(g):
    rows, bits = g.between(1, 4), g.choice(4, 8)
    indices = g.input(g.several(g.between(0, 2), 0, 3), np.int64, below=1)
    operands = [g.weights([rows, 16], np.uint8), indices, g.weights([rows, 8 // bits])]
    g.node("GatherBlockQuantized", operands, domain=MS, bits=bits, block_size=16)


@generator()
def qlinear_elementwise(g):
    x, pair = g.pick(1, dtype=np.uint8), scale_and_zero(g)
    other = g.input(g.broadcastable(x.shape), np.uint8)
    axis = g.axis(x.rank)
    longer = x.shape
    longer[axis] = g.size()
    op, operands, attributes = g.choice(
        (g.choice("QLinearAdd", "QLinearMul"), [other, *pair, x, *pair, *pair], {}),
        (g.choice("QLinearSigmoid", "QLinearLeakyRelu"), [x, *pair, *pair], {}),
        ("QLinearSoftmax", [x, *pair, *pair], {"axis": axis, "opset": 13}),
        ("QLinearWhere", [g.input(g.broadcastable(x.shape), np.bool_), x, *pair, other, *pair, *pair], {}),
        ("QLinearConcat", [*pair, x, *pair, g.input(longer, np.uint8), *pair], {"axis": axis}),
    )
    g.node(op, operands, domain=MS, **attributes)


@generator()
def quantized_image(g):
    x, pair, last = g.pick(4, 4, np.uint8), scale_and_zero(g), g.between(0, 1)
    weights, filter_attributes = conv_filter(g, x.shape[-1 if last else 1], 2, np.uint8)
    pooling = pool_window(g, 2, False) | {"ceil_mode": g.maybe(1)}
    op, operands, attributes = g.choice(
        ("QLinearConv", [x, *pair, weights, *pair, *pair], filter_attributes | {"channels_last": last}),
        ("QLinearAveragePool", [x, *pair, *pair], pooling | {"channels_last": last}),
        ("QLinearGlobalAveragePool", [x, *pair, *pair], {"channels_last": last}),
        ("NhwcMaxPool", [x], pooling),
    )
    g.node(op, operands, domain=MS, **attributes)


@generator(weight=0.5)
def float_image(g):
    x, count = g.pick(4, 4), g.size()
    weights, attributes = conv_filter(g, x.shape[1], 2)
    crops = [g.input([count, 4]), g.input([count], np.int32, below=1), g.ints(g.several(2, 1, 4), np.int32)]
    op, operands, attributes = g.choice(
        ("FusedConv", [x, weights], attributes | {"activation": "Relu"}),
        (
            "ConvTransposeWithDynamicPads",
            [x, g.weights([x.shape[1], 2, 3, 3]), g.ints(g.several(4, 0, 1))],
            {},
        ),
        ("CropAndResize", [x, *crops], {}),
    )
    g.node(op, operands, domain=MS, **attributes)


@generator()
def utility(g):
    x = g.pick(1, 3)
    op, operands, outputs, attributes = g.choice(
        ("UnfoldTensor", [x], 1, {"dim": g.axis(x.rank), "size": g.between(1, 3), "step": g.between(1, 3)}),
        ("Unique", [x], 3, {}),
        ("ExpandDims", [x, g.scalar(g.axis(x.rank + 1), np.int32)], 1, {}),
        ("GatherND", [x, g.const([[0], [0]])], 1, {}),
        ("Pad", [x, g.ints(g.several(2 * x.rank, 0, 2))], 1, {}),
        ("Range", [g.scalar(g.between(0, 2)), g.scalar(g.size()), g.maybe(g.const(2))], 1, {}),
        ("Trilu", [x], 1, {}),
        ("CDist", [x, g.input([g.size(), x.shape[-1]])], 1, {"metric": "sqeuclidean"}),
        ("MurmurHash3", [x], 1, {"positive": g.between(0, 1)}),
        ("DynamicTimeWarping", [x], 1, {}),
        (
            "Tokenizer",
            [g.pick(1, 2, object)],
            1,
            {"mark": 0, "mincharnum": 1, "pad_value": "", "separators": [" "]},
        ),
    )
    g.node(op, operands, outputs, MS, **attributes)
