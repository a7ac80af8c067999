"""Stand-ins for the shape tools of ONNX Runtime and for onnxsim: change only the import."""

from __future__ import annotations

import logging
import operator
from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from . import _engine
from ._sources import ModelLike
from .analysis import Analysis, infer
from .errors import EditError, RefusedError, UnmetError

if TYPE_CHECKING:
    from onnx import GraphProto, ValueInfoProto  # type: ignore[import-not-found, unused-ignore]

    from ._sources import ModelProto

__all__ = [
    "IncompleteInferenceError",
    "SymbolicShapeInference",
    "SymbolicShapeInferenceHelper",
    "fix_output_shapes",
    "make_dim_param_fixed",
    "make_input_shape_fixed",
    "simplify",
]

logger = logging.getLogger("dimscope")


class IncompleteInferenceError(UnmetError):
    """A tensor lacks a type, a rank or a dim, or the model cannot run. The text goes on to the causes."""


def log_problems(analysis: Analysis, verbose: int) -> None:
    for is_note, message in _engine.list_messages(analysis._handle):
        if verbose > 0 or not is_note:
            logger.log(logging.INFO if is_note else logging.WARNING, "%s", message)


def require_ranked(analysis: Analysis) -> None:
    try:
        analysis.check("ranked")
    except (RefusedError, UnmetError) as error:
        raise IncompleteInferenceError(f"Incomplete symbolic shape inference: {error}") from None


class SymbolicShapeInference:
    """For the class of `onnxruntime.tools.symbolic_shape_infer`.

    Dimscope never guesses, so `int_max`, `auto_merge` and `guess_output_rank` change nothing.
    """

    def __init__(
        self,
        int_max: int = 2**31 - 1,
        auto_merge: bool = False,
        guess_output_rank: bool = False,
        verbose: int = 0,
        prefix: str = "",
    ) -> None:
        self.verbose_ = verbose

    @staticmethod
    def infer_shapes(
        in_mp: ModelProto,
        int_max: int = 2**31 - 1,
        auto_merge: bool = False,
        guess_output_rank: bool = False,
        verbose: int = 0,
    ) -> ModelProto:
        """Returns a copy of the model with the shape of every tensor.

        Warnings go to the logger "dimscope" and, if `verbose` is above 0, notes too.
        """
        analysis = infer(in_mp)
        require_ranked(analysis)
        log_problems(analysis, verbose)
        return analysis.to_proto()


def list_dims(value: ValueInfoProto) -> list[int | str | None] | None:
    if not value.type.tensor_type.HasField("shape"):
        return None
    dims = value.type.tensor_type.shape.dim
    return [getattr(dim, kind) if (kind := dim.WhichOneof("value")) else None for dim in dims]


class SymbolicShapeInferenceHelper(SymbolicShapeInference):
    """For the class of `onnxruntime.transformers.shape_infer_helper`."""

    def __init__(
        self,
        model: ModelProto,
        verbose: int = 0,
        int_max: int = 2**31 - 1,
        auto_merge: bool = True,
        guess_output_rank: bool = False,
    ) -> None:
        super().__init__(int_max, auto_merge, guess_output_rank, verbose)
        self.model_ = model
        self.is_inferred_ = False
        self.all_shapes_inferred_ = False
        self.dynamic_axis_mapping_: dict[str, int] = {}
        self.known_vi_: dict[str, ValueInfoProto] = {}
        """The type of each tensor of the main graph, constants too, after `infer`."""

    def infer(self, dynamic_axis_mapping: Mapping[str, int] | None = None, max_runs: int = 200) -> bool:
        """Infers with some symbols pinned, and tells whether every shape is known.

        Names that the model lacks are passed over. With the same sizes as before, nothing is done again.
        """
        sizes = dict(dynamic_axis_mapping or {})
        if self.is_inferred_ and sizes == self.dynamic_axis_mapping_:
            return self.all_shapes_inferred_

        analysis = infer(self.model_)
        symbols = analysis.symbols
        if pins := {name: size for name, size in sizes.items() if name in symbols}:
            analysis = analysis.edit(set=pins)
        self.known_vi_ = describe_tensors(analysis)
        self.dynamic_axis_mapping_, self.is_inferred_, self.all_shapes_inferred_ = sizes, True, False
        try:
            require_ranked(analysis)
        except IncompleteInferenceError as error:
            logger.info("%s", error)
        else:
            self.all_shapes_inferred_ = True
        return self.all_shapes_inferred_

    def get_edge_shape(self, edge: str) -> list[int | str | None] | None:
        """The dims of a tensor, or None if the model has no such tensor or its rank is unknown."""
        return list_dims(self.known_vi_[edge]) if edge in self.known_vi_ else None

    def compare_shape(self, edge: str, edge_other: str) -> bool:
        """Whether two tensors are known to have the same shape. Raises an exception if one has none."""
        shape, other = self.get_edge_shape(edge), self.get_edge_shape(edge_other)
        if shape is None or other is None:
            raise IncompleteInferenceError("At least one shape is missed for edges to compare")
        return shape == other


