"""Hands landmarks out to tasks in batches. A task reads a file with just its own, and not the whole graph."""

from collections.abc import Iterable, Mapping

import numpy as np

from iconoid.catalog.jobs import Work
from iconoid.discovery.graph import Array
from iconoid.services.build.state import key_of, load_arrays, save_arrays
from iconoid.services.stages import Assignment

Inputs = dict[str, Array]  # of one landmark, in its own numbering; `owners` has an entry for each of its nodes
_ENDS = "share_ends"  # (arrays, landmarks)


def share_out(assignment: Assignment, folder: str, inputs: Iterable[tuple[int, Inputs]], nodes: int) -> list[Work]:
    """`inputs` come with their landmarks' ranks. A task gets about so many nodes, or one larger landmark."""
    works, batch, size = [], dict[int, Inputs](), 0
    for rank, own in inputs:
        batch[rank] = own
        if (size := size + len(own["owners"])) >= nodes:
            works.append(_work(assignment, folder, batch, size))
            batch, size = {}, 0
    return [*works, _work(assignment, folder, batch, size)] if batch else works


def own_share(assignment: Assignment, folder: str) -> dict[int, Inputs]:
    """By rank."""
    arrays = load_arrays(assignment, _file(folder, assignment.work))
    ends = arrays.pop(_ENDS)
    parts = {name: np.split(array, own) for (name, array), own in zip(arrays.items(), ends, strict=True)}
    return {rank: {name: each[place] for name, each in parts.items()} for place, rank in enumerate(assignment.work)}


def discard_shares(assignment: Assignment, folder: str) -> None:
    """In a later stage. Together they are as large as the graph."""
    storage = assignment.installation.storage
    for key, _ in list(storage.keys(key_of(assignment, folder))):
        storage.delete(key)


def _work(assignment: Assignment, folder: str, batch: Mapping[int, Inputs], size: int) -> Work:
    """Landmarks lie end to end in each array: reading one from a file costs as much as a small landmark's work."""
    ranks = list(batch)
    parts = {name: [own[name] for own in batch.values()] for name in batch[ranks[0]]}
    ends = np.cumsum([list(map(len, each)) for each in parts.values()], axis=1)
    arrays = {name: np.concatenate(each) for name, each in parts.items()}
    save_arrays(assignment, _file(folder, ranks), arrays | {_ENDS: ends})
    return Work(ranks, size)


def _file(folder: str, ranks: list[int]) -> str:
    return f"{folder}/{ranks[0]}.npz"
