"""Symbolic shape inference and editing for ONNX models.

>>> analysis = dimscope.infer("bert.onnx", set={"seq": 128})
>>> analysis["logits"].shape
('batch', 128, 768)
>>> analysis.save("out.onnx", simplify=True)

`dimscope.compat` stands in for the shape tools of ONNX Runtime, and for onnxsim.
"""

from . import compat
from ._engine import VERSION
from .analysis import Analysis, infer
from .errors import (
    EditError,
    Error,
    ExportWarning,
    FileError,
    MissingFileError,
    ModelError,
    RefusedError,
    RunError,
    UnknownTensorError,
    UnmetError,
)
from .findings import Condition, Decision, Edit, Problem, Symbol, Tensor
from .reports import (
    Change,
    Cost,
    Diff,
    Explanation,
    Observation,
    OperatorCost,
    Profile,
    Reading,
    Run,
    Step,
    Verdict,
)

__version__ = VERSION

__all__ = [
    "Analysis",
    "Change",
    "Condition",
    "Cost",
    "Decision",
    "Diff",
    "Edit",
    "EditError",
    "Error",
    "Explanation",
    "ExportWarning",
    "FileError",
    "MissingFileError",
    "ModelError",
    "Observation",
    "OperatorCost",
    "Problem",
    "Profile",
    "Reading",
    "RefusedError",
    "Run",
    "RunError",
    "Step",
    "Symbol",
    "Tensor",
    "UnknownTensorError",
    "UnmetError",
    "Verdict",
    "compat",
    "infer",
]
