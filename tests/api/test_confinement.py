"""What test_scopes.py leaves to the routes themselves: with real ids and sound bodies, a bound key reaches nothing."""

import re

import pytest
from fastapi.routing import iter_route_contexts

from iconoid.api.app import create_app
from iconoid.catalog.tables.base import schema
from iconoid.services.sessions import sign_in_link
from tests.fuzzing.one_field import send, sound_requests
from tests.releases.release import releases
from tests.threads import on_a_thread

PAGES = {"/", "/console", "/docs", "/docs/oauth2-redirect", "/openapi.json", "/static-offline-docs"}  # hold no data


@pytest.fixture
def admin(site):
    with on_a_thread(releases()[-1].restored(site)) as api:
        yield api


def rows_of_default(installation):
    tables = [table for table in schema.tables.values() if "collection" in table.c]
    with installation.database.read() as connection:
        return [set(map(str, connection.execute(each.select().filter_by(collection="default")))) for each in tables]


def test_a_bound_key_neither_sees_nor_changes_another_collection_by_any_route(admin):
    key = admin.ask("POST", "/v1/keys", json={"scope": "admin", "collection": "museum"})["key"]
    with admin.holding(key) as stranger:
        stranger.ask("POST", "/v1/builds")  # or most routes would answer that it has none
        admin.finished(admin.ask("POST", "/v1/builds", json={"draft": True}))
        build, before = admin.items("/v1/builds")[0]["id"], rows_of_default(admin.installation)
        ids = set(re.findall(r"[a-z]+_[0-9a-f]{16}\b|album/[1-9]", str(before)))  # a list of labels names album/0
        for case in list(sound_requests(admin)):
            case.path_parameters |= {"collection": "default"} if "{collection}" in case.path else {}
            for query in ({}, {"build": build, "against": build}):
                reply = send(stranger, case, **query)
                if "{" in case.path:
                    assert reply.status_code in (403, 404), (case.operation.label, reply.content)
                elif reply.status_code < 300:
                    assert not [id for id in ids if id.encode() in reply.content], case.operation.label
    assert rows_of_default(admin.installation) == before


def test_a_sign_in_link_opens_a_session_and_nothing_else(admin):
    with admin.holding(re.search(r"link_\w+", sign_in_link(admin.installation, ""))[0]) as visitor:
        cases = sorted(sound_requests(admin), key=lambda case: case.path == "/v1/sessions")
        opened = {case.path for case in cases if send(visitor, case).status_code != 403}
    assert opened == {"/healthz", "/readyz", "/v1/sessions"}


def test_the_app_has_no_route_that_the_document_lacks_but_its_pages(site):
    app = create_app(site.open())
    paths = {route.path_format.removesuffix("/{path}") for route in iter_route_contexts(app.routes)}
    assert paths - app.openapi()["paths"].keys() == PAGES
