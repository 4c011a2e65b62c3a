"""Text in a CSV cell that a spreadsheet shows as text, and that comes back as itself."""

import re

# A formula would run, and a reader trims space. Text that already looks guarded is guarded again.
UNSAFE_START = re.compile(r"'*[=+\-@\s]")


def guarded(text: str) -> str:
    return f"'{text}" if _needs_a_guard(text) else text


def unguarded(cell: str) -> str:
    return cell[1:] if cell.startswith("'") and _needs_a_guard(cell[1:]) else cell.strip()


def _needs_a_guard(text: str) -> bool:
    return bool(UNSAFE_START.match(text)) or text[-1:].isspace()
