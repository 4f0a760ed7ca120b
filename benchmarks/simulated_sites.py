"""A large site, simulated around a real one. The real photos keep their features and landmarks.

Three tenths of the simulated photos are in landmarks, whose sizes fall as 1/rank. Their embeddings are drawn with the
mean and covariance of the real scenes, and lie as far from their landmark's other photos as real ones do. Landmarks
form no groups, which is the hardest case for a search. Patches and keypoints are those of real photos of no landmark.
"""

import hashlib
import itertools
import math
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from sqlalchemy import Connection, insert, select, update

from benchmarks.simulated_builds import Simulation, discovered_from
from benchmarks.sites import Site
from benchmarks.staging import published_files
from iconoid.catalog.builds import get_build
from iconoid.catalog.collections import DEFAULT
from iconoid.catalog.database import batches, new_id
from iconoid.catalog.details import dendrograms_of
from iconoid.catalog.overlays import replace_rejections
from iconoid.catalog.photos import photos_of
from iconoid.catalog.tables.details import dendrograms
from iconoid.catalog.tables.features import views
from iconoid.catalog.tables.photos import photos
from iconoid.discovery.dendrogram import PLACED_PHOTO
from iconoid.services.build import state
from iconoid.services.build.features import PICTURES_A_TASK
from iconoid.services.build.gallery import index_all_photos
from iconoid.services.feature_store import FeatureStore
from iconoid.services.photo_files import keys_of
from iconoid.sources.claims import STATED, columns_of, with_claim
from iconoid.sources.metadata import Metadata
from iconoid.storage import layout
from iconoid.vision.features import unit
from iconoid.vision.packing import PackedView

PROLIFIC = "Visitor 0"  # owns a tenth of the photos
CLUSTER = 300  # photos
REJECTION = {"tiles": [[0, 0, 1, 1]] * 2, "reason": "detected", "score": 0.9, "scene_matches": False}

_WORDS = ["".join(each).title() for each in itertools.product("bdfgklmnprst", "aeiou", repeat=3)]
_KINDS = "Hall", "Tower", "Bridge", "Église", "Gate", "Museum", "Palace"


class Looks:
    """Draws embeddings. Each landmark's centre follows from its number."""

    def __init__(self, real: np.ndarray, discovered: list[state.Discovered], landmarks: int) -> None:
        groups = [each.members["node"] for each in discovered]
        self.strays = np.setdiff1d(np.arange(len(real)), np.concatenate(groups))
        scenes = real[np.concatenate([[each[0] for each in groups], self.strays])]
        self._mean = scenes.mean(axis=0)
        _, spreads, axes = np.linalg.svd(scenes - self._mean, full_matrices=False)
        self._axes = spreads[:, None] * axes / len(scenes) ** 0.5
        alike = np.mean([(real[each] @ real[each].T)[np.triu_indices(len(each), 1)].mean() for each in groups])
        self._shared = float((alike - self._mean @ self._mean) / (1 - self._mean @ self._mean))
        self._centres = np.random.default_rng(0).standard_normal((landmarks, len(axes)), np.float32)

    def of(self, landmarks: np.ndarray, seed: int) -> np.ndarray:
        own = np.random.default_rng(seed).standard_normal((len(landmarks), len(self._axes)), np.float32)
        mixed = self._shared**0.5 * self._centres[landmarks] + (1 - self._shared) ** 0.5 * own
        return unit(self._mean + mixed @ self._axes)


class RealBuild:
    """What the published build of a site was made from."""

    def __init__(self, site: Site) -> None:
        self.installation = installation = site.open()
        assignment = published_files(installation)
        with installation.database.read() as connection:
            self.row = get_build(connection, DEFAULT, assignment.subject)
            self.dendrograms = dendrograms_of(connection, self.row.id)
            self.photos = connection.execute(photos_of(DEFAULT)).all()
        self.nodes, self.discovered = state.load_nodes(assignment), state.load_discovered(assignment)
        self.graph = state.load_graph(assignment)
        self.embeddings = FeatureStore(installation, numbers := self.nodes.views.tolist()).heads(numbers)[1]


