from argparse import SUPPRESS, ArgumentParser
from pathlib import Path

from iconoid.cli.arguments.base import Commands, actions_of, as_json, collection, command

_FILTERS = ["unnamed", "doubtful", "held", "hidden", "declared", "review"]


def add_commands(commands: Commands) -> None:
    landmarks = command(commands, "landmarks", "landmarks.list_landmarks", "list the landmarks", collection, as_json)
    landmarks.add_argument("--search", default="", metavar="WORDS", help="in names, tags and external ids")
    landmarks.add_argument("--only", action="append", default=[], choices=_FILTERS)
    landmarks.add_argument("--sort", default="popularity", choices=["popularity", "photos", "name"])
    landmarks.add_argument("--language", metavar="TAG", help="of the names, such as pt-BR")
    landmarks.add_argument("--build", help="a draft or an earlier build")
    _add_edits(actions_of(commands, "edit", "curate the landmarks"))


def _add_edits(actions: Commands) -> None:
    landmark, photos = ArgumentParser(add_help=False), ArgumentParser(add_help=False)
    landmark.add_argument("landmark", metavar="LANDMARK", help="its id or its name")
    photos.add_argument("photos", nargs="+", metavar="PHOTO", help="a photo's id")
    fields = ArgumentParser(add_help=False, argument_default=SUPPRESS)
    fields.add_argument("--name", help='"" removes it, as it does any other value')
    fields.add_argument("--language", metavar="TAG", help="of --name, such as pt-BR")
    fields.add_argument("--position", metavar="LAT,LON", help="south of the equator: --position=-33.86,151.21")
    fields.add_argument("--tags", help="split by ;")
    fields.add_argument("--cover", metavar="PHOTO")
    fields.add_argument("--external-id", metavar="ID", help="your own id for it")
    fields.add_argument("--wikidata", metavar="QID")
    fields.add_argument("--hide", dest="hidden", action="store_true", help="never give it as an answer")
    fields.add_argument("--show", dest="hidden", action="store_false")
    fields.add_argument("--approve", dest="approved", action="store_true", help="release it, if it is held")

    def action(name: str, function: str, summary: str, *shared: ArgumentParser) -> ArgumentParser:
        return command(actions, name, f"editing.{function}", summary, collection, *shared)

    action("set", "set_fields", "name, place, hide or approve a landmark", landmark, fields)
    merge = action("merge", "merge", "merge other landmarks into one", landmark)
    merge.add_argument("others", nargs="+", metavar="OTHER")
    action("split", "split", "make a new landmark of some of one's photos", landmark, photos, fields)
    action("remove", "remove", "take wrong photos out of a landmark", landmark, photos)
    action("add", "add", "put photos into a landmark", landmark, photos)
    action("declare", "declare", "make a landmark of one or more photos", photos, fields)
    sheet = action("sheet", "import_sheet", "apply the changes in a CSV file from `iconoid export csv`")
    sheet.add_argument("file", type=Path, metavar="FILE")
    sheet.add_argument("--dry-run", action="store_true", help="only show them")
    action("log", "list_edits", "list the edits, newest first", as_json).add_argument("--landmark")
    action("undo", "undo", "undo an edit").add_argument("id", metavar="EDIT", help="from `edit log`")
