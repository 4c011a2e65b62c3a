"""When two sets of vectors may be compared, or stored together."""

from typing import NamedTuple

from truemap.contract.errors import InvalidInput, TruemapError, quoted
from truemap.contract.meshes import Recipe


class VectorKind(NamedTuple):
    """What is known of how some vectors were made."""

    dim: int
    recipe: Recipe | None
    model: str | None

    def is_comparable_with(self, other: "VectorKind") -> bool:
        try:
            require_comparable(("", self), ("", other))
        except InvalidInput:
            return False
        return True


def require_comparable(
    first: tuple[str, VectorKind], second: tuple[str, VectorKind], refusal: type[TruemapError] = InvalidInput
) -> None:
    """Each side comes with the words that lead to it in a message, such as "The set 'a' has"."""
    one_has, one = first
    other_has, other = second
    if one.recipe != other.recipe:
        raise refusal(
            f"{one_has} {_describe(one.recipe)}, but {other_has} {_describe(other.recipe)}. "
            "Vectors are comparable only within one recipe."
        )
    if one.dim != other.dim:
        raise InvalidInput(f"{one_has} {one.dim} dimensions, but {other_has} {other.dim}.")
    if one.model and other.model and one.model.casefold() != other.model.casefold():
        raise refusal(
            f"{one_has} the model {quoted(one.model)}, but {other_has} {quoted(other.model)}. "
            "Vectors are comparable only within one model."
        )


def _describe(recipe: Recipe | None) -> str:
    return f"the recipe ({recipe})" if recipe else "no mesh recipe"