def grow(real: Site, folder: Path, count: int, gigabytes: float) -> Site:
    """A copy with `count` more photos, and a published build of them all. Beyond `gigabytes` shards repeat."""
    with real.open().database.write() as connection:  # so that both sites have one with pictures
        replace_rejections(connection, DEFAULT, {(1, 2): REJECTION})
    site = real.copy(folder)
    base, first = RealBuild(site), _next_number(site)
    ranks = np.arange(1, count // 100 + 1)
    sizes = np.maximum(3, np.ceil(0.3 * count / (1 / ranks).sum() / ranks)).astype(int)
    labels, looks = np.repeat(ranks - 1, sizes), Looks(base.embeddings, base.discovered, len(ranks))
    embeddings = looks.of(labels, seed=1)
    # Members lie scattered among the other photos, as they would after an import.
    numbers = first + np.random.default_rng(2).permutation(count)[: len(labels)]
    places = np.full(count, -1)
    places[numbers - first] = np.arange(len(labels))
    with base.installation.database.write() as connection:
        connection.exec_driver_sql("PRAGMA cache_size = -2000000")
        # Among many owners, a landmark is held if its photos have none.
        connection.execute(
            update(photos).where(photos.c.owner.is_(None)).values(owner=photos.c.id, owner_key=photos.c.id)
        )
        _insert(connection, photos, _photos(first, np.where(places >= 0, labels[places], -1).tolist()))
        _insert(connection, views, _views(site, base, looks, first, places, embeddings, gigabytes))
        pairs = [(1, 2), *((first + 2 * each, first + 2 * each + 1) for each in range(count // 50))]
        replace_rejections(connection, DEFAULT, dict.fromkeys(pairs, REJECTION))

    offset, ends = len(base.embeddings), np.cumsum(sizes).tolist()
    spans = [range(offset + end - size, offset + end) for size, end in zip(sizes.tolist(), ends, strict=True)]
    found = [discovered_from([list(part) for part in batches(span, CLUSTER)]) for span in spans] + base.discovered
    order = sorted(range(len(found)), key=lambda each: -len(found[each].members))
    all_embeddings = np.concatenate([base.embeddings, embeddings]).astype(np.float16)
    build = Simulation(base.installation).record(
        _nodes(base.nodes, numbers), all_embeddings, [found[each] for each in order], graph=base.graph
    )
    index_all_photos(published_files(base.installation))
    own_photos = [numbers[span.start - offset : span.stop - offset] for span in spans]
    with base.installation.database.write() as connection:
        _insert(connection, dendrograms, _dendrograms(base, build, order, own_photos))
    shown = *(each[::CLUSTER] for each in own_photos), own_photos[0][:CLUSTER], first + np.arange(count)[-100:]
    _give_files(site, base, set(np.concatenate(shown).tolist()))
    return site


def _next_number(site: Site) -> int:
    """A simulated photo and its view have the same number."""
    with (database := site.open().database).read() as connection:
        return 1 + max(database.dialect.counters(connection)[table] for table in ("photos", "views"))


def _insert(connection: Connection, table, rows: Iterator[dict]) -> None:
    while batch := list(itertools.islice(rows, 20_000)):
        connection.execute(insert(table), batch)


def _digest(number: int) -> str:
    return hashlib.sha256(str(number).encode()).hexdigest()


def _photos(first: int, labels: list[int]) -> Iterator[dict]:
    """Landmarks lie in 100 towns. Every tenth has photos without words, and so no name."""
    common = columns_of(with_claim({}, STATED, Metadata())) | {"collection": DEFAULT, "media_type": "image/jpeg"}
    common |= {"width": 800, "height": 600, "downsized": False, "created": 0}
    for number, label in enumerate(labels, first):
        spot = label if label >= 0 else number
        word, town = _WORDS[spot * 7919 % len(_WORDS)], spot % 100
        told = label % 10 != 9 or label < 0
        said = {"title": f"{word} {_KINDS[spot % 7]}", "tags": [word, _WORDS[town], _WORDS[100 + number % 5000]]}
        said = (said if told else {}) | {"owner": PROLIFIC if number % 10 == 0 else f"Visitor {number % 49_999}"}
        position = town - 40 + spot % 97 / 3000 + number % 13 / 1e5, 3 * town - 150 + spot % 89 / 3000
        identity = {"number": number, "id": f"IMG-{number}", "sha256": (digest := _digest(number)), "picture": digest}
        claims = {STATED: said | {"position": position}}
        yield common | identity | said | {"latitude": position[0], "longitude": position[1], "claims": claims}


def _views(
    site: Site, base: RealBuild, looks: Looks, first: int, places: np.ndarray, embeddings: np.ndarray, gigabytes: float
) -> Iterator[dict]:
    """Writes their shards too."""
    query = select(views).where(views.c.number.in_(base.nodes.views[looks.strays].tolist()))
    with base.installation.database.read() as connection:
        pool = [base.installation.storage.get(row.shard, row.offset, row.length) for row in connection.execute(query)]
    own = PackedView(pool[0]).embedding.astype("<f2").tobytes()
    start, end = pool[0].index(own), pool[0].index(own) + len(own)
    shards = math.ceil(len(places) / PICTURES_A_TASK)
    written = max(1, min(shards, int(gigabytes * 1e9 / PICTURES_A_TASK / np.mean(list(map(len, pool))))))
    common = {"collection": DEFAULT, "fingerprint": base.row.fingerprint, "tile": 0, "box": [0, 0, 1, 1]}
    keys = [layout.shard(DEFAULT, base.row.fingerprint, _digest(-shard)[:32]) for shard in range(shards)]
    for shard, key in enumerate(keys):
        (path := site.data / "collections" / key).parent.mkdir(exist_ok=True)
        data, offset = [], 0
        for row in range(PICTURES_A_TASK):
            index, packed = shard * PICTURES_A_TASK + row, pool[(shard % written * PICTURES_A_TASK + row) % len(pool)]
            if index < len(places):
                place = {"shard": key, "offset": offset, "length": len(packed)}
                yield common | place | {"number": first + index, "picture": _digest(first + index)}
                if shard < written and places[index] >= 0:
                    packed = packed[:start] + embeddings[places[index]].astype("<f2").tobytes() + packed[end:]
            data.append(packed)
            offset += len(packed)
        if shard < written:
            path.write_bytes(b"".join(data))
        else:
            path.hardlink_to(site.data / "collections" / keys[shard % written])


def _nodes(real: state.Nodes, numbers: np.ndarray) -> dict:
    tiles = np.zeros(len(numbers), state.PHOTO_TILE)
    tiles["photo"], tiles["node"], tiles["box"] = numbers, len(real.views) + np.arange(len(numbers)), (0, 0, 1, 1)
    more = {"photos": tiles, "aspects": np.ones(len(numbers), np.float32), "takes": np.ones_like(numbers)}
    return {name: np.concatenate([own, more.get(name, numbers)]) for name, own in vars(real).items()}


def _dendrograms(base: RealBuild, build: str, order: list[int], simulated: list[np.ndarray]) -> Iterator[dict]:
    """A simulated landmark has the tree of the real one that is nearest in size, filled with its own photos."""
    real = {row.rank: row for row in base.dendrograms}
    sizes = {rank: len(row.placements) // PLACED_PHOTO.itemsize for rank, row in real.items() if row.placements}
    for rank, landmark in enumerate(order):
        if landmark < len(simulated):
            own = simulated[landmark]
            row = real[min(sizes, key=lambda each: abs(sizes[each] - len(own)))]
            placed = np.resize(np.frombuffer(row.placements, PLACED_PHOTO), len(own)).copy()
            placed["photo"] = placed["view"] = own
            changes = {"placements": placed.tobytes(), "ids": [[new_id("dt")] for _ in row.ids], "digest": ""}
        elif row := real.get(landmark - len(simulated)):
            changes = {}
        else:
            continue
        yield (
            {name: value for name, value in row._asdict().items() if name != "number"}
            | changes
            | {
                "build": build,
                "rank": rank,
            }
        )


def _give_files(site: Site, base: RealBuild, numbers: set[int]) -> None:
    """Those of real photos, to the simulated ones that pages show first and to the newest."""
    blobs = site.data / "collections"
    for number, real in zip(numbers, itertools.cycle(base.photos), strict=False):
        targets = layout.original(DEFAULT, _digest(number)), layout.thumbnail(DEFAULT, _digest(number))
        for source, target in zip(keys_of(DEFAULT, real), targets, strict=True):
            (blobs / target).parent.mkdir(exist_ok=True)
            (blobs / target).hardlink_to(blobs / source)
