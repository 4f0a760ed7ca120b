"""Times every route, command and console page on both sites that benchmarks.million has prepared.

python -m benchmarks.interfaces FOLDER PHOTOS [--only routes|pages|commands]
"""

import argparse
import socket
from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from pathlib import Path

from benchmarks.browser import chromium
from benchmarks.interfaces.commands import time_commands
from benchmarks.interfaces.pages import time_pages
from benchmarks.interfaces.routes import time_routes
from benchmarks.labels import read_labels
from benchmarks.sites import Site
from benchmarks.staging import hold_clean_ups, linked_copy
from benchmarks.tables import print_table

SIZES = "small", "large"
PARTS = "pages", "routes", "commands"


@contextmanager
def closed_port() -> Iterator[str]:
    """For webhooks. It is ours, and refuses every delivery."""
    with socket.socket() as own:
        own.bind(("127.0.0.1", 0))
        yield f"127.0.0.1:{own.getsockname()[1]}"


def measure(folder: Path, pictures: list[Path], parts: list[str], port: str) -> None:
    receiver, times = f"http://{port}/", {part: [] for part in parts}
    for size in SIZES if {"pages", "routes"} & set(parts) else ():
        with linked_copy(Site(folder / size), fetch_hosts=port) as site:
            hold_clean_ups(site)
            if "pages" in parts:
                with site.serve() as server, chromium() as browser:
                    times["pages"].append(time_pages(browser, site, server))
            if "routes" in parts:
                with site.serve() as server:
                    times["routes"].append(time_routes(server, pictures, receiver))

    def commands(size: str) -> dict:
        with linked_copy(Site(folder / size), fetch_hosts=port, cores=1) as site:
            return time_commands(site, pictures, receiver, size == "large")

    for part in parts:
        if part == "commands":
            with ThreadPoolExecutor() as threads:  # a core each
                times[part] = list(threads.map(commands, SIZES))
        small, large = times[part]
        names = sorted(small, key=lambda name: -large[name] if isinstance(large[name], float) else 0)
        rows = [(f"`{name}`", _shown(small[name]), _shown(large[name])) for name in names]
        print_table(f"{len(names)} {part}, slowest first", "real site, ms", "large site, ms", rows=rows)


def _shown(seconds: float | str | None) -> str:
    if seconds is None:
        return "**missed by the tour**"
    return seconds if isinstance(seconds, str) else f"{1000 * seconds:,.0f}"


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("folder", type=Path)
    parser.add_argument("photos", type=Path)
    parser.add_argument("--only", action="append", choices=PARTS)
    arguments = parser.parse_args()
    known = [each.path for each in read_labels(arguments.photos, "queries") if each.kind == "known"]
    with closed_port() as port:
        measure(arguments.folder, known[:5], arguments.only or list(PARTS), port)
