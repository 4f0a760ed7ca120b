"""Puts the commands together."""

import argparse
from importlib.metadata import version

from iconoid.cli.arguments import (
    building,
    common_landmark,
    evaluating,
    exporting,
    importing,
    keys,
    landmarks,
    operating,
    overlays,
    photos,
    recognizing,
    webhooks,
    wikimedia,
)

_EPILOG = """\
settings, as environment variables:
  ICONOID_DATA_DIR    where photos and the catalog are kept
  ICONOID_ADMIN_KEY   an admin key of your own, in place of the one that the first start prints
  ICONOID_MODEL_DIR   a folder with the model's model.safetensors, for machines without a network
  ICONOID_CACHE_DIR   where the prepared model is kept
  ICONOID_CORES       cores to use (default: all)
  ICONOID_KEY         the key to send with --url
docs/reference.md lists the rest."""


def make_parser() -> argparse.ArgumentParser:
    parser = argparse.ArgumentParser(
        prog="iconoid",
        description="Discover the landmarks in your photos, and recognise them in new ones.",
        epilog=_EPILOG,
        formatter_class=argparse.RawDescriptionHelpFormatter,
    )
    parser.add_argument("--version", action="version", version=f"iconoid {version('iconoid')}")
    commands = parser.add_subparsers(metavar="COMMAND", required=True)
    for subject in (
        operating,
        importing,
        building,
        landmarks,
        recognizing,
        common_landmark,
        evaluating,
        photos,
        overlays,
        wikimedia,
        exporting,
        keys,
        webhooks,
    ):
        subject.add_commands(commands)
    return parser
