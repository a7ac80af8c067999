"""The classical models and feature operators of ai.onnx.ml."""

import numpy as np
from builder import generator

ML = "ai.onnx.ml"
ONE_LEAF = {
    "nodes_falsenodeids": [0],
    "nodes_featureids": [0],
    "nodes_modes": ["LEAF"],
    "nodes_nodeids": [0],
    "nodes_treeids": [0],
    "nodes_truenodeids": [0],
    "nodes_values": [0.0],
}


def labels(g, count, integers):
    if g.chance():
        return {"classlabels_strings": [f"class{i}" for i in range(count)]}
    return {integers: list(range(count))}


def samples(g):
    """Return an input, and its fixed number of features: ONNX Runtime reads past weights that are too few."""
    features = g.between(1, 4)
    dims = g.choice([features], [g.dim(g.size()), features])
    return g.add_input(dims, np.float32, lambda rng, shape: rng.random(shape)), features


@generator(weight=0.5)
def linear_model(g):
    (x, features), n = samples(g), g.between(1, 3)
    weights = {"coefficients": [1.0] * (n * features), "intercepts": [0.0] * n}
    if g.chance():
        g.node("LinearRegressor", [x], domain=ML, targets=n, **weights)
    else:
        classes = labels(g, max(n, 2), "classlabels_ints")
        _, scores = g.node("LinearClassifier", [x], 2, ML, **weights, **classes)
        g.node("ZipMap", [scores], domain=ML, **labels(g, max(n, 2), "classlabels_int64s"))


@generator(weight=0.5)
def support_vector_machine(g):
    (x, features), n = samples(g), g.between(2, 4)
    pairs = [0.0] * (n * (n - 1) // 2)
    attributes = {"kernel_params": [0.0] * 3, "rho": pairs, "coefficients": [1.0] * (n * features)}
    if g.chance(0.2):
        g.node("SVMRegressor", [x], domain=ML, **attributes | {"coefficients": [1.0] * features})
        return
    if g.chance():
        attributes |= {"support_vectors": [1.0] * (n * features), "vectors_per_class": [1] * n}
        attributes |= {"coefficients": pairs * 2} | ({"prob_a": pairs, "prob_b": pairs} if g.chance() else {})
    g.node("SVMClassifier", [x], 2, ML, **attributes, **labels(g, n, "classlabels_ints"))


@generator(weight=0.5)
def tree_ensemble(g):
    x, n = g.pick(1, 2), g.between(1, 4)
    prefix = g.choice("class", "target")
    leaf = {f"{prefix}_{key}": [0] for key in ("ids", "nodeids", "treeids")} | {f"{prefix}_weights": [1.0]}
    if prefix == "class":
        g.node(
            "TreeEnsembleClassifier", [x], 2, ML, **ONE_LEAF, **leaf, **labels(g, n + 1, "classlabels_int64s")
        )
    else:
        g.node("TreeEnsembleRegressor", [x], domain=ML, n_targets=n, **ONE_LEAF, **leaf)


@generator()
def features(g):
    x = g.pick(1, 3)
    n = g.choice(1, x.shape[min(1, x.rank - 1)])
    op, operands, attributes = g.choice(
        ("ArrayFeatureExtractor", [x, g.input(g.several(g.between(0, 2), 1, 3), np.int64, below=1)], {}),
        ("Binarizer", [x], {}),
        ("FeatureVectorizer", [x, x], {"inputdimensions": g.several(2, 1, 5)}),
        ("Imputer", [x], {"imputed_value_floats": [0.0]}),
        ("LabelEncoder", [x], {"keys_floats": [0.0], "values_int64s": [1]}),
        ("LabelEncoder", [x], {"keys_floats": [0.0], "values_strings": ["a"]}),
        ("Normalizer", [x], {}),
        ("OneHotEncoder", [x], {"cats_int64s": list(range(g.between(1, 3)))}),
        ("Scaler", [x], {"scale": [1.0] * n, "offset": [0.0] * n}),
    )
    g.node(op, operands, domain=ML, **attributes)


@generator(weight=0.2)
def category_mapper(g):
    x = g.pick(dtype=g.choice(object, np.int64))
    g.node("CategoryMapper", [x], domain=ML, cats_strings=["a"], cats_int64s=[1])
