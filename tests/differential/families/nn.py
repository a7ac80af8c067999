"""The standard layers: products, convolutions, pooling, normalisation, resampling and the like."""

import math

import numpy as np
from builder import generator, ones


def product_operands(g, dtype=np.float32):
    a = g.pick(1, dtype=dtype)
    batch = g.broadcastable([g.size(), *a.shape[:-2]])
    b_shape = [a.shape[-1]] if g.chance(0.15) else [*batch, a.shape[-1], g.size()]
    return a, g.choice(g.input, g.weights)(b_shape, dtype)


def scale_and_zero(g):
    return [g.const(1, np.float32), g.const(0, np.uint8)]


@generator(weight=2)
def matmul(g):
    g.node("MatMul", product_operands(g))


@generator(since=10)
def quantized_matmul(g):
    a, b = product_operands(g, np.uint8)
    if g.chance():
        g.node("MatMulInteger", [a, b])
    else:
        g.node("QLinearMatMul", [a, *scale_and_zero(g), b, *scale_and_zero(g), *scale_and_zero(g)])


@generator()
def gemm(g):
    a, trans_a, trans_b, columns = g.pick(2, 2), g.between(0, 1), g.between(0, 1), g.size()
    rows, inner = a.shape[::-1] if trans_a else a.shape
    b = g.weights([columns, inner] if trans_b else [inner, columns])
    c = g.weights(g.broadcastable([rows, columns]))
    g.node("Gemm", [a, b, g.maybe(c, 0.8)], transA=trans_a, transB=trans_b)


@generator(since=12)
def einsum(g):
    first = g.pick(1)
    n_letters = g.between(1, first.rank) if g.chance(0.3) else first.rank
    dots = "..." if n_letters < first.rank or g.chance(0.1) else ""
    letters = g.rng.sample("abcdef", n_letters)
    sizes = {letter: g.size() for letter in "abcdef"} | dict(
        zip(letters, first.shape[-n_letters:], strict=True)
    )
    terms, operands = [dots + "".join(letters)], [first]
    for _ in range(g.between(0, 2)):
        letters = g.rng.choices("abcdef", k=g.between(0, 3))
        shape = first.shape[:-n_letters] + [sizes[letter] for letter in letters]
        terms.append(dots + "".join(letters))
        operands.append(g.input([1 if g.chance(0.1) else size for size in shape]))
    used = sorted(set("".join(terms)) - {"."})
    output = g.rng.sample(used, g.between(0, len(used)))
    output.insert(g.between(0, len(output)), dots)
    g.node("Einsum", operands, equation=", ".join(terms) + ("->" + "".join(output) if g.chance(0.7) else ""))


@generator(since=11, weight=0.3)
def det(g):
    side = g.size()
    g.node("Det", [g.input([*g.several(g.between(0, 2), 0, 3), side, side])])


def window(g, n_axes, most_pad=2, dilated=True):
    padding = g.choice(None, None, None, "VALID", "SAME_UPPER", "SAME_LOWER")
    return {
        "auto_pad": padding,
        "pads": None if padding else g.maybe(g.several(2 * n_axes, 0, most_pad), 0.7),
        "strides": g.maybe(g.several(n_axes, 1, 4), 0.7),
        "dilations": g.maybe(g.several(n_axes, 1, 3), 0.3) if dilated else None,
    }


