"""Links close-ups to wider views, in two rounds: a search among the popular views, then other photos of each find."""

import logging
from collections.abc import Iterator
from itertools import compress, islice
from typing import Any

import numpy as np
from numpy.typing import NDArray

from iconoid.catalog.database import batches, insert_new
from iconoid.catalog.jobs import Work
from iconoid.catalog.photos import find_photo, photos_of
from iconoid.catalog.tables import features as tables
from iconoid.discovery.graph import GraphOptions, is_exact
from iconoid.discovery.zooms import PopularViews, Search, ZoomOptions
from iconoid.errors import InvalidInput, NotFound
from iconoid.retrieval.bins import may_meet
from iconoid.retrieval.pairs import Pairs
from iconoid.services.build.evidence import is_untried, promising_pairs
from iconoid.services.build.matching import NEAREST, build_graph
from iconoid.services.build.positions import bins_of_nodes
from iconoid.services.build.state import (
    Nodes,
    discard,
    load_arrays,
    load_embeddings,
    load_graph,
    load_nodes,
    save_arrays,
)
from iconoid.services.feature_store import FeatureStore
from iconoid.services.records import Records
from iconoid.services.stages import Assignment, Result
from iconoid.vision.evidence import pack_evidence
from iconoid.vision.features import Pixels
from iconoid.vision.fingerprint import matching_fingerprint
from iconoid.vision.magnifier import Magnifier, MagnifierOptions
from iconoid.vision.matching import MatchOptions
from iconoid.vision.picture import decode

SEARCHES_A_TASK = 12  # about a second
CLOSE_UPS_A_SEARCH = 200  # a view that very many are sought in is described again for the rest
UNAIDED = "unaided.npz"  # the graph before any close-up is linked, which both rounds draw on
_ROUNDS = ("zooms.npz", "confirmations.npz")
_MATCHING, _MAGNIFYING = MatchOptions(), MagnifierOptions()

log = logging.getLogger(__name__)


def plan_zooms(assignment: Assignment) -> Result:
    discard(assignment, NEAREST)
    nodes = load_nodes(assignment)
    save_arrays(assignment, UNAIDED, vars(graph := build_graph(assignment, nodes)))
    views = PopularViews(graph, nodes.takes, ZoomOptions())
    return _plan(assignment, nodes, views.searches(load_embeddings(assignment)[views.hubs]), _ROUNDS[0])


def plan_confirmations(assignment: Assignment) -> Result:
    nodes, searches = load_nodes(assignment), []
    views = PopularViews(load_graph(assignment, UNAIDED), nodes.takes, ZoomOptions())
    pairs, evidence = zoom_links(assignment, nodes, rounds=1)
    for (wide, close), found in zip(pairs.tolist(), evidence["exact"], strict=True):
        searches += views.confirmations(wide, close, found)
    return _plan(assignment, nodes, searches, _ROUNDS[1])


def search_views(assignment: Assignment) -> Result:
    numbers = {number for wide, _, close_ups in assignment.work for number in (wide, *close_ups)}
    store = FeatureStore(assignment.installation, sorted(numbers))
    common = {"collection": assignment.collection, "fingerprint": pairs_fingerprint()}
    rows = [common | row for search in assignment.work for row in _search(assignment, store, *search)]
    return Result(record=lambda connection: insert_new(connection, tables.pairs, rows))


def zoom_links(assignment: Assignment, nodes: Nodes, rounds: int = len(_ROUNDS)) -> tuple[Pairs, NDArray[Any]]:
    """The pairs that were found to match, the wider view first, and their evidence."""
    pairs = np.unique(np.concatenate([load_arrays(assignment, name)["pairs"] for name in _ROUNDS[:rounds]]), axis=0)
    pairs, evidence = promising_pairs(assignment, nodes, pairs, pairs_fingerprint())
    found = is_exact(evidence, GraphOptions())
    return pairs[found], evidence[found]


def _plan(assignment: Assignment, nodes: Nodes, searches: list[Search], name: str) -> Result:
    bins = bins_of_nodes(assignment, nodes)

    def worth(wide: int, close: int) -> bool:
        return nodes.pictures[close] != nodes.pictures[wide] and may_meet(bins, wide, close)

    searches = [Search(wide, box, [each for each in others if worth(wide, each)]) for wide, box, others in searches]
    pairs = np.array([(wide, close) for wide, _, others in searches for close in others], np.int64).reshape(-1, 2)
    save_arrays(assignment, name, {"pairs": pairs})
    untried, wanted = iter(is_untried(assignment, nodes, pairs, pairs_fingerprint())), []
    for wide, box, others in searches:
        view, views = int(nodes.views[wide]), list(compress(nodes.views[others].tolist(), islice(untried, len(others))))
        wanted += [(view, box if box is None else box.tolist(), some) for some in batches(views, CLOSE_UPS_A_SEARCH)]
    return Result([Work(batch, len(batch)) for batch in batches(wanted, SEARCHES_A_TASK)])


def _search(
    assignment: Assignment, store: FeatureStore, wide: int, box: list[float] | None, close_ups: list[int]
) -> Iterator[dict[str, Any]]:
    installation, collection = assignment.installation, assignment.collection

    def pixels() -> Pixels:
        picture, tile = store.tile(wide)
        with installation.database.read() as connection:
            if not (photo := find_photo(connection, photos_of(collection), picture=picture)):
                raise NotFound("the photo has been deleted")
        return tile.cut(decode(Records(installation, collection).original(photo), _MAGNIFYING.decoded_area).pixels)

    magnifier = Magnifier(store.view(wide), pixels, _MAGNIFYING, _MATCHING)
    try:
        found = magnifier.search(None if box is None else np.array(box), map(store.view, close_ups))
        for close, evidence in zip(close_ups, found, strict=True):
            yield {"first": wide, "second": close, "evidence": pack_evidence(evidence)}
    except (NotFound, InvalidInput) as error:  # one bad file never stops a build
        log.warning("Could not search view %d for close-ups: %s", wide, error)


def pairs_fingerprint() -> str:
    return matching_fingerprint(_MATCHING, _MAGNIFYING)
