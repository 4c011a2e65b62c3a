"""Fetching ModelNet40, once."""

import hashlib
import os
import zipfile
from pathlib import Path

import httpx
from tqdm import tqdm

from truemap_client.errors import TruemapError


def modelnet(url: str) -> Path:
    """The archive in the user's cache folder. It gets its name only when it has arrived whole."""
    archive = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache", "truemap", "ModelNet40.zip")
    archive.parent.mkdir(parents=True, exist_ok=True)
    if archive.exists():
        return archive
    way_out = "You can also download it yourself, and pass it as --meshes."
    try:
        partial = _fetch(url, archive)
    except httpx.HTTPError as error:
        cause = str(error).partition("\n")[0] or type(error).__name__
        again = "Run this again to go on where it stopped. " if _parts_of(archive) else ""
        raise TruemapError(
            f"ModelNet40 could not be fetched from {url} ({cause}). {again}{way_out}"
        ) from None
    if not zipfile.is_zipfile(partial):
        partial.unlink()
        raise TruemapError(f"What {url} sent is not a zip archive. {way_out}")
    partial.rename(archive)
    for stale in _parts_of(archive):
        stale.unlink()
    return archive


def _parts_of(archive: Path) -> list[Path]:
    return list(archive.parent.glob(f"{archive.stem}.*.part"))


def _fetch(url: str, archive: Path) -> Path:
    """After a cut it goes on, for as long as each try gets further."""
    with httpx.Client(follow_redirects=True, timeout=60, headers={"Accept-Encoding": "identity"}) as http:
        # A part is named for the file's version, so that parts of two versions are never joined.
        headers = http.head(url).headers
        version = [url, *map(headers.get, ("etag", "last-modified", "content-length"))]
        partial = archive.with_suffix(f".{hashlib.sha256(repr(version).encode()).hexdigest()[:12]}.part")
        while True:
            n_bytes = _size(partial)
            try:
                _fetch_the_rest(http, url, partial)
                return partial
            except httpx.TransportError:
                if _size(partial) <= n_bytes:
                    raise


def _fetch_the_rest(http: httpx.Client, url: str, partial: Path) -> None:
    with http.stream("GET", url, headers={"Range": f"bytes={_size(partial)}-"}) as response:
        if response.status_code == httpx.codes.REQUESTED_RANGE_NOT_SATISFIABLE:  # it is all here
            return
        response.raise_for_status()
        start = _size(partial) if response.status_code == httpx.codes.PARTIAL_CONTENT else 0
        total = start + int(response.headers.get("content-length", 0)) or None
        bar = tqdm(desc="ModelNet40", initial=start, total=total, unit="B", unit_scale=True, disable=None)
        # At a fixed place and not appended, so that two runs at once write the same bytes to the same places.
        with bar, os.fdopen(os.open(partial, os.O_WRONLY | os.O_CREAT, 0o666), "wb") as file:
            file.seek(start)
            for chunk in response.iter_bytes():
                bar.update(file.write(chunk))


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