def conv_filter(g, channels, n_axes, dtype=np.float32):
    """Return the weights and the attributes."""
    group = g.choice(*(n for n in (1, 1, 2, 3) if channels % n == 0))
    kernel = g.several(n_axes, 1, 3)
    weights = g.weights([group * g.between(1, 2), channels // group, *kernel], dtype)
    return weights, {"group": group, "kernel_shape": g.maybe(kernel), **window(g, n_axes)}


@generator(weight=3)
def conv(g):
    x = g.pick(3, 5)
    weights, attributes = conv_filter(g, x.shape[1], x.rank - 2)
    g.node("Conv", [x, weights], **attributes)


@generator(since=10)
def quantized_conv(g):
    x = g.pick(3, 4, np.uint8)
    weights, attributes = conv_filter(g, x.shape[1], x.rank - 2, np.uint8)
    if g.chance():
        g.node("ConvInteger", [x, weights], **attributes)
    else:
        g.node(
            "QLinearConv",
            [x, *scale_and_zero(g), weights, *scale_and_zero(g), *scale_and_zero(g)],
            **attributes,
        )


@generator(weight=2)
def conv_transpose(g):
    x = g.pick(3, 4)
    n_axes = x.rank - 2
    g.node(
        "ConvTranspose",
        [x, g.weights([x.shape[1], g.between(1, 2), *g.several(n_axes, 1, 4)])],
        group=g.choice(*(n for n in (1, 2) if x.shape[1] % n == 0)),
        output_padding=g.maybe(g.several(n_axes, 0, 1), 0.3),
        output_shape=g.maybe(g.several(n_axes, 1, 9), 0.15),
        **window(g, n_axes),
    )


@generator(since=18, weight=0.5)
def col2im(g):
    block = g.several(2, 1, 3)
    image = [size + g.between(0, 3) for size in block]
    n_blocks = math.prod(size - side + 1 for size, side in zip(image, block, strict=True))
    columns = g.add_input([g.dim(g.size()), 2 * math.prod(block), n_blocks], np.float32, ones)
    g.node("Col2Im", [columns, g.const(image), g.const(block)])


def pool_window(g, n_axes, dilated):
    kernel = g.several(n_axes, 1, 4)
    return {"kernel_shape": kernel, **window(g, n_axes, min(kernel) - 1, dilated)}


@generator(weight=4)
def pool(g):
    x = g.pick(3, 5)
    op, ceil_since, dilated_since = g.choice(("MaxPool", 10, 10), ("AveragePool", 10, 19), ("LpPool", 18, 18))
    outputs = g.between(1, 2) if op == "MaxPool" and g.opset >= 8 else 1
    attributes = pool_window(g, x.rank - 2, g.opset >= dilated_since)
    g.node(op, [x], outputs, ceil_mode=g.maybe(1, since=ceil_since), **attributes)


@generator()
def global_pool(g):
    g.node(g.choice("GlobalAveragePool", "GlobalMaxPool", "GlobalLpPool"), [g.pick(3, 5)])


@generator(since=9, weight=0.5)
def max_unpool(g):
    x = g.pick(3, 4)
    attributes = pool_window(g, x.rank - 2, False) | {"auto_pad": None}
    shape = g.maybe(x.shape[:2] + [4 * size + 4 for size in x.shape[2:]], 0.3)
    g.node("MaxUnpool", [x, g.input(x.shape, np.int64, below=1), shape and g.ints(shape)], **attributes)


@generator()
def channel_normalization(g):
    x = g.pick(1, 5)
    parameters = [g.weights(x.shape[1:2] or [1]) for _ in range(4)]
    if g.chance():
        training = g.maybe(1, 0.3, since=14)
        g.node("BatchNormalization", [x, *parameters], 3 if training else 1, training_mode=training)
    elif g.opset < 21 or g.chance():
        g.node("InstanceNormalization", [x, *parameters[:2]])
    else:
        g.node("GroupNormalization", [x, *parameters[:2]], num_groups=g.between(1, 2))


@generator()
def layer_normalization(g):
    x = g.pick(1)
    axis = g.axis(x.rank)
    scale, bias = (g.weights(g.choice(x.shape[axis:], g.broadcastable(x.shape))) for _ in range(2))
    if g.chance():
        g.node("LayerNormalization", [x, scale, g.maybe(bias)], g.between(1, 3), axis=axis)
    else:
        g.node("RMSNormalization" if g.opset >= 23 else "SimplifiedLayerNormalization", [x, scale], axis=axis)


@generator(weight=0.5)
def plain_normalization(g):
    x = g.pick(1)
    op, attributes = g.choice(
        ("LRN", {"size": 3}), ("LpNormalization", {"axis": g.axis(x.rank)}), ("MeanVarianceNormalization", {})
    )
    g.node(op, [x], **attributes)


def scales(g, count):
    return [g.choice(1.0, 1.0, 2.0, 3.0, 1.5, 0.5, 0.7, 0.3, 1 / 3, 1.1, 2.6) for _ in range(count)]


@generator(until=10, weight=2)
def upsample(g):
    x = g.pick(1)
    factors = [factor if g.opset == 10 else max(factor, 1.0) for factor in scales(g, x.rank)]
    if g.opset < 9:
        g.node("Upsample", [x], scales=factors)
    else:
        g.node("Upsample" if g.opset == 9 else "Resize", [x, g.ints(factors, np.float32)])


@generator(since=11, weight=3)
def resize(g):
    x = g.pick(1)
    axes = g.maybe(g.rng.sample(range(x.rank), g.between(1, x.rank)), since=18)
    resized = [x.shape[axis] for axis in axes or range(x.rank)]
    empty = g.const([], np.float32) if g.opset < 13 or g.chance(0.3) else None
    if g.chance():
        g.node("Resize", [x, empty, g.ints(scales(g, len(resized)), np.float32)], axes=axes)
    else:
        sizes = g.ints([size and g.choice(size, g.between(1, 9)) for size in resized])
        policy = g.maybe(g.choice("not_larger", "not_smaller"), since=18)
        g.node("Resize", [x, empty, empty, sizes], axes=axes, keep_aspect_ratio_policy=policy)


@generator(since=16, weight=0.5)
def grid_sample(g):
    x = g.pick(4, 5 if g.opset >= 20 else 4)
    if g.opset >= 20 and g.chance():
        theta = g.input([x.shape[0], x.rank - 2, x.rank - 1])
        size = g.node("Abs", [g.ints(x.shape[:2] + g.several(x.rank - 2, 1, 4))])
        grid = g.node("AffineGrid", [theta, size])
    else:
        grid = g.input([x.shape[0], *g.several(x.rank - 2, 0, 4), x.rank - 2])
    g.node("GridSample", [x, grid])


@generator(since=10)
def regions(g):
    x, count, sides = g.pick(4, 4), g.size(), g.several(2, 1, 3)
    if g.chance():
        operands = [x, g.input([count, 4]), g.input([count], np.int64, below=1)]
        g.node("RoiAlign", operands, output_height=g.maybe(sides[0]), output_width=sides[1])
    else:
        g.node("MaxRoiPool", [x, g.input([count, 5])], pooled_shape=sides)


@generator(since=10, weight=0.5)
def non_max_suppression(g):
    scores = g.pick(3, 3)
    boxes = g.input([scores.shape[0], scores.shape[2], 4])
    g.node("NonMaxSuppression", [boxes, scores, g.maybe(g.ints([g.between(-1, 4)]), 0.8)])


@generator()
def recurrent(g):
    x, hidden = g.pick(3, 3), g.between(1, 3)
    op, gates = g.choice(("RNN", 1), ("GRU", 3), ("LSTM", 4))
    weights = g.weights
    if op == "LSTM":
        # ONNX Runtime reads past the weights of an LSTM that do not fit, so their sizes stay fixed.
        x = g.add_input([g.dim(g.size()), g.dim(g.size()), g.between(1, 3)], np.float32, ones)
        weights = lambda shape: g.const(np.ones(shape), np.float32)  # noqa: E731
    direction, n = g.choice((None, 1), ("reverse", 1), ("bidirectional", 2))
    optional = [
        g.weights([n, 2 * gates * hidden]),
        g.weights([x.shape[1]], np.int32),
        g.input([n, x.shape[1], hidden]),
        *([g.input([n, x.shape[1], hidden]), g.weights([n, 3 * hidden])] if op == "LSTM" else []),
    ]
    operands = [x, weights([n, gates * hidden, x.shape[2]]), weights([n, gates * hidden, hidden])]
    outputs = [g.chance(0.8), True, *([True] if op == "LSTM" else [])]
    g.node(op, operands + [g.maybe(t) for t in optional], outputs, hidden_size=hidden, direction=direction)


@generator(since=23, weight=3)
def attention(g):
    batch, kv_heads, length, kv_length, size, v_size, past = g.several(7, 1, 3)
    heads, is_flat = kv_heads * g.between(1, 2), g.chance()

    def operand(n_heads, tokens, width):
        return g.input([batch, tokens, n_heads * width] if is_flat else [batch, n_heads, tokens, width])

    operands = [
        operand(heads, length, size),
        operand(kv_heads, kv_length, size),
        operand(kv_heads, kv_length, v_size),
    ]
    outputs = [True, False, False, True] if g.chance() else 1
    if g.chance():
        operands += [None, g.input([batch, kv_heads, past, size]), g.input([batch, kv_heads, past, v_size])]
        outputs = g.between(3, 4)
    g.node(
        "Attention",
        operands,
        outputs,
        **({"q_num_heads": heads, "kv_num_heads": kv_heads} if is_flat else {}),
    )


@generator(since=23)
def rotary_embedding(g):
    batch, heads, length, half = g.several(4, 1, 3)
    x = g.input(g.choice([batch, heads, length, 2 * half], [batch, length, heads * 2 * half]))
    positions = g.maybe(g.input([batch, length], np.int64))
    caches = [g.weights([length + 1, half] if positions else [batch, length, half]) for _ in range(2)]
    g.node("RotaryEmbedding", [x, *caches, positions], num_heads=heads)


@generator(since=10)
def quantization(g):
    x = g.pick()
    if g.chance(0.2):
        g.node("DynamicQuantizeLinear", [x], 3)
        return
    axis = g.maybe(g.axis(x.rank), since=13) if x.rank else None
    block = g.maybe(g.between(1, 3), since=21) if axis is not None else None
    shape = g.choice([], [1]) if axis is None else [x.shape[axis]]
    if block:
        shape = x.shape
        shape[axis] = -(-shape[axis] // block)
    parameters = [g.weights(shape), g.maybe(g.weights(shape, g.choice(np.uint8, np.int8)))]
    quantized = g.node("QuantizeLinear", [x, *parameters], axis=axis, block_size=block)
    g.node("DequantizeLinear", [quantized, *parameters], axis=axis, block_size=block)


@generator(since=12, weight=0.5)
def loss(g):
    scores = g.pick(2)
    labels = g.input(scores.shape[:1] + scores.shape[2:], np.int64, below=1)
    op, outputs = g.choice(("NegativeLogLikelihoodLoss", 1), ("SoftmaxCrossEntropyLoss", g.between(1, 2)))
    g.node(op, [scores, labels], outputs, reduction=g.choice("none", "none", "sum", "mean"))


@generator(since=17)
def dft(g):
    x = g.input([*g.several(g.between(1, 3), 1, 6), g.between(1, 2)])
    axis = g.maybe(g.between(0, x.rank - 2) - g.choice(0, x.rank))
    operands = [x, g.maybe(g.scalar(g.between(1, 8)))]
    flags = g.choice({}, {"onesided": 1}, {"inverse": 1})
    if g.opset < 20:
        g.node("DFT", operands, axis=axis, **flags)
    else:
        g.node("DFT", [*operands, None if axis is None else g.const(axis)], **flags)


@generator(since=17)
def spectrum(g):
    frame = g.between(1, 6)
    signal = g.input([g.size(), frame + g.size(), 1])
    taper = g.maybe(g.node(g.choice("HannWindow", "HammingWindow", "BlackmanWindow"), [g.scalar(frame)]))
    length = g.maybe(g.scalar(frame)) if taper else g.scalar(frame)
    g.node("STFT", [signal, g.scalar(g.between(1, 3)), taper, length], onesided=g.maybe(0))


@generator(since=17, weight=0.3)
def mel_weight_matrix(g):
    sizes = [g.scalar(g.between(1, 4)), g.scalar(g.between(8, 17)), g.const(8000)]
    g.node("MelWeightMatrix", [*sizes, g.const(0, np.float32), g.const(2000, np.float32)])


@generator(since=20)
def strings(g):
    x = g.pick(dtype=object)
    op = g.choice("StringConcat", "RegexFullMatch", "StringSplit")
    if op == "StringConcat":
        g.node(op, [x, g.input(g.broadcastable(x.shape), object)])
    elif op == "RegexFullMatch":
        g.node(op, [x], pattern="a.*")
    else:
        g.node(op, [x], 2, maxsplit=g.maybe(g.between(0, 2)))


@generator(since=10, weight=0.5)
def text_features(g):
    words = g.input(g.choice([g.size()], [1, g.size()], [g.size(), g.size()]), object)
    if g.chance():
        words = g.node("StringNormalizer", [words], stopwords=g.maybe(["a", "b"]), locale="C")
    lengths = {"min_gram_length": 1, "max_gram_length": 1, "max_skip_count": 0, "ngram_counts": [0]}
    g.node(
        "TfIdfVectorizer",
        [words],
        mode="TF",
        pool_strings=["a", "b"],
        ngram_indexes=g.several(2, 0, 5),
        **lengths,
    )


@generator(until=9, weight=0.5)
def crop(g):
    g.node("Crop", [g.pick(4, 4)], border=g.several(4, 0, 2), scale=g.maybe(g.several(2, 1, 3)))
