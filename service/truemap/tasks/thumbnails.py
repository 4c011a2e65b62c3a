"""Small pictures of stored meshes. Each is made from the encoder's views, and lives as long as its mesh."""

import hashlib
import io
import time
from collections.abc import Mapping
from contextlib import suppress
from functools import partial

from PIL import Image

from truemap.contract.arrays import Pixels
from truemap.contract.errors import TruemapError
from truemap.contract.meshes import Recipe, RenderTarget
from truemap.jobs.pools import ProcessPools
from truemap.storage.store import Store
from truemap.tasks.mesh_steps import render

BEST_VIEW = 7  # from the front and a little to the side, for a mesh that faces -Y as ModelNet's do
SIZE = 112
SECONDS_FOR_MISSING = 20


def keep_thumbnail(store: Store, source: str, recipe: Recipe, views: Pixels) -> bytes:
    file = io.BytesIO()
    key = _key(source, recipe)
    Image.fromarray(views[BEST_VIEW]).resize((SIZE, SIZE), Image.Resampling.BOX).save(file, "webp", method=2)
    store.meshes.keep_beside(source, key, file.getvalue())
    return file.getvalue()


def thumbnails(
    store: Store, pools: ProcessPools, sources: Mapping[str, str], recipe: Recipe
) -> dict[str, bytes]:
    """Images by id, for mesh files by id. A mesh whose vector came from the cache may have to be rendered."""
    images = {}
    deadline = time.monotonic() + SECONDS_FOR_MISSING
    for row_id, source in sources.items():
        try:
            images[row_id] = store.blobs.get(_key(source, recipe))
        except FileNotFoundError:
            if time.monotonic() < deadline:
                with suppress(TruemapError):  # the page is of use without it
                    views = pools.on_meshes(partial(render, store.blobs, RenderTarget(source), recipe))
                    images[row_id] = keep_thumbnail(store, source, recipe, views)
    return images


def _key(source: str, recipe: Recipe) -> str:
    look = f"{source} {recipe.pose} {recipe.up_axis} {recipe.version}"
    return f"meshes/{hashlib.sha256(look.encode()).hexdigest()}.thumbnail"
