"""Checks the key, its rate and the server's load before anything is parsed. FastAPI would read the body first."""

from collections.abc import Callable, Coroutine, Sequence
from typing import Any

from fastapi import APIRouter, Request, Response, Security
from fastapi.routing import APIRoute
from fastapi.security import HTTPBearer
from fastapi.security.api_key import APIKeyHeader, APIKeyQuery
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException

from iconoid import limits
from iconoid.api import idempotency
from iconoid.api.load import PICTURE_BYTES, Load, address_of
from iconoid.api.parameters import takes_collection
from iconoid.api.problems import PROBLEM, Envelope
from iconoid.catalog.collections import DEFAULT
from iconoid.errors import Forbidden, Unauthenticated
from iconoid.services.keys import OPERATOR, Caller, Grant, authenticate

KeyPlace = APIKeyHeader | APIKeyQuery

WRONG_KEYS = 60  # different ones, from one address in a minute
_bearer = HTTPBearer(scheme_name="key", description="An API key.", auto_error=False)


def access(
    *scopes: Grant, picture: bool = False, max_bytes: int = limits.JSON_BYTES, confines: bool = False
) -> dict[str, Any]:
    """For a route's `openapi_extra`, which is where the guard reads it. A route without it is for admins.

    A key that is bound to a collection may call only the routes that take a `collection`, in the query or the path,
    and those that `confines` it by themselves.
    """
    return {
        "x-scopes": [*scopes, "admin"],
        "x-max-bytes": PICTURE_BYTES if picture else max_bytes,
        "x-bound-keys": confines,
    }


def guarded_router(
    resource: str, key_in: Sequence[KeyPlace] = (), errors: Envelope = PROBLEM, prefix: str = "/v1"
) -> APIRouter:
    """The key may also come in any of `key_in`, which must have `auto_error=False`."""

    class Route(_GuardedRoute):
        key_places, envelope = key_in, errors

    return APIRouter(
        prefix=f"{prefix}/{resource}",
        tags=[resource],
        route_class=Route,
        dependencies=[Security(place) for place in (_bearer, *key_in)],
        responses=errors.documented,
    )


async def caller_of(request: Request) -> Caller:
    """For a route that has no guard, since it needs a key only at times."""
    return await run_in_threadpool(_authenticate, request, await _secret(request))


def count_requests(request: Request, count: int) -> None:
    """Towards the key's rate limit. The guard has counted one, so a batch counts the rest. It may wait on Redis."""
    caller = request.state.caller
    if wait := request.app.state.rates.spend(request.state.client, count, caller.rate_limit):
        whose = "from this address " if caller.scope == "recognize" else ""
        detail = f"the key's limit of {caller.rate_limit} requests a minute {whose}is used up; try again in {wait} s"
        raise HTTPException(429, detail, {"Retry-After": str(wait)})


class _GuardedRoute(APIRoute):
    key_places: Sequence[KeyPlace]
    envelope: Envelope

    def get_route_handler(self) -> Callable[[Request], Coroutine[Any, Any, Response]]:
        handle = super().get_route_handler()
        rules = self.openapi_extra = self._rules()
        repeatable = idempotency.DOCUMENTED in rules.get("parameters", [])

        async def guarded(request: Request) -> Response:
            load: Load = request.app.state.load
            with load.requests.holding(address_of(request)):
                await run_in_threadpool(_admit, request, await _secret(request, self.key_places), rules)
                with load.metered(request, rules["x-max-bytes"]) as metered:
                    if repeatable and idempotency.HEADER in request.headers:
                        return await idempotency.at_most_once(metered, handle)
                    return await handle(metered)

        return guarded

    def _rules(self) -> dict[str, Any]:
        """Those that the route states, and those that follow from its shape. FastAPI asks more than once."""
        rules = access() | (self.openapi_extra or {})
        rules["x-bound-keys"] |= "collection" in self.param_convertors or takes_collection(self.dependant)
        starts_job = self.status_code == 202
        adds_photo = self.status_code == 201 and rules["x-max-bytes"] == PICTURE_BYTES
        if (starts_job or adds_photo) and idempotency.DOCUMENTED not in (parameters := rules.get("parameters", [])):
            rules["parameters"] = [*parameters, idempotency.DOCUMENTED]
        return rules


async def _secret(request: Request, places: Sequence[KeyPlace] = ()) -> str:
    for place in places:
        if secret := await place(request):
            return secret
    if header := await _bearer(request):
        return header.credentials
    others = "".join(f", or as `{place.model.name}`" for place in places)
    raise Unauthenticated(f"the key is missing: send it in the header `Authorization: Bearer KEY`{others}")


def _authenticate(request: Request, secret: str) -> Caller:
    """Only ICONOID_ADMIN_KEY can be guessed, so only it is refused to a guesser, whose address others may share."""
    rates, guesser = request.app.state.rates, f"wrong {address_of(request)}"

    def count_guesses(count: int) -> None:
        if wait := rates.spend(guesser, count, WRONG_KEYS):
            detail = f"this address has sent over {WRONG_KEYS} wrong keys in a minute; try again in {wait} s"
            raise HTTPException(429, detail, {"Retry-After": str(wait)})

    try:
        caller = authenticate(request.app.state.installation, secret)
    except Unauthenticated:
        count_guesses(0)
        if not rates.spend(f"{guesser} {hash(secret)}", 1, 1):  # an app that repeats its revoked key is not guessing
            count_guesses(1)
        raise
    if caller is OPERATOR:
        count_guesses(0)
    return caller


def _admit(request: Request, secret: str, rules: dict[str, Any]) -> None:
    caller = request.state.caller = _authenticate(request, secret)
    # Every user of an app has its recognize key, and one of them must not use up the share of all.
    request.state.client = f"{caller.key} {address_of(request)}" if caller.scope == "recognize" else caller.key
    count_requests(request, 1)
    if caller.scope not in rules["x-scopes"]:
        raise Forbidden(f"the key has the scope {caller.scope}, and this needs {' or '.join(rules['x-scopes'])}")
    request.state.collection = _collection_for(caller, request, rules["x-bound-keys"])


def _collection_for(caller: Caller, request: Request, open_to_bound_keys: bool) -> str:
    if caller.collection and not open_to_bound_keys:
        raise Forbidden(f"the key is bound to the collection {caller.collection!r}, and this needs one that is not")
    queried = caller.confine(request.query_params.get("collection"))
    return caller.confine(request.path_params.get("collection", queried)) or DEFAULT
