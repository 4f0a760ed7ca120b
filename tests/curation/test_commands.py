import importlib
import json

import pytest

from iconoid.cli.arguments.parser import make_parser
from iconoid.errors import NotFound
from iconoid.settings import Settings


@pytest.fixture
def run(site, capsys):
    """In this process, which spares each command's start-up."""

    def run(*words):
        arguments = make_parser().parse_args(list(map(str, words)))
        module, function = arguments.handler.split(".")
        getattr(importlib.import_module(f"iconoid.cli.{module}"), function)(Settings(**site.settings), arguments)
        return capsys.readouterr().out

    return run


def test_edits_on_the_command_line(world, two, run, tmp_path):
    mill, bridge = two
    assert (
        run("edit", "set", mill, "--name", "", "--position=-33.9,151.2", "--tags", "a;b", "--hide")
        == f"{mill} (unnamed), 6 photos\n"
    )
    run("edit", "set", mill, "--name", "Mühle", "--language", "de", "--external-id", "M")
    (line,) = run("landmarks", "--only", "hidden", "--language", "de-AT").splitlines()[1:]
    assert line.split() == [mill, "Mühle", "6", "1", "-33.90000,", "151.20000", "hidden"]
    with pytest.raises(NotFound):  # as from a shell variable that is not set
        run("edit", "set", "", "--show")
    run("edit", "merge", mill, "iron bridge")
    assert bridge in run("edit", "log")
    part = run("edit", "split", mill, 7, 8, 9, "--name", "Span").split()[0]
    run("edit", "remove", mill, 10, 1)
    run("edit", "add", "Span", 10)
    assert world.photos() == {mill: [2, 3, 4, 5, 6], part: [7, 8, 9, 10]}
    assert "Wheel, 1 photo" in run("edit", "declare", 1, "--name", "Wheel")
    (sheet := tmp_path / "names.csv").write_text("external id;name\nM;Our Mill\n")
    assert run("edit", "sheet", sheet) == f'set {mill} name="Our Mill"\n'
    run("edit", "undo", json.loads(run("edit", "log", "--json"))["items"][0]["id"])
    assert f'(undone) set {mill} name="Our Mill"' in run("edit", "log")


def test_builds_on_the_command_line(world, two, run):
    first, draft = world.catalog.build, world.build([[1, 2, 3, 4, 5, 6]], draft=True)
    assert [line.split()[:3] for line in run("builds", "list").splitlines()[1:]] == [
        [draft, "draft", "1"],
        [first, "published", "2"],
    ]
    assert f"gone  {two[1]} Iron Bridge, 4 photos" in run("builds", "compare", draft)
    run("builds", "publish", draft)
    assert world.ids == two[:1]
    assert run("builds", "rollback") == f"Rolled back to {first}\n"
    run("builds", "publish", draft)
    assert run("builds", "prune", "--keep", 1) == "Deleted 1 build\n"
