"""The pages' templates, which escape all that they are given."""

from jinja2 import Environment, PackageLoader, StrictUndefined

from truemap.presentation import legends
from truemap.reports.triage import what_changes

TEMPLATES = Environment(
    loader=PackageLoader("truemap.presentation", "web"),
    autoescape=True,
    undefined=StrictUndefined,
    trim_blocks=True,
    lstrip_blocks=True,
)
TEMPLATES.filters.update(
    number=legends.number,
    title_of=legends.title_of,
    options_of=legends.options_of,
    caption_of=legends.caption_of,
    what_changes=what_changes,
    groups_line=legends.groups_line,
)
