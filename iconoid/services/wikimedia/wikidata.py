"""The job that links landmarks to Wikipedia and Wikidata, and takes their articles' pictures as references."""

import logging
from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection

from iconoid.catalog.database import batches
from iconoid.catalog.edits import Link, record_links
from iconoid.catalog.jobs import Work, add_to_report
from iconoid.catalog.landmarks import Landmark
from iconoid.catalog.references import references_of
from iconoid.errors import IconoidError, Outage
from iconoid.naming.captions import detail_name
from iconoid.services.details.references import Caption, References
from iconoid.services.landmarks import Catalogs
from iconoid.services.recognizing import Recognition
from iconoid.services.stages import Assignment, Result, Stage
from iconoid.services.wikimedia.commons import client_of
from iconoid.sources.entry import Entry
from iconoid.sources.wikimedia.articles import Encyclopaedia, Item
from iconoid.sources.wikimedia.pages import TITLES, describe_files, entry_of, is_photo

_LINKS = 20  # landmarks a task, at about four requests each
_ILLUSTRATED = 4  # and at dozens each

log = logging.getLogger(__name__)


def begin_articles(assignment: Assignment) -> Result:
    return _handed_out(_landmarks(assignment), _LINKS)


def link_articles(assignment: Assignment) -> Result:
    encyclopaedia, landmarks = _encyclopaedia(assignment), _landmarks(assignment)
    items = [(landmark, item) for landmark in landmarks if (item := _item_of(encyclopaedia, landmark))]
    links = {landmark.id: link for landmark, item in items if (link := _new_link(encyclopaedia, landmark, item))}

    def record(connection: Connection) -> None:
        record_links(connection, assignment.collection, links)
        add_to_report(connection, assignment.job, linked=len(items), unlinked=len(landmarks) - len(items))

    return Result(record=record)


def _new_link(encyclopaedia: Encyclopaedia, landmark: Landmark, item: Item) -> Link | None:
    """None if it would change nothing. A sure mined name stays: it is what the collection's own people say."""
    label = next((item.labels[language] for language in encyclopaedia.languages if language in item.labels), None)
    stays = not landmark.doubtful and landmark.name != label and landmark.name in {one.name for one in landmark.mined}
    link = Link(item.id, encyclopaedia.link(item), None if stays else label, item.labels, encyclopaedia.position(item))
    return link if any(value and value != getattr(landmark, name) for name, value in link._asdict().items()) else None


def _item_of(encyclopaedia: Encyclopaedia, landmark: Landmark) -> Item | None:
    if landmark.wikidata:
        return next(iter(encyclopaedia.items([landmark.wikidata])), None)
    if "wikidata" in landmark.edited or not (landmark.name and landmark.position):
        return None
    return encyclopaedia.find(landmark.name, landmark.position, landmark.radius)


def begin_pictures(assignment: Assignment) -> Result:
    linked = [landmark for landmark in _landmarks(assignment) if landmark.wikidata]
    return _handed_out(linked if assignment.parameters["pictures"] else [], _ILLUSTRATED)


def take_pictures(assignment: Assignment) -> Result:
    installation, collection, encyclopaedia = assignment.installation, assignment.collection, _encyclopaedia(assignment)
    references = References(Recognition(installation), collection)
    counts = Counter[str]()
    with installation.database.read() as connection:
        known = {row.id: row.captions for row in connection.execute(references_of(collection))}
    for item in encyclopaedia.items([one.wikidata for one in _landmarks(assignment) if one.wikidata]):
        for entry, names in _named_pictures(encyclopaedia, item, installation.settings.commons_url):
            if names.keys() <= known.get(entry.origin, {}).keys():  # it is there already, perhaps corrected since
                continue
            try:
                references.add(entry.read(), Caption(names, entry.id, entry.metadata.credit))
                counts["references"] += 1
            except Outage:
                raise
            except IconoidError as error:
                encyclopaedia.client.check_reachable()
                log.warning("Refused %s: %s", entry.origin, error)
                counts["refused"] += 1
    return Result(record=lambda connection: add_to_report(connection, assignment.job, **counts))


def _named_pictures(encyclopaedia: Encyclopaedia, item: Item, commons: str) -> list[tuple[Entry, dict[str, str]]]:
    """Its articles' photos whose captions name a detail, with those names by language.

    Only those that Commons has: the ones that a Wikipedia keeps itself are often not free.
    """
    names, client = {}, encyclopaedia.client
    for title, captions in encyclopaedia.captions(item).items():
        if named := {language: name for language, text in captions.items() if (name := detail_name(text, item.names))}:
            names[title] = named
    pages = [
        page for titles in batches(list(names), TITLES) for page in describe_files(client, commons, "titles", titles)
    ]
    found = ((entry_of(client, page), names.get(page["title"])) for page in pages if is_photo(page))
    return [(entry, named) for entry, named in found if isinstance(entry, Entry) and named]


def _landmarks(assignment: Assignment) -> list[Landmark]:
    """All, or the task's. Not hidden or held ones: they may be somebody's home, whose position must stay here."""
    landmarks = Catalogs(assignment.installation).current(assignment.collection).landmarks
    return [one for one in landmarks if one.answers and (assignment.work is None or one.id in assignment.work)]


def _handed_out(landmarks: Sequence[Landmark], size: int) -> Result:
    return Result([Work([landmark.id for landmark in some], len(some)) for some in batches(landmarks, size)])


def _encyclopaedia(assignment: Assignment) -> Encyclopaedia:
    settings, languages = assignment.installation.settings, assignment.parameters["languages"]
    return Encyclopaedia(client_of(assignment), settings.wikipedia_url, settings.wikidata_url, languages)


STAGES = {"articles": Stage(begin_articles, link_articles), "pictures": Stage(begin_pictures, take_pictures)}
