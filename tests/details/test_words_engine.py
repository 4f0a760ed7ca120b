import io

from PIL import Image

from benchmarks.hardships import as_jpeg
from iconoid.catalog.collections import DEFAULT
from iconoid.retrieval.word_index import WordIndex
from iconoid.services.build.options import BuildOptions
from iconoid.services.build.pipeline import start_build
from iconoid.services.details.references import Caption, References
from iconoid.services.engines.words import WORDS
from iconoid.storage import layout
from tests.services.test_deletion import Album, entry


def test_without_a_model_copies_collapse_and_details_are_found_and_named_by_references(site, wall):
    album = Album(site)
    photos = {name: jpeg for name, jpeg in wall.photos.items() if name.startswith(("Wall", "Portal", "Rose"))}
    copy = as_jpeg(Image.open(io.BytesIO(photos["Wall 0"])).reduce(2))
    album.take(*(entry(jpeg, owner=name) for name, jpeg in (photos | {"copy": copy}).items()))
    references = References(album.recognition, DEFAULT)
    references.add(wall.shoot("Portal", 2), Caption({"": "West door"}))
    build = start_build(album.installation, DEFAULT, BuildOptions(engine="words")).subject
    album.run()
    references.add(wall.shoot("Rose window", 2), Caption({"": "Great rose"}))

    words = WordIndex.from_bytes(album.installation.storage.get(layout.build_file(DEFAULT, build, WORDS)))
    assert len(words.views) <= len(photos)
    for detail, name in ("Portal", "West door"), ("Rose window", "Great rose"):
        assert album.recognition.recognize(DEFAULT, wall.shoot(detail)).found[0].detail.name == name
