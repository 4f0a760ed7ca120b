"""What the default compaction costs in answers, row by row.

python -m benchmarks.compaction PHOTOS [DATA]

DATA is a data folder that has the collection already. It is copied, and spares the first build most of its work.
"""

import shutil
import sys
import tempfile
from pathlib import Path

from benchmarks.accuracy import STRANGERS, false_names, outcomes, queries_of, share
from benchmarks.hardships import PLACEMENTS
from benchmarks.sites import Site
from iconoid.services.build.options import BuildOptions

ROWS = ("known", *PLACEMENTS)


def main(folder: Path, data: Path | None = None) -> None:
    queries = list(queries_of(folder))
    print(f"| `compaction` | photos searched | {' | '.join(ROWS)} | wrong | false |\n|{'---|' * (len(ROWS) + 4)}")
    with tempfile.TemporaryDirectory() as scratch:
        site = Site(Path(scratch))
        if data:
            shutil.copytree(data, site.data)
        else:
            site.run("import", folder / "collection.csv")
        for method in ("none", BuildOptions().compaction):
            site.run("build", f"--set=compaction={method}")
            with site.serve() as server:
                [summary] = (each["summary"] for each in server.items("/v1/builds") if each["published"])
                rows = outcomes(server, queries)
            cells = [f"`{method}`", f"{summary['photos_indexed']} of {summary['photos_in_landmarks']}"]
            cells += [f"{share(rows[row], 'right'):.1%}" for row in ROWS]
            cells.append(str(sum(rows[row]["wrong"] for row in ROWS)))
            cells.append(f"{false_names(rows)} of {sum(rows[row].total() for row in STRANGERS)}")
            print(f"| {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
