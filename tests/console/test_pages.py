"""A small catalog that has something for every page, with markup wherever a user can put text."""

import io
import re
import zipfile
from contextlib import contextmanager

import pytest
from axe_playwright_python.sync_playwright import Axe
from PIL import Image
from playwright.sync_api import expect

from benchmarks.hardships import as_jpeg
from benchmarks.marks.styles import Style
from iconoid.api.console import FOLDER
from iconoid.services.job_kinds import stages_of
from tests.hosting import hosting
from tests.installations import ADMIN_KEY, Site, query_of, views_of

MARKUP = '<b id="x">Bold</b><img src=x onerror=alert(1)>'
PHONE = {"viewport": {"width": 360, "height": 740}, "is_mobile": True, "has_touch": True}


@pytest.fixture(scope="module")
def served(tmp_path_factory, town):
    """Two landmarks have markup for a name, and the third has none."""
    names = [building.name for building in town.buildings[:3]]
    shots = [shot for shot in town.photos if shot.shows.keys() == {names[0]}]
    shots += views_of(town, names[1])[:4] + views_of(town, names[2])[:3]
    words = {"title": MARKUP, "tags": MARKUP, "credit_author": MARKUP, "credit_link": "https://example.org"}
    pictures = [(shot.jpeg, {} if names[2] in shot.shows else words) for shot in shots]
    for number, shot in enumerate(town.strangers[-5:-1]):
        marked = Style("centred", 1029).draw(Image.open(io.BytesIO(shot.jpeg)), 0).picture
        pictures.append((as_jpeg(marked), {"id": f"{number} {MARKUP}"}))
    with hosting({"tile.png": shots[0].jpeg, "other": b"<html><p>Another site"}) as tiles:
        site = Site(tmp_path_factory.mktemp("console"), cores=1)
        settings = {"ICONOID_TILE_URL": tiles + "/tile.png#{z}/{x}/{y}", "ICONOID_TILE_CREDIT": MARKUP}
        with site.serve(ICONOID_CORS_ORIGINS="*", **settings) as server:
            for picture, fields in pictures:
                server.upload(picture, **fields)
            server.build()
            server.tiles, server.site = tiles, site
            server.ids = [each["id"] for each in server.items("/v1/landmarks")]
            for number, landmark in enumerate(server.ids[:2]):
                fields = {"name": MARKUP, "tags": [MARKUP], "location": {"latitude": 50, "longitude": 1 + number / 100}}
                server.ask("PATCH", f"/v1/landmarks/{landmark}", json=fields)
            details = f"/v1/landmarks/{server.ids[0]}/details"
            for detail in server.items(details):
                server.ask("PATCH", f"{details}/{detail['id']}", json={"name": MARKUP})
            draft = server.ask("POST", "/v1/builds", json={"draft": True, "options": {"min_photos": 5}})
            server.draft = server.finished(draft)["build"]
            server.ask("POST", "/v1/keys", json={"scope": "recognize", "name": MARKUP})
            yield server


@pytest.fixture
def console(served, visiting):
    @contextmanager
    def signed_in(**options):
        with visiting(str(served.base_url), hosts=[served.tiles], reduced_motion="reduce", **options) as page:
            page.get_by_label("Admin key").fill(ADMIN_KEY)
            page.keyboard.press("Enter")
            expect(page.get_by_role("heading", level=1)).to_have_text("Landmarks")
            yield page

    return signed_in


def go(page, path):
    page.locator("main > *").first.evaluate("node => node.classList.add('left')")
    page.evaluate("path => { location.hash = `#/${path}` }", path)
    expect(page.locator(".left")).to_have_count(0)


def check(page, shows_markup=True):
    if shows_markup:
        expect(page.locator("main, dialog").last).to_contain_text(MARKUP)
    assert page.locator("#x, img[src=x]").count() == 0
    assert page.evaluate("document.documentElement.scrollWidth") <= page.viewport_size["width"], page.url
    found = Axe().run(page).response["violations"]
    assert [(each["id"], each["nodes"][0]["html"]) for each in found] == [], page.url


