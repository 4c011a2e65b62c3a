"""Fetching ModelNet40, once."""

import os
import zipfile
from pathlib import Path

import httpx
from tqdm import tqdm

from truemap_client.errors import TruemapError


def modelnet(url: str) -> Path:
    """The archive in the user's cache folder. It gets its name only when it has arrived whole."""
    archive = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "truemap", "ModelNet40.zip")
    if archive.exists():
        return archive
    archive.parent.mkdir(parents=True, exist_ok=True)
    partial = archive.with_suffix(f".{os.getpid()}.part")
    way_out = "Download it yourself, and pass it as --meshes."
    try:
        _fetch(url, partial)
        if not zipfile.is_zipfile(partial):
            raise TruemapError(f"What {url} sent is not a zip archive. {way_out}")
        return partial.rename(archive)
    except httpx.HTTPError as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        raise TruemapError(f"ModelNet40 could not be fetched from {url} ({cause}). {way_out}") from None
    finally:
        partial.unlink(missing_ok=True)


def _fetch(url: str, path: Path) -> None:
    with httpx.stream("GET", url, follow_redirects=True, timeout=60) as response, path.open("wb") as file:
        response.raise_for_status()
        size = int(response.headers.get("content-length", 0)) or None
        with tqdm(desc="ModelNet40", total=size, unit="B", unit_scale=True, disable=None) as bar:
            for chunk in response.iter_bytes():
                bar.update(file.write(chunk))
