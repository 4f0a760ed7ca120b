"""The options of a build. The command line, the API, the console and saved defaults all go by this one model."""

from collections.abc import Mapping
from typing import Literal

from iconoid.discovery.options import DiscoveryOptions
from iconoid.retrieval.pairs import PairOptions
from iconoid.services.build.option_rules import Options, option, research
from iconoid.validation import validated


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
    engine: Literal["dinov2"] = option("dinov2", "Engine", "What describes photos, shortlists them and answers.")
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


def parse_options(values: Mapping[str, object]) -> BuildOptions:
    return validated(BuildOptions, values, "option")
