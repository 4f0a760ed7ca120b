"""Pairs of real photos with drawn overlays, where the drawing tells what each alignment rests on."""

from collections.abc import Iterator
from itertools import combinations
from pathlib import Path
from typing import NamedTuple

import cv2
import numpy as np
from PIL import Image

from benchmarks.hardships import PLACEMENTS, Placement, as_jpeg, harden
from benchmarks.labels import read_labels
from benchmarks.marks.lookalikes import crop, exhibit, tripod
from benchmarks.marks.scenes import Marked
from benchmarks.marks.styles import SEE_THROUGH, WITHOUT_PHOTO, Style
from iconoid.discovery.graph import GraphOptions, components, is_match
from iconoid.retrieval.neighbours import by_embedding
from iconoid.retrieval.pairs import PairOptions, neighbour_pairs
from iconoid.vision.evidence import compare
from iconoid.vision.features import PixelView, frame_of
from iconoid.vision.matching import Alignment, MatchOptions
from iconoid.vision.model import Model
from iconoid.vision.overlays.screening import NO_FILTER
from iconoid.vision.packing import PackedView, pack
from iconoid.vision.picture import decode
from iconoid.vision.tiles import WORKING_AREA

# The kind of each style in turn. Marks vary most, so they come more often.
ROTA = (
    *("corner", "centred", "tiled", "frame", "backdrop", "app", "date", "centred", "screen", "banner"),
    *("corner", "centred", "tiled", "frame", "backdrop", "page", "centred", "letterbox", "corner", "blank"),
)
_STAMPS = ("centred", "corner", "centred", "tiled", "centred", "banner", "corner", "centred", "tiled", "date")
_STRANGER = 0.55  # the cosine below which two photos without a match are taken to be unrelated


class Shot(NamedTuple):
    photo: int
    view: PackedView  # of the whole picture: the detector must do without the trimming of frames
    mask: np.ndarray | None = None  # where the overlay is
    to_tile: np.ndarray | None = None  # from shares of the sides to repeats of the mark

    def on_mark(self, shares: np.ndarray) -> np.ndarray:
        """Points in the mark's own coordinates, in which it repeats at whole numbers."""
        if self.to_tile is not None:
            return shares @ self.to_tile[:, :2].T + self.to_tile[:, 2]
        left, top, width, height = cv2.boundingRect(self.mask.view(np.uint8))
        return (shares * self.mask.shape - (left, top)) / (width + 1, height + 1) / (1.5, 3)


class Pair(NamedTuple):
    kind: str  # of overlay, or of true match
    first: Shot
    second: Shot
    related: bool  # whether they show one scene

    def on_overlay(self, found: Alignment, exact: bool) -> bool | None:
        """None for an alignment of strangers by chance, or one that is on both the overlay and the scene."""
        shots = self.first, self.second
        if self.first.mask is None or self.second.mask is None:
            return False if self.related else None
        shares = [
            (points / frame_of(shot.view.aspect)).clip(0, 0.999) for shot, points in zip(shots, found[1:3], strict=True)
        ]
        on = np.all(
            [
                shot.mask[tuple((each * shot.mask.shape).astype(int).T[::-1])]
                for shot, each in zip(shots, shares, strict=True)
            ],
            axis=0,
        )
        if self.related and self.kind in SEE_THROUGH:  # the scene has inliers there too
            here, there = (shot.on_mark(each) for shot, each in zip(shots, shares, strict=True))
            on &= (np.abs((here - there + 0.5) % 1 - 0.5) < 0.04).all(axis=1) & exact
        share = np.average(on, weights=found.weights)
        if self.related:
            return None if 0.35 < share < 0.75 else bool(share > 0.5)
        return True if share > (0.5 if exact else 0.2) else None


