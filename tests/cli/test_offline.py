import os
import socket
import subprocess
import sys
from pathlib import Path

from huggingface_hub import hf_hub_download

from iconoid.services.model_files import REPOSITORY, REVISION, WEIGHTS
from tests.installations import query_of, views_of

# Python loads it into the server and into each worker. It takes the network away, and records who asked for it.
NO_NETWORK = """
import os, sys
def watch(event, arguments):
    if event in ("socket.connect", "socket.sendto", "socket.getaddrinfo", "socket.gethostbyname"):
        print("network wanted:", event, arguments, file=sys.stderr, flush=True)
        raise OSError("there is no network")
sys.addaudithook(watch)
print("watching", file=sys.stderr, flush=True)
"""


def test_with_a_model_folder_nothing_asks_for_a_network(site, town, tmp_path):
    weights = (
        os.environ.get("ICONOID_MODEL_DIR") or Path(hf_hub_download(REPOSITORY, WEIGHTS, revision=REVISION)).parent
    )
    (tmp_path / "sitecustomize.py").write_text(NO_NETWORK)
    machine = {"PYTHONPATH": tmp_path, "HF_HUB_CACHE": tmp_path / "hub", "ICONOID_CACHE_DIR": tmp_path / "cache"}
    # As on a host that is set up to trace its other FastAPI services.
    tracing = {"FASTAPI_OTEL_AUTO_CONFIGURE": "true"}
    with socket.create_server(("127.0.0.1", 0)) as collector:
        tracing["OTEL_EXPORTER_OTLP_ENDPOINT"] = f"http://127.0.0.1:{collector.getsockname()[1]}"
        with site.serve(ICONOID_MODEL_DIR=weights, **machine, **tracing) as client:
            for shot in views_of(town, "Turquoise Hall")[:4]:
                client.upload(shot.jpeg)
            client.build()
            assert len(client.recognize(query_of(town, "Turquoise Hall").jpeg)) == 1
            log = client.command.err
    assert log.count("watching") > 1
    assert "network wanted" not in log
    assert "telemetry" not in log.lower()


def test_telemetry_is_turned_off_before_onnx_runtime_loads():
    script = """
import os, sys
def watch(event, arguments):
    if event == "import" and arguments[0] == "onnxruntime":
        print(os.environ.get("ORT_DISABLE_TELEMETRY"), os.environ.get("HF_HUB_DISABLE_TELEMETRY"), flush=True)
        os._exit(0)
sys.addaudithook(watch)
import iconoid.vision.model
"""
    environment = {name: value for name, value in os.environ.items() if "TELEMETRY" not in name}
    assert subprocess.check_output([sys.executable, "-c", script], env=environment, text=True) == "1 1\n"
