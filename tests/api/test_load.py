"""The API in this process, with a route whose work ends when the test says so."""

import asyncio
import threading
from contextlib import asynccontextmanager

import httpx
import pytest
from fastapi import Request

from iconoid.api import load
from iconoid.api.app import create_app
from iconoid.api.guard import access, guarded_router
from iconoid.api.parameters import on_a_core
from iconoid.services.keys import create_key

pytestmark = pytest.mark.anyio
PATIENCE = 60


class Held:
    def __init__(self, site):
        installation = site.open()
        self.app, self.cores = create_app(installation), installation.settings.cores
        self.key = create_key(installation, "recognize", None)[1]
        self.gate, self.begun = threading.Semaphore(0), []
        router = guarded_router("held")

        @router.post("", openapi_extra=access("recognize", picture=True))
        async def hold(request: Request) -> None:
            await request.body()
            await on_a_core(
                request, lambda: (self.begun.append(request.client.host), self.gate.acquire(timeout=PATIENCE))
            )

        self.app.include_router(router)

    def post(self, address, content=b""):
        transport = httpx.ASGITransport(self.app, client=(address, 1))
        client = httpx.AsyncClient(transport=transport, headers={"Authorization": f"Bearer {self.key}"})
        return asyncio.ensure_future(client.post("http://test/v1/held", content=content))

    async def until(self, condition):
        async with asyncio.timeout(PATIENCE):
            while not condition():
                await asyncio.sleep(0.005)

    async def queue(self, address, count):
        expected = self.app.state.load.pictures.used + count
        requests = [self.post(address) for _ in range(count)]
        await self.until(lambda: self.app.state.load.pictures.used == expected)
        return requests

    async def finish(self, requests):
        self.gate.release(len(requests))
        assert {reply.status_code for reply in await asyncio.gather(*requests)} == {200}


@asynccontextmanager
async def holding(site):
    held = Held(site)
    async with held.app.router.lifespan_context(held.app):
        yield held
    budgets = held.app.state.load
    assert (budgets.requests.used, budgets.pictures.used, budgets.body_bytes.used) == (0, 0, 0)


def assert_overloaded(reply, cause):
    assert (reply.status_code, reply.headers["retry-after"]) == (503, "1")
    assert cause in reply.json()["detail"]


async def test_a_full_queue_refuses_without_waiting_and_one_client_cannot_fill_it(site):
    async with holding(site) as held:
        half = load.PICTURES_A_CORE * held.cores // 2
        waiting = await held.queue("192.0.2.1", half)
        assert_overloaded(await held.post("192.0.2.1"), "pictures")
        waiting += await held.queue("192.0.2.2", half)
        assert_overloaded(await held.post("192.0.2.3"), "pictures")
        await held.finish(waiting)
        await held.finish([held.post("192.0.2.3")])


async def test_a_query_goes_past_the_backlog_of_another_client(site):
    async with holding(site) as held:
        waiting = await held.queue("192.0.2.1", 20) + await held.queue("192.0.2.2", 1)
        await held.until(lambda: len(held.begun) == held.cores)
        await asyncio.sleep(0.01)  # the newcomer is ready to run, so this lets it reach the cores' queue
        held.gate.release()
        await held.until(lambda: len(held.begun) > held.cores)
        assert held.begun[held.cores] == "192.0.2.2"
        await held.finish(waiting)


async def test_bodies_in_memory_are_bounded(site):
    async with holding(site) as held:
        budget = held.app.state.load.body_bytes = load.Budget(2000, "large uploads")
        first = held.post("192.0.2.1", bytes(600))
        await held.until(lambda: budget.used == 600)
        assert_overloaded(await held.post("192.0.2.1", bytes(600)), "large uploads")
        await held.finish([first, held.post("192.0.2.2", bytes(600))])


@pytest.mark.parametrize("pause", [PATIENCE, 0.01])
async def test_a_body_that_stops_arriving_or_trickles_is_given_up(site, monkeypatch, pause):
    async def stalling():
        for _ in range(1000):
            yield b"."
            await asyncio.sleep(pause)

    monkeypatch.setattr(load, "SILENCE_SECONDS", 0.05)
    async with holding(site) as held:
        assert (await held.post("192.0.2.1", stalling())).status_code == 408
