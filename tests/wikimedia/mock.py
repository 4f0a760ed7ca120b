"""Commons, Wikipedia and Wikidata on a loopback port, as awkward as the real ones are documented to be."""

import gzip
import io
import json
import math
import random
import threading
import time
from contextlib import suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from typing import NamedTuple
from urllib.parse import parse_qsl, unquote, urlsplit

from PIL import Image

MAXLAG = 200, {"Retry-After": 0}, {"error": {"code": "maxlag", "info": "Waiting for a replica", "lag": 7}}
RATE_LIMITED = 200, {}, {"error": {"code": "ratelimited", "info": "Slow down"}}
TOO_MANY = 429, {"Retry-After": 0}, b"<html>Too many requests</html>"
TOO_LONG = 414, {}, b"<html>URI Too Long</html>"
DOWN = 503, {}, b"<html>Our servers are under maintenance</html>"


@dataclass
class Page:
    """A file, a category or an article."""

    title: str
    points: list = field(default_factory=list)  # the first is primary
    categories: list = field(default_factory=list)  # those that start with _ are hidden
    user: str = "Ann"
    mime: str = "image/jpeg"
    fields: dict = field(default_factory=dict)  # extmetadata
    picture: bytes | None = None  # by default, noise
    scales: bool = True
    deleted: bool = False  # but still in the search's index
    item: str | None = None
    media: list = field(default_factory=list)
    site: str = "commons"
    id: int = 0


class Request(NamedTuple):
    path: str
    asked: dict
    start: float
    running: int  # requests of its kind, API or media, with itself


class ApiError(Exception):
    pass


class Wikimedia(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), Handler)
        self.url = f"http://127.0.0.1:{self.server_port}"
        self.pages, self.entities, self.requests, self.agents = [], {}, [], set()
        self.trouble = lambda request: None  # gives a reply in place of the true one
        self.running, self.lock = {True: 0, False: 0}, threading.Lock()

    def settings(self):
        sites = {"commons_url": "commons", "wikidata_url": "wikidata", "wikipedia_url": "{language}"}
        urls = {name: f"{self.url}/{site}" for name, site in sites.items()}
        return urls | {"fetch_hosts": f"127.0.0.1:{self.server_port}", "wikimedia_contact": "tests@example.org"}

    def add(self, title, *points, **more):
        self.pages.append(page := Page(title, list(points), id=len(self.pages) + 1, **more))
        return page

    def add_item(self, id, position, titles, labels, aliases=()):
        """With its articles, which it returns. `titles` and `labels` are by language."""
        self.entities[id] = {
            "labels": {language: {"language": language, "value": text} for language, text in labels.items()} or [],
            "aliases": {"en": [{"language": "en", "value": text} for text in aliases]} if aliases else [],
            "sitelinks": {f"{language}wiki": {"title": title} for language, title in titles.items()},
        }
        return [self.add(title, position, site=language, item=id) for language, title in titles.items()]

    def downloads(self):
        return [request for request in self.requests if request.path.startswith("/thumb/")]

    def answer(self, request):
        site, _, path = request.path[1:].partition("/")
        if site == "thumb":
            return 200, {}, self.pages[int(path) - 1].picture or noise(int(path))
        pages = [page for page in self.pages if page.site == site]
        if path.startswith("api/rest_v1/page/media-list/"):
            title = unquote(path.split("/", 4)[4]).replace("_", " ")
            return next(((200, {}, {"items": p.media}) for p in pages if p.title == title), (404, {}, {}))
        try:
            if (request.asked["format"], request.asked["formatversion"], request.asked["maxlag"]) != ("json", "2", "5"):
                raise ApiError("badvalue")
            return 200, {}, self.query(pages, request.asked) if site != "wikidata" else self.get_entities(request.asked)
        except ApiError as error:
            return 200, {}, {"error": {"code": str(error), "info": "The request is wrong"}}

    def get_entities(self, asked):
        return {"entities": {id: self.entities.get(id, {"id": id, "missing": ""}) for id in values(asked["ids"])}}

    def query(self, pages, asked):
        batch, following = generated(pages, asked)
        listed = {
            page.title: {"pageid": page.id, "title": page.title} if page.id else {"title": page.title, "missing": True}
            for page in sorted(batch, key=lambda page: page.id)
        }
        unfinished = {}
        for prop in asked.get("prop", "").split("|"):
            if prop == "pageprops":
                for page in batch:
                    listed[page.title] |= {"pageprops": {"wikibase_item": page.item}} if page.item else {}
            elif prop:
                key, size, rows = self.rows(prop, [page for page in batch if page.id], asked)
                start = int(asked.get(key, len(rows) if asked.get("continue") == "||" else 0))
                for page, row in rows[start : start + size]:
                    listed[page.title].setdefault(prop, []).append(row)
                unfinished |= {key: start + size} if start + size < len(rows) else {}
        if len(batch) == 1 and "imageinfo" in asked.get("prop", ""):  # its history never ends
            unfinished["iistart"] = asked.get("iistart", "") + "1"
        reply = {"warnings": {"main": {"warnings": "Something is deprecated"}}}
        reply |= {"query": {"pages": list(listed.values())}} if listed else {}
        if unfinished:
            place = {name: asked[name] for name in ("gcmcontinue",) if name in asked}
            return reply | {"continue": unfinished | place | {"continue": "||"}}
        return reply | {"batchcomplete": True} | ({"continue": following | {"continue": "-||"}} if following else {})

    def rows(self, prop, pages, asked):
        """The key that continues a property, how many of its rows fit a reply, and those rows."""
        if prop == "imageinfo":
            size = 20 if "iiurlwidth" in asked else 500  # the real 50 would never be passed
            return "iicontinue", size, [(page, self.file_info(page, asked)) for page in pages]
        if prop == "coordinates":
            points = [(page, *one) for page in pages for one in enumerate(page.points)]
            shown = [row for row in points if row[1] == 0 or asked.get("coprimary") == "all"]
            rows = [(page, {"lat": lat, "lon": lon, "primary": not n}) for page, n, (lat, lon) in reversed(shown)]
            return "cocontinue", limit(asked, "colimit"), rows
        names = [(page, name) for page in pages for name in page.categories]
        shown = [(page, name) for page, name in names if name[0] != "_" or asked.get("clshow") != "!hidden"]
        rows = [(page, {"ns": 14, "title": f"Category:{name.lstrip('_')}"}) for page, name in shown]
        return "clcontinue", min(25, limit(asked, "cllimit")), rows

    def file_info(self, page, asked):
        info = {"user": page.user, "mime": page.mime, "width": 4000, "height": 3000}
        if "iiurlwidth" not in asked:
            return info
        served = page.scales and asked["iiurlwidth"] in ("500", "960", "1280", "1920")
        info |= {"thumburl": f"{self.url}/thumb/{page.id}?utm_source=api"} if served else {"thumberror": "Failed"}
        info |= {"url": f"{self.url}/original/{page.id}", "descriptionurl": f"{self.url}/wiki/{page.id}"}
        return info | {"extmetadata": {name: {"value": value} for name, value in page.fields.items()} or []}


