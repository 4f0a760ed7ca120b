"""Where `recognize` and `annotate` get their answers: from local data, or from a server."""

import functools
import multiprocessing
import signal
from argparse import Namespace
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from dataclasses import dataclass
from typing import Self, TypeVar

from pydantic import ValidationError

from iconoid.api.schemas.recognition import Recognized
from iconoid.cli.remote import CONNECTIONS, Declined, Server
from iconoid.errors import InvalidInput, Unavailable
from iconoid.services.installation import Installation
from iconoid.services.lookahead import in_order
from iconoid.services.queries import Query, answer
from iconoid.services.recognizing import Recognition
from iconoid.settings import Settings
from iconoid.workers.pool import stop_with_parent

Item = TypeVar("Item")
Done = TypeVar("Done")

_PICTURES_A_PROCESS = 50  # fewer are done before it has started


@dataclass(frozen=True)
class Asker:
    """Holds nothing but settings, so that it can be sent to another process."""

    settings: Settings
    url: str | None
    collection: str
    query: Query

    @classmethod
    def of(cls, settings: Settings, arguments: Namespace) -> Self:
        try:
            query = Query.model_validate(vars(arguments))
        except ValidationError as error:
            problems = (f"--{str(each['loc'][0]).replace('_', '-')}: {each['msg']}" for each in error.errors())
            raise InvalidInput("; ".join(problems)) from None
        query.position()  # a bad one is refused once, and not for each picture
        if not arguments.url:
            Installation.open(settings)
            _recognition(settings).prepare(arguments.collection)
        return cls(settings, arguments.url, arguments.collection, query)

    def ask(self, data: bytes) -> Recognized:
        """InvalidInput is this picture's fault, and any other error would befall the rest too."""
        if not self.url:
            return Recognized.of(answer(_recognition(self.settings), self.collection, data, self.query))
        fields = self.query.model_dump(exclude_defaults=True)
        try:
            reply = _server(self.settings, self.url, self.collection).ask(
                "POST", "/v1/recognize", content=data, params=fields
            )
        except Declined as error:
            raise InvalidInput(str(error)) if error.status in (400, 413) else error from None
        return Recognized.model_validate(reply)

    def each(self, work: Callable[[Item], Done], items: Iterable[Item], count: int) -> Iterator[Done]:
        """In order, on all cores. `work` may run in another process, and `count` is the number of items."""
        hands = CONNECTIONS if self.url else self.settings.cores
        many = not self.url and hands > 1 and count > hands * _PICTURES_A_PROCESS
        try:
            with _processes(hands) if many else ThreadPoolExecutor(hands) as executor:
                yield from in_order(executor, work, items, 8 * hands)
        except BrokenProcessPool:
            raise Unavailable("a worker process died; it may be short of memory: lower ICONOID_CORES") from None


_server = functools.cache(Server)


@functools.cache
def _recognition(settings: Settings) -> Recognition:
    return Recognition(Installation(settings))


def _processes(count: int) -> Executor:
    """Threads would queue for Python's lock. The processes inherit a deafness to Ctrl-C, since the parent decides."""
    executor = ProcessPoolExecutor(count, multiprocessing.get_context("spawn"), stop_with_parent)
    mask = signal.pthread_sigmask(signal.SIG_BLOCK, [signal.SIGINT])
    for _ in range(count):
        executor.submit(int)  # each starts one
    signal.pthread_sigmask(signal.SIG_SETMASK, mask)
    return executor
