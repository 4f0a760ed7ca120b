"""Every route against every scope and binding. The OpenAPI document gives the routes, so a new one is tested too."""

import http.client
import importlib
import pkgutil
import re
from contextlib import closing
from typing import get_args

import pytest

from iconoid.api import routes
from iconoid.services.keys import Scope

# Opening a route takes a line here as well as the change to the route. All others are for admins alone.
KEYLESS = {"check_health", "check_readiness"}
OPEN_TO = {
    "recognize": {"recognize", "annotate_images", "find_common_landmark"},
    "upload": {"upload_photo", "list_photos", "get_photo", "get_thumbnail", "get_original"}
    | {"get_preview", "change_photo", "delete_photo", "delete_photos"},
    "metrics": {"get_metrics"},
}
CONFINING = {"create_key", "list_keys", "revoke_key", "list_collections", "open_session"}  # tested one by one
CONFINING |= {"find_common_landmark"}  # which reads no collection


@pytest.fixture(scope="module")
def operations(public_server):
    paths = public_server.ask("GET", "/openapi.json")["paths"]
    return {
        operation["operationId"]: operation | {"method": method.upper(), "path": path}
        for path, methods in paths.items()
        for method, operation in methods.items()
        if operation["operationId"] not in KEYLESS
    }


def takes_collection(operation):
    return any(each["name"] == "collection" for each in operation.get("parameters", []))


def verdict(api, operation, key, collection, in_query=True):
    """The guard looks at the size last, so refusing that means that it let the key in, and yet nothing is done."""
    path = re.sub(r"\{\w+\}", "x", operation["path"].replace("{collection}", collection))
    headers = {"Content-Length": str(2**50)} | ({"Authorization": f"Bearer {key}"} if key else {})
    with closing(http.client.HTTPConnection(api.base_url.host, api.base_url.port, timeout=60)) as connection:
        connection.request(operation["method"], path + f"?collection={collection}" * in_query, headers=headers)
        reply = connection.getresponse()
        status, body = reply.status, reply.read()
    return "open" if b"larger than the limit" in body else {403: "closed", 401: "unknown"}.get(status, status)


def table(api, operations, *arguments, **options):
    return {name: verdict(api, operation, *arguments, **options) for name, operation in operations.items()}


def only(names, operations):
    return {name: "open" if name in names else "closed" for name in operations}


def test_no_route_hides_from_the_document(operations):
    modules = [
        importlib.import_module(f"{routes.__name__}.{each.name}") for each in pkgutil.iter_modules(routes.__path__)
    ]
    names = sorted(route.name for module in modules for route in module.router.routes)
    assert names == sorted(operations.keys() | KEYLESS)


def test_every_route_needs_a_live_key(public, operations):
    revoked = public.ask("POST", "/v1/keys", json={"scope": "admin"})
    public.delete(f"/v1/keys/{revoked['id']}")
    for key in (None, "iconoid_wrong", revoked["key"]):
        assert table(public, operations, key, "default") == dict.fromkeys(operations, "unknown")


@pytest.mark.parametrize("scope", get_args(Scope))
def test_a_scope_opens_its_own_routes_as_the_document_says(public, operations, scope):
    key = public.ask("POST", "/v1/keys", json={"scope": scope})["key"]
    expected = operations.keys() if scope == "admin" else OPEN_TO[scope]
    assert table(public, operations, key, "default") == only(expected, operations)
    assert {name for name, each in operations.items() if scope in each["x-scopes"]} == expected


@pytest.mark.parametrize("scope", ["recognize", "upload", "admin"])
def test_a_bound_key_opens_them_for_its_own_collection_alone(public, operations, scope):
    own = public.params["collection"]
    key = public.ask("POST", "/v1/keys", json={"scope": scope, "collection": own})["key"]
    bindable = {name for name, each in operations.items() if takes_collection(each)} | CONFINING
    assert {name for name, each in operations.items() if each["x-bound-keys"]} == bindable
    expected = only(bindable & OPEN_TO.get(scope, bindable), operations)
    assert table(public, operations, key, own) == expected
    assert table(public, operations, key, own, in_query=False) == expected
    for other in ("default", "absent"):
        assert table(public, operations, key, other) == only((), operations)
    in_path = {name: each for name, each in operations.items() if "{collection}" in each["path"]}
    assert table(public, in_path, key, "default", in_query=False) == only((), in_path)


def test_no_id_reaches_into_another_collection(api, town_api, operations):
    key = api.ask("POST", "/v1/keys", json={"scope": "admin", "collection": api.params["collection"]})["key"]
    stranger, seen = town_api.holding(key), set()
    for operation in operations.values():
        resource, has_id, _ = operation["path"].partition("/{id}")
        if has_id and takes_collection(operation) and (listed := town_api.get(resource).json().get("items")):
            path = operation["path"].replace("{id}", str(listed[0]["id"]))
            reply = stranger.request(operation["method"], path, json={})
            assert reply.status_code in (400, 404, 409), path
            assert not stranger.get(resource).json().get("items"), resource
            seen.add(resource)
    assert seen >= {"/v1/photos", "/v1/builds", "/v1/jobs", "/v1/landmarks"}
