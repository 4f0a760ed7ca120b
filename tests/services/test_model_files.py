import pytest

from iconoid.errors import Unavailable
from iconoid.services.model_files import WEIGHTS, network_file
from iconoid.settings import Settings


def test_a_model_folder_without_the_right_weights_is_refused(tmp_path):
    settings = Settings(cache_dir=tmp_path / "cache", model_dir=tmp_path)
    with pytest.raises(Unavailable, match=f"No such file.*{WEIGHTS}"):
        network_file(settings)
    (tmp_path / WEIGHTS).write_bytes(b"other weights")
    with pytest.raises(Unavailable, match="is not the"):
        network_file(settings)


def test_a_failed_download_says_how_to_do_without(site, tmp_path):
    offline = {"HF_HUB_OFFLINE": 1, "HF_HUB_CACHE": tmp_path, "ICONOID_CACHE_DIR": tmp_path, "ICONOID_MODEL_DIR": None}
    assert "ICONOID_MODEL_DIR" in site.run("build", status=1, **offline).stderr
