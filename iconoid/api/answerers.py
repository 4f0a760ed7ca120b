"""Queries are answered in child processes, up to one a core: as threads, they would queue for Python's lock.

The server's own process keeps the connections, the rate limits and the metrics, so these need no sharing, and a query
goes to a free core whichever connection it came on.
"""

import functools
import sys
from collections.abc import Callable
from contextlib import ExitStack
from typing import TypeVar

from iconoid.api.schemas.recognition import Recognized
from iconoid.catalog.collections import DEFAULT
from iconoid.isolation import Children
from iconoid.logs import log_as_json, request_id
from iconoid.services.explaining import explain
from iconoid.services.installation import Installation
from iconoid.services.landmarks import Catalogs
from iconoid.services.queries import Query, answer
from iconoid.services.recognizing import CATCH_UP_SECONDS, Recognition
from iconoid.services.repeating import repeating
from iconoid.settings import Settings

T = TypeVar("T")

_recognition: Recognition  # of this process, if it is an answerer
_for_life = ExitStack()


class Answerers:
    """Each method waits for one of them, so call it on a thread."""

    def __init__(self, settings: Settings, catalogs: Catalogs) -> None:
        self._children = Children(settings.cores, functools.partial(_begin, settings))
        self._catalogs = catalogs
        self._prepared: dict[str, str] = {}  # the build, by collection
        self.close = self._children.close

    def recognize(
        self, collection: str, data: bytes, query: Query, languages: str | None, explaining: bool = False
    ) -> Recognized:
        plain = Query.model_construct(**dict(query))  # a route's own class would bring FastAPI with it
        return self._call(_recognize, collection, data, plain, languages, explaining)

    def prepare(self, collection: str) -> None:
        """Have one of them load the published build, unless one has. It raises what a query would."""
        build = self._catalogs.current(collection).build
        if self._prepared.get(collection) != build:
            self._call(_prepare, collection)
            self._prepared[collection] = build

    def _call(self, work: Callable[..., T], *arguments: object) -> T:
        return self._children.call(functools.partial(_for_request, request_id.get(), work, *arguments))


def _begin(settings: Settings) -> None:
    global _recognition
    log_as_json()
    installation = Installation(settings)
    _recognition = Recognition(installation)
    _for_life.enter_context(repeating("catch up", _recognition.catch_up, CATCH_UP_SECONDS, at_once=False))
    sys.setswitchinterval(0.0005)  # or that thread would hold a query up for 5 ms at each call of NumPy
    _prepare(DEFAULT)


def _for_request(request: str | None, work: Callable[..., T], *arguments: object) -> T:
    request_id.set(request)
    return work(*arguments)


def _prepare(collection: str) -> None:
    _recognition.prepare(collection)


def _recognize(collection: str, data: bytes, query: Query, languages: str | None, explaining: bool) -> Recognized:
    answers = answer(_recognition, collection, data, query, languages)
    matches = explain(_recognition.trees.installation, collection, data, answers) if explaining else ()
    return Recognized.of(answers, matches)
