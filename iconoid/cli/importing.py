"""iconoid import"""

import json
from argparse import Namespace
from dataclasses import asdict
from functools import partial
from pathlib import Path

from iconoid.cli.terminal import progress_bars
from iconoid.errors import InvalidInput
from iconoid.services.importing import import_source
from iconoid.services.installation import Installation
from iconoid.settings import Settings


def import_photos(settings: Settings, arguments: Namespace) -> None:
    run_import(Installation.open(settings), arguments.collection, arguments.source, arguments.json)


def run_import(installation: Installation, collection: str, source: Path, as_json: bool = False) -> None:
    with progress_bars() as show:
        report = import_source(installation, collection, source, partial(show, "import"))
    counts = {outcome: report.counts[outcome] for outcome in ("added", "updated", "unchanged")}
    summary = {**counts, "refused": len(report.refusals)}
    if as_json:
        print(json.dumps({**summary, "refusals": list(map(asdict, report.refusals))}))
    else:
        for refusal in report.refusals:
            print(f"refused {refusal.origin}: {refusal.reason}")
        print(", ".join(f"{count} {outcome}" for outcome, count in summary.items()), flush=True)
    if not any(counts.values()):
        raise InvalidInput("no photo could be imported")
