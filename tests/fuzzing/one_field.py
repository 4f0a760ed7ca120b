"""Requests that would be accepted but for one field. Each field that the OpenAPI document has gets its turn."""

import random

import schemathesis

from tests.fuzzing.awkward import DENSE, NUMBERS, TEXTS
from tests.fuzzing.real_values import RealValues
from tests.releases.release import QUERY, releases

_NEEDED = {"photos", "category", "caption", "name", "image", "content", "features", "type"}  # though not `required`
_PLAIN = {"string": "a", "integer": 1, "number": 1, "boolean": True}


class OneField:
    def __init__(self, document, real, rng, more):
        """A field gets the values that do most harm, and `more` others."""
        self._schemas, self._real, self._rng, self._more = document["components"]["schemas"], real, rng, more

    def requests(self, operation, ids):
        """The arguments of a Case. The first has no awkward field."""
        raw, path = operation.definition.raw, operation.path
        parts = {"path_parameters": self._object_of(raw, "path"), "query": self._object_of(raw, "query")}
        content = raw.get("requestBody", {}).get("content", {})
        kind = next((each for each in ("application/octet-stream", "application/json") if each in content), None)
        kind = kind or next(iter(content), None)
        if kind and "octet" not in kind:
            parts["body"] = content[kind]["schema"]
        base = {"media_type": kind} | ({"body": self._real.body_for(path)} if kind else {})
        base |= {part: self._plain(schema) for part, schema in parts.items()}
        base["path_parameters"] |= {"id": ids[0]} if ids else {}
        yield base
        for part, schema in parts.items():
            for change in self._changes(schema):
                yield base | {part: base[part] | change if isinstance(change, dict) else change}

    def _object_of(self, operation, place):
        found = [each for each in operation.get("parameters", ()) if each["in"] == place]
        required = [each["name"] for each in found if each.get("required")]
        return {"properties": {each["name"]: each["schema"] for each in found}, "required": required}

    def _options(self, schema):
        if "$ref" in schema:
            return self._options(self._schemas[schema["$ref"].rpartition("/")[2]])
        return [found for each in schema.get("anyOf", ()) for found in self._options(each)] or [schema]

    def _plain(self, schema, name=None):
        schema = self._options(schema)[0]
        if "properties" in schema:
            wanted = [each for each in schema["properties"] if each in _NEEDED.union(schema.get("required", ()))]
            return {each: self._plain(schema["properties"][each], each) for each in wanted}
        if "items" in schema:
            return [self._plain(schema["items"], name) for _ in range(schema.get("minItems", 1))]
        if listed := schema.get("enum") or ("const" in schema and [schema["const"]]):
            return listed[0]
        return self._real.put_into(_PLAIN.get(schema.get("type"), {}), self._rng, name)

    def _changes(self, schema):
        for option in self._options(schema):
            for name, field in option.get("properties", {}).items():
                for change in self._changes(field):
                    yield self._plain(option) | {name: change}
            if isinstance(values := option.get("additionalProperties"), dict):
                yield from ({"de": change} for change in self._changes(values))
                yield from ({text: self._plain(values)} for text in self._changes({"type": "string"}))
            if "items" in option:
                yield from ([change] for change in self._changes(option["items"]))
            if option.keys() & {"enum", "const", "format", *(() if self._more else ("pattern", "maximum"))}:
                continue
            if option.get("type") == "string":
                yield from ("a\0", "\ud800", DENSE, *self._rng.sample(TEXTS, self._more))
            elif option.get("type") in ("integer", "number"):
                yield from (10**30, float("nan"), *self._rng.sample(NUMBERS, self._more))


def sound_requests(admin):
    """For each operation, the arguments of a request that names things in the default collection."""
    document = admin.ask("GET", "/openapi.json")
    real = RealValues(admin, releases()[-1].read(QUERY), "http://photos.invalid/a.jpg")
    for operation in (each.ok() for each in schemathesis.openapi.from_dict(document).get_all_operations()):
        ids = real.ids_for(operation.path)
        assert ids or "{id}" not in operation.path, f"tests/releases/make.py makes nothing for {operation.label}"
        yield operation.Case(**next(OneField(document, real, random.Random(0), 0).requests(operation, ids)))


def send(api, case, **query):
    return case.call(str(api.base_url), headers={"Authorization": api.headers["Authorization"]}, params=query)