def describe_tensors(analysis: Analysis) -> dict[str, ValueInfoProto]:
    import onnx

    known = {}
    for tensor in analysis.tensors:
        if tensor.graph or tensor.type is None:
            continue
        *containers, element = tensor.type.rstrip(")").split("(")
        if any(container not in ("sequence", "optional") for container in containers):
            continue
        number = onnx.TensorProto.DataType.Value(element.upper())
        proto = onnx.helper.make_tensor_type_proto(number, tensor.shape)
        for container in reversed(containers):
            proto = getattr(onnx.helper, f"make_{container}_type_proto")(proto)
        known[tensor.name] = onnx.helper.make_value_info(tensor.name, proto)
    return known


def walk_dims(graph: GraphProto) -> Iterator[Any]:
    """The declared dims of a graph and of its subgraphs."""
    for value in (*graph.input, *graph.output, *graph.value_info):
        yield from value.type.tensor_type.shape.dim
    for node in graph.node:
        for attribute in node.attribute:
            for subgraph in (attribute.g,) if attribute.HasField("g") else attribute.graphs:
                yield from walk_dims(subgraph)


def make_dim_param_fixed(graph: GraphProto, param_name: str, value: int) -> None:
    """Gives every dim of that name a size, in place. `fix_output_shapes` then works out the outputs."""
    size = operator.index(value)
    for dim in walk_dims(graph):
        if dim.HasField("dim_param") and dim.dim_param == param_name:
            dim.dim_value = size


def make_input_shape_fixed(graph: GraphProto, input_name: str, fixed_shape: Sequence[int]) -> None:
    """Gives an input its shape, and each of its symbols that size everywhere, in place.

    Raises ValueError, and changes nothing, if the shape contradicts the input's rank or a fixed dim.
    """
    value = next((value for value in graph.input if value.name == input_name), None)
    if value is None:
        names = ",".join(value.name for value in graph.input)
        raise EditError(f"Input {input_name} was not found in graph inputs. Valid input names are: {names}")
    if not value.type.HasField("tensor_type"):
        raise EditError(f"Input {input_name} is not a tensor")

    sizes = [operator.index(size) for size in fixed_shape]
    dims = list_dims(value)
    if dims is not None and len(dims) != len(sizes):
        raise EditError(f"Rank mismatch. Existing:{len(dims)} Replacement:{len(sizes)}")

    pins: dict[str, int] = {}
    for axis, (dim, size) in enumerate(zip(dims or [], sizes)):
        if isinstance(dim, str) and dim in infer_symbols(value):
            dim = pins.setdefault(dim, size)
        if isinstance(dim, int) and dim > 0 and dim != size:
            raise EditError(
                f"Can't replace existing fixed size of {dim} with {size} for dimension {axis + 1}"
            )

    for name, size in pins.items():
        make_dim_param_fixed(graph, name, size)
    shape = value.type.tensor_type.shape
    shape.SetInParent()
    for axis, size in enumerate(sizes):
        (shape.dim.add() if dims is None else shape.dim[axis]).dim_value = size
    for declared in walk_dims(graph):
        if declared.dim_value < 0:
            declared.ClearField("dim_value")


