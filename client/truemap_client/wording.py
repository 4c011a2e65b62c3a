"""The service's messages name options as its API does. These respell them for Python and the command."""

import re
import shlex
from ast import literal_eval

QUOTED = r"""(?<!\w)(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")"""
UNMISTAKABLE = (
    "id_column|label_column|vector_columns|keep_columns|same_id|id_prefix|min_similarity|max_distance"
)
PLAIN_WORDS = "header|sheet|encoding|delimiter"
OPTION = re.compile(
    rf"{QUOTED}|\b(?P<name>{UNMISTAKABLE}|(?:{PLAIN_WORDS})(?==))\b(?:=(?P<value>[Tt]rue|[Ff]alse|{QUOTED}))?"
)
"""Or a user's text in quotes, which must stay as it is."""


def with_arguments(message: str) -> str:
    def respelt(match: re.Match[str]) -> str:
        is_switch = match["value"] in ("true", "false")
        return f"{match['name']}={match['value'].title()}" if is_switch else match[0]

    return OPTION.sub(respelt, message)


def with_flags(message: str) -> str:
    def respelt(match: re.Match[str]) -> str:
        if not match["name"]:
            return match[0]
        name = match["name"].replace("_", "-")
        value = (match["value"] or "").lower()
        if value == "false":
            return f"--no-{name.removesuffix('-column')}"
        if value in ("", "true"):
            return f"--{name}"
        return f"--{name} {shlex.quote(literal_eval(match['value']))}"

    return OPTION.sub(respelt, message)
