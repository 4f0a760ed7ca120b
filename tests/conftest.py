import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def evaluation_data():
    folder = os.environ.get("ICONOID_TEST_DATA")
    if not folder:
        pytest.skip("set ICONOID_TEST_DATA to a folder with the real photos (see CONTRIBUTING.md)")
    return Path(folder).resolve()


@pytest.fixture(scope="session")
def town():
    from iconoid.demo.town import draw_town

    return draw_town()
