import json
import os
import pty
import re
import shlex
import shutil
import socket
import subprocess
from contextlib import suppress

import pytest

from iconoid.demo.buildings import NEIGHBOURS
from tests.installations import query_of, views_of, write_manifest


@pytest.fixture
def manifest(town, town_folder, tmp_path):
    shots = views_of(town, "Turquoise Hall", "Maritime Museum")
    rows = [{"file": town_folder / shot.file, "tags": ";".join(shot.shows)} for shot in shots]
    return write_manifest(tmp_path / "photos.csv", [*rows, {"file": "absent.jpg"}])


def test_import_ends_with_refusals_and_counts(site, manifest):
    refusal = {"origin": "photos.csv line 18: absent.jpg", "reason": "no such file or folder"}
    text = "refused {origin}: {reason}\n16 added, 0 updated, 0 unchanged, 1 refused\n".format(**refusal)
    assert site.run("import", manifest).stdout == text
    again = json.loads(site.run("import", manifest, "--json").stdout)
    assert again == {"added": 0, "updated": 0, "unchanged": 16, "deleted": 0, "refused": 1, "refusals": [refusal]}


def test_an_import_of_nothing_but_bad_files_fails_with_their_names_in_any_locale(site, tmp_path):
    manifest = write_manifest(tmp_path / "photos.csv", [{"file": "café.jpg"}])
    result = site.run("import", manifest, status=1, LC_ALL="C", PYTHONUTF8=0, PYTHONCOERCECLOCALE=0)
    assert result.stdout.startswith(r"refused photos.csv line 2: caf\xe9.jpg")
    assert "no photo could be imported" in result.stderr


def test_recognize_gives_a_line_a_file_and_goes_on_past_a_bad_one(built_town, town, town_folder):
    files = [town_folder / name for name in (query_of(town, *NEIGHBOURS).file, "photos.csv", town.strangers[0].file)]
    both, bad, stranger = built_town.run("recognize", *files, status=1).stdout.splitlines()
    assert all(name in both for name in NEIGHBOURS)
    assert bad.startswith(f"{files[1]}: refused: the file is not a picture")
    assert stranger == f"{files[2]}: no landmark"


def test_json_is_what_the_api_gives(built_town, town_api, town, town_folder):
    shot = query_of(town, "Heron Inn")
    printed = json.loads(built_town.run("recognize", town_folder / shot.file, "--json").stdout)
    assert printed == {"file": str(town_folder / shot.file), **town_api.ask("POST", "/v1/recognize", content=shot.jpeg)}
    assert json.loads(built_town.run("landmarks", "--json").stdout) == town_api.ask("GET", "/v1/landmarks")


def test_recognize_takes_a_position(built_town, town, town_folder):
    far = "--latitude", -33.9, "--longitude", 151.2
    assert built_town.run("recognize", town_folder / town.queries[0].file, *far).stdout.endswith(": no landmark\n")


def test_commands_work_while_a_server_runs_on_the_same_data(site, manifest, town):
    with site.serve() as admin:
        client = admin.holding(site.run("keys", "create", "--scope", "recognize").stdout.removesuffix("\n"))
        site.run("import", manifest)
        assert site.run("build", "--set", "min_photos=3").stdout == "2 landmarks, 2 of them named, in 16 of 16 photos\n"
        (answer,) = client.recognize(query_of(town, "Turquoise Hall").jpeg)
        admin.ask("PATCH", f"/v1/landmarks/{answer['id']}", json={"name": "[bold] Hall"})
        assert re.search(rf"{answer['id']} +\[bold\] Hall +8 ", site.run("landmarks").stdout)
        site.run("keys", "revoke", re.search(r"(key_\w+) +recognize", site.run("keys", "list").stdout)[1])
        assert client.post("/v1/recognize").status_code == 401


def test_serving_a_source_again_builds_nothing_if_nothing_changed(town_copy, town_folder):
    with town_copy.serve(town_folder / "photos.csv") as client:
        assert len(client.items("/v1/builds")) == 1


def test_a_terminal_shows_bars_with_the_time_left(site, town_folder):
    screen, terminal = pty.openpty()
    shown, bar = b"", rb"features +\S+ +([1-9]\d*)/(?!\1 )\d+ +\d:\d\d:\d\d"  # under way, so not the time taken
    with site.start("serve", town_folder / "photos.csv", "--port", 0, stderr=terminal, TERM="xterm", NO_COLOR=None):
        os.close(terminal)
        with open(screen, "rb", buffering=0) as stream, suppress(OSError):  # noqa: PTH123 - it is a descriptor
            while not re.search(bar + b"|Serving", shown) and (more := stream.read(65536)):
                shown = re.sub(rb"\x1b\[[\d;?]*[a-zA-Z]", b"", shown + more)
    assert re.search(rb"import +\S+ +130/130", shown)
    assert re.search(bar, shown)


@pytest.mark.parametrize(
    ("arguments", "variables", "cause"),
    [
        (["build", "--set", "colour=red"], {}, "there are min_photos"),
        (["recognize", "a.jpg"], {}, "no build yet"),
        (["landmarks"], {"ICONOID_CORES": "0"}, "ICONOID_CORES"),
        (["landmarks"], {"ICONOID_ADMIN_KEY": "clé"}, "printable ASCII"),
    ],
)
def test_a_mistake_gets_one_line_that_names_it(site, arguments, variables, cause):
    (line,) = site.run(*arguments, status=1, **variables).stderr.splitlines()
    assert cause in line


def test_a_port_in_use_is_reported_before_anything_is_imported(site, manifest):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        refusal = site.run("serve", manifest, "--port", taken.getsockname()[1], status=1)
    assert "--port" in refusal.stderr
    assert not site.data.exists()


@pytest.mark.skipif(not shutil.which("curl"), reason="install curl")
def test_the_demo_prints_a_curl_line_that_works(site, town):
    with site.start("demo", "--port", 0) as demo:
        demo.until(lambda: "iconoid serve FOLDER" in demo.out)
        assert "a drawn town" in demo.out
        line = shlex.split(re.search("curl .*", demo.out)[0])
        reply = subprocess.run(line, env={"PATH": os.environ["PATH"]}, capture_output=True, check=True).stdout
    assert [each["name"] for each in json.loads(reply)["landmarks"]] == list(town.queries[0].shows)
    assert [path.name for path in site.data.iterdir()] == ["demo"]