@pytest.mark.parametrize("look", [{"color_scheme": "light"}, {"color_scheme": "dark"} | PHONE], ids=["desk", "phone"])
def test_every_page_shows_markup_as_text_fits_the_screen_and_passes_axe(served, console, town, look):
    with console(**look) as page:
        check(page)
        for path in "map", "review/duplicates", "review/overlays", f"builds/{served.draft}", "keys", "photos":
            go(page, path)
            check(page)
        page.locator(".tile button").first.click()
        check(page)
        for path in "review", "builds", "jobs", "collections", "nowhere":
            go(page, path)
            check(page, shows_markup=False)
        go(page, "try")
        photo = {"name": MARKUP, "mimeType": "image/jpeg", "buffer": query_of(town, town.buildings[0].name).jpeg}
        page.locator("input[type=file]").first.set_input_files(photo)
        expect(page.locator(".matches")).to_be_visible()
        check(page)
        go(page, "compare")
        shots = [*views_of(town, town.buildings[1].name)[:3], town.strangers[-1]]
        files = [photo | {"buffer": data} for data in (*(shot.jpeg for shot in shots), b"text")]
        page.locator("input[type=file]").first.set_input_files(files)
        expect(page.get_by_role("status").filter(has_text="photos show")).to_have_text("3 of 5 photos show one object")
        expect(page.locator(".box")).to_have_count(3)
        expect(page.locator("main")).to_contain_text("not a picture")
        check(page)
        go(page, f"landmarks/{served.ids[0]}")
        page.get_by_role("checkbox").first.check()
        check(page)
        page.locator("button.mark").first.click()
        expect(page.get_by_role("dialog")).to_be_visible()
        check(page)
        page.keyboard.press("Escape")
        page.get_by_role("button", name="Clear the selection").click()
        page.get_by_role("button", name="Merge", exact=True).click()
        expect(page.get_by_role("dialog")).to_be_visible()
        check(page)
        go(page, "collections")
        page.get_by_role("button", name="New collection").click()
        page.keyboard.type(f"{look['color_scheme']}\n")
        expect(page.get_by_role("heading", level=1)).to_contain_text("Find the landmarks")
        check(page, shows_markup=False)
        page.get_by_role("button", name="Sign out").click()
        expect(page.get_by_label("Admin key")).to_be_focused()
        check(page, shows_markup=False)


def test_only_a_web_address_becomes_a_link_and_no_string_becomes_markup(console):
    with console(errors=["TrustedHTML"]) as page:
        script = """async (addresses) => {
            const { outsideLink } = await import("/console/base/dom.js");
            return addresses.map((address) => outsideLink(address, "text").tagName);
        }"""
        addresses = ["https://example.org", "javascript:alert(1)", " javascript://https://", "//example.org", None]
        assert page.evaluate(script, addresses) == ["A", "SPAN", "SPAN", "SPAN", "SPAN"]
        assert page.evaluate("() => { try { document.body.innerHTML = 'a' } catch (error) { return error.name } }")


def test_the_queues_are_worked_by_keyboard(served, console):
    def key(name, then):
        page.keyboard.press(name)
        expect(page.locator(".toast")).to_contain_text(then)

    def undo():
        key("Control+z", "Undone")

    def count(path, **params):
        return len(served.items(path, **params))

    with console() as page:
        page.get_by_role("link", name="Review").press("Enter")
        expect(page.get_by_text("1 of 1")).to_be_visible()
        page.keyboard.type("nHidden mill\n")  # once it is typing, no letter is a shortcut
        expect(page.locator(".toast")).to_contain_text("Named Hidden mill")
        expect(page.get_by_text("All done")).to_be_visible()
        undo()
        key("h", "is hidden")
        assert count("/v1/landmarks", hidden=True) == 1
        undo()

        go(page, "review/duplicates")
        pairs = count("/v1/duplicates")
        key("d", "Kept both")
        assert count("/v1/duplicates") == pairs - 1
        undo()
        key("2", "Merged")
        assert served.ask("GET", f"/v1/landmarks/{served.ids[0]}")["id"] == served.ids[1]
        undo()
        assert count("/v1/duplicates") == pairs

        go(page, "review/overlays")
        page.keyboard.press("ArrowRight")
        expect(page.get_by_text("2 of ")).to_be_visible()
        key("t", "next build")
        assert [bool(each["overruled"]) for each in served.items("/v1/overlays")[:2]] == [False, True]
        undo()


