"""iconoid evaluate --url"""

import secrets
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from tempfile import TemporaryFile
from typing import IO
from zipfile import ZipFile

from iconoid.api.schemas.jobs import Job
from iconoid.cli.jobs import follow_remotely
from iconoid.cli.remote import Server
from iconoid.errors import IconoidError, InvalidInput, NotFound
from iconoid.sources.entry import Refusal
from iconoid.sources.files import comparable
from iconoid.sources.label_lists import LabelList, open_labels
from iconoid.sources.spreadsheet import csv_lines


def evaluate_remotely(server: Server, labels: Path, builds: Sequence[str]) -> tuple[Job, list[Refusal]]:
    """The job, once it has succeeded, and the rows that could not be sent."""
    with open_labels(labels, beside=True) as listed, TemporaryFile() as file:
        refusals = _pack(listed, file)
        once = {"Idempotency-Key": secrets.token_hex(16)}
        job = server.ask("POST", "/v1/evaluations", content=file, params={"build": builds}, headers=once)["id"]
    try:
        return follow_remotely(server, job), refusals
    except (KeyboardInterrupt, SystemExit):
        with suppress(IconoidError):  # its copies of the pictures must not stay
            server.ask("POST", f"/v1/jobs/{job}/cancel")
        raise


def _pack(listed: LabelList, file: IO[bytes]) -> list[Refusal]:
    """A zip of the labelled pictures, with a list that names them as they lie in it."""
    rows, refusals, taken = [], list(listed.refusals), set[str]()
    with ZipFile(file, "w") as archive:
        for place, (name, truth) in enumerate(listed.labels):
            if truth.labelled:
                try:
                    data = listed.read(name)
                except NotFound:
                    pass  # it may be the id of a photo
                except InvalidInput as error:
                    refusals.append(Refusal(name, str(error)))
                    continue
                else:
                    if comparable(name) in taken or any(part[:1] in ("", ".") for part in name.split("/")):
                        name = f"{place}/{name.rpartition('/')[2]}"  # a zip would lose it, or take it for another
                    taken.add(comparable(name))
                    archive.writestr(name, data)
            shown, allowed = (";".join(sorted(names)) for names in (truth.shown, truth.allowed))
            rows.append((name, shown, allowed, "" if truth.labelled else "unlabelled"))
        archive.writestr("labels.csv", "".join(csv_lines(("file", "landmark", "also_allowed", "kind"), rows)))
    return refusals
