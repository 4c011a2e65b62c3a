"""What the routes work with."""

from collections.abc import AsyncIterator
from dataclasses import dataclass, field
from typing import Annotated

from fastapi import Depends, Request

from truemap.api.lanes import Lane
from truemap.jobs.pools import ProcessPools
from truemap.jobs.readers import Readers
from truemap.jobs.runner import Runner
from truemap.settings import Settings
from truemap.storage.store import Store

MAX_RUNNING_VIEWS = 4
MAX_RUNNING_EXPORTS = 8


@dataclass(frozen=True)
class Services:
    settings: Settings
    store: Store
    pools: ProcessPools
    runner: Runner
    readers: Readers
    views: Lane = field(default_factory=lambda: Lane("pages, pictures and points", MAX_RUNNING_VIEWS))
    exports: Lane = field(default_factory=lambda: Lane("exports", MAX_RUNNING_EXPORTS))


async def _services(request: Request) -> Services:
    return request.app.state.services


ServicesDep = Annotated[Services, Depends(_services)]


async def _turn_for_a_view(request: Request, services: ServicesDep) -> AsyncIterator[None]:
    async with services.views.turn(request):
        yield


VIEW = [Depends(_turn_for_a_view, scope="function")]
"""The `dependencies` of a route that needs the presenter."""