def test_landmarks_are_searched_and_filtered_in_the_grid_and_on_the_map(served, console):
    with console() as page:
        page.get_by_label("Filter").select_option("Unnamed")
        expect(page.locator(".card strong")).to_have_text(["Unnamed landmark"])
        page.get_by_label("Filter").select_option("All")
        page.get_by_label("Search").fill("bold")
        expect(page.locator(".card")).to_have_count(2)
        page.reload()
        page.get_by_role("link", name="Map").click()
        expect(page.locator("a.pin")).to_have_count(2)
        expect(page.locator("img.ground").first).not_to_have_js_property("naturalWidth", 0)
        for _ in range(5):
            page.locator(".map").press("-")
        page.locator("button.pin", has_text="+1").click()
        page.locator("a.pin").first.click()
        page.wait_for_url(re.compile(served.ids[0]))


def test_a_long_list_loads_as_it_is_scrolled(served, console):
    served.ask("POST", "/v1/collections", json={"id": "many"})
    for number in range(70):
        served.upload(as_jpeg(Image.new("RGB", (64 + number, 64))), collection="many")
    with console(viewport={"width": 800, "height": 500}) as page:
        go(page, "photos?collection=many")
        expect(page.locator(".tile")).to_have_count(60)
        page.keyboard.press("End")
        expect(page.locator(".tile")).to_have_count(70)


def test_another_site_can_neither_ride_a_session_nor_frame_it_nor_use_a_link(served, console):
    url = str(served.base_url).rstrip("/")
    code = served.site.run("console", url).stdout.strip().removeprefix(f"{url}/#code=")
    status = "([url, options]) => fetch(url, options).then((reply) => reply.status)"
    with console(errors=["frame-ancestors", "Failed to load"]) as page:
        page.goto(f"{served.tiles}/other")
        assert page.evaluate(status, [f"{url}/v1/keys", {}]) == 401
        assert page.context.cookies() == []
        signing_in = {"method": "POST", "headers": {"Authorization": f"Bearer {code}"}}
        assert page.evaluate(status, [f"{url}/v1/sessions", signing_in]) == 403
        with page.expect_console_message(lambda line: "frame-ancestors" in line.text):
            page.set_content(f'<iframe src="{url}/"></iframe>')
    assert served.holding(code).post("/v1/sessions").status_code == 201


def test_builds_are_evaluated_side_by_side_and_similar_photos_are_found(served, console, town, tmp_path):
    picture = query_of(town, town.buildings[0].name).jpeg
    with zipfile.ZipFile(tmp_path / "labels.zip", "w") as archive:
        archive.writestr("labels.csv", f"file,landmark\na.jpg,Mill\n{MARKUP},Gate\n")
        archive.writestr("a.jpg", picture)
    with console(**PHONE) as page:
        go(page, "evaluations")
        page.get_by_role("button", name="New evaluation").click()
        page.get_by_label("Labels").set_input_files(tmp_path / "labels.zip")
        page.get_by_label("min_photos=5").check()
        page.get_by_role("button", name="Evaluate").click()
        page.get_by_role("link", name="Results").click()
        expect(page.get_by_role("row", name="wrong names").locator("td")).to_have_text(["1 of 1"] * 2)
        expect(page.get_by_role("link", name="min_photos=5").first).to_be_visible()
        check(page)
        with page.expect_download() as download:
            page.get_by_role("button", name="Download the report").click()
        download.value.save_as(tmp_path / "report.html")
        with page.context.browser.new_context(**PHONE) as elsewhere:
            (report := elsewhere.new_page()).goto((tmp_path / "report.html").as_uri())
            assert report.evaluate("[...document.images].map(each => each.naturalWidth > 0)") == [True, True]
            check(report)
        page.get_by_role("button", name="Delete").click()
        page.get_by_role("dialog").get_by_role("button", name="Delete").click()
        expect(page.get_by_text("No evaluations yet")).to_be_visible()

        go(page, "similar")
        page.locator("input[type=file]").set_input_files({"name": "a", "mimeType": "image/jpeg", "buffer": picture})
        expect(page.locator(".tile").first).to_contain_text("keypoints")
        page.locator(".tile button").first.click()
        page.get_by_role("link", name="Similar photos").click()
        expect(page.get_by_role("heading", name="Like ", exact=False).first).to_contain_text(MARKUP)
        check(page)


def test_the_console_knows_every_stage_of_a_build_in_order():
    steps = re.search(r"BUILD_STEPS = {(.*?)};", (FOLDER / "parts/jobs.js").read_text(), re.S)[1]
    assert re.findall(r'"([a-z]+)"', steps) == list(stages_of("build"))
