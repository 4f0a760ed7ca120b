"""Names the places in a folder of Div400 metadata (Ionescu et al. 2014), and prints `place,name` as CSV.

photos.csv has place, shows_place, owner, title, tags, latitude, longitude and maybe description;
places.csv, read only by --score and --positions, has place, latitude, longitude and wikipedia.
`place` only groups rows.
"""

import argparse
import csv
import re
import statistics
import string
import sys
import time
from collections.abc import Callable, Sequence
from difflib import SequenceMatcher
from pathlib import Path
from urllib.parse import unquote

from naming_baselines import frequent_itemset, plain_score

from iconoid.geo import Position, metres_between, position_from
from iconoid.naming.location import locate
from iconoid.naming.names import name_landmarks
from iconoid.naming.options import NameOptions
from iconoid.naming.photos import TaggedPhoto
from iconoid.naming.vocabulary import spelling_key

Places = dict[str, list[int]]
Method = Callable[[Sequence[TaggedPhoto], Sequence[Sequence[int]]], list[str | None]]

MIN_POSITIONED = 5  # photos that a place needs to count in --positions


def product(photos: Sequence[TaggedPhoto], landmarks: Sequence[Sequence[int]]) -> list[str | None]:
    return [naming.name for naming in name_landmarks(photos, landmarks, NameOptions())]


METHODS: dict[str, Method] = {"iconoid": product, "plain-score": plain_score, "itemsets": frequent_itemset}


def read_rows(path: Path) -> list[dict[str, str]]:
    with path.open(encoding="utf-8-sig", newline="") as stream:
        return list(csv.DictReader(stream))


def position_in(row: dict[str, str]) -> Position | None:
    return position_from(float(row["latitude"]), float(row["longitude"])) if row["latitude"] else None


def read_collection(folder: Path) -> tuple[list[TaggedPhoto], Places]:
    photos: list[TaggedPhoto] = []
    places: Places = {}
    for number, row in enumerate(read_rows(folder / "photos.csv")):
        tags = tuple(filter(None, row["tags"].split(";")))
        owner = row["owner"] or number
        photos.append(TaggedPhoto(owner, number, row["title"], tags, position_in(row), row.get("description")))
        members = places.setdefault(row["place"], [])
        if row["shows_place"] == "1":
            members.append(number)
    return photos, places


def verdict(name: str, place: dict[str, str]) -> tuple[bool, bool]:
    """Whether it agrees with one of the place's titles, and whether it is also presentable."""
    words, article = place["place"].split(), unquote(place["wikipedia"].rpartition("/")[2]).replace("_", " ")
    titles = [" ".join(words[: max(2, len(words) - cut)]) for cut in range(len(words) // 2 + 1)]  # less the town
    titles.append(re.sub(" ?[,(].*", "", article))
    agreeing = [each for each in titles if SequenceMatcher(None, spelling_key(name), spelling_key(each)).ratio() >= 0.8]
    return bool(agreeing), not name.islower() and any(" " in name or " " not in each for each in agreeing)


def report_score(folder: Path, names: dict[str, str | None]) -> None:
    rows = sorted(read_rows(folder / "places.csv"), key=lambda row: row["place"])
    verdicts = [verdict(names.get(row["place"]) or "", row) for row in rows]
    for title, some in ("all", verdicts), ("only scored", verdicts[1::2]):
        agree, presentable = map(statistics.fmean, zip(*some, strict=True))
        print(f"{title}, {len(some)} places: {agree:.1%} agree, {presentable:.1%} presentable")


def report_positions(folder: Path, photos: list[TaggedPhoto], places: Places) -> None:
    errors = []
    for row in read_rows(folder / "places.csv"):
        positioned = [photos[number] for number in places.get(row["place"], []) if photos[number].position]
        if len(positioned) >= MIN_POSITIONED and (location := locate(positioned)) and (truth := position_in(row)):
            errors.append(float(metres_between(location.position, truth)))
    print(f"{len(errors)} places: median error {statistics.median(errors):.0f} m" if errors else "no positions")


def simulate(photos: list[TaggedPhoto], places: Places, size: int) -> tuple[list[TaggedPhoto], list[list[int]]]:
    """Copies of the collection with their own owners, and with words of their own, so that no cache has seen them."""
    simulated: list[TaggedPhoto] = []
    landmarks = []
    for copy, start in enumerate(range(0, size, len(photos))):
        # Swapping the rarer consonants around changes most names, and keeps most small words.
        rare = [letter for letter in string.ascii_lowercase if letter not in "aeioudfhlnt"]
        turned = [rare[(index * (1, 2, 4, 7, 8, 11, 13, 14)[copy // 15 % 8] + copy) % 15] for index in range(15)]
        old, new = "".join(rare), "".join(turned)
        cipher, mark = str.maketrans(old + old.upper(), new + new.upper()), " " * (copy // 120)
        for photo in photos[: size - start]:
            title = f"{photo.title}{mark}".translate(cipher)
            tags = tuple(tag.translate(cipher) for tag in photo.tags)
            simulated.append(TaggedPhoto((copy, photo.owner), len(simulated), title, tags, photo.position))
        landmarks += [[start + number for number in members if start + number < size] for members in places.values()]
    return simulated, [members for members in landmarks if members]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawTextHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("--method", choices=METHODS, default="iconoid")
    instead = parser.add_mutually_exclusive_group()
    instead.add_argument("--score", action="store_true", help="print how many names agree with the places' titles")
    instead.add_argument("--positions", action="store_true", help="print the median error of the positions")
    instead.add_argument("--simulate", type=int, metavar="PHOTOS", help="time naming this many simulated photos")
    arguments = parser.parse_args()
    photos, places = read_collection(arguments.folder)
    method = METHODS[arguments.method]
    if arguments.positions:
        report_positions(arguments.folder, photos, places)
    elif arguments.simulate:
        photos, landmarks = simulate(photos, places, arguments.simulate)
        wall, processor = time.perf_counter(), time.process_time()
        named = sum(map(bool, method(photos, landmarks)))
        print(
            f"simulated: {len(photos):,} photos, {named:,} of {len(landmarks):,} landmarks named in "
            f"{time.perf_counter() - wall:.1f} s ({time.process_time() - processor:.1f} s of processor time)"
        )
    else:
        names = dict(zip(places, method(photos, list(places.values())), strict=True))
        if arguments.score:
            report_score(arguments.folder, names)
        else:
            csv.writer(sys.stdout, lineterminator="\n").writerows([("place", "name"), *names.items()])


if __name__ == "__main__":
    main()
