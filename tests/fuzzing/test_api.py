"""schemathesis over every route: no 5xx, and no reply off its schema. `--fuzz-minutes` goes on with fresh seeds.

Each request goes to two servers with the same small site, one on each database. They can reach no host but a mock.
"""

import json
import random
import time
from collections import Counter
from contextlib import ExitStack, contextmanager, suppress
from itertools import count
from urllib.parse import quote

import requests
import schemathesis
from hypothesis import HealthCheck, Phase, given, seed, settings
from hypothesis.errors import Unsatisfiable
from schemathesis.checks import not_a_server_error
from schemathesis.core.control import SkipTest
from schemathesis.core.failures import FailureGroup
from schemathesis.specs.openapi import checks
from sqlalchemy import update

from iconoid.catalog.tables.jobs import jobs
from iconoid.services.chores import upgrades
from tests.fuzzing.one_field import OneField
from tests.fuzzing.real_values import RealValues
from tests.hosting import hosting
from tests.installations import ADMIN_KEY, DATABASES, Site, on_database, run_jobs
from tests.releases.release import QUERY, releases
from tests.threads import on_a_thread

CHECKS = [
    not_a_server_error,
    checks.status_code_conformance,
    checks.content_type_conformance,
    checks.response_headers_conformance,
    checks.response_schema_conformance,
]
UNSENT = 999  # in place of a status
QUICK, THOROUGH = (2, 0), (5, 1)  # valid cases an operation and as many invalid ones; further awkward values a field


def operations_of(api):
    """Those that destroy come last, and of them the one that empties a collection."""
    config = schemathesis.Config.from_dict({"generation": {"with-security-parameters": False}})
    schema = schemathesis.openapi.from_dict(api.ask("GET", "/openapi.json"), config=config)

    def turn(each):
        harm = {"get": 0, "delete": 2}.get(each.method, 1) + ("collections" in each.path and each.method == "delete")
        return harm, -each.path.count("/")

    return sorted((each.ok() for each in schema.get_all_operations()), key=turn)


def cases_of(operation, mode, number, size):
    found = []

    @seed(number)
    @settings(max_examples=size, phases=[Phase.generate], suppress_health_check=list(HealthCheck))
    @given(operation.as_strategy(mode))
    def collect(case):
        found.append(case)

    with suppress(Unsatisfiable, SkipTest):  # it takes no input
        collect()
    return found


def made_real(case, real, ids, rng):
    """With real ids, and then with real values too."""
    path = real.put_into(case.path_parameters, rng) | ({"id": rng.choice(ids)} if ids else {})
    parts = {"media_type": case.media_type, "headers": case.headers, "path_parameters": path}
    yield parts | {"query": case.query, "body": case.body}
    query = {name: value for name, value in case.query.items() if rng.random() < 0.5}
    body = real.body_for(case.path) if "octet" in str(case.media_type) else real.put_into(case.body, rng)
    yield parts | {"query": real.put_into(query, rng), "body": body}


class Target:
    def __init__(self, api, real):
        self.api, self.real, self.session = api, real, requests.Session()
        self.session.trust_env = False

    def try_out(self, operation, valid, invalid, rng, more):
        """Each reply's status, and what is wrong with it."""
        ids, document = self.real.ids_for(operation.path), operation.schema.raw_schema
        made = [*OneField(document, self.real, rng, more).requests(operation, ids)]
        made += [parts for case in valid for parts in made_real(case, self.real, ids, rng)]
        for parts in made:
            path = {name: quote(value, errors="surrogatepass") for name, value in parts["path_parameters"].items()}
            if not {"", ".."} & set(path.values()):  # which would lead to another route
                yield from self._send(operation.Case(**parts | {"path_parameters": path}))
        for case in invalid:
            yield from self._send(case)

    def finish_jobs(self):
        """But not builds, which other tests try with their options."""
        with self.api.installation.database.write() as connection:
            connection.execute(update(jobs).where(jobs.c.kind == "build").values(status="cancelled"))
        run_jobs(self.api.installation)

    def _send(self, case):
        more = {"headers": {"Authorization": f"Bearer {ADMIN_KEY}"}, "allow_redirects": False, "timeout": 300}
        try:
            if case.media_type == "application/json" and isinstance(case.body, dict):
                more["data"] = json.dumps(case.body)  # NaN too, which requests would not send
            reply = case.call(str(self.api.base_url), self.session, **more)
        except (UnicodeError, TypeError, ValueError, OverflowError):  # HTTP cannot carry it
            yield UNSENT, None
            return
        try:
            says_not_ready = case.path == "/readyz" and reply.status_code == 503
            case.validate_response(reply, checks=CHECKS[says_not_ready:])
            yield reply.status_code, None
        except FailureGroup as failures:
            yield reply.status_code, " ".join(failures.message.split())[:700]


@contextmanager
def targets_in(folder, request):
    """By database."""
    picture, targets = (release := releases()[-1]).read(QUERY), {}
    with hosting({"a.jpg": picture}) as mock, ExitStack() as servers:
        own = {"cores": 1, "fetch_hosts": mock.removeprefix("http://"), "wikimedia_contact": "you@example.org"}
        for name in DATABASES:
            upgrades.run(installation := release.restored(Site(folder / name, **own, **on_database(request, name))))
            run_jobs(installation)
            api = servers.enter_context(on_a_thread(installation, mock))
            assert "only the mock" in api.post("/v1/recognize", json={"url": "http://photos.invalid/a"}).text
            api.ask("POST", "/v1/wikimedia/wikidata")  # a job to cancel and retry; the tests give it no host to call
            targets[name] = Target(api, RealValues(api, picture, f"{mock}/a.jpg"))
        yield targets
        for target in targets.values():
            target.finish_jobs()


def test_no_request_gets_a_server_error_or_a_reply_off_its_schema(request, tmp_path, caplog):
    seconds = 60 * request.config.getoption("fuzz_minutes")
    end, (size, more) = time.monotonic() + seconds, THOROUGH if seconds else QUICK
    statuses, served, faults = Counter(), {}, {}
    for number in count(random.randrange(10**6) if seconds else 0):
        with targets_in(tmp_path / str(number), request) as targets:
            for operation in operations_of(targets["sqlite"].api):
                cases = [cases_of(operation, mode, number, size) for mode in schemathesis.GenerationMode]
                for name, target in targets.items():
                    if operation.method == "delete":
                        target.finish_jobs()
                    rng = random.Random(f"{number} {operation.label}")
                    for status, fault in target.try_out(operation, *cases, rng, more):
                        statuses[status] += 1
                        served[operation.label] = served.get(operation.label) or status < 300
                        if fault:
                            faults.setdefault((operation.label, name, status), f"with the seed {number}: {fault}")
        if time.monotonic() > end:
            break
    refused = [label for label, reached in served.items() if not reached]
    print(f"{statuses.total()} requests to {len(served)} operations: {sorted(statuses.items())}; no 2xx from {refused}")
    assert not faults, "\n".join(f"{where} {fault}" for where, fault in faults.items())
    assert not [record.getMessage() for record in caplog.records if record.exc_info]
    assert statuses[UNSENT] < statuses.total() / 4
    assert len(refused) < len(served) / 5
