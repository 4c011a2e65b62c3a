"""Taking hold of blobs that somebody else holds."""

import sqlalchemy as sa

from truemap.storage.database import in_batches
from truemap.storage.holds import hold
from truemap.storage.schema import holds


def share(connection: sa.Connection, owner: str, keys: list[str]) -> bool:
    """False, with nothing held, if one of them has been let go of."""
    query = sa.select(holds.c.key)
    held = {
        key for batch in in_batches(keys) for key in connection.scalars(query.where(holds.c.key.in_(batch)))
    }
    if all_held := held.issuperset(keys):
        hold(connection, owner, keys)
    return all_held
