"""Every list route, on its first and last pages, with each of its filters and orders."""

import time
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from benchmarks.simulated_sites import PROLIFIC
from benchmarks.sites import Client

PAGE = 100


class Operation(NamedTuple):
    method: str
    path: str
    spec: dict

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def query(self) -> dict[str, dict]:
        """Each parameter's schema."""
        return {each["name"]: each["schema"] for each in self.spec.get("parameters", ()) if each["in"] == "query"}


def operations_of(server: Client) -> list[Operation]:
    paths = server.ask("GET", "/openapi.json")["paths"]
    return [Operation(method.upper(), path, spec) for path, own in paths.items() for method, spec in own.items()]


class Subjects:
    """What to ask about: the largest landmark with its largest detail, and the newest of everything else."""

    def __init__(self, server: Client) -> None:
        self.landmarks = server.ask("GET", "/v1/landmarks", params={"sort": "photos"})["items"]
        self.largest = largest = self.landmarks[0]
        details = server.ask("GET", f"/v1/landmarks/{largest['id']}/details")["items"]
        self.ids = {"landmarks": largest["id"], "photos": largest["cover"]["photo"], "collections": "default"}
        self.detail = max(details, key=lambda each: each["photos"])["id"]
        for resource in "builds", "jobs", "edits", "overlays", "keys":
            if items := server.ask("GET", f"/v1/{resource}")["items"]:
                self.ids[resource] = items[0]["id"]

    def path(self, template: str) -> str | None:
        """None if the site has no such thing."""
        own = self.ids.get((template + "/").split("/")[2])
        return template.format(id=own, collection=own, detail=self.detail) if own or "{" not in template else None

    def values(self, name: str, schema: dict) -> list:
        """To try for a filter."""
        schema = schema.get("anyOf", [schema])[0]
        known = {
            "q": ["hall", "ba eglise"],
            "external_id": ["X"],
            "owner": [PROLIFIC, "visitor 2001"],
            "language": ["de"],
        }
        known |= {"id": [self.ids["photos"]], "landmark": [self.largest["id"]]}
        return [True, False] if schema.get("type") == "boolean" else schema.get("enum") or known.get(name, [])


class ListTimes(NamedTuple):
    """In ms, of the slowest page and filter."""

    first: float  # straight after an edit, when it may have to work out what later ones find in memory
    later: float
    slowest: str


def time_lists(server: Client, subjects: Subjects, rows: int) -> Iterator[tuple[Operation, ListTimes]]:
    """`rows` is the number of photos, near which the cursors of a list without a `total` may end."""
    for operation in operations_of(server):
        if operation.method == "GET" and "cursor" in operation.query and (path := subjects.path(operation.path)):
            filters = [{name: each} for name, own in operation.query.items() for each in subjects.values(name, own)]
            times = []
            server.ask("PATCH", f"/v1/landmarks/{subjects.landmarks[-1]['id']}", json={"name": f"Hall {path}"})
            for chosen in {}, *filters:
                first, page = _timed(server, path, chosen)
                times.append((_later(server, path, chosen), first, chosen))
                far = [page["total"] - PAGE] if "total" in page else [rows - PAGE, 50 * int(page["next"] or 0)]
                for params in (chosen | {"cursor": cursor} for cursor in far if page["next"]):
                    first = _timed(server, path, params)[0]
                    times.append((_later(server, path, params), first, params))
            later, _, params = max(times, key=lambda each: each[0])
            slowest = "&".join(f"{name}={value}".lower() for name, value in params.items())
            yield operation, ListTimes(max(first for _, first, _ in times), later, slowest)


def _later(server: Client, path: str, params: dict) -> float:
    return median(_timed(server, path, params)[0] for _ in range(3))


def _timed(server: Client, path: str, params: dict) -> tuple[float, dict]:
    start = time.perf_counter()
    reply = server.get(path, params=params)
    return 1000 * (time.perf_counter() - start), reply.raise_for_status().json()
