"""The pages' templates, which escape all that they are given."""

import base64
from functools import cache
from pathlib import Path

from jinja2 import Environment, PackageLoader, StrictUndefined

from truemap.meshes.archives import ARCHIVES, READABLE, UNREADABLE
from truemap.meshes.side_files import MATERIALS
from truemap.presentation import legends
from truemap.reports.triage import what_changes

SCRIPTS = Path(__file__).parent / "web" / "scripts"


@cache
def import_map(folder: str) -> dict[str, dict[str, str]]:
    """The shared scripts and those of one folder, as data URLs, so that a page of modules is one file."""
    imports = {}
    for path in sorted([*SCRIPTS.glob("*.js"), *SCRIPTS.glob(f"{folder}/*.js")]):
        name = f"truemap/{path.relative_to(SCRIPTS).as_posix()}"
        source = path.read_bytes() + f"//# sourceURL={name}".encode()
        imports[name] = f"data:text/javascript;charset=utf-8;base64,{base64.b64encode(source).decode()}"
    return {"imports": imports}


TEMPLATES = Environment(
    loader=PackageLoader("truemap.presentation", "web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.globals.update(
    import_map=import_map,
    suffixes={"meshes": [*READABLE, *UNREADABLE, *ARCHIVES], "sideFiles": [*MATERIALS, ".bin"]},
)
TEMPLATES.filters.update(
    number=legends.number,
    title_of=legends.title_of,
    options_of=legends.options_of,
    caption_of=legends.caption_of,
    what_changes=what_changes,
    groups_line=legends.groups_line,
)
