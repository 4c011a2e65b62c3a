"""The workers of a cluster that have lately shown that they live."""

from collections.abc import Collection
from typing import NamedTuple

import sqlalchemy as sa

from truemap.contract.service import Devices
from truemap.storage.database import Database
from truemap.storage.schema import cluster, workers

NOW = sa.extract("epoch", sa.func.now())
"""The database's clock, since the machines' clocks may differ."""
SEPARATOR = "\n"


class Worker(NamedTuple):
    id: str
    queues: Collection[str]
    devices: Devices


class WorkerRegistry:
    def __init__(self, database: Database) -> None:
        self._database = database

    def renew(self, worker: Worker, seconds: float) -> None:
        """The worker counts as alive for that much longer."""
        fields = {
            "id": worker.id,
            "queues": list(worker.queues),
            "device": SEPARATOR.join(worker.devices),
            "alive_until": NOW + seconds,
        }
        with self._database.transaction() as connection:
            if not connection.execute(
                workers.update().where(workers.c.id == worker.id).values(fields)
            ).rowcount:
                connection.execute(workers.insert().values(fields))

    def leave(self, worker_id: str) -> None:
        with self._database.transaction() as connection:
            connection.execute(workers.delete().where(workers.c.id == worker_id))

    def living(self) -> list[Worker]:
        rows = self._database.read(workers.select().where(workers.c.alive_until > NOW))
        return [Worker(row.id, row.queues, Devices(*(row.device or "cpu").split(SEPARATOR))) for row in rows]

    def claim_sweep(self, seconds_between: float) -> bool:
        """True for one caller in each such period, and then the dead are struck off too."""
        due = cluster.update().where(cluster.c.swept_at < NOW - seconds_between).values(swept_at=NOW)
        with self._database.transaction() as connection:
            if claimed := connection.execute(due).rowcount == 1:
                connection.execute(workers.delete().where(workers.c.alive_until < NOW))
        return claimed
