"""A tour of the commands. The parser says which there are, so one that the tour misses shows."""

import argparse
import json
import time
from collections.abc import Iterator
from pathlib import Path
from subprocess import TimeoutExpired

from benchmarks.interfaces.routes import failure, labels_of
from benchmarks.servers import PATIENCE
from benchmarks.sites import Site
from iconoid.cli.arguments.parser import make_parser
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build

UNTIMED = {"wikidata": "needs Wikimedia", "worker": "runs until stopped", "demo": "has its own site"}
WHOLE = "goes through every photo"


def commands_of(parser: argparse.ArgumentParser, *words: str) -> Iterator[str]:
    groups = [action for action in parser._actions if isinstance(action, argparse._SubParsersAction)]
    for name, own in groups[0].choices.items() if groups else ():
        yield from commands_of(own, *words, name)
    yield from [] if groups else [" ".join(words)]


def time_commands(site: Site, pictures: list[Path], receiver: str, large: bool) -> dict[str, float | str | None]:
    """Seconds on the clock, with the start of Python."""
    seconds: dict[str, float | str] = {}
    folder, installation = site.data.parent, site.open()
    site.patience = PATIENCE

    def run(command: str, *arguments: object) -> str:
        try:
            finished = site.run(*command.split(), *arguments)
        except (AssertionError, TimeoutExpired) as error:
            seconds[command] = failure(error)
            return ""
        seconds.setdefault(command, finished.wall)
        return finished.stdout

    def listed(command: str, *arguments: object) -> list[dict]:
        return json.loads(run(command, *arguments, "--json"))["items"]

    start = time.perf_counter()
    with site.serve() as server:
        server.recognize(pictures[0].read_bytes())
        seconds["serve"] = time.perf_counter() - start
        largest, *_, other = (each["id"] for each in server.ask("GET", "/v1/landmarks")["items"])
        photos = [each["id"] for each in server.ask("GET", f"/v1/landmarks/{largest}/photos")["items"]][-5:]
        imported = [each["id"] for each in server.ask("GET", "/v1/photos", params={"limit": 10})["items"]]
    (library := folder / "library").mkdir()
    for picture in pictures:
        (library / picture.name).write_bytes(picture.read_bytes())
    (folder / "labels.csv").write_text(labels_of(imported))
    (folder / "references.csv").write_text(f"id,file,caption\ndome,library/{pictures[0].name},Dome\n")
    (folder / "sheet.csv").write_text(f"id,name\n{other},Old Well\n")

    for command in "console", "doctor", "jobs list", "builds options", "collections list", "references wanted":
        run(command)
    run("landmarks")
    run("photos list", *photos)
    run("recognize", pictures[0])
    run("similar", pictures[0])
    run("common", *pictures)
    run("annotate", library)
    run("evaluate", folder / "labels.csv", "--report", folder / "report.html")
    for kind in "csv", "geojson":
        run(f"export {kind}", folder / f"landmarks.{kind}")
    run("export summary", largest, folder / "summary.png")
    run("details name", largest, listed("details list", largest)[-1]["id"], "Portal")
    run("references add", folder / "references.csv")
    run("references list")
    run("references remove", "dome")
    overlay = listed("overlays list")[0]["id"]
    run("overlays draw", overlay, folder / "overlay.jpg")
    run("overlays overrule", overlay)
    run("keys create", "--scope", "recognize")
    run("keys revoke", listed("keys list")[-1]["id"])
    run("webhooks create", receiver)
    hook = listed("webhooks list")[0]["id"]
    for action in "deliveries", "test", "delete":
        run(f"webhooks {action}", hook)
    run("collections create", "museum")
    run("collections set", "museum", "keep_builds=2")
    draft = listed("builds list")[0]["id"]
    for action in "compare", "publish":
        run(f"builds {action}", draft)
    run("builds rollback")
    run("builds prune")
    run("edit set", largest, "--name", "Great Hall")
    run("edit undo", listed("edit log")[0]["id"])
    run("edit sheet", folder / "sheet.csv")
    run("photos private", photos[0])
    for action, chosen in ("remove", photos[1:2]), ("add", photos[1:2]), ("split", photos[2:]):
        run(f"edit {action}", largest, *chosen)
    run("edit declare", *photos[2:])
    run("edit merge", largest, other)
    run("import", library)
    job = start_build(installation, "default", BuildOptions()).id
    run("jobs cancel", job)
    if not large:
        run("jobs retry", job)
        run("build")
        run("export graphml", folder / "graph.graphml")
        run("export colmap", largest, folder / "colmap")
        run("photos clean-up")
        run("collections delete", "museum", "--yes")
        run("backup", folder / "backup.zip")
        seconds["restore"] = Site(folder / "restored").run("restore", folder / "backup.zip").wall
    else:
        whole = "build", "jobs retry", "export graphml", "export colmap", "photos clean-up", "backup", "restore"
        seconds |= dict.fromkeys((*whole, "collections delete"), WHOLE)
    run("photos delete", photos[0])
    return {command: (UNTIMED | seconds).get(command) for command in commands_of(make_parser())}
