from typing import Literal

from fastapi import APIRouter, Request
from pydantic import BaseModel
from starlette.concurrency import run_in_threadpool

from iconoid.api.guard import caller_of
from iconoid.api.parameters import CollectionId
from iconoid.api.problems import DOCUMENTED
from iconoid.catalog.collections import DEFAULT
from iconoid.errors import NotBuilt, NotFound, Unavailable

router = APIRouter(tags=["health"])


class Health(BaseModel):
    status: Literal["ok"] = "ok"


@router.get("/healthz")
async def check_health() -> Health:
    """The process is alive."""
    return Health()


@router.get("/readyz", responses=DOCUMENTED | {503: DOCUMENTED["4XX"]})
async def check_readiness(request: Request, collection: CollectionId) -> Health:
    """200 once queries on the collection can be answered, else 503. Any but `default` needs a key that opens it."""
    if collection != DEFAULT:  # or strangers could find out which collections there are
        (await caller_of(request)).confine(collection)
    try:
        await run_in_threadpool(request.app.state.answerers.prepare, collection)
    except (NotBuilt, NotFound, Unavailable) as error:  # the caller may have no key, so it does not say which
        raise Unavailable("queries cannot be answered yet; POST /v1/recognize gives the cause") from error
    return Health()
