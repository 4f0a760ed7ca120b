"""The commands and their arguments. Nothing heavy is imported here, so --help is instant."""

import argparse
from importlib.metadata import version
from pathlib import Path
from typing import Any

_EPILOG = """\
settings, as environment variables:
  ICONOID_DATA_DIR    where photos and the catalog are kept
  ICONOID_ADMIN_KEY   an admin key of your own, in place of the one that the first start prints
  ICONOID_MODEL_DIR   a folder with the model's model.safetensors, for machines without a network
  ICONOID_CACHE_DIR   where the prepared model is kept
  ICONOID_CORES       cores to use (default: all)"""
_SOURCE = "a folder, a zip, a CSV or JSONL manifest, or one picture"


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="iconoid",
        description="Discover the landmarks in your photos, and recognise them in new ones.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"iconoid {version('iconoid')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)

    collection, address, as_json = (argparse.ArgumentParser(add_help=False) for _ in range(3))
    collection.add_argument("--collection", default="default", metavar="NAME", help="default: %(default)s")
    address.add_argument("--host", default="127.0.0.1", help="default: %(default)s")
    address.add_argument("--port", type=int, default=8000, help="default: %(default)s")
    as_json.add_argument("--json", action="store_true", help="print JSON")

    def command(group: Any, name: str, handler: str, summary: str, *shared: argparse.ArgumentParser) -> Any:
        """`handler` is module.function in this package."""
        added = group.add_parser(name, help=summary, description=summary, parents=shared)
        added.set_defaults(handler=handler)
        return added

    command(commands, "demo", "demo.demo", "draw a small town, build it and serve it", address)
    serve = command(commands, "serve", "serving.serve", "serve the API", address, collection)
    serve.add_argument("source", nargs="?", type=Path, help=f"import and build this first: {_SOURCE}")
    importing = command(commands, "import", "importing.import_photos", "add or update photos", collection, as_json)
    importing.add_argument("source", type=Path, help=_SOURCE)
    build = command(commands, "build", "building.build", "discover, name, index and publish landmarks", collection)
    build.add_argument(
        "--set", action="append", default=[], metavar="OPTION=VALUE", help="bandwidth, min_photos or neighbours"
    )
    command(commands, "landmarks", "landmarks.list_landmarks", "list the landmarks", collection, as_json)
    recognize = command(
        commands, "recognize", "recognizing.recognize", "name the landmarks in pictures", collection, as_json
    )
    recognize.add_argument("files", nargs="+", type=Path, metavar="FILE")
    recognize.add_argument("--latitude", type=float, help="where they were taken")
    recognize.add_argument("--longitude", type=float)
    recognize.add_argument("--accuracy", type=float, default=0, metavar="METRES", help="of that position")

    keys = commands.add_parser("keys", help="create, list and revoke API keys")
    actions = keys.add_subparsers(metavar="ACTION", required=True)
    create = command(actions, "create", "keys.create", "make a key and print it")
    create.add_argument("--scope", required=True, choices=["recognize", "upload", "admin"])
    create.add_argument("--name", help="a note of who holds it")
    command(actions, "list", "keys.list_keys", "list the keys, without their secrets", as_json)
    command(actions, "revoke", "keys.revoke", "stop a key from working").add_argument("id", help="from `keys list`")
    return parser
