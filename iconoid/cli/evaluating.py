"""iconoid evaluate"""

from argparse import Namespace
from contextlib import suppress

from iconoid.api.schemas.evaluations import Evaluation
from iconoid.cli.jobs import follow_job
from iconoid.cli.terminal import counted, print_table, remark
from iconoid.errors import Conflict, InvalidInput
from iconoid.services.evaluation.report import report_of
from iconoid.services.evaluation.results import read_results
from iconoid.services.evaluation.starting import start_evaluation
from iconoid.services.evaluation.tables import sections_of
from iconoid.services.installation import Installation
from iconoid.services.jobs import cancel_job
from iconoid.services.landmarks import Catalogs
from iconoid.settings import Settings

_REFUSALS_SHOWN = 10


def evaluate(settings: Settings, arguments: Namespace) -> None:
    installation, collection, path = Installation.open(settings), arguments.collection, arguments.report
    if path.is_dir() or not path.absolute().parent.is_dir() or path.resolve() == arguments.labels.resolve():
        raise InvalidInput(f"the report cannot be written to {path}: choose another file with --report")
    job = start_evaluation(installation, collection, arguments.labels, arguments.build)
    try:
        results = read_results(installation, collection, follow_job(installation, job).id)
    finally:
        with suppress(Conflict):  # unless it has ended: after Ctrl-C, its copies of the pictures must not stay
            cancel_job(installation, collection, job.id)
    if arguments.json:
        print(Evaluation.of(results).model_dump_json())
    else:
        for number, (title, lines) in enumerate(sections_of(results.builds)):
            print("\n" * bool(number), end="", flush=True)
            print_table([title, *(each.title for each in results.builds)], ((each[0], *each[2]) for each in lines))
    report = results.job.report
    for each in report.get("refusals", [])[:_REFUSALS_SHOWN]:
        remark(f"refused {each['origin']}: {each['reason']}")
    if report["refused"] > _REFUSALS_SHOWN:
        remark(f"{counted(report['refused'], 'file')} refused in all.")
    try:
        path.write_text(report_of(Catalogs(installation), results), "utf-8")
    except OSError as error:
        raise InvalidInput(f"the report cannot be written to {path}: {error.strerror}") from error
    remark(f"The report, with its curves and mistakes: {path}")
