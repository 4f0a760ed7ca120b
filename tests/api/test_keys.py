import re

import pytest

ALLOWED = {
    "recognize": {"recognize"},
    "upload": {"upload_photo", "list_photos", "get_photo", "get_thumbnail", "get_original"},
}


def new_key(api, scope):
    return api.ask("POST", "/v1/keys", json={"scope": scope, "name": "phone"})


def replies_of_every_data_route(client):
    paths = client.ask("GET", "/openapi.json")["paths"]
    return {
        operation["operationId"]: client.request(method, path.replace("{id}", "x"))
        for path, methods in paths.items()
        for method, operation in methods.items()
        if path.startswith("/v1/")
    }


@pytest.mark.parametrize(("key", "cause"), [(None, "missing"), ("iconoid_wrong", "not known")])
def test_every_data_route_needs_a_key(api, key, cause):
    replies = replies_of_every_data_route(api.holding(key)).values()
    assert {(each.status_code, each.headers["www-authenticate"]) for each in replies} == {(401, "Bearer")}
    assert all(cause in each.json()["detail"] for each in replies)


@pytest.mark.parametrize("scope", ALLOWED)
def test_a_scope_opens_only_its_own_routes(api, scope):
    replies = replies_of_every_data_route(api.holding(new_key(api, scope)["key"]))
    assert {name for name, reply in replies.items() if reply.status_code != 403} == ALLOWED[scope]
    assert "needs admin" in replies["create_key"].json()["detail"]


def test_a_revoked_key_stops_working_at_once(api):
    key = new_key(api, "admin")
    holder = api.holding(key.pop("key"))
    assert key in holder.items("/v1/keys")
    assert api.delete(f"/v1/keys/{key['id']}").status_code == 204
    refusal = holder.get("/v1/keys")
    assert (refusal.status_code, refusal.json()["detail"]) == (401, "the key has been revoked")
    assert next(each for each in api.items("/v1/keys") if each["id"] == key["id"])["revoked"]


def test_an_upload_key_neither_sees_nor_changes_the_photos_of_others(api, town):
    picture = town.photos[0].jpeg
    theirs, guest = api.upload(picture, title="Theirs"), api.holding(new_key(api, "upload")["key"])
    assert guest.get(theirs["thumbnail"]).status_code == 404
    assert guest.post("/v1/photos", content=town.photos[1].jpeg, params={"id": theirs["id"]}).status_code == 403
    mine = guest.upload(picture)
    assert (mine["outcome"], mine["title"]) == ("added", None)
    assert [photo["id"] for photo in guest.items("/v1/photos")] == [mine["id"]]
    assert [photo["title"] for photo in api.items("/v1/photos")] == ["Theirs", None]


def test_the_first_start_prints_an_admin_key_once_and_stores_only_its_hash(site):
    with site.serve(ICONOID_ADMIN_KEY=None) as client:
        (key,) = re.findall(r"iconoid_\w+", client.command.out)
    with site.serve(ICONOID_ADMIN_KEY=None) as client:
        assert client.command.out == ""
        assert [each["scope"] for each in client.holding(key).items("/v1/keys")] == ["admin"]
    assert not any(key.encode() in file.read_bytes() for file in site.data.rglob("*") if file.is_file())


def test_no_key_is_printed_when_one_is_set(town_api):
    assert town_api.command.out == ""
