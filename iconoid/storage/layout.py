"""The key of each kind of blob. Originals are users' data; everything else can be made again from them."""

ORIGINALS, THUMBNAILS, FEATURES, BUILDS = "originals", "thumbnails", "features", "builds"  # a collection's folders


def original(collection: str, sha256: str) -> str:
    return f"{collection}/{ORIGINALS}/{sha256[:2]}/{sha256}"


def thumbnail(collection: str, picture: str) -> str:
    return f"{collection}/{THUMBNAILS}/{picture[:2]}/{picture}.jpg"


def lies_in(key: str, folder: str) -> bool:
    """Whether it is in that folder of its collection."""
    return key.split("/")[1:2] == [folder]


def photo_columns(key: str) -> dict[str, str]:
    """What the photos have in common that use this original or thumbnail."""
    _, folder, *_, name = key.split("/")
    return {"sha256": name} if folder == ORIGINALS else {"picture": name.removesuffix(".jpg")}


def shard(collection: str, fingerprint: str, name: str) -> str:
    return f"{collection}/{FEATURES}/{fingerprint}/{name[:2]}/{name}"


def build_file(collection: str, build: str, name: str) -> str:
    return f"{collection}/{BUILDS}/{build}/{name}"


def job_folder(collection: str, job: str) -> str:
    return f"{collection}/jobs/{job}"


def job_file(collection: str, job: str, name: str) -> str:
    return f"{job_folder(collection, job)}/{name}"
