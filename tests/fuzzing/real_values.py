"""What exists on a site, to stand in for made-up ids and bytes, which would be refused at the door."""

import base64
import io
from zipfile import ZipFile


class RealValues:
    def __init__(self, api, picture, url):
        """`url` is where a mock has the picture."""
        self._api = api
        photos, landmarks, builds = (self._ids(f"/v1/{name}") for name in ("photos", "landmarks", "builds"))
        details = self._ids(f"/v1/landmarks/{landmarks[0]}/details")
        with ZipFile(zipped := io.BytesIO(), "w") as archive:
            archive.writestr("Rome/a.jpg", picture)
            archive.writestr("labels.csv", f"file,landmark\nRome/a.jpg,Gate\n{photos[0]},Gate")
        self._bodies = dict.fromkeys(("/v1/photos/zip", "/v1/evaluations"), zipped.getvalue())
        self._bodies["/v1/sheet"] = api.get("/v1/sheet").content
        groups = {
            "photo photos cover": photos[:5],
            "landmark landmarks": landmarks,
            "detail view": details,
            "build against": builds,
            "collection": ["default"] * 5 + ["museum"],
            "url urls imageUri": [url],
            "image images": [picture],
            "content": [base64.b64encode(picture).decode()],
            "type": ["LANDMARK_DETECTION"],
            "language languages": ["de"],
            "contact": ["you@example.org"],
            "owner": ["visitor-1"],
            "name caption title category": ["Gate"],
            "latitude longitude": [1.5],
        }
        self._by_name = {name: values for names, values in groups.items() for name in names.split()}

    def ids_for(self, path):
        """Of the list that the path lies under, or else of the jobs of that kind. The first is twice as likely."""
        resource, has_id, _ = path.partition("/{id}")
        if resource == "/v1/duplicates":
            return ["-".join(self._by_name["landmarks"][:2])]
        ids = self._ids(resource) or self._ids("/v1/jobs", resource) if has_id else []
        return ids[:1] + ids[:6]

    def body_for(self, path):
        return self._bodies.get(path, self._by_name["image"][0])

    def put_into(self, value, rng, name=None):
        if isinstance(value, dict):
            return {key: self.put_into(part, rng, key) for key, part in value.items()}
        if isinstance(value, list):
            return [self.put_into(part, rng, name) for part in value]
        return rng.choice(self._by_name[name]) if name in self._by_name else value

    def _ids(self, path, kinds=""):
        items = self._api.get(path).json().get("items", ())
        return [each["id"] for each in items if "id" in each and (not kinds or each["kind"] in kinds)]
