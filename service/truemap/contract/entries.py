"""The entries of a report: methods to run, and layouts made elsewhere."""

from functools import reduce
from itertools import product
from operator import or_
from types import GenericAlias, NoneType
from typing import TYPE_CHECKING, Annotated, Any, Literal, get_args

from pydantic import Discriminator, Field, Tag, create_model
from pydantic.fields import FieldInfo

from truemap.contract.methods import METHOD_NAMES, MethodOptions, methods
from truemap.contract.schema import Schema, example
from truemap.contract.sets import Matrix, SetName

Seeds = Annotated[int, Field(ge=1, le=50)]
LayoutName = Annotated[str, Field(pattern=r"^[^/\x00-\x1f]+$", max_length=128)]
MAX_SWEPT_VALUES = 20


class MethodEntry(Schema):
    """What a report's entry has beside its method's options."""

    name: LayoutName | None = None
    """The layout's name in the result. The default is the method's, numbered where it repeats."""
    seeds: Seeds | None = None
    """Runs for this layout's seed drift, in place of the report's `seeds`."""
    drift_start: Literal["random", "jitter"] = "random"
    """How the other runs start: at random, or as the drawn one did with a jitter of their own."""


def combined(method: type[MethodOptions], kind: str, doc: str, *bases: type[Schema], **options: Any) -> Any:
    """A schema such as `TsneEntry`, of the bases and the method, whose sweepable options take lists."""
    fields = {name: _one_or_several(method.model_fields[name]) for name in method.sweepable}
    name = method.__name__.removesuffix("Options") + kind
    return create_model(
        name, __base__=(*bases, method), __doc__=doc, __module__=bases[0].__module__, **options, **fields
    )


def _one_or_several(field: FieldInfo) -> Any:
    annotation: Any = field.rebuild_annotation()
    one = annotation
    if field.default is None:  # a list may not hold None
        [one] = [each for each in get_args(annotation) if each is not NoneType]
    list_of_them: Any = GenericAlias(list, one)
    several = Annotated[list_of_them, Field(min_length=1, max_length=MAX_SWEPT_VALUES)]
    return annotation | several, Field(
        field.default, description=f"{field.description} A list draws each value."
    )


METHOD_ENTRIES = {
    name: combined(method, "Entry", f"A {method.title} layout in a report.", MethodEntry)
    for name, method in methods().items()
}
globals().update({entry.__name__: entry for entry in METHOD_ENTRIES.values()})  # where pickle looks for them


class CoordinatesEntry(Schema):
    """A layout made elsewhere, to be scored."""

    model_config = example(name="mine", coordinates=[[0, 1], [0.1, 1], [1, 0.1], [1, 0]])

    name: LayoutName = "supplied"
    """The layout's name in the result."""
    coordinates: Matrix
    """One row for each vector, in the same order, with any number of columns."""


class SetEntry(Schema):
    """Another stored set with the same ids, such as a reduced copy, to be scored as a layout."""

    model_config = example(name="pca-64", set="chairs-64")

    name: LayoutName | None = None
    """The layout's name in the result. The default is the set's."""
    set: SetName
    """The set. It is joined by id, and measured under the first set's metric."""


def kind_of(entry: Any) -> Any:
    fields = entry if isinstance(entry, dict) else getattr(entry, "__dict__", {})
    return fields.get("method") or next((key for key in ("coordinates", "set") if key in fields), None)


if TYPE_CHECKING:

    class AnyMethodEntry(MethodEntry, MethodOptions): ...

    Entry = AnyMethodEntry | CoordinatesEntry | SetEntry
else:
    _METHODS_IN_WORDS = f"{', '.join(METHOD_NAMES[:-1])} or {METHOD_NAMES[-1]}"
    _KINDS = {**METHOD_ENTRIES, "coordinates": CoordinatesEntry, "set": SetEntry}
    Entry = Annotated[
        reduce(or_, (Annotated[kind, Tag(tag)] for tag, kind in _KINDS.items())),
        Discriminator(
            kind_of,
            custom_error_type="entry",
            custom_error_message=f"Give an object with a method ({_METHODS_IN_WORDS}), coordinates or a set",
        ),
    ]


def swept_options(entry: Entry) -> dict[str, list[float]]:
    """The options for which an entry gives a list of values."""
    return {
        name: value for name, value in entry if isinstance(entry, MethodEntry) and isinstance(value, list)
    }


def expanded(name: str, entry: Entry) -> dict[str, Entry]:
    """An entry with one value for each option, for each combination of its values, by name."""
    swept = swept_options(entry)
    entries = {}
    for values in product(*swept.values()):
        chosen = dict(zip(swept, values, strict=True))
        suffix = "".join(f"-{option}-{value:.12g}" for option, value in chosen.items())
        entries[name + suffix] = entry.model_copy(update=chosen)
    return entries
