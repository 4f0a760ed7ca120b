"""Iconoid: discovers the landmarks in a heap of photos, names them, and recognises them in new ones."""

import os

# ONNX Runtime's wheels report to Microsoft, and the hub's client to Hugging Face, unless these are set as they load.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
