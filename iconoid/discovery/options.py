"""The thresholds of discovery, apart from its kernels: reading them must not cost the loading of a compiler."""

from dataclasses import dataclass


@dataclass(frozen=True)
class DiscoveryOptions:
    method: str = "iconoid-shift"  # a name in landmarks.METHODS
    # Iconoid Shift
    bandwidth: float = 0.9  # a cluster holds the photos that overlap its centre by over 10%
    basin: float = 0.5  # photos this near to an Iconoid would only lead back to it, so they are not used as seeds
    max_candidates: int = 100  # a larger window's medoid is sought among a sample, so that its cost stays linear
    seeds_a_window: int = 16  # and it holds about this many seeds, for the same reason
    # Grouping
    min_links: int = 2  # one photo that shows two buildings must never join them
    link_share: float = 0.3  # of the smaller group; popular neighbours gather a few shared photos in time
    min_owners: int = 3  # groups with fewer are counted in photos, or one person's library could never be grouped
    detail_share: float = 0.4  # in a wider view, a detail has at most this share of its host's area and of its own
    detail_inside: float = 0.8  # of a detail's region, the share that lies within its host's
    witnesses: int = 3  # owners of such views are always enough: the search for close-ups stops at four
    same_region: float = 0.4  # a photo shows a second landmark only where the two regions agree less than this
    # Spectral clustering and merging
    max_clusters: int = 64  # of one component
    max_path: int = 5  # matches between two clusters' canonical photos; errors add up along a longer one
    merge_overlap: float = 0.3  # of those photos' frames
