"""The engines, and which one a build or a collection uses."""

from collections.abc import Mapping
from typing import Any

from sqlalchemy import Connection

from iconoid.catalog.builds import get_build
from iconoid.catalog.collections import get_collection, list_collections
from iconoid.services.engines.engine import Engine
from iconoid.services.engines.network import NetworkEngine
from iconoid.services.engines.words import WordsEngine
from iconoid.services.installation import Installation
from iconoid.services.stages import Assignment

ENGINES: dict[str, Engine] = {"dinov2": NetworkEngine(), "words": WordsEngine()}


def engine_in(options: Mapping[str, Any]) -> Engine:
    """Of a build's stored options."""
    return ENGINES[options.get("engine", next(iter(ENGINES)))]


def engine_of(assignment: Assignment) -> Engine:
    """Of the build that is running."""
    with assignment.installation.database.read() as connection:
        return engine_in(get_build(connection, assignment.collection, assignment.subject).options)


def published_engine(connection: Connection, collection: str) -> Engine | None:
    """The one that answers for the collection, if any does yet."""
    published = get_collection(connection, collection).published
    return engine_in(get_build(connection, collection, published).options) if published else None


def fetch_published(installation: Installation) -> None:
    """What the published builds need. A later build gets what its own engine needs."""
    with installation.database.read() as connection:
        engines = {published_engine(connection, collection.id) for collection in list_collections(connection)}
    for engine in filter(None, engines):
        engine.fetch(installation.settings)
