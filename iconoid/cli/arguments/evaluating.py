from pathlib import Path

from iconoid.cli.arguments.base import Commands, as_json, collection, command, remote


def add_commands(commands: Commands) -> None:
    summary = "measure builds against labelled photos"
    evaluate = command(commands, "evaluate", "evaluating.evaluate", summary, collection, as_json, remote)
    evaluate.add_argument(
        "labels", type=Path, metavar="LABELS", help="a CSV file with the columns file and landmark, or a zip with one"
    )
    evaluate.add_argument(
        "--build",
        action="append",
        default=[],
        metavar="BUILD",
        help="an id, `published` (the default) or `drafts`; repeat it to see several side by side",
    )
    evaluate.add_argument(
        "--report", type=Path, default="evaluation.html", metavar="FILE", help="where it goes (default: %(default)s)"
    )

    summary = "list the photos that are most like a picture, matches first"
    similar = command(commands, "similar", "similar.similar", summary, collection, as_json, remote)
    picture = similar.add_mutually_exclusive_group(required=True)
    picture.add_argument("file", nargs="?", type=Path, metavar="FILE")
    picture.add_argument("--id", help="of one of the collection's photos, in place of a file")
    similar.add_argument("--limit", type=int, default=20, metavar="N", help="default: %(default)s")
