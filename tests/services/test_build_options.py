import re
from pathlib import Path
from typing import Literal

import pytest

from iconoid.catalog.collections import DEFAULT
from iconoid.errors import InvalidInput
from iconoid.services.build.option_rules import Options, option, research
from iconoid.services.build.options import BuildOptions, parse_options
from iconoid.services.build.pipeline import options_to_refresh
from iconoid.services.collections import save_options, saved_options
from iconoid.validation import validated


class Cooking(Options):
    way: Literal["boil", "deep-fry"] = option("boil", "Way", "How.")
    oil: float | None = research(None, "Oil", "Litres.", needs={"way": ["deep-fry"]}, gt=0)


def test_an_option_that_the_others_rule_out_is_refused_if_given_and_dropped_if_inherited():
    frying = {"way": "deep-fry", "oil": 2}
    assert Cooking(oil=3).over(frying) == Cooking(way="deep-fry", oil=3)
    assert Cooking(way="boil").over(frying) == Cooking()
    with pytest.raises(InvalidInput, match=r"oil=3\.0 needs way=deep-fry, and not way=boil"):
        Cooking(oil=3).over({})


def test_spelling_is_free_and_a_wrong_word_is_refused_with_the_choices():
    assert Cooking(**{" Way": "Deep_Fry "}).way == "deep-fry"
    assert parse_options({"min-photos": "3", "overlay_filter": "Off"}).given == {
        "min_photos": 3,
        "overlay_filter": False,
    }
    with pytest.raises(InvalidInput, match="'boil' or 'deep-fry'"):
        validated(Cooking, {"way": "bake"}, "option")
    with pytest.raises(InvalidInput, match="no option 'salt'; there are way, oil"):
        Cooking(salt=1)


def test_an_option_describes_itself():
    way, oil = Cooking(way="deep-fry").described()
    assert (way["choices"], way["value"], way["default"]) == (["boil", "deep-fry"], "deep-fry", "boil")
    assert (oil["type"], oil["range"], oil["research"], oil["needs"]) == (
        "number",
        "above 0",
        True,
        {"way": ["deep-fry"]},
    )


def test_every_option_follows_those_that_it_needs_and_is_in_the_docs_with_its_choices():
    page, seen = (Path(__file__).parents[2] / "docs/builds.md").read_text(), {}
    for each in BuildOptions().described():
        assert all(set(values) <= set(seen[name]) for name, values in each["needs"].items())
        seen[each["name"]] = each["choices"] or []
        (row,) = re.findall(rf"^\| `{each['name']}` \|.*", page, re.MULTILINE)
        assert all(f"`{choice}`" in row for choice in seen[each["name"]])


def test_saved_options_are_changed_one_by_one_and_reach_rebuilds(site):
    installation = site.open()
    save_options(installation, DEFAULT, {"min_photos": "3", "neighbours": "7"})
    save_options(installation, DEFAULT, {"Min-Photos": None, "bandwidth": "0.5"})
    with pytest.raises(InvalidInput, match="less than 1"):
        save_options(installation, DEFAULT, {"bandwidth": "2"})
    expected = BuildOptions(neighbours=7, bandwidth=0.5)
    assert saved_options(installation, DEFAULT) == options_to_refresh(installation, DEFAULT) == expected


def test_a_build_takes_the_saved_options_that_it_is_not_given(api, town):
    api.upload(town.photos[0].jpeg)
    path = f"/v1/collections/{api.params['collection']}"
    api.ask("PATCH", path, json={"settings": {"build_options": {"min_photos": 5, "neighbours": 7}}})
    assert {each["name"]: each["value"] for each in api.items("/v1/builds/options")}["min_photos"] == 5
    job = api.ask("POST", "/v1/builds", json={"options": {"min_photos": 2}})
    options = api.ask("GET", f"/v1/builds/{job['build']}")["options"]
    api.post(f"/v1/jobs/{job['id']}/cancel")
    assert (options["min_photos"], options["neighbours"]) == (2, 7)
    for method, where, body in (
        ("POST", "/v1/builds", {"options": {"colour": 1}}),
        ("PATCH", path, {"settings": {"build_options": {"colour": 1}}}),
    ):
        reply = api.request(method, where, json=body)
        assert (reply.status_code, "there are min_photos" in reply.json()["detail"]) == (400, True)
