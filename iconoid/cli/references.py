"""iconoid references"""

from argparse import Namespace
from functools import partial

from iconoid.api.schemas.base import listing
from iconoid.api.schemas.references import Reference, WantedDetail
from iconoid.catalog.languages import language_tag, wanted_languages
from iconoid.cli.terminal import counted, print_table, progress_bars, remark
from iconoid.errors import InvalidInput
from iconoid.services.details import reports
from iconoid.services.details.references import References
from iconoid.services.installation import Installation
from iconoid.services.recognizing import Recognition
from iconoid.settings import Settings
from iconoid.sources.entry import Refusal


def add(settings: Settings, arguments: Namespace) -> None:
    recognition, language = _recognition(settings), arguments.language and language_tag(arguments.language)
    references = References(recognition, arguments.collection)
    with progress_bars() as show:
        results = list(references.add_manifest(arguments.manifest, language, partial(show, "references")))
    refusals = [each for each in results if isinstance(each, Refusal)]
    for refusal in refusals:
        print(f"refused {refusal.origin}: {refusal.reason}")
    if not (added := {each for each in results if isinstance(each, str)}):
        raise InvalidInput("no reference could be added")
    outcomes = reports.outcomes(recognition.trees, arguments.collection, unplaced=True)
    unplaced = sum(each.reference.id in added for each in outcomes)
    print(
        f"{counted(len(added), 'reference')}, of which {len(added) - unplaced} found a detail; {len(refusals)} refused"
    )
    if unplaced:
        remark("Each build tries the others again. To list them: iconoid references list --unplaced")


def list_references(settings: Settings, arguments: Namespace) -> None:
    outcomes = reports.outcomes(_recognition(settings).trees, arguments.collection, arguments.unplaced)
    found = [Reference.of(outcome) for outcome in outcomes]
    if arguments.json:
        print(listing(found).model_dump_json())
    else:
        rows = ((each.id, each.caption, each.status, each.landmark, each.detail and each.detail.id) for each in found)
        print_table(["id", "caption", "status", "landmark", "detail"], rows)


def wanted(settings: Settings, arguments: Namespace) -> None:
    trees, languages = _recognition(settings).trees, wanted_languages(arguments.language)
    lacking = list(reports.wanted(trees, arguments.collection))
    photos = trees.iconoids(each.detail for each in lacking)
    found = [WantedDetail.wanted(each, photos, languages) for each in lacking]
    if arguments.json:
        print(listing(found).model_dump_json())
    else:
        rows = (
            (each.landmark, each.id, each.name, each.photos, each.iconoid and each.iconoid.photo, each.under.name)
            for each in found
        )
        print_table(["landmark", "detail", "name", "photos", "Iconoid", "under"], rows)


def remove(settings: Settings, arguments: Namespace) -> None:
    References(_recognition(settings), arguments.collection).remove(arguments.id)


def _recognition(settings: Settings) -> Recognition:
    return Recognition(Installation.open(settings))
