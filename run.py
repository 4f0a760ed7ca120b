#!/usr/bin/env python3
"""Installs Iconoid's pinned dependencies into .venv, then runs it. Needs only Python 3.11 or newer.

    python3 run.py [--host HOST] [--port PORT]           serve the demo
    python3 run.py SOURCE [--host HOST] [--port PORT]    import a folder, zip or manifest, build and serve
    python3 run.py --test [PYTEST ARGUMENTS]             run the tests

After the first run, .venv/bin/iconoid is the whole command line.
"""

import argparse
import hashlib
import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
PYTHON = VENV / "bin" / "python"


def install(pins: str) -> None:
    """Does nothing, and needs no network, if these pins are installed."""
    requirements, stamp = ROOT / "requirements" / f"{pins}.txt", VENV / f"{pins}.installed"
    digest = hashlib.sha256(requirements.read_bytes() + (ROOT / "pyproject.toml").read_bytes() + bytes(ROOT))
    if PYTHON.exists() and stamp.exists() and stamp.read_text() == digest.hexdigest():
        return
    print(f"Installing into {VENV} (once, about a minute)", file=sys.stderr)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    for command in (
        [sys.executable, "-m", "venv", *([] if PYTHON.exists() else ["--clear"]), VENV],
        [*pip, "--only-binary", ":all:", "--requirement", requirements],
        [*pip, "--no-build-isolation", "--editable", ROOT],
    ):
        if subprocess.run(command).returncode:
            sys.exit("run.py: the installation failed, for the reason above. README.md lists the supported systems.")
    stamp.write_text(digest.hexdigest())


def main() -> None:
    if sys.version_info < (3, 11):  # noqa: UP036 (any Python may run this file)
        sys.exit("run.py: Iconoid needs Python 3.11 or newer, and this is " + sys.version.split()[0])
    if sys.argv[1:2] == ["--test"]:
        install("test")
        os.chdir(ROOT)
        os.execv(PYTHON, [PYTHON, "-m", "pytest", *sys.argv[2:]])
    parser = argparse.ArgumentParser(usage=argparse.SUPPRESS, description=__doc__)
    parser.formatter_class = argparse.RawDescriptionHelpFormatter
    for name, settings in (("source", {"nargs": "?"}), ("--host", {}), ("--port", {})):
        parser.add_argument(name, help=argparse.SUPPRESS, **settings)
    command = "serve" if parser.parse_args().source else "demo"
    install("run")
    os.execv(PYTHON, [PYTHON, "-m", "iconoid", command, *sys.argv[1:]])


if __name__ == "__main__":
    main()
