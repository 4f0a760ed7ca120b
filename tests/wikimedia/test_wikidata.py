import json
from collections import Counter

from iconoid.geo import moved
from tests.installations import query_of


def test_the_town_gets_names_in_every_language_positions_and_names_of_details(wikimedia, town, town_copy):
    [(detail, _)] = Counter((*shot.shows, shot.detail) for shot in town.photos if shot.detail).most_common(1)
    close_up, query, *_ = (shot for shot in town.photos if (*shot.shows, shot.detail) == detail)
    name = detail[0]
    subject = next(building for building in town.buildings if building.name == name)
    pinned, barred, *_ = (building for building in town.buildings if building is not subject)
    there = moved(subject.position, 3, 4)
    en, de = wikimedia.add_item("Q1", there, {"en": name, "de": "Haus"}, {"en": name, "de": "Haus", "pt": "casa"})
    wikimedia.add_item("Q2", None, {}, {"de": "Anbau"})
    wikimedia.add_item("Q3", barred.position, {"en": barred.name}, {"en": barred.name})
    wikimedia.add("File:Close up.jpg", picture=close_up.jpeg, fields={"LicenseShortName": "CC0"})
    wikimedia.add("File:Whole.jpg", picture=query_of(town, name).jpeg)
    wikimedia.add("File:Damaged.jpg", picture=b"<html>")
    captions = {"Close_up": f"The old ornament of the {name}, seen in 2010", "Whole": f"{name} from the south"}
    captions |= {"Damaged": "A gargoyle"} | {f"{n}_{'Я' * 115}": "A mural that Commons lacks" for n in range(20)}
    en.media = [{"title": f"File:{file}.jpg", "type": "image", "caption": {"text": t}} for file, t in captions.items()]
    de.media = [{"title": "Datei:Close_up.jpg", "type": "image", "caption": {"text": "Der Zierrat, 2010"}}]

    with town_copy.serve() as admin:
        ids = {landmark["name"]: landmark["id"] for landmark in admin.items("/v1/landmarks")}
        admin.ask("PATCH", f"/v1/landmarks/{ids[name]}", json={"names": {"de": "Unser Haus"}})
        admin.ask("PATCH", f"/v1/landmarks/{ids[pinned.name]}", json={"wikidata": "Q2"})
        admin.ask("PATCH", f"/v1/landmarks/{ids[barred.name]}", json={"wikidata": None})
        assert not wikimedia.requests
        report = admin.finished(admin.ask("POST", "/v1/wikimedia/wikidata", json={"languages": ["EN", "de"]}))["report"]
        assert report == {"linked": 2, "unlinked": len(ids) - 2, "references": 1, "refused": 1}

        linked = {landmark["id"]: landmark for landmark in admin.items("/v1/landmarks", language="de")}
        shown = [
            (linked[ids[one.name]]["name"], linked[ids[one.name]]["wikidata"]) for one in (subject, pinned, barred)
        ]
        assert shown == [("Unser Haus", "Q1"), ("Anbau", "Q2"), (barred.name, None)]
        assert linked[ids[name]]["location"] == there._asdict()
        [answer] = admin.recognize(query.jpeg, language="pt-BR")
        assert (answer["name"], answer["language"], answer["wikidata"]) == ("Casa", "pt", "Q1")
        assert answer["detail"]["name"] == "Old ornament"
        assert admin.recognize(query.jpeg, language="de")[0]["detail"]["name"] == "Zierrat"

        admin.ask("PATCH", f"/v1/landmarks/{ids[name]}", json={"names": {"de": "Haus"}})
        edits = admin.items("/v1/edits")
        again = json.loads(town_copy.run("wikidata", "--languages", "en,de", "--json").stdout)
        assert (again["linked"], again["references"], admin.items("/v1/edits")) == (2, 0, edits)
