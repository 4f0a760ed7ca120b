"""iconoid build, and iconoid builds"""

from argparse import Namespace

from iconoid.api.schemas.base import listing
from iconoid.api.schemas.builds import Build, BuildOption, Difference
from iconoid.cli.jobs import follow_job
from iconoid.cli.landmarks import in_words
from iconoid.cli.remote import Server
from iconoid.cli.remote_building import build_remotely
from iconoid.cli.terminal import counted, print_table, remark
from iconoid.errors import InvalidInput
from iconoid.services.build import history
from iconoid.services.build.options import BuildOptions, parse_options
from iconoid.services.build.pipeline import start_build
from iconoid.services.collections import save_options, saved_options
from iconoid.services.comparing import compare_builds
from iconoid.services.engines import ENGINES
from iconoid.services.installation import Installation
from iconoid.services.landmarks import Catalogs
from iconoid.services.records import Records
from iconoid.settings import Settings
from iconoid.validation import assignments

_LISTED = 1000


def build(settings: Settings, arguments: Namespace) -> None:
    options = parse_options(assignments(arguments.set, "option"))
    if arguments.url:
        print_outcome(build_remotely(Server(settings, arguments.url, arguments.collection), options, arguments.draft))
    else:
        run_build(Installation.open(settings), arguments.collection, options, arguments.draft)


def run_build(installation: Installation, collection: str, options: BuildOptions, draft: bool = False) -> None:
    engine = options.over(saved_options(installation, collection).given).engine
    ENGINES[engine].fetch(installation.settings)  # here, where a download can show progress
    job = follow_job(installation, start_build(installation, collection, options, draft))
    print_outcome(Build.model_validate(Records(installation, collection).build(job.subject)))


def print_outcome(build: Build) -> None:
    summary = build.summary
    assert summary, "its job has succeeded"
    landmarks, photos = counted(summary.landmarks, "landmark"), counted(summary.photos, "photo")
    print(f"{landmarks}, {summary.named} of them named, in {summary.photos_in_landmarks} of {photos}", flush=True)
    if summary.photos_left_out:
        remark(f"Left out {counted(summary.photos_left_out, 'photo')}: added during the build, or unreadable.")
    if summary.held:
        remark(
            f"{summary.held} held for approval, as fewer than three owners photographed them: "
            "see `iconoid landmarks --only held`, then `iconoid edit set ID --approve`."
        )
    if not summary.landmarks:
        remark(f"A landmark needs at least {build.options.min_photos} different photos that overlap.")
    elif not summary.named:
        remark("The tags gave no names. `iconoid edit set ID --name NAME` names a landmark.")
    if build.draft:
        remark(f"It is a draft: `iconoid builds compare {build.id}`, then `iconoid builds publish {build.id}`.")


def list_options(settings: Settings, arguments: Namespace) -> None:
    installation = Installation.open(settings)
    if arguments.changes:
        save_options(installation, arguments.collection, assignments(arguments.changes, "option"))
    every = [BuildOption(**each) for each in saved_options(installation, arguments.collection).described()]
    if arguments.json:
        print(listing(every).model_dump_json())
        return
    shown = [each for each in every if arguments.all or not each.research or each.value != each.default]
    print_table(["option", "value", "choices", "meaning"], map(_option_row, shown))
    if len(shown) < len(every):
        remark(f"--all adds {len(every) - len(shown)} for comparing methods.")


def _option_row(option: BuildOption) -> tuple[str, str, str, str]:
    value, default = (str("-" if each is None else each).lower() for each in (option.value, option.default))
    needs = (f" Needs {name}={' or '.join(values)}." for name, values in option.needs.items())
    return (
        option.name,
        value if value == default else f"{value} (saved; default {default})",
        option.range or ", ".join(option.choices or ["true", "false"]),
        f"{option.title}. {option.description}{''.join(needs)}",
    )


def list_builds(settings: Settings, arguments: Namespace) -> None:
    rows = Records(Installation.open(settings), arguments.collection).builds(None, _LISTED).rows
    builds = [Build.model_validate(row) for row in rows]
    if arguments.json:
        print(listing(builds).model_dump_json())
        return
    table = (
        (
            each.id,
            "published" if each.published else "draft" if each.draft and each.summary else each.status,
            each.summary and each.summary.landmarks,
            each.summary and each.summary.photos,
            f"{each.created:%Y-%m-%d %H:%M}",
        )
        for each in builds
    )
    print_table(["id", "state", "landmarks", "photos", "created (UTC)"], table)


def compare(settings: Settings, arguments: Namespace) -> None:
    catalogs = Catalogs(Installation.open(settings))
    differences = compare_builds(catalogs, arguments.collection, arguments.id, arguments.against).differences
    if arguments.json:
        print(listing([Difference.model_validate(each) for each in differences]).model_dump_json())
    elif differences:
        print_table(
            ["", "before", "after"],
            ((kind, old and in_words(old), new and in_words(new)) for kind, old, new in differences),
        )
    else:
        print("No landmark is new, gone, merged, split or renamed.")


def publish(settings: Settings, arguments: Namespace) -> None:
    print(f"Published {history.publish(Installation.open(settings), arguments.collection, arguments.id).id}")


def roll_back(settings: Settings, arguments: Namespace) -> None:
    print(f"Rolled back to {history.roll_back(Installation.open(settings), arguments.collection).id}")


def prune(settings: Settings, arguments: Namespace) -> None:
    if arguments.keep is not None and arguments.keep < 1:
        raise InvalidInput("--keep is at least 1: the published build stays")
    pruned = history.prune(Installation.open(settings), arguments.collection, arguments.keep)
    print(f"Deleted {counted(len(pruned), 'build')}")
