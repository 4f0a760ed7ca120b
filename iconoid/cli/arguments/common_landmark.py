from pathlib import Path

from iconoid.cli.arguments.base import Commands, as_json, command


def add_commands(commands: Commands) -> None:
    summary = "find the object that most of some pictures share"
    common = command(commands, "common", "common_landmark.find", summary, as_json)
    common.add_argument("files", nargs="+", type=Path, metavar="FILE", help="2 to 100 pictures")
    common.add_argument("--method", choices=["matches", "regions"], default="matches", help="default: %(default)s")
    common.add_argument("--draw", type=Path, metavar="FOLDER", help="save each picture that shows it, with its box")
