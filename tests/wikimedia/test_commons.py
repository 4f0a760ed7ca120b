import json
import random
import signal
import threading
from collections import Counter

import pytest
from pydantic import ValidationError
from sqlalchemy import update

from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.tables.jobs import tasks
from iconoid.errors import InvalidInput
from iconoid.geo import Position, metres_between, moved
from iconoid.services.installation import Installation
from iconoid.services.jobs import retry_job
from iconoid.services.records import Records
from iconoid.services.wikimedia.orders import CommonsOrder, start_commons
from tests.installations import PATIENCE, run_jobs
from tests.wikimedia.mock import DOWN, MAXLAG, RATE_LIMITED, TOO_MANY

CENTRE = Position(-33.86, 151.21)


@pytest.fixture
def installation(wikimedia, site):
    return site.open()


def imported(installation, **order):
    job = start_commons(installation, DEFAULT, CommonsOrder(**order))
    run_jobs(installation)
    return Records(installation, DEFAULT).job(job.id)


def photos(installation):
    return Records(installation, DEFAULT).photos(None, 1000).rows


def fill(wikimedia, count, category="Town"):
    names = (f"{category} {number}" for number in range(count))
    return [wikimedia.add(f"File:{name}.jpg", CENTRE, categories=[category, "Harbours"], user=name) for name in names]


def test_a_file_becomes_a_photo_with_its_credit(wikimedia, each_site):
    fields = {
        "Artist": '<bdi><a href="//commons.test/User:Ann">Ann &amp; Bo</a></bdi>\n',
        "ImageDescription": "<div>The <b>Salt Gate</b>.</div><div>In\0 winter</div>",
        "LicenseShortName": "CC BY-SA 4.0",
        "LicenseUrl": "//licences.test/by-sa",
    }
    categories = ["Salt Gate", "_Needs a closer look", "Images from Wiki Loves Monuments 2018"]
    wikimedia.add("File:St. Anne: Salt Gate.JPG", CENTRE, moved(CENTRE, 50, 0), categories=categories, fields=fields)
    wikimedia.add("File:Bare.jpg", CENTRE, user="Cy", fields={"LicenseUrl": "javascript:alert(1)"})
    wikimedia.add("File:Map.svg", CENTRE, mime="image/svg+xml")
    installation = each_site.open()
    assert imported(installation, near=CENTRE._asdict()).report["added"] == 2
    gate, bare = sorted(photos(installation), key=lambda photo: photo.id)
    assert (gate.id, gate.title, gate.owner, gate.tags) == ("commons-1", "St. Anne: Salt Gate", "Ann", ["Salt Gate"])
    assert (gate.description, gate.latitude, gate.longitude) == ("The Salt Gate. In winter", *CENTRE)
    licence = {"licence": "CC BY-SA 4.0", "licence_url": "https://licences.test/by-sa"}
    assert gate.credit == licence | {"author": "Ann & Bo", "link": f"{wikimedia.url}/wiki/1"}
    assert (bare.credit["author"], bare.credit["licence_url"]) == ("Cy", None)


@pytest.mark.parametrize(("centre", "radius"), [(CENTRE, 1), (Position(-16.8, 179.999), 30)])
def test_an_area_is_listed_past_the_cap_and_the_limit_is_spread(wikimedia, installation, centre, radius):
    draw = random.Random(0).uniform
    for number in range(600):  # nearest to the centre, and each with a second point
        near = [moved(centre, draw(-150, 150) * radius, draw(-150, 150) * radius) for _ in range(2)]
        wikimedia.add(f"File:Street {number}.jpg", *near, user="Bulk")
    corners = [(600, 600), (-600, 600), (600, -600), (-600, -600), (900, 900)]  # the last is outside the circle
    places = [moved(centre, east * radius, north * radius) for east, north in corners]
    for number in range(30):
        wikimedia.add(f"File:Sight {number}.jpg", places[number % 5], user=f"Visitor {number // 5}")
    job = imported(installation, near=centre._asdict(), radius=radius, limit=28)
    assert (job.report["found"], job.report["added"]) == (624, 28)
    taken = [(photo.latitude, photo.longitude) for photo in photos(installation)]
    assert [sum(metres_between(taken, place) < 1) for place in places] == [6, 6, 6, 6, 0]
    assert set(Counter(photo.owner for photo in photos(installation)).values()) == {4}


def test_a_full_square_is_split_though_the_search_found_a_deleted_file(wikimedia, installation):
    fill(wikimedia, 500)[0].deleted = True
    wikimedia.add("File:Sight.jpg", moved(CENTRE, 8, 8))
    assert imported(installation, near=CENTRE._asdict(), radius=0.02, limit=100).report["found"] == 500


def test_categories_are_walked_once_each_to_the_depth(wikimedia, installation):
    for name, parents in {"Town": ["Gates"], "Gates": ["Town"], "Arches": ["Gates", "Town"], "Far": ["Arches"]}.items():
        wikimedia.add(f"Category:{name}", categories=parents)
    fill(wikimedia, 520), fill(wikimedia, 1, "Gates"), fill(wikimedia, 2, "Arches"), fill(wikimedia, 4, "Far")
    job = imported(installation, category="https://commons.test/wiki/Category%3ATown?uselang=de", depth=1, limit=60)
    assert (job.report["found"], job.report["added"]) == (523, 60)
    assert {photo.tags[0] for photo in photos(installation)} == {"Town", "Gates", "Arches"}
    assert all(len(photo.tags) == 2 and photo.latitude for photo in photos(installation))
    assert not any("iistart" in request.asked for request in wikimedia.requests)


