"""DINOv2-small (Oquab et al. 2023) as an ONNX graph with 8-bit weights, built from its published tensors."""

from collections.abc import Mapping
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray
from onnx import TensorProto, helper, numpy_helper
from safetensors.numpy import load

from iconoid.vision.features import Pixels, unit
from iconoid.vision.model import PATCH, TRAINING_GRID, WIDTH, Model

LAYERS, HEADS = 12, 6
MEAN, DEVIATION = np.array([0.485, 0.456, 0.406]), np.array([0.229, 0.224, 0.225])  # of ImageNet, as in training
# Without VNNI, x86 adds two 8-bit products in 16 bits. Weights of 7 bits cannot saturate that sum.
WEIGHT_RANGE = 63
MIN_AGREEMENT = 0.95  # the mean cosine of tokens; sound kernels reach 0.99

Tensor = NDArray[Any]


class _Graph:
    def __init__(self, quantised: bool) -> None:
        self.quantised = quantised
        self.nodes: list[Any] = []
        self.constants: list[TensorProto] = []

    def op(self, kind: str, *inputs: str | Tensor, **attributes: Any) -> str:
        names = [value if isinstance(value, str) else self._constant(value) for value in inputs]
        output = f"value{len(self.nodes)}"
        self.nodes.append(helper.make_node(kind, names, [output], **attributes))
        return output

    def _constant(self, value: Tensor) -> str:
        name = f"constant{len(self.constants)}"
        self.constants.append(numpy_helper.from_array(value.astype("f4") if value.dtype.kind == "f" else value, name))
        return name

    def linear(self, x: str, weight: Tensor, bias: Tensor) -> str:
        """`weight` is (outputs, inputs), as published."""
        if not self.quantised:
            return self.op("Add", self.op("MatMul", x, weight.T), bias)
        scale = np.abs(weight).max(axis=1).clip(1e-12) / WEIGHT_RANGE
        integers = np.rint(weight.T / scale).astype(np.int8)
        zero = np.zeros(len(scale), np.int8)
        return self.op("DynamicQuantizeMatMul", x, integers, scale, zero, bias, domain="com.microsoft")


def checked_network(safetensors: bytes) -> bytes:
    """The 8-bit network if this processor's kernels agree with the float one on a test card, else the float one."""
    tensors = load(safetensors)
    networks = build_network(tensors, quantised=True), build_network(tensors, quantised=False)
    quantised, exact = (unit(Model(network).tokens(_clouds(), 12, 16)) for network in networks)
    return networks[0] if (quantised * exact).sum(axis=1).mean() > MIN_AGREEMENT else networks[1]


def _clouds() -> Pixels:
    """Noise with a photo's spectrum. On flat colours even sound kernels disagree."""
    rng = np.random.default_rng(0)
    octaves = [cv2.resize(rng.random((3 << k, 4 << k, 3)), (224, 168)) / 1.3**k for k in range(6)]
    total = np.sum(octaves, axis=0)
    return np.asarray((total - total.min()) / np.ptp(total) * 255, np.uint8)


def build_network(tensors: Mapping[str, Tensor], quantised: bool) -> bytes:
    """`pixels` is (rows, PATCH, columns, PATCH × 3) bytes. For `bias` and the output's tokens, see windows.py."""
    graph = _Graph(quantised)

    def pair(name: str) -> tuple[Tensor, Tensor]:
        return tensors[f"{name}.weight"], tensors[f"{name}.bias"]

    def norm(x: str, name: str) -> str:
        return graph.op("LayerNormalization", x, *pair(name), epsilon=1e-6)

    def residual(x: str, branch: str, name: str, layer_scale: Tensor) -> str:
        weight, bias = pair(name)
        return graph.op("Add", x, graph.linear(branch, weight * layer_scale[:, None], bias * layer_scale))

    kernel, bias = pair("embeddings.patch_embeddings.projection")
    kernel = kernel.transpose(0, 2, 3, 1) / DEVIATION  # the normalisation of pixels folds into this layer
    positions = tensors["embeddings.position_embeddings"][0]
    x = graph.op("Transpose", graph.op("Cast", "pixels", to=TensorProto.FLOAT), perm=[0, 2, 1, 3])
    side = TRAINING_GRID  # the position embeddings of the training grid are resampled to ours
    places = (positions[1:] + bias - (kernel * MEAN).sum(axis=(1, 2, 3))).reshape(side, side, WIDTH)
    x = graph.op("MatMul", graph.op("Reshape", x, np.array([-1, PATCH**2 * 3])), kernel.reshape(WIDTH, -1).T / 255)
    places = graph.op("MatMul", "row_weights", places.reshape(side, -1))
    places = graph.op("MatMul", "column_weights", graph.op("Reshape", places, np.array([-1, side, WIDTH])))
    x = graph.op("Add", x, graph.op("Reshape", places, np.array([-1, WIDTH])))
    first = tensors["embeddings.cls_token"][0] + positions[:1]
    x = graph.op("Concat", first, x, graph.op("Tile", first, "windows"), axis=0)
    x = graph.op("Unsqueeze", x, np.array([0]))
    for number in range(LAYERS):
        layer = f"encoder.layer.{number}"
        y = norm(x, f"{layer}.norm1")
        parts = [graph.linear(y, *pair(f"{layer}.attention.attention.{part}")) for part in ("query", "key", "value")]
        y = graph.op("MultiHeadAttention", *parts, "", "", "bias", num_heads=HEADS, domain="com.microsoft")
        x = residual(x, y, f"{layer}.attention.output.dense", tensors[f"{layer}.layer_scale1.lambda1"])
        y = graph.op("Gelu", graph.linear(norm(x, f"{layer}.norm2"), *pair(f"{layer}.mlp.fc1")))
        x = residual(x, y, f"{layer}.mlp.fc2", tensors[f"{layer}.layer_scale2.lambda1"])
    output = graph.op("Squeeze", norm(x, "layernorm"), np.array([0]))

    inputs = [
        helper.make_tensor_value_info("pixels", TensorProto.UINT8, ["rows", PATCH, "columns", PATCH * 3]),
        helper.make_tensor_value_info("row_weights", TensorProto.FLOAT, ["rows", side]),
        helper.make_tensor_value_info("column_weights", TensorProto.FLOAT, ["columns", side]),
        helper.make_tensor_value_info("windows", TensorProto.INT64, [2]),  # their number, and 1
        helper.make_tensor_value_info("bias", TensorProto.FLOAT, [1, 1, "tokens", "tokens"]),
    ]
    outputs = [helper.make_tensor_value_info(output, TensorProto.FLOAT, ["tokens", WIDTH])]
    model = helper.make_model(
        helper.make_graph(graph.nodes, "dinov2-small", inputs, outputs, graph.constants),
        opset_imports=[helper.make_opsetid("", 20), helper.make_opsetid("com.microsoft", 1)],
        ir_version=9,
    )
    return bytes(model.SerializeToString())
