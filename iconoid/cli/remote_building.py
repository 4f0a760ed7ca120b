"""iconoid build --url"""

from iconoid.api.schemas.builds import Build
from iconoid.cli.jobs import follow_remotely
from iconoid.cli.remote import Server
from iconoid.services.build.options import BuildOptions


def build_remotely(server: Server, options: BuildOptions, draft: bool) -> Build:
    """The server goes on if this is stopped, and asking again for the same build finds the same job."""
    body = {"options": options.model_dump(exclude_unset=True), "draft": draft}
    job = follow_remotely(server, server.ask("POST", "/v1/builds", json=body)["id"])
    return Build.model_validate(server.ask("GET", f"/v1/builds/{job.build}"))
