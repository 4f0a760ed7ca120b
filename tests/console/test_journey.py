import io
import re
import zipfile

from playwright.sync_api import expect

from tests.installations import query_of, views_of

SIDECAR = """\
<rdf:RDF xmlns:rdf="http://www.w3.org/1999/02/22-rdf-syntax-ns#" xmlns:dc="http://purl.org/dc/elements/1.1/">
<rdf:Description><dc:subject><rdf:Bag><rdf:li>{}</rdf:li></rdf:Bag></dc:subject></rdf:Description></rdf:RDF>"""


def zip_of(shots_by_tag):
    """With one file that is no picture."""
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("notes.jpg", "text")
        for tag, shots in shots_by_tag.items():
            for shot in shots:
                archive.writestr(shot.file, shot.jpeg)
                archive.writestr(f"{shot.file}.xmp", SIDECAR.format(tag))
    return file.getvalue()


def press(scope, name):
    scope.get_by_role("button", name=name, exact=True).click()


def follow(page, name):
    page.get_by_role("link", name=name, exact=True).click()


def drop(page, name, data):
    transfer = page.evaluate_handle(
        """([name, data]) => {
            const transfer = new DataTransfer();
            transfer.items.add(new File([new Uint8Array(data)], name));
            return transfer;
        }""",
        [name, list(data)],
    )
    page.locator(".drop").dispatch_event("drop", {"dataTransfer": transfer})


def test_from_an_empty_service_to_a_recognised_photo_and_a_curated_catalog(site, town, visiting):
    big, small = (building.name for building in town.buildings[:2])
    archive = zip_of({big: views_of(town, big)[:7], small: views_of(town, small)[:4]})
    with site.serve(ICONOID_ADMIN_KEY=None) as server:
        link = re.search(r"http\S+#code=(\w+)", server.command.out)
        with visiting(link[0]) as page:
            heading, dialog = page.get_by_role("heading", level=1), page.get_by_role("dialog")
            expect(page.get_by_role("button", name="Build")).to_be_disabled()
            assert link[1] not in page.url
            file = {"name": "town.zip", "mimeType": "application/zip", "buffer": archive}
            page.locator("input[type=file]").set_input_files(file)
            expect(page.get_by_text("11 photos added")).to_be_visible()
            expect(page.locator(".refusals")).to_contain_text(re.compile("notes.jpg.*not a picture"))
            press(page, "Build")
            expect(page.get_by_text("Describe photos")).to_be_visible()
            expect(page.get_by_text("Found 2 landmarks in 11 photos")).to_be_visible()

            follow(page, "Try a photo")
            expect(heading).to_have_text("Try it")
            drop(page, "stranger.jpg", town.strangers[-1].jpeg)
            expect(page.get_by_text("No landmark recognised")).to_be_visible()
            drop(page, "it's new.jpg", query_of(town, big).jpeg)
            expect(page.locator(".box")).to_have_text(big)
            expect(page.locator(".copyable")).to_contain_text(r"--data-binary '@it'\''s new.jpg'")
            expect(page.locator(".matches img").first).to_be_visible()

            follow(page, big)
            press(page, "Rename")
            page.keyboard.type("Town Hall\n")
            expect(heading).to_have_text("Town Hall")
            press(page, "Merge")
            dialog.get_by_label(small).check()
            press(dialog, "Merge")
            expect(page.locator(".tile")).to_have_count(11)
            press(page, "Undo")
            expect(page.get_by_text("Undone")).to_be_visible()

            for action, count in ("Remove", 1), ("Split off", 2):
                expect(page.locator(".tile")).to_have_count(7)
                for place in range(count):
                    page.get_by_role("checkbox").nth(6 - place).check()
                press(page, action)
                if action == "Split off":
                    page.keyboard.type("Annex\n")
                expect(page.locator(".heading")).to_contain_text(f"{7 - count} photos")
                expect(page.locator(".tile")).to_have_count(7 - count)
                press(page, "Undo")
                expect(page.get_by_text("Undone")).to_be_visible()

            follow(page, "Builds")
            press(page, "New build")
            dialog.get_by_label("Keep it as a draft").check()
            dialog.get_by_text("Options").click()
            dialog.get_by_label("Photos that a landmark needs").fill("5")
            press(dialog, "Build")
            follow(page, "Differences")
            expect(page.locator(".difference")).to_have_text([re.compile(f"{small}.*Gone")])
            press(page, "Publish")
            expect(page.get_by_text("This build is published")).to_be_visible()
            follow(page, "Landmarks")
            expect(page.locator(".card strong")).to_have_text(["Town Hall"])
            follow(page, "Builds")
            press(page, "Roll back")
            press(dialog, "Roll back")
            expect(page.get_by_text("Rolled back")).to_be_visible()
            follow(page, "Landmarks")
            expect(page.locator(".card strong")).to_have_text(["Town Hall", small])

            press(page, "Sign out")
            expect(heading).to_have_text("Sign in")
        with visiting(link[0], errors=["401"]) as page:
            expect(page.get_by_text("That link has been used")).to_be_visible()
        assert link[1] not in server.command.err
