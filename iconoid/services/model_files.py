"""Gets the model's weights once, and keeps the network that is built from them."""

import hashlib
import logging
from pathlib import Path

from filelock import FileLock

from iconoid.errors import Unavailable
from iconoid.settings import Settings
from iconoid.storage.folder import FolderStorage
from iconoid.vision.model import NETWORK_VERSION

REPOSITORY, WEIGHTS = "facebook/dinov2-small", "model.safetensors"
REVISION = "ed25f3a31f01632728cabb09d1542f84ab7b0056"
SHA256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1"

log = logging.getLogger(__name__)


def network_file(settings: Settings) -> Path:
    """After the first call on a machine, this touches neither the weights nor a network."""
    path = settings.cache_dir / f"dinov2-small-{SHA256[:8]}.{NETWORK_VERSION}.onnx"
    if not path.exists():
        from iconoid.vision.network import checked_network  # onnx is needed only this once

        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    FolderStorage(path.parent).put(path.name, checked_network(_weights(settings)))
        except OSError as error:
            raise Unavailable(f"cannot prepare the model: {error.strerror}: {error.filename}") from error
    return path


def _weights(settings: Settings) -> bytes:
    path = settings.model_dir / WEIGHTS if settings.model_dir else _download()
    weights = path.read_bytes()
    if hashlib.sha256(weights).hexdigest() != SHA256:  # the learned projections fit these weights alone
        raise Unavailable(f"{path} is not the {WEIGHTS} of {REPOSITORY} at revision {REVISION}")
    return weights


def _download() -> Path:
    from huggingface_hub import hf_hub_download

    log.info("Fetching the model %s (88 MB, once)", REPOSITORY)
    try:
        return Path(hf_hub_download(REPOSITORY, WEIGHTS, revision=REVISION))
    except Exception as error:  # the hub's client passes on those of several libraries
        raise Unavailable(
            f"cannot download the model ({error}). Without a network, put {WEIGHTS} from "
            f"https://huggingface.co/{REPOSITORY} in a folder, and name that folder in ICONOID_MODEL_DIR"
        ) from error