def generated(pages, asked):
    """A batch of pages, and what continues the generator."""
    if asked.get("generator") == "geosearch":
        return geosearch(pages, asked), None
    if asked.get("generator") == "categorymembers":
        prefix, name = {"file": "File:", "subcat": "Category:"}[asked["gcmtype"]], asked["gcmtitle"].partition(":")[2]
        members = [page for page in pages if name in page.categories and page.title.startswith(prefix)]
        start = int(asked.get("gcmcontinue", 0))
        end = start + limit(asked, "gcmlimit")
        return members[start:end], {"gcmcontinue": end} if end < len(members) else None
    known = {str(page.id) if "pageids" in asked else page.title: page for page in pages}
    return [known.get(name) or Page(name) for name in values(asked.get("pageids") or asked["titles"])], None


def geosearch(pages, asked):
    if "ggsbbox" in asked:
        north, west, south, east = map(float, asked["ggsbbox"].split("|"))
        across = (east - west) % 360
        centre = (north + south) / 2, west + across / 2
        if not 100 <= metres((north, centre[1]), (south, centre[1])) * metres(centre, (centre[0], west)) * 2 <= 400e6:
            raise ApiError("toobig")
        inside = lambda point: south <= point[0] <= north and (point[1] - west) % 360 <= across  # noqa: E731
    else:
        centre, radius = tuple(map(float, asked["ggscoord"].split("|"))), int(asked["ggsradius"])
        if not 10 <= radius <= 10_000:
            raise ApiError("outofrange")
        inside = lambda point: metres(point, centre) <= radius  # noqa: E731
    pages = [page for page in pages if page.title.startswith("File:") == (asked.get("ggsnamespace") == "6")]
    points = None if asked.get("ggsprimary") == "all" else 1
    hits = [(metres(point, centre), page.id, page) for page in pages for point in page.points[:points] if inside(point)]
    nearest = sorted(hits, key=lambda hit: hit[:2])[: limit(asked, "ggslimit")]
    return list({id: page for _, id, page in nearest if not page.deleted}.values())


def metres(a, b):
    return 111_195 * math.hypot(a[0] - b[0], ((a[1] - b[1] + 180) % 360 - 180) * math.cos(math.radians(b[0])))


def limit(asked, name):
    return min(500, int(asked.get(name, "10").replace("max", "500")))


def values(text):
    if len(listed := text.split("|")) > 50:
        raise ApiError("toomanyvalues")
    return listed


def noise(seed):
    Image.frombytes("RGB", (64, 64), random.Random(seed).randbytes(3 * 64 * 64)).save(data := io.BytesIO(), "JPEG")
    return data.getvalue()


class Handler(BaseHTTPRequestHandler):
    def do_GET(self):
        server, url = self.server, urlsplit(self.path)
        is_media = url.path.startswith("/thumb/")
        with server.lock:
            server.running[is_media] += 1
            request = Request(url.path, dict(parse_qsl(url.query)), time.monotonic(), server.running[is_media])
            server.requests.append(request)
            server.agents.add(self.headers["User-Agent"])
        try:
            status, headers, body = (
                TOO_LONG if len(self.path) > 8000 else server.trouble(request) or server.answer(request)
            )
        finally:
            with server.lock:
                server.running[is_media] -= 1
        if isinstance(body, dict):
            headers, body = headers | {"Content-Encoding": "gzip"}, gzip.compress(json.dumps(body).encode(), 1)
        with suppress(ConnectionError):
            self.send_response(status)
            for name, value in headers.items():
                self.send_header(name, value)
            self.end_headers()
            self.wfile.write(body)

    def log_message(self, *arguments):
        pass
