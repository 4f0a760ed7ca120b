"""The key of each kind of blob. Originals are users' data; everything else can be made again from them."""


def original(collection: str, sha256: str) -> str:
    return f"{collection}/originals/{sha256[:2]}/{sha256}"


def thumbnail(collection: str, picture: str) -> str:
    return f"{collection}/thumbnails/{picture[:2]}/{picture}.jpg"


def shard(collection: str, fingerprint: str, name: str) -> str:
    return f"{collection}/features/{fingerprint}/{name[:2]}/{name}"


def build_file(collection: str, build: str, name: str) -> str:
    return f"{collection}/builds/{build}/{name}"
