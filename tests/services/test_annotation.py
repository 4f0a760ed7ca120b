import io

import pytest

from iconoid.errors import Conflict, DiskFull
from iconoid.services.annotation import stages
from iconoid.services.annotation.results import Results
from iconoid.services.annotation.starting import Annotator
from iconoid.services.details.trees import Trees
from iconoid.services.jobs import cancel_job
from iconoid.services.landmarks import Catalogs
from iconoid.services.queries import AnswerOptions
from iconoid.services.records import Records
from tests.installations import run_jobs, step


@pytest.mark.parametrize("ending, answered", [("succeeded", 3), ("cancelled", 1), ("failed", 1)])
def test_uploads_are_held_only_until_the_job_ends(town_copy, town, monkeypatch, ending, answered):
    installation, pictures = town_copy.open(), [shot.jpeg for shot in town.queries[:3]]

    def held():
        files = (path.read_bytes() for path in town_copy.data.rglob("*") if path.is_file())
        return sum(any(picture[-500:] in data for picture in pictures) for data in files)

    def results():
        return Results(Trees(Catalogs(installation)), "default", job.id, None).page(None, 10).rows

    job = Annotator(installation, "default", AnswerOptions()).uploads(("a.jpg", io.BytesIO(each)) for each in pictures)
    assert step(installation) and step(installation)  # the plan, and the first picture
    assert held() == 3
    with pytest.raises(Conflict, match="still running"):
        results()
    if ending == "cancelled":
        cancel_job(installation, "default", job.id)
    elif ending == "failed":
        monkeypatch.setattr(stages, "answer", None)
    run_jobs(installation)
    job = Records(installation, "default").job(job.id)
    assert (job.status, held(), len(results()), job.report["recognized"]) == (ending, 0, answered, answered)


def test_uploads_are_not_held_for_a_job_that_did_not_start(site):
    def files():
        yield "a.jpg", io.BytesIO(b"picture")
        raise DiskFull("no room for the second")

    installation = site.open()
    with pytest.raises(DiskFull):
        Annotator(installation, "default", AnswerOptions()).uploads(files())
    assert not list(installation.storage.keys("default/jobs"))
