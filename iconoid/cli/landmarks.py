"""iconoid landmarks"""

from argparse import Namespace

from iconoid.api.schemas import landmarks as schemas
from iconoid.api.schemas.base import CountedListing
from iconoid.catalog.landmarks import Landmark
from iconoid.catalog.languages import name_in, wanted_languages
from iconoid.cli.terminal import counted, print_table
from iconoid.services.browsing import Selection, select_landmarks
from iconoid.services.installation import Installation
from iconoid.services.landmarks import Catalogs
from iconoid.settings import Settings


def list_landmarks(settings: Settings, arguments: Namespace) -> None:
    catalogs, languages = Catalogs(Installation.open(settings)), wanted_languages(arguments.language)
    selection = Selection.model_construct(q=arguments.search, sort=arguments.sort)
    selection = selection.model_copy(update=dict.fromkeys(arguments.only, True))
    landmarks = select_landmarks(catalogs.current(arguments.collection, arguments.build), selection)
    if arguments.json:
        faces = catalogs.faces(landmarks)
        items = [schemas.Landmark.of(each, faces, languages) for each in landmarks]
        print(CountedListing(items=items, next=None, total=len(items)).model_dump_json())
        return
    rows = (
        (
            each.id,
            name_in(languages, each.names, each.name).text,
            each.photos,
            len(each.iconoids),
            each.position and "{:.5f}, {:.5f}".format(*each.position),
            ", ".join(flag for flag in ("hidden", "held", "doubtful", "declared") if getattr(each, flag)),
        )
        for each in landmarks
    )
    print_table(["id", "name", "photos", "views", "position", "state"], rows)


def in_words(landmark: Landmark) -> str:
    return f"{landmark.id} {landmark.name or '(unnamed)'}, {counted(landmark.photos, 'photo')}"
