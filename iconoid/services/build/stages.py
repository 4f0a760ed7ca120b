"""A build's stages, in order."""

from iconoid.services.build.compaction import appraise_photos, plan_compaction
from iconoid.services.build.details import identify_details
from iconoid.services.build.discovery import discover, find_iconoids, plan_iconoids
from iconoid.services.build.duplicates import collapse_duplicates
from iconoid.services.build.features import make_features, plan_features
from iconoid.services.build.gallery import index_all_photos
from iconoid.services.build.hierarchy import find_hierarchies, plan_hierarchies
from iconoid.services.build.matching import compare_pairs, plan_links, plan_neighbours
from iconoid.services.build.names import name_and_record
from iconoid.services.build.overlays import filter_overlays
from iconoid.services.build.publishing import index_and_publish
from iconoid.services.build.words import find_words, plan_words
from iconoid.services.build.zooming import plan_confirmations, plan_zooms, search_views
from iconoid.services.details.reference_matching import match_references, plan_references
from iconoid.services.outdated import for_own_builds
from iconoid.services.stages import Stage

_STAGES = {
    "features": Stage(plan_features, make_features),
    "duplicates": Stage(collapse_duplicates),
    "words": Stage(plan_words, find_words),
    "matching": Stage(plan_neighbours, compare_pairs),
    "linking": Stage(plan_links, compare_pairs),
    "zooming": Stage(plan_zooms, search_views),
    "confirming": Stage(plan_confirmations, search_views),
    "overlays": Stage(filter_overlays),
    "iconoids": Stage(plan_iconoids, find_iconoids),
    "landmarks": Stage(discover),
    "names": Stage(name_and_record),
    "hierarchy": Stage(plan_hierarchies, find_hierarchies),
    "details": Stage(identify_details),
    "references": Stage(plan_references, match_references),
    "gallery": Stage(index_all_photos),
    "compaction": Stage(plan_compaction, appraise_photos),
    "index": Stage(index_and_publish),
}
STAGES = {name: for_own_builds(stage) for name, stage in _STAGES.items()}
