"""iconoid common"""

import operator
from argparse import Namespace
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

from iconoid.api.schemas.common_landmark import CommonLandmark, SetPicture
from iconoid.cli.terminal import print_table, remark
from iconoid.discovery.common_landmark.showings import Showing
from iconoid.errors import InvalidInput
from iconoid.services.common_landmark import Search
from iconoid.services.installation import Installation
from iconoid.settings import Settings
from iconoid.sources.disk import read_file
from iconoid.vision.boxes import corners
from iconoid.vision.outlines import AREA, Outline, draw_outlines
from iconoid.vision.picture import decode


def find(settings: Settings, arguments: Namespace) -> None:
    files: list[Path] = arguments.files
    search = Search(Installation(settings), [partial(read_file, path) for path in files], arguments.method)
    with ThreadPoolExecutor(settings.cores) as executor:
        for steps in search.rounds():
            list(executor.map(operator.call, steps))
    showings, errors = search.finding.showings, search.finding.errors
    found = CommonLandmark.of(list(map(str, files)), search.finding)
    if arguments.json:
        print(found.model_dump_json())
    else:
        print_table(["file", "shows", "score", "box"], map(_cells, found.items))
        remark(f"{len(showings)} of {len(files)} show one object." if showings else "They have no object in common.")
    for place, showing in showings.items() if arguments.draw else ():
        _draw(files[place], showing, arguments.draw / f"{place + 1:03}-{files[place].stem}.png")
    if errors:
        raise InvalidInput(f"{len(errors)} of {len(files)} files could not be read")


def _cells(item: SetPicture) -> list[object]:
    if not item.shows:
        return [item.file, f"refused: {item.error}" if item.error else "no", None, None]
    box = item.boxes[0]
    return [item.file, "yes", f"{item.score:.2f}", f"{box.width}x{box.height}+{box.x}+{box.y}"]


def _draw(source: Path, showing: Showing, target: Path) -> None:
    outline = Outline(corners(showing.box), f"{showing.score:.2f}", 1)
    target.parent.mkdir(parents=True, exist_ok=True)
    target.write_bytes(draw_outlines(decode(read_file(source), AREA).pixels, [outline], "", ""))
