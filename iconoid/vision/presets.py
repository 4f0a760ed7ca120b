"""The published models that Iconoid runs: DINOv2 (Oquab et al. 2023), in two sizes."""

from typing import NamedTuple


class Preset(NamedTuple):
    name: str
    revision: str
    sha256: str  # of its weights, which alone the learned parameters fit
    megabytes: int
    folder: str = ""  # of its own learned parameters, and of its weights within a folder of models
    exact_layers: tuple[int, ...] = ()  # a few of their activations are so large that 8 bits lose all the others

    @property
    def repository(self) -> str:
        return f"facebook/{self.name}"


SMALL = Preset(
    "dinov2-small",
    "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    88,
)
BASE = Preset(
    "dinov2-base",
    "f9e44c814b77203eaa57a6bdbbd535f21ede1415",
    "d73036b56966966d07975d696bde331762f37297e2f095de8cea0040c3aa0841",
    346,
    "dinov2-base/",
    (8, 9, 10, 11),
)
