"""Checks the key and the body's size before anything is parsed. FastAPI would read the body first."""

from collections.abc import Callable, Coroutine
from typing import Any

from fastapi import APIRouter, Request, Response, Security
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.types import Message

from iconoid import limits
from iconoid.api.problems import DOCUMENTED
from iconoid.errors import Forbidden, Unauthenticated
from iconoid.services.keys import Scope, authenticate

_FORM_BYTES = 2**20  # for the fields around a picture
_bearer = HTTPBearer(scheme_name="key", description="An API key.", auto_error=False)


def access(*scopes: Scope, picture: bool = False) -> dict[str, Any]:
    """For a route's `openapi_extra`, which is where the guard reads it. A route without it is for admins."""
    return {
        "x-scopes": [*scopes, "admin"],
        "x-max-bytes": limits.FILE_BYTES + _FORM_BYTES if picture else limits.JSON_BYTES,
    }


def guarded_router(resource: str) -> APIRouter:
    return APIRouter(
        prefix=f"/v1/{resource}",
        tags=[resource],
        route_class=_GuardedRoute,
        dependencies=[Security(_bearer)],
        responses=DOCUMENTED,
    )


class _GuardedRoute(APIRoute):
    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        rules = self.openapi_extra = access() | (self.openapi_extra or {})

        async def guarded(request: Request) -> Response:
            if not (header := await _bearer(request)):
                raise Unauthenticated("the key is missing: send it in the header `Authorization: Bearer KEY`")
            caller = await run_in_threadpool(authenticate, request.app.state.installation, header.credentials)
            if caller.scope not in rules["x-scopes"]:
                needed = " or ".join(rules["x-scopes"])
                raise Forbidden(f"the key has the scope {caller.scope}, and this needs {needed}")
            request.state.caller = caller
            return await handle(_limited(request, rules["x-max-bytes"]))

        return guarded


def _limited(request: Request, limit: int) -> Request:
    """The same request, but its body is counted as it arrives, since it need not state a length."""
    received = 0

    def check(size: int) -> None:
        if size > limit:  # FastAPI would turn any other exception from a body into a 400
            raise HTTPException(413, f"the request's body is larger than the limit of {limit / 2**20:g} MiB")

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        check(received := received + len(message.get("body", b"")))
        return message

    check(int(request.headers.get("content-length", 0)))
    return Request(request.scope, receive)
