import threading

import pytest
from playwright.sync_api import expect

from iconoid.geo import Position
from tests.installations import ADMIN_KEY, Site
from tests.wikimedia.mock import Wikimedia, noise


@pytest.fixture(scope="module")
def server(tmp_path_factory):
    """An empty one, beside a Commons that has two photos and a file that is no picture."""
    with Wikimedia() as commons:
        for name in "Gate", "Mill", "Lost":
            commons.add(f"File:{name}.jpg", Position(-33.86, 151.21), user=name)
        commons.pages[-1].picture = b"<html>"
        threading.Thread(target=commons.serve_forever, args=(0.005,), daemon=True).start()
        with Site(tmp_path_factory.mktemp("forms"), cores=1, **commons.settings()).serve() as client:
            yield client
        commons.shutdown()


def sign_in(page, key=ADMIN_KEY):
    page.get_by_label("Admin key").fill(key)
    page.keyboard.press("Enter")


def test_a_place_on_commons_is_imported_with_its_refusals(server, visiting):
    with visiting(str(server.base_url)) as page:
        sign_in(page)
        page.get_by_role("button", name="From Wikimedia Commons").click()
        page.keyboard.type("-33,86; 151,21\n")
        expect(page.get_by_role("alert")).to_contain_text("decimal points")
        page.get_by_role("textbox", name="Place").fill("-33.86, 151.21")
        page.keyboard.press("Enter")
        expect(page.locator(".job")).to_contain_text("2 added")
        expect(page.locator(".refusals li")).to_contain_text("commons-3 the file is not a picture")
        expect(page.get_by_role("button", name="Build")).to_be_enabled()
        page.get_by_role("link", name="Photos").click()
        with page.expect_response(lambda reply: "/preview" in reply.url) as preview:
            page.locator(".tile button").first.click()
        assert (preview.value.status, preview.value.headers["content-type"]) == (200, "image/jpeg")
        page.get_by_role("button", name="Delete").click()
        page.get_by_role("dialog").last.get_by_role("button", name="Delete").click()
        expect(page.locator(".tile")).to_have_count(1)
    assert len(server.items("/v1/photos")) == 1


def test_photos_beside_a_record_that_may_mark_them_private_are_not_added(server, visiting):
    files = {"a.jpg": noise(99), "a.jpg.json": b'{"archived": true}'}
    with visiting(f"{str(server.base_url).rstrip('/')}/#/photos") as page:
        sign_in(page)
        before = server.items("/v1/photos")
        chosen = [{"name": name, "mimeType": "application/octet-stream", "buffer": files[name]} for name in files]
        page.locator("input[type=file]").set_input_files(chosen)
        expect(page.locator(".toast")).to_contain_text("a.jpg.json may mark photos as private")
    assert server.items("/v1/photos") == before


def test_keys_and_collections_are_made_changed_and_removed(server, visiting):
    server.ask("POST", "/v1/collections", json={"id": "museum"})
    with visiting(f"{str(server.base_url).rstrip('/')}/#/keys?collection=museum", errors=["403"]) as page:
        sign_in(page, server.ask("POST", "/v1/keys", json={"scope": "upload"})["key"])
        expect(page.get_by_role("alert")).to_have_text("The console needs an admin key")
        sign_in(page)
        page.get_by_role("button", name="New key").click()
        page.keyboard.type("Guide\n")
        app = server.holding(page.locator(".copyable code").inner_text())
        made = server.items("/v1/keys")[-1]
        assert (made["name"], made["scope"], made["collection"]) == ("Guide", "recognize", "museum")
        assert app.get("/v1/keys").status_code == 403
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Revoke Guide").click()
        page.get_by_role("button", name="Revoke", exact=True).click()
        expect(page.get_by_text("Revoked")).to_be_visible()
        assert app.get("/v1/keys").status_code == 401

        page.get_by_role("link", name="Collections").click()
        page.get_by_role("button", name="Settings of museum").click()
        page.get_by_label("Minutes between rebuilds").fill("90")
        page.keyboard.press("Enter")
        expect(page.get_by_text("rebuilds every 90 min")).to_be_visible()
        page.get_by_role("button", name="Delete museum").click()
        page.keyboard.type("museum\n")
        expect(page.locator(".rows strong")).to_have_text(["default"])
