"""The server's memory while the largest files that it takes, and ones past its limits, arrive all at once.

python -m benchmarks.large_files PHOTOS DATA [--pictures FOLDER] [--cgroup FOLDER]

DATA is a data folder in which PHOTOS are imported and built. It is copied, not changed.
"""

import argparse
import shutil
import struct
import tempfile
import time
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

import pillow_heif
from PIL import Image

from benchmarks.labels import read_labels
from benchmarks.servers import own_megabytes
from benchmarks.sites import Client, Site
from iconoid import limits

PHONE = 16_320, 12_240
PICTURES = {
    "a JPEG of 200 megapixels": (PHONE, {"format": "JPEG", "quality": 98}),
    "a progressive one": (PHONE, {"format": "JPEG", "progressive": True}),
    "a HEIC of 200 megapixels": (PHONE, {"format": "HEIF", "tile_size": 512, "enc_params": {"preset": "ultrafast"}}),
    "a PNG of 240 megapixels": ((20_000, 12_000), {"format": "PNG", "compress_level": 1}),
    "a panorama of 60,000 × 4,000": ((60_000, 4000), {"format": "JPEG"}),
}


def bodies(photo: Path, folder: Path) -> dict[str, Callable[[], bytes | Iterable[bytes]]]:
    pillow_heif.register_heif_opener()
    folder.mkdir(parents=True, exist_ok=True)
    for name, (size, options) in PICTURES.items():
        if not (folder / name).exists():
            Image.open(photo).convert("RGB").resize(size, Image.Resampling.NEAREST).save(folder / name, **options)
    bomb = bytearray((folder / "a progressive one").read_bytes())
    bomb[(frame := bomb.index(b"\xff\xc2")) + 5 : frame + 9] = struct.pack(">HH", 60_000, 60_000)
    return {name: (folder / name).read_bytes for name in PICTURES} | {
        "a file of 200 MiB": lambda: photo.read_bytes().ljust(limits.FILE_BYTES, b"\0"),
        "a header that claims 3,600 megapixels": lambda: bytes(bomb),
        "300 MiB, chunked": lambda: (bytes(2**20) for _ in range(300)),
    }


def outcome(api: Client, path: str, body: Callable[[], bytes | Iterable[bytes]]) -> str:
    """It waits and tries again when it is told to."""
    while (reply := api.post(path, content=body())).status_code == 503:
        time.sleep(int(reply.headers["retry-after"]))
    return str(reply.status_code) if reply.is_success else f"{reply.status_code}: {reply.json()['detail']}"


def main(photos: Path, data: Path, pictures: Path | None, cgroup: Path | None) -> None:
    under = ("sh", "-c", 'echo $$ > "$0" && exec "$@"', cgroup / "cgroup.procs") if cgroup else ()
    photo = next(each.path for each in read_labels(photos, "queries") if each.kind == "known")
    with tempfile.TemporaryDirectory() as scratch:
        sent = bodies(photo, pictures or Path(scratch))
        shutil.copytree(data, (site := Site(Path(scratch), cores=2)).data)
        with site.serve(under=under) as api, ThreadPoolExecutor(2 * len(sent)) as threads:
            routes = [
                (api.holding(api.ask("POST", "/v1/keys", json={"scope": scope})["key"]), path)
                for scope, path in (("recognize", "/v1/recognize"), ("upload", "/v1/photos"))
            ]
            replies = {name: [threads.submit(outcome, *route, body) for route in routes] for name, body in sent.items()}
            peak = 0.0
            while wait([each for pair in replies.values() for each in pair], 0.05).not_done:
                peak = max(peak, sum(api.command.measure(own_megabytes)))
            after = sum(api.command.measure(own_megabytes))
    print("| sent | as a query | as an upload |\n|---|---|---|")
    for name, (query, upload) in replies.items():
        print(f"| {name} | {query.result()} | {upload.result()} |")
    print(f"\nThe server's processes held {peak:,.0f} MB at the peak, and {after:,.0f} after.")


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("photos", type=Path)
    parser.add_argument("data", type=Path)
    parser.add_argument("--pictures", type=Path, help="a folder that keeps the large pictures, which are slow to make")
    parser.add_argument("--cgroup", type=Path, help="one with a cap on memory, in which the server alone is started")
    main(**vars(parser.parse_args()))
