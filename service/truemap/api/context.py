"""What the routes work with."""

from dataclasses import dataclass
from typing import Annotated

from fastapi import Depends, Request

from truemap.jobs.runner import Runner
from truemap.jobs.workers import Workers
from truemap.settings import Settings
from truemap.storage.store import Store


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    workers: Workers
    runner: Runner


async def _services(request: Request) -> Services:
    return request.app.state.services


Context = Annotated[Services, Depends(_services)]
