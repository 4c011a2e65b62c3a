"""What a column holds, whether by its Arrow type or by how its text is spelt."""

import re
from collections import Counter
from typing import Any, Literal

import pyarrow as pa

Kind = Literal["numbers", "lists", "packed", "text", "empty"]
"""`lists` are of numbers. `packed` may be a vector in a form that is not read, such as bytes or a matrix."""

SAMPLE_ROWS = 100
SAMPLE_CHARACTERS = 200
NUMBER = re.compile(r"(?i)[+\-−]?(([0-9]+([.,][0-9]*)?|[.,][0-9]+)(e[+-]?[0-9]+)?|nan|inf|infinity)")  # noqa: RUF001
PRINTED_CALLS = re.compile(r"[a-z][a-z.]+[0-9]*\(|,\s*[a-z_]+=[^\]]*$|\)")
"""What Python prints around numbers, as in `np.float32(1.5)` and `array([1.5], dtype=float32)`."""
BRACKETS = "[]{}() \t\r\n"
FRACTION = re.compile(r"[0-9]\.[0-9]")
NO_NUMBER = ("...", "null", "None", "true", "false")
"""A list with these in it is still a list, so that the message can name them."""
MIN_PACKED_NUMBERS = 3
MAX_CHARACTERS_PER_NUMBER = 40


def is_number_type(type_: Any) -> bool:
    return pa.types.is_integer(type_) or pa.types.is_floating(type_) or pa.types.is_decimal(type_)


def is_list_type(type_: Any) -> bool:
    return hasattr(type_, "value_field")


def is_text_type(type_: Any) -> bool:
    return pa.types.is_string(type_) or pa.types.is_large_string(type_)


def is_binary_type(type_: Any) -> bool:
    return (
        pa.types.is_binary(type_) or pa.types.is_large_binary(type_) or pa.types.is_fixed_size_binary(type_)
    )


def sample(column: Any, n: int = SAMPLE_ROWS) -> list[Any]:
    """The first cells that are not empty."""
    return (column.drop_null() if column.null_count else column).slice(0, n).to_pylist()


def kind_of_column(column: Any, numbers_are_text: bool) -> Kind:
    type_ = column.type
    if column.null_count == len(column):
        return "empty"
    if is_number_type(type_):
        return "numbers"
    if is_list_type(type_) and (is_number_type(type_.value_type) or pa.types.is_boolean(type_.value_type)):
        return "lists"
    if is_binary_type(type_) or (type_.num_fields and re.search("float|double", str(type_))):
        return "packed"
    if not is_text_type(type_):
        return "text"
    cells = [cell.strip() for cell in sample(column)]
    counts = Counter(map(kind_of_cell, cells))
    filled = len(cells) - counts["empty"]
    kinds: list[Kind] = ["numbers", "lists", "packed"] if numbers_are_text else ["lists", "packed"]
    return next((kind for kind in kinds if 2 * counts[kind] >= filled > 0), "text")


def kind_of_cell(cell: str) -> Kind:
    if NUMBER.fullmatch(cell):
        return "numbers"
    if not cell:
        return "empty"
    if _is_list(cell):
        return "lists"
    n_numbers = len(FRACTION.findall(cell, 0, SAMPLE_CHARACTERS))
    is_mostly_numbers = min(len(cell), SAMPLE_CHARACTERS) <= MAX_CHARACTERS_PER_NUMBER * n_numbers
    return "packed" if n_numbers >= MIN_PACKED_NUMBERS and is_mostly_numbers else "text"


def separator_in(printed_list: str) -> str | None:
    """None stands for white space."""
    return next((separator for separator in ";|," if separator in printed_list), None)


def words_in(printed_list: str) -> list[str]:
    numbers = PRINTED_CALLS.sub("", printed_list).strip(BRACKETS)
    return [word.strip() for word in numbers.split(separator_in(numbers))]


def _is_list(cell: str) -> bool:
    words = words_in(cell[:SAMPLE_CHARACTERS])
    if len(cell) > SAMPLE_CHARACTERS:
        words = words[:-1]  # it was cut
    numbers = [word for word in words if word not in NO_NUMBER]
    if not numbers or not all(map(NUMBER.fullmatch, numbers)):
        return False
    # Without brackets, "5;1" may be the inside of "0,5;1,25".
    return cell[-1] in "]}" or cell.endswith("])") or sum("." in word for word in numbers) > 1
