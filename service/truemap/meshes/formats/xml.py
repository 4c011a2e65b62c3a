"""XML that can name no other file."""

from collections.abc import Iterable
from typing import Any

from lxml import etree

from truemap.contract.errors import InvalidInput, quoted


def parsed(chunks: Iterable[bytes], target: Any = None) -> Any:
    """The root element or, with a target that is told of each element instead, what its `close` returns."""
    parser = etree.XMLParser(
        target=target, resolve_entities=False, huge_tree=not target, remove_comments=True, remove_pis=True
    )
    try:
        for chunk in chunks:
            parser.feed(chunk)
        return parser.close()
    except etree.XMLSyntaxError as error:
        raise InvalidInput(
            f"The file's XML is damaged or truncated ({quoted(error.msg, 120)}). Export or send it again."
        ) from error


def has_entities() -> InvalidInput:
    return InvalidInput("The file's XML has a DOCTYPE, and its entities are not read. Export it without one.")
