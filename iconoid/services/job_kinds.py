"""The kinds of job. Each has a module with its STAGES, which is loaded only by a process that runs them."""

import importlib
from typing import Literal

from iconoid.services.stages import Stage

Kind = Literal["build", "features", "cleanup", "annotation", "evaluation", "commons", "wikidata"]
_MODULES: dict[Kind, str] = {
    "build": "build.stages",
    "features": "declaring",
    "cleanup": "cleanup",
    "annotation": "annotation.stages",
    "evaluation": "evaluation.stages",
    "commons": "wikimedia.commons",
    "wikidata": "wikimedia.wikidata",
}


def stages_of(kind: Kind) -> dict[str, Stage]:
    """In the order in which they run."""
    stages: dict[str, Stage] = importlib.import_module(f"iconoid.services.{_MODULES[kind]}").STAGES
    return stages