def test_troubles_are_waited_out_and_bad_files_stop_nothing(wikimedia, installation):
    unscaled, broken, gone, stuck, *_ = fill(wikimedia, 9)
    unscaled.scales, broken.picture = False, b"<html>"
    seen, lasting = set(), {f"/thumb/{gone.id}": (404, {}, b""), f"/thumb/{stuck.id}": TOO_MANY}

    def trouble(request):
        if (key := str(request[:2])) in seen:
            return lasting.get(request.path)
        seen.add(key)
        return [TOO_MANY, DOWN, MAXLAG, RATE_LIMITED][len(seen) % (4 if "api" in request.path else 2)]

    wikimedia.trouble = trouble
    job = imported(installation, category="Town")
    assert (job.status, job.report["added"], job.report["refused"]) == ("succeeded", 5, 4)
    assert len({each["origin"] for each in job.report["refusals"] if each["reason"]}) == 4


@pytest.mark.parametrize("reply", [DOWN, (403, {}, b"")])
def test_an_outage_fails_the_job_and_a_retry_finishes_it(wikimedia, installation, reply):
    fill(wikimedia, 20)
    wikimedia.trouble = lambda request: "thumb" in request.path and len(wikimedia.downloads()) > 5 and reply
    job = imported(installation, category="Town")
    assert job.status == "failed"
    assert f"try again later: the server answered {reply[0]}" in job.error
    assert len(wikimedia.downloads()) < 50  # not five attempts at each of the rest
    wikimedia.trouble = lambda _: None
    retry_job(installation, DEFAULT, job.id)
    run_jobs(installation)
    assert Records(installation, DEFAULT).job(job.id).report["added"] == len(photos(installation)) == 20


def test_a_higher_limit_downloads_only_the_additions(wikimedia, installation):
    fill(wikimedia, 12)
    imported(installation, category="Town", limit=5)
    report = imported(installation, category="category: Town", limit=8).report
    assert (report["added"], report["unchanged"], len(wikimedia.downloads())) == (3, 5, 8)


def test_an_empty_category_names_the_likely_cause(installation):
    assert "no photos in a category 'salt gate' (letter case" in imported(installation, category="salt_gate").error


@pytest.mark.parametrize("contact", [None, "Ann", "ann@example.org\r\nX: 1", "änn@example.org"])
def test_nothing_starts_without_a_way_to_reach_the_operator(installation, contact):
    anonymous = Installation(installation.settings.model_copy(update={"wikimedia_contact": None}))
    with pytest.raises(InvalidInput, match="ICONOID_WIKIMEDIA_CONTACT"):
        start_commons(anonymous, DEFAULT, CommonsOrder(category="Town", contact=contact))


@pytest.mark.parametrize("order", [{}, {"category": "A", "near": CENTRE._asdict()}, {"category": "A|B"}])
def test_an_order_names_one_source(order):
    with pytest.raises(ValidationError, match="category"):
        CommonsOrder(**order)


def test_an_import_that_is_killed_and_restarted_ends_with_each_photo_once(wikimedia, site, installation):
    pages, killed = fill(wikimedia, 60), threading.Event()
    wikimedia.trouble = lambda _: len(wikimedia.downloads()) > 55 and not killed.wait(PATIENCE)
    arguments = "import", "commons", "--near", "-33.86,151.21", "--radius", "0.5", "--json"
    with site.start(*arguments) as command:
        command.until(lambda: len(wikimedia.downloads()) > 55)
        command.signal_group(signal.SIGKILL)
    killed.set()
    assert len(photos(installation)) == 50
    with installation.database.write() as connection:
        connection.execute(update(tasks).values(leased_until=0))  # spares the wait for the dead worker's lease
    assert json.loads(site.run(*arguments).stdout)["added"] == 60
    assert sorted(photo.id for photo in photos(installation)) == sorted(f"commons-{page.id}" for page in pages)
    assert len(Records(installation, DEFAULT).jobs(None, 9).rows) == 1
    assert len(wikimedia.downloads()) <= 57 + 10


def test_two_imports_on_several_workers_keep_to_one_pace(wikimedia, site):
    fill(wikimedia, 6)
    wikimedia.trouble = lambda _: threading.Event().wait(0.05)  # long enough for requests to overlap, if they could
    with site.serve() as admin:
        admin.ask("POST", "/v1/collections", json={"id": "other"})
        jobs = {
            name: admin.ask("POST", "/v1/wikimedia/commons", json={"category": "Town"}, params={"collection": name})
            for name in (DEFAULT, "other")
        }
        for name, job in jobs.items():
            admin.params = {"collection": name}
            assert admin.finished(job)["report"]["added"] == 6
            assert {photo["credit"]["author"] for photo in admin.items("/v1/photos")} == {f"Town {n}" for n in range(6)}
    assert all(request.running <= (2 if "thumb" in request.path else 1) for request in wikimedia.requests)
