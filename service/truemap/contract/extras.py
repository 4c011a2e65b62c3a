"""The optional parts of an installation."""

from collections.abc import Iterator
from contextlib import contextmanager
from importlib.util import find_spec

from truemap.contract.errors import NotInstalled

MODULES_BY_EXTRA = {
    "meshes": (
        "torch",
        "trimesh",
        "collada",
        "DracoPy",
        "fast_simplification",
        "huggingface_hub",
        "lxml",
        "mapbox_earcut",
    ),
    "gpu": ("torch", "triton"),
    "cluster": ("obstore", "psycopg"),
    "reference": ("transformers",),
}


def has_extra(extra: str) -> bool:
    return all(map(find_spec, MODULES_BY_EXTRA[extra]))


def not_installed(extra: str) -> NotInstalled:
    return NotInstalled(
        f"This needs truemap's extra '{extra}', which the service lacks. In a clone of truemap, run: "
        f"pip install -c constraints.txt '.[{extra}]'"
    )


@contextmanager
def naming_the_extra() -> Iterator[None]:
    """Turns a failed import of an optional library into an error that says what to install."""
    try:
        yield
    except ModuleNotFoundError as error:
        for extra, modules in MODULES_BY_EXTRA.items():
            if (error.name or "").partition(".")[0] in modules:
                raise not_installed(extra) from error
        raise
