"""Puts the API together."""

import gc
import importlib
import pkgutil
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager, closing, suppress
from functools import partial
from importlib.metadata import version
from ipaddress import IPv4Network, IPv6Network

from fastapi import FastAPI
from fastapi.middleware.cors import CORSMiddleware
from fastapi_offline import FastAPIOffline
from uvicorn.middleware.proxy_headers import ProxyHeadersMiddleware

from iconoid.api import routes
from iconoid.api.answerers import Answerers
from iconoid.api.console import add_console
from iconoid.api.idempotency import REPLAYED_HEADER
from iconoid.api.load import Load
from iconoid.api.metrics import Metrics
from iconoid.api.monitoring import ID_HEADER, Monitoring
from iconoid.api.problems import answer_errors
from iconoid.catalog.collections import DEFAULT
from iconoid.errors import NotBuilt
from iconoid.services.installation import Installation
from iconoid.services.landmarks import Catalogs
from iconoid.services.rates import Rates
from iconoid.services.reading_ahead import READ_AHEAD_SECONDS, read_ahead
from iconoid.services.recognizing import CATCH_UP_SECONDS, Recognition
from iconoid.services.repeating import repeating

DESCRIPTION = """\
Discovers the landmarks in your photos, names them from the photos' own tags, and recognises them in new photos.

Every route under `/v1` needs a key, sent as `Authorization: Bearer KEY`; its `x-scopes` lists the scopes that may \
call it. Errors follow RFC 9457."""


def create_app(installation: Installation) -> FastAPI:
    settings = installation.settings
    load, rates = Load(settings.cores), Rates(settings.broker_url)
    metrics = Metrics(installation.database, load, rates)

    @asynccontextmanager
    async def lifespan(app: FastAPI) -> AsyncIterator[None]:
        app.state.installation = installation
        app.state.catalogs = Catalogs(installation)
        app.state.recognition = Recognition(installation, app.state.catalogs)
        app.state.load, app.state.rates, app.state.metrics = load, rates, metrics
        with (
            closing(Answerers(settings, app.state.catalogs)) as app.state.answerers,
            repeating("catch up", app.state.recognition.catch_up, CATCH_UP_SECONDS, at_once=False),
            repeating("read ahead", partial(read_ahead, app.state.catalogs), READ_AHEAD_SECONDS, at_once=False),
        ):
            with suppress(NotBuilt):  # so that the first query is as quick as the rest
                app.state.answerers.prepare(DEFAULT)
            gc.freeze()  # a full collection would hold up every request in flight
            yield

    app = FastAPIOffline(
        title="Iconoid",
        description=DESCRIPTION,
        version=version("iconoid"),
        redoc_url=None,
        lifespan=lifespan,
        generate_unique_id_function=lambda route: route.name,  # so a route's function name is part of the contract
        swagger_ui_parameters={"validatorUrl": None},  # or the page would call swagger.io
        # Traces hold URLs, and a query's URL holds where its user is.
        telemetry={"auto_configure": False, "tracing": False, "metrics": False, "logs": False},
    )
    answer_errors(app)
    app.add_middleware(Monitoring, metrics=metrics)  # the first is the innermost
    _allow_origins(app, settings.cors_origins)
    _trust_proxies(app, settings.trusted_proxies)
    add_console(app, settings.tile_url)
    for resource in pkgutil.iter_modules(routes.__path__):
        app.include_router(importlib.import_module(f"{routes.__name__}.{resource.name}").router)
    return app


def _allow_origins(app: FastAPI, origins: Sequence[str]) -> None:
    if origins:
        app.add_middleware(
            CORSMiddleware,
            allow_origins=[origin.lower().rstrip("/") for origin in origins],  # as browsers spell them
            allow_methods=["*"],
            allow_headers=["*"],
            expose_headers=["Content-Disposition", "Location", "Retry-After", ID_HEADER, REPLAYED_HEADER],
            max_age=7200,  # the most that Chromium obeys
        )


def _trust_proxies(app: FastAPI, networks: Sequence[IPv4Network | IPv6Network]) -> None:
    # A server that listens on :: sees an IPv4 proxy at a mapped address.
    mapped = [f"::ffff:{each.network_address}/{96 + each.prefixlen}" for each in networks if each.version == 4]
    app.add_middleware(ProxyHeadersMiddleware, trusted_hosts=[*map(str, networks), *mapped])