class Photos:
    """The collection, in two parts that share no scene: 0 for training and 1 for test."""

    def __init__(self, folder: Path, model: Model) -> None:
        self._model, self._labels = model, read_labels(folder, "collection")
        self._plain = [self.shot(number, self._open(number)) for number in range(len(self._labels))]
        self._embeddings = np.array([shot.view.embedding for shot in self._plain])
        photos, options = np.arange(len(self._plain)), PairOptions()
        nearest = by_embedding(self._embeddings, options.min_cosine)(photos, photos, options.depth)[1]
        pairs = self._neighbours = neighbour_pairs(nearest, options)
        evidence = np.array(
            [compare(self._plain[a].view, self._plain[b].view, MatchOptions(), NO_FILTER) for a, b in pairs]
        )
        self._matches = pairs[is_match(evidence, GraphOptions())]
        self.scenes = components(self._matches, len(self._plain))
        scenes, sizes = np.unique(self.scenes, return_counts=True)
        self._part = np.isin(self.scenes, scenes[np.argsort(-sizes, kind="stable")][1::2])

    def shot(self, photo: int, picture: Image.Image) -> Shot:
        return Shot(photo, PackedView(pack(PixelView(decode(as_jpeg(picture), WORKING_AREA).pixels, self._model))))

    def marked(self, seed: int) -> Iterator[Pair]:
        """Among eight photos in one style: two sets of three that match, and two others."""
        style, rng = Style(ROTA[seed // 2 % len(ROTA)], seed), np.random.default_rng([seed, 1])
        matches, part = self._matches_of(seed % 2), np.flatnonzero(self._part == seed % 2)
        photos = [photo for a, b in rng.choice(matches, 2) for photo in (a, b, rng.choice(self._partners(a)))]
        if style.kind == "backdrop":  # the same object again, in another pose
            photos = np.repeat(rng.choice(part, 3, replace=False), 2).tolist()
        shots = [self._drawn(style.draw(self._open(photo), number), photo) for number, photo in enumerate(photos)]
        for number, photo in enumerate(rng.choice(part, 2), len(shots)):  # cropped or turned after it was marked
            picture, mask, _ = style.draw(self._open(photo), number)
            change = rng.integers(2**30)
            changed = (
                (each, each.rotate(90, expand=True), crop(each, np.random.default_rng(change)))[max(0, change % 5 - 2)]
                for each in (picture, mask)
            )
            shots.append(self._drawn(Marked(*changed), photo))
        for first, second in combinations(shots, 2):
            a, b = first.photo, second.photo
            if style.kind in WITHOUT_PHOTO or (self._strangers(a, b)):
                yield Pair(style.kind, first, second, False)
            elif (a == b if style.kind == "backdrop" else b in self._partners(a)) and (first.to_tile is None) == (
                second.to_tile is None
            ):
                yield Pair(style.kind, first, second, True)
        for shot in shots[:6:3] if style.kind not in {"backdrop", *WITHOUT_PHOTO} else ():
            yield from (Pair("one marked", shot, self._plain[other], True) for other in self._partners(shot.photo)[:3])

    def similar(self, seed: int) -> Iterator[Pair]:
        """Among five photos in one style that look alike but do not match. Those are the ones that a build compares."""
        style, rng = Style(_STAMPS[seed // 2 % len(_STAMPS)], 10_000 + seed), np.random.default_rng([seed, 3])
        part = np.flatnonzero(self._part == seed % 2)
        nearest = part[np.argsort(-self._embeddings[part] @ self._embeddings[rng.choice(part)])]
        photos = nearest[np.sort(np.unique(self.scenes[nearest], return_index=True)[1])[:5]]
        shots = [self._drawn(style.draw(self._open(photo), number), photo) for number, photo in enumerate(photos)]
        for first, second in combinations(shots, 2):
            if not self._labels[first.photo].allowed & self._labels[second.photo].allowed:
                yield Pair(style.kind, first, second, False)

    def plain(self, part: int) -> Iterator[Pair]:
        return (Pair("plain", self._plain[a], self._plain[b], True) for a, b in self._matches_of(part))

    def neighbours(self) -> list[Pair]:
        """Those that a build compares, whether they match or not."""
        pairs = self._neighbours
        return [Pair("plain", self._plain[a], self._plain[b], self.scenes[a] == self.scenes[b]) for a, b in pairs]

    def lookalikes(self, seed: int) -> Iterator[Pair]:
        """True matches of the kinds that are most like overlays."""
        rng, part = np.random.default_rng([seed, 2]), np.flatnonzero(self._part == seed % 2)
        photo, (any_photo, *others) = rng.choice(self._matches_of(seed % 2))[0], rng.choice(part, 6)
        picture, others = self._open(any_photo), [self._open(other) for other in others]
        series = {
            "tripod": [
                tripod(picture, others[: rng.integers(6)], rng),
                tripod(picture, others[rng.integers(6) :], rng),
            ],
            "crop or copy": [crop(picture, rng)],
            "exhibit": [exhibit(picture, room, rng) for room in others[:3]],
        }
        for kind, pictures in series.items():
            shots = [self._plain[any_photo], *(self.shot(any_photo, each) for each in pictures)]
            yield from (Pair(kind, *pair, True) for pair in combinations(shots, 2))
        for hardship in rng.choice(list(PLACEMENTS), 2, replace=False):
            placement = Placement(*PLACEMENTS[hardship][:2], *rng.uniform(0.1, 0.9, 2))
            shot = self.shot(photo, harden(self._open(photo), others[0], hardship, placement))
            yield from (Pair("hardship", self._plain[other], shot, True) for other in self._partners(photo)[:6])

    def _drawn(self, marked: Marked, photo: int) -> Shot:
        to_tile = None if marked.to_tile is None else marked.to_tile * [*marked.picture.size, 1]
        return self.shot(photo, marked.picture)._replace(
            mask=np.asarray(marked.mask.resize((96, 96))) > 100, to_tile=to_tile
        )

    def _strangers(self, a: int, b: int) -> bool:
        apart = self.scenes[a] != self.scenes[b] and not self._labels[a].allowed & self._labels[b].allowed
        return bool(apart and self._embeddings[a] @ self._embeddings[b] < _STRANGER)

    def _matches_of(self, part: int) -> np.ndarray:
        return self._matches[self._part[self._matches[:, 0]] == part]

    def _partners(self, photo: int) -> np.ndarray:
        return self._matches[:, ::-1][self._matches == photo]

    def _open(self, photo: int) -> Image.Image:
        return Image.open(self._labels[photo].path).convert("RGB")
