"""Rows can have other columns. Earlier segments have none, and are read as they are."""

import sqlalchemy as sa
from alembic import op

revision = "0005"
down_revision = "0004"


def upgrade() -> None:
    op.add_column("sets", sa.Column("other_columns", sa.JSON, nullable=False, server_default="[]"))