def infer_symbols(value: ValueInfoProto) -> Mapping[str, object]:
    """The symbols of an input, among which a placeholder such as "?" is not."""
    import onnx

    return infer(onnx.helper.make_model(onnx.helper.make_graph([], "", [value], []))).symbols


def fix_output_shapes(model: ModelProto) -> None:
    """Writes each dim of the outputs that follows from the fixed inputs as a number, in place.

    Raises RefusedError if the model cannot run at those sizes.
    """
    analysis = infer(model)
    analysis.check()
    for output in model.graph.output:
        shape = analysis[output.name].shape
        if shape is None or not output.type.HasField("tensor_type"):
            continue
        declared = output.type.tensor_type.shape
        declared.SetInParent()
        if len(declared.dim) != len(shape):
            del declared.dim[:]
            for _ in shape:
                declared.dim.add()
        for dim, size in zip(declared.dim, shape):
            if isinstance(size, int):
                dim.dim_value = size
            elif dim.HasField("dim_value"):
                dim.ClearField("dim_value")


def match_sizes(analysis: Analysis, shapes: Mapping[Any, Sequence[int]]) -> dict[str, int]:
    """The sizes of the symbols at which inputs have these shapes. None names the only input."""
    symbols, sizes = analysis.symbols, {}
    for name, shape in shapes.items():
        tensor = analysis.inputs[0] if name is None else analysis[name]
        sizes.update({str(dim): size for dim, size in zip(tensor.shape or (), shape) if dim in symbols})
    return sizes


def simplify(
    model: ModelLike,
    check_n: int = 0,
    perform_optimization: bool = True,
    skip_fuse_bn: bool = False,
    overwrite_input_shapes: Mapping[Any, Sequence[int]] | None = None,
    test_input_shapes: Mapping[Any, Sequence[int]] | None = None,
    skipped_optimizers: Sequence[str] | None = None,
    skip_constant_folding: bool = False,
    skip_shape_inference: bool = False,
    input_data: Mapping[str, Any] | None = None,
    dynamic_input_shape: bool = False,
    custom_lib: str | None = None,
    include_subgraph: bool = False,
    unused_output: Sequence[str] | None = None,
    tensor_size_threshold: str = "1.5GB",
    mutable_initializer: bool = False,
    *,
    input_shapes: Mapping[Any, Sequence[int]] | None = None,
) -> tuple[ModelProto, bool]:
    """For `onnxsim.simplify`: returns a simplified copy of the model, and whether its check passed.

    A size of 0 or less in `overwrite_input_shapes` keeps the dim that the input has.
    With `check_n` above 0, the copy is run beside the original. Otherwise nothing is run, and it passes.
    The rewrites cannot be switched off one by one. So `skip_fuse_bn` and `skipped_optimizers` do what
    `perform_optimization=False` does, which leaves only folding, and `skip_constant_folding` leaves none.
    """
    analysis = infer(model, freeze_defaults=not mutable_initializer)
    for name, shape in (input_shapes or overwrite_input_shapes or {}).items():
        dims = [size if isinstance(size, str) or size is None or size > 0 else None for size in shape]
        analysis = analysis.edit(shape=dims if name is None else {name: dims})
    if unused_output:
        unused = [analysis[name] for name in unused_output]
        analysis = analysis.edit(to=[output.name for output in analysis.outputs if output not in unused])
    log_problems(analysis, 0)

    fold = not skip_constant_folding
    rewrite = fold and perform_optimization and not skip_fuse_bn and not skipped_optimizers
    result = analysis.to_proto(fold, rewrite, load_external_data=True)
    if check_n <= 0:
        return result, True
    sizes = match_sizes(analysis, test_input_shapes or {})
    verdict = analysis.verify_export(fold, rewrite, at=sizes or None, feed=input_data)
    if not verdict:
        logger.warning("%s", verdict.message)
    return result, verdict.equal
