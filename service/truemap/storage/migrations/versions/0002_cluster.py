"""Each job's queue, the cluster's workers and identity, and the same order of names in every database."""

import json
from uuid import uuid4

import sqlalchemy as sa
from alembic import op

revision = "0002"
down_revision = "0001"


def upgrade() -> None:
    op.add_column("jobs", sa.Column("queue", sa.Text))
    jobs = sa.table("jobs", *map(sa.column, ["id", "status", "task", "queue"]))
    connection = op.get_bind()
    for job in connection.execute(jobs.select().where(jobs.c.status.in_(["queued", "running"]))).all():
        connection.execute(
            jobs.update().where(jobs.c.id == job.id).values(queue=json.loads(job.task)["queue"])
        )
    op.create_table(
        "workers",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("queues", sa.JSON, nullable=False),
        sa.Column("device", sa.Text),
        sa.Column("alive_until", sa.Double, nullable=False),
    )
    cluster = op.create_table(
        "cluster",
        sa.Column("id", sa.Text, primary_key=True),
        sa.Column("swept_at", sa.Double, nullable=False),
    )
    op.bulk_insert(cluster, [{"id": uuid4().hex, "swept_at": 0}])
    if connection.dialect.name == "postgresql":
        for table, column in (("sets", "name"), ("jobs", "id")):
            op.alter_column(table, column, type_=sa.Text(collation="C"))
