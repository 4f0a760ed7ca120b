import pytest

from iconoid.sources.source import open_source


@pytest.fixture
def write(tmp_path):
    def write(name, content=b"photo"):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def listed():
    def listed(path):
        with open_source(path) as items:
            return items

    return listed
