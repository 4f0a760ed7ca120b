"""Parts of a match graph, each at a cost that follows its own size."""

import numpy as np

from iconoid.discovery.graph import Array, MatchGraph
from iconoid.retrieval.neighbours import grouped


class Subgraphs:
    """The parts may overlap, as clusters do."""

    def __init__(self, graph: MatchGraph) -> None:
        self._graph, self._held = graph, grouped(graph.ends[:, 0], len(graph.frames))
        self._places = np.full(len(graph.frames), -1)

    def among(self, photos: Array) -> MatchGraph:
        """The matches between these photos, which are numbered by their places."""
        graph, matches = self._graph, np.concatenate([self._held[photo] for photo in photos.tolist()])
        self._places[photos] = np.arange(len(photos))
        matches = np.sort(matches[self._places[graph.ends[matches, 1]] >= 0])
        ends = self._places[graph.ends[matches]]
        self._places[photos] = -1
        rest = (each[matches] for each in (graph.boxes, graph.homographies, graph.exact, graph.strengths))
        return MatchGraph(graph.frames[photos], ends, *rest)
