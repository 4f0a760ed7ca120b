"""Hands landmarks out to tasks in batches. A task reads a file with just its own, and not the whole graph."""

from collections import defaultdict
from collections.abc import Iterable, Mapping

from iconoid.catalog.jobs import Work
from iconoid.discovery.graph import Array
from iconoid.services.build.state import load_arrays, save_arrays
from iconoid.services.stages import Assignment

Inputs = dict[str, Array]  # of one landmark, in its own numbering; `owners` has an entry for each of its nodes


def share_out(assignment: Assignment, stage: str, inputs: Iterable[tuple[int, Inputs]], nodes: int) -> list[Work]:
    """`inputs` come with their landmarks' ranks. A task gets about so many nodes, or one larger landmark."""
    works, batch, size = [], dict[int, Inputs](), 0
    for rank, own in inputs:
        batch[rank] = own
        if (size := size + len(own["owners"])) >= nodes:
            works.append(_work(assignment, stage, batch, size))
            batch, size = {}, 0
    return [*works, _work(assignment, stage, batch, size)] if batch else works


def own_share(assignment: Assignment, stage: str) -> dict[int, Inputs]:
    """By rank."""
    inputs: dict[int, Inputs] = defaultdict(dict)
    for key, array in load_arrays(assignment, _file(stage, assignment.work)).items():
        rank, name = key.split(".")
        inputs[int(rank)][name] = array
    return inputs


def _work(assignment: Assignment, stage: str, batch: Mapping[int, Inputs], size: int) -> Work:
    arrays = {f"{rank}.{name}": array for rank, own in batch.items() for name, array in own.items()}
    save_arrays(assignment, _file(stage, list(batch)), arrays)
    return Work(list(batch), size)


def _file(stage: str, ranks: list[int]) -> str:
    return f"{stage}-{ranks[0]}.npz"
