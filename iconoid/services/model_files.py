"""Gets the model's weights once, and keeps the network that is built from them."""

import hashlib
import logging
from pathlib import Path

from filelock import FileLock

from iconoid.errors import Unavailable
from iconoid.settings import Settings
from iconoid.storage.folder import FolderStorage
from iconoid.vision.model import NETWORK_VERSION
from iconoid.vision.presets import SMALL, Preset

WEIGHTS = "model.safetensors"

log = logging.getLogger(__name__)


def network_file(settings: Settings, preset: Preset = SMALL) -> Path:
    """After the first call on a machine, this touches neither the weights nor a network."""
    path = settings.cache_dir / f"{preset.name}-{preset.sha256[:8]}.{NETWORK_VERSION}.onnx"
    if not path.exists():
        from iconoid.vision.network import checked_network  # onnx is needed only this once

        try:
            path.parent.mkdir(parents=True, exist_ok=True)
            with FileLock(path.with_suffix(".lock")):
                if not path.exists():
                    FolderStorage(path.parent).put(path.name, checked_network(_weights(settings, preset), preset))
        except OSError as error:
            raise Unavailable(f"cannot prepare the model: {error.strerror}: {error.filename}") from error
    return path


def _weights(settings: Settings, preset: Preset) -> bytes:
    path = settings.model_dir / preset.folder / WEIGHTS if settings.model_dir else _download(preset)
    weights = path.read_bytes()
    if hashlib.sha256(weights).hexdigest() != preset.sha256:
        raise Unavailable(f"{path} is not the {WEIGHTS} of {preset.repository} at revision {preset.revision}")
    return weights


def _download(preset: Preset) -> Path:
    from huggingface_hub import hf_hub_download

    log.info("Fetching the model %s (%d MB, once)", preset.repository, preset.megabytes)
    try:
        return Path(hf_hub_download(preset.repository, WEIGHTS, revision=preset.revision))
    except Exception as error:  # the hub's client passes on those of several libraries
        raise Unavailable(
            f"cannot download the model ({error}). Without a network, put {WEIGHTS} from "
            f"https://huggingface.co/{preset.repository} in a folder as {preset.folder}{WEIGHTS}, "
            "and name that folder in ICONOID_MODEL_DIR"
        ) from error
