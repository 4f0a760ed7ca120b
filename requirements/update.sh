#!/bin/sh
# Writes the pins from pyproject.toml, with uv. Pass --upgrade to move them to the newest releases.
set -eu
cd "$(dirname "$0")/.."
pin() {
    name=$1
    shift
    uv pip compile --quiet --universal --python-version 3.11 --no-annotate --no-header --group build pyproject.toml \
        --output-file "requirements/$name.txt" "$@"
}
pin test --extra test "$@"
pin run --constraint requirements/test.txt "$@"
pin benchmark --extra benchmark --constraint requirements/test.txt "$@"

# Every pin must come as a wheel on each supported system.
for platform in x86_64-manylinux_2_28 aarch64-manylinux_2_28 aarch64-apple-darwin; do
    for python in 3.11 3.12 3.13 3.14; do
        MACOSX_DEPLOYMENT_TARGET=15.0 uv pip compile --quiet --only-binary :all: --python-platform "$platform" \
            --python-version "$python" requirements/test.txt >/dev/null
    done
done
