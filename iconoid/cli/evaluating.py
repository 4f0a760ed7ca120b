"""iconoid evaluate"""

from argparse import Namespace
from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from iconoid.api.schemas.evaluations import Evaluation
from iconoid.cli.jobs import follow_job
from iconoid.cli.remote import Server
from iconoid.cli.remote_evaluating import evaluate_remotely
from iconoid.cli.terminal import counted, print_table, remark
from iconoid.errors import Conflict, InvalidInput
from iconoid.services.evaluation.report import report_of
from iconoid.services.evaluation.results import read_results
from iconoid.services.evaluation.starting import start_evaluation
from iconoid.services.installation import Installation
from iconoid.services.jobs import cancel_job
from iconoid.services.landmarks import Catalogs
from iconoid.settings import Settings
from iconoid.sources.entry import Refusal

_REFUSALS_SHOWN = 10


def evaluate(settings: Settings, arguments: Namespace) -> None:
    path = arguments.report
    if path.is_dir() or not path.absolute().parent.is_dir() or path.resolve() == arguments.labels.resolve():
        raise InvalidInput(f"the report cannot be written to {path}: choose another file with --report")
    page = (_on_the_server if arguments.url else _on_local_data)(settings, arguments)
    try:
        path.write_text(page, "utf-8")
    except OSError as error:
        raise InvalidInput(f"the report cannot be written to {path}: {error.strerror}") from error
    remark(f"The report, with its curves and mistakes: {path}")


def _on_local_data(settings: Settings, arguments: Namespace) -> str:
    """Prints the figures, and returns the report."""
    installation, collection = Installation.open(settings), arguments.collection
    job = start_evaluation(installation, collection, arguments.labels, arguments.build)
    try:
        results = read_results(installation, collection, follow_job(installation, job).id)
    finally:
        with suppress(Conflict):  # unless it has ended: after Ctrl-C, its copies of the pictures must not stay
            cancel_job(installation, collection, job.id)
    _print_figures(Evaluation.of(results), arguments.json)
    _print_refusals(results.job.report)
    return report_of(Catalogs(installation), results)


def _on_the_server(settings: Settings, arguments: Namespace) -> str:
    server = Server(settings, arguments.url, arguments.collection)
    job, unsent = evaluate_remotely(server, arguments.labels, arguments.build)
    _print_figures(Evaluation.model_validate(server.ask("GET", f"/v1/evaluations/{job.id}")), arguments.json)
    _print_refusals(job.report, unsent)
    return server.page(f"/v1/evaluations/{job.id}/report")


def _print_figures(evaluation: Evaluation, as_json: bool) -> None:
    if as_json:
        print(evaluation.model_dump_json())
        return
    for number, section in enumerate(evaluation.table):
        print("\n" * bool(number), end="", flush=True)
        header = [section.title, *(each.title for each in evaluation.builds)]
        print_table(header, ((each.measure, *each.values) for each in section.lines))


def _print_refusals(report: dict[str, Any], unsent: Sequence[Refusal] = ()) -> None:
    for each in [*map(vars, unsent), *report.get("refusals", [])][:_REFUSALS_SHOWN]:
        remark(f"refused {each['origin']}: {each['reason']}")
    if (refused := len(unsent) + report["refused"]) > _REFUSALS_SHOWN:
        remark(f"{counted(refused, 'file')} refused in all.")
