"""The photos in a folder and its subfolders."""

import os
from functools import partial
from pathlib import Path

from iconoid.sources.disk import explain, read_file
from iconoid.sources.entry import Entry, Refusal
from iconoid.sources.tree import Parts, is_clutter, is_companion, offer, refuse


def list_folder(root: Path) -> list[Entry | Refusal]:
    root = root.resolve()
    found: dict[Parts, Entry | Refusal] = {}
    waiting = [root]
    while waiting:
        folder = waiting.pop()
        above = folder.relative_to(root).parts
        try:
            with os.scandir(folder) as listing:
                children = [child for child in listing if not is_clutter(folder.name, child.name)]
            for child in children:
                parts = (*above, child.name)
                if child.is_dir(follow_symlinks=False):
                    waiting.append(folder / child.name)
                elif not is_companion(child.name) and (item := _item(root, parts, child)):
                    found[parts] = item
        except OSError as error:
            if not above:
                raise
            found[above] = refuse(above, str(explain(error)))
    return [found[parts] for parts in sorted(found)]


def _item(root: Path, parts: Parts, child: os.DirEntry[str]) -> Entry | Refusal | None:
    path = Path(child.path)
    if child.is_symlink():
        path = Path(os.path.realpath(path))  # Path.resolve raises on a loop; reading it will name that cause
        if not path.is_relative_to(root):
            return refuse(parts, "the link leads outside the folder")
        if os.path.isdir(path):  # noqa: PTH112 - Path.is_dir raises where there is no permission
            return None  # its photos come in under their real names, and so no walk can loop
    return offer(parts, partial(read_file, path))
