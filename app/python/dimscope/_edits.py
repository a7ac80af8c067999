"""Spells Python's values as the command line's edits. The engine checks what they mean."""

from __future__ import annotations

import difflib
import operator
import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from typing import Any, Literal, SupportsIndex, TypedDict, Union

from ._calls import Path, encode_path
from .errors import EditError
from .findings import Edit

Size = Union[SupportsIndex, str]
Shape = Sequence[Union[Size, None]]
Texts = Union[str, Iterable[str]]
Axes = Mapping[Any, Union[Size, Mapping[int, Size]]]


class Edits(TypedDict, total=False):
    """The keywords of `infer`. Each also takes the command line's text, or a list of such."""

    set: Mapping[str, Size] | Texts | None
    shape: Mapping[str, Shape | str] | Shape | Texts | None
    value: Mapping[str, Any] | Texts | None
    freeze_defaults: bool | None
    dynamic: Axes | Texts | None
    name: Axes | Texts | None
    declare: Mapping[str, str | tuple[Any, Shape | None]] | Texts | None
    assume: Texts | None
    decide: Mapping[str, Literal["follow", "keep"]] | Texts | None
    from_: Texts | None
    to: Texts | None
    add_output: Texts | None
    rename: Mapping[str, str] | Texts | None
    bypass: Texts | None
    edits: Path | Edit | Iterable[Path | Edit] | None


def spell_name(name: object) -> str:
    if not isinstance(name, str):
        raise TypeError(f"a name is a string, not {name!r}")
    if re.fullmatch(r"[\w./:#-]+", name):
        return name
    for quote in "'\"":
        if quote not in name:
            return quote + name + quote
    return name


def spell_dim(dim: Any) -> str:
    if dim is None:
        return "?"
    if isinstance(dim, str):
        return spell_name(dim)
    if isinstance(dim, bool) or not hasattr(dim, "__index__"):
        raise TypeError(f"a dim is a whole number or a name, not {dim!r}")
    return str(operator.index(dim))


def spell_shape(shape: Any) -> str:
    if isinstance(shape, str):
        return shape
    if isinstance(shape, (bytes, Mapping)) or not isinstance(shape, Iterable):
        raise TypeError(f"a shape is a sequence of dims, not {shape!r}")
    return f"[{','.join(map(spell_dim, shape))}]"


def spell_value(value: Any) -> str:
    if hasattr(value, "tolist"):
        value = value.tolist()
    if isinstance(value, (list, tuple, range)):
        return f"[{','.join(map(spell_value, value))}]"
    if not isinstance(value, (int, float, str)):
        raise TypeError(f"a value is a number, a bool, or a list or an array of them, not {value!r}")
    return str(value).lower() if isinstance(value, bool) else str(value)


def spell_type(declared: Any) -> str:
    """From "float[n,4]", or from a pair such as ("float", ["n", 4]) or (numpy.float32, ["n", 4])."""
    if isinstance(declared, str):
        return declared
    if not isinstance(declared, (tuple, list)) or len(declared) != 2:
        raise TypeError(f"a type is a string, or a pair of an element type and a shape, not {declared!r}")
    element, shape = declared
    element = getattr(element, "__name__", str(element)).rstrip("_")
    return element if shape is None else element + spell_shape(shape)


def spell_axes(tensor: Any, dims: Any) -> Iterator[str]:
    """From "image": {0: "batch"}, from ("image", 0): "batch", or from "image:0": "batch"."""
    if isinstance(tensor, tuple) and len(tensor) == 2:
        tensor, dims = tensor[0], {tensor[1]: dims}
    if isinstance(dims, Mapping):
        for axis, dim in dims.items():
            yield f"{spell_name(tensor)}:{operator.index(axis)}={spell_dim(dim)}"
    else:
        yield f"{tensor}={spell_dim(dims)}"


def assigning(spell: Callable[[Any], str], sign: str = "=") -> Callable[[Any, Any], Iterable[str]]:
    return lambda name, value: [spell_name(name) + sign + spell(value)]


# How each keyword that takes a dict spells one of its items.
ITEM_SPELLINGS = {
    "set": assigning(spell_dim),
    "shape": assigning(spell_shape, ":"),
    "value": assigning(spell_value),
    "dynamic": spell_axes,
    "name": spell_axes,
    "declare": assigning(spell_type),
    "decide": assigning(str),
    "rename": assigning(spell_name),
}


def as_list(value: Any) -> list[Any]:
    is_many = isinstance(value, Iterable) and not isinstance(value, (str, bytes, Mapping))
    return list(value) if is_many else [value]


def spell_arguments(keyword: str, value: Any) -> Iterator[str]:
    items = as_list(value)
    if keyword == "freeze_defaults":
        yield from [""] if value else []
    elif isinstance(value, Mapping) and keyword in ITEM_SPELLINGS:
        for key, item in value.items():
            yield from ITEM_SPELLINGS[keyword](key, item)
    elif all(isinstance(item, str) for item in items):
        yield from items
    elif keyword == "shape" and isinstance(value, Iterable):
        yield spell_shape(items)
    else:
        wanted = (
            "a dict, or the command line's text"
            if keyword in ITEM_SPELLINGS
            else "a string or a list of them"
        )
        raise TypeError(f"expected {wanted}, not {value!r}")


def spell_stored(item: Any) -> tuple[str, bytes]:
    if not isinstance(item, Edit):
        return "edits", encode_path(os.fspath(item))
    if not item.complete:
        raise EditError(
            f"{item.flag} {item.argument} is only a pattern. Give the edit with the right values."
        )
    return item.flag, (item.argument or "").encode()


def spell_edits(edits: Mapping[str, Any]) -> tuple[tuple[str, bytes], ...]:
    """Pairs of a flag and its argument, in the order of the keywords."""
    pairs: list[tuple[str, bytes]] = []
    for keyword, value in edits.items():
        if keyword not in Edits.__annotations__ and keyword != "from":
            nearest = difflib.get_close_matches(keyword, list(Edits.__annotations__), 1, 0)[0]
            raise TypeError(f"{keyword!r} is no kind of edit. Did you mean {nearest!r}?")
        if value is None:
            continue
        try:
            if keyword == "edits":
                pairs += map(spell_stored, as_list(value))
            else:
                flag = keyword.rstrip("_").replace("_", "-")
                pairs += ((flag, text.encode()) for text in spell_arguments(keyword, value))
        except TypeError as error:
            raise TypeError(f"{keyword}: {error}") from None
    return tuple(pairs)
