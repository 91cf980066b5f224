"""Quantise a model's matrix products to int8 in small blocks.

A few of DeBERTa's activations are far larger than the rest. With one scale for a whole tensor
they flatten the others, and the model starts to pass contradictions. With a scale for each block
of weights and of activations, an outlier blurs only its neighbours.
"""

from pathlib import Path

import numpy as np
import onnx
import onnxruntime
from onnx import helper, numpy_helper

_BLOCK = 32
_INT8_ACTIVATIONS = 4


def quantise_in_blocks(source: Path, target: Path) -> None:
    model = onnx.load(_folded(source))
    weights = {tensor.name: tensor for tensor in model.graph.initializer}
    for node in model.graph.node:
        weight = weights.get(node.input[1]) if node.op_type == "MatMul" else None
        if weight and len(weight.dims) == 2 and weight.dims[0] % _BLOCK == 0:
            model.graph.initializer.extend(_rewrite(node, weight))
    used = {name for node in model.graph.node for name in node.input}
    for name, tensor in weights.items():
        if name not in used:
            model.graph.initializer.remove(tensor)
    if all(entry.domain != "com.microsoft" for entry in model.opset_import):
        model.opset_import.append(helper.make_opsetid("com.microsoft", 1))
    onnx.save(model, target)


def _folded(source: Path) -> Path:
    """With its constant parts worked out: DeBERTa's position tables cost as much as a sentence."""
    folded = source.with_name("folded.onnx")
    options = onnxruntime.SessionOptions()
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    options.optimized_model_filepath = str(folded)
    options.log_severity_level = 3
    onnxruntime.InferenceSession(source, options, providers=["CPUExecutionProvider"])
    return folded


def _rewrite(node: onnx.NodeProto, weight: onnx.TensorProto) -> list[onnx.TensorProto]:
    """Turn the node into a MatMulNBits, and return the tensors that it now reads."""
    rows, columns = weight.dims
    blocks = numpy_helper.to_array(weight).T.reshape(columns, -1, _BLOCK)
    scales = np.maximum(np.abs(blocks).max(axis=2), 1e-8) / 127
    packed = (np.round(blocks / scales[..., None]) + 128).astype(np.uint8)
    inputs = [node.input[0], f"{node.output[0]}.int8", f"{node.output[0]}.scales"]
    shape = {"K": rows, "N": columns, "bits": 8, "block_size": _BLOCK}
    node.CopyFrom(
        helper.make_node(
            "MatMulNBits",
            inputs,
            list(node.output),
            domain="com.microsoft",
            accuracy_level=_INT8_ACTIVATIONS,
            **shape,
        )
    )
    return [
        numpy_helper.from_array(packed, inputs[1]),
        numpy_helper.from_array(scales.astype(np.float32), inputs[2]),
    ]
