"""The options of a build. The command line, the API, the console and saved defaults all go by this one model."""

from collections.abc import Mapping
from typing import Literal

from iconoid.discovery.options import DiscoveryOptions
from iconoid.retrieval.pairs import PairOptions
from iconoid.services.build.option_rules import Options, option, research
from iconoid.validation import validated

_FILTERED = {"descriptor_filter": ["findit", "mssc", "lpp-svm"]}


class BuildOptions(Options):
    """One that is left out has the collection's saved value, or else its default."""

    min_photos: int = option(2, "Photos that a landmark needs", "Copies and bursts count once.", ge=2, le=1_000_000)
    overlay_filter: bool = option(
        True, "Reject matches on watermarks and frames", "And on date stamps and backdrops, in queries too."
    )
    neighbours: int = option(
        PairOptions.neighbours,
        "Neighbours that each photo is compared with",
        "More find more matches, and take longer.",
        ge=1,
        le=100,
    )
    engine: Literal["dinov2", "words"] = option(
        "dinov2", "Engine", "What describes photos and answers. Words needs no downloaded model, and recognises less."
    )
    bin_metres: int = option(
        0,
        "Match only within geographic bins this wide",
        "In metres, or 0 for no limit. A photo without a position may still match any other.",
        ge=0,
        le=1_000_000,
    )
    discovery: Literal["iconoid-shift", "spectral", "min-hash", "hybrid"] = research(
        "iconoid-shift", "Discovery", "How the match graph is divided into landmarks."
    )
    seeds: Literal["all", "random", "min-hash"] = research(
        "all", "Seeds", "The photos that discovery starts from. With min-hash or hybrid discovery, all means min-hash."
    )
    seed_share: float = research(0.1, "Share of random seeds", "Of the photos.", {"seeds": ["random"]}, gt=0, le=1)
    sketches: int = research(60, "Sketches", "Of each photo, for min-hash. More give more seeds.", ge=1, le=512)
    bandwidth: float = research(
        DiscoveryOptions.bandwidth,
        "Bandwidth",
        "A cluster holds the photos whose overlap with its Iconoid exceeds 1 minus this.",
        gt=0,
        lt=1,
    )
    scoring: Literal["calibrated", "center", "size", "voting", "best-match", "overlap"] = research(
        "calibrated", "Scoring", "How the landmarks that a query matches are ranked."
    )
    compaction: Literal["cover", "none", "complete-link", "kvq", "dominating-set", "fine-iconoids", "random"] = (
        research("cover", "Compaction", "Which of a landmark's photos queries are compared with.")
    )
    compaction_share: float = research(
        0.5, "Share that compaction keeps", "Of the landmarks' photos.", {"compaction": ["cover", "random"]}, gt=0, le=1
    )
    compaction_inliers: int = research(
        30,
        "Inliers for compaction",
        "From this many, one photo can stand for another.",
        {"compaction": ["complete-link", "kvq", "dominating-set"]},
        ge=1,
        le=1000,
    )
    ranking: Literal["tf-idf", "brute-vote", "ransac"] = research(
        "tf-idf", "Ranking", "How a query's descriptors shortlist photos.", {"engine": ["words"]}
    )
    descriptor_filter: Literal["none", "findit", "mssc", "lpp-svm"] = research(
        "none", "Descriptor filter", "Keeps only the kinds of descriptor that match most.", {"engine": ["words"]}
    )
    filter_share: float = research(
        0.25, "Share that the filter keeps", "Roughly. 0 keeps the best cluster alone.", _FILTERED, ge=0, le=1
    )
    filter_side: Literal["index", "query", "both"] = research(
        "index", "What is filtered", "The descriptors of the index, or those of each query.", _FILTERED
    )
    query_scale: float = research(
        1.0, "Size of queries", "Times the size at which photos are described.", {"engine": ["words"]}, ge=0.25, le=2
    )

    @property
    def uses_min_hash(self) -> bool:
        return self.seeds == "min-hash" or (self.seeds == "all" and self.discovery in ("min-hash", "hybrid"))


def parse_options(values: Mapping[str, object]) -> BuildOptions:
    return validated(BuildOptions, values, "option")
