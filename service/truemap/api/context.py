"""What the routes work with."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from truemap.jobs.pools import ProcessPools
from truemap.jobs.readers import Readers
from truemap.jobs.runner import Runner
from truemap.settings import Settings
from truemap.storage.store import Store


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    pools: ProcessPools
    runner: Runner
    readers: Readers


async def _services(request: Request) -> Services:
    return request.app.state.services


ServicesDep = Annotated[Services, Depends(_services)]
