"""Each set's model. Cached vectors are forgotten for the formats whose readers were corrected."""

import sqlalchemy as sa
from alembic import op

revision = "0003"
down_revision = "0002"


def upgrade() -> None:
    op.add_column("sets", sa.Column("model", sa.Text))
    cache = sa.table("mesh_vectors", sa.column("source", sa.Text))
    for suffix in (".3mf", ".dae", ".glb", ".gltf", ".stl"):
        op.execute(cache.delete().where(cache.c.source.contains(suffix)))
