"""Run a prepared model on one input.

One input at a time is as fast as a batch on a CPU, needs no padding, and keeps a quantised
model's result independent of whatever else was asked at the same moment.
"""

import json
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from apps.language.inference.catalogue import LocalModel

# Enough for any model's token limit; spares the tokeniser a whole pasted book.
_LONGEST_TEXT = 4000


class OnnxModel:
    def __init__(self, model: LocalModel) -> None:
        self.name = model.source
        self.facts: dict[str, Any] = json.loads((model.folder / "facts.json").read_text())
        self._tokenizer = Tokenizer.from_file(str(model.folder / "tokenizer.json"))
        self._tokenizer.no_padding()
        self._tokenizer.enable_truncation(self.facts["longest"])
        options = onnxruntime.SessionOptions()
        options.intra_op_num_threads = 1
        options.log_severity_level = 3
        self._session = onnxruntime.InferenceSession(
            model.folder / "model.onnx", options, providers=["CPUExecutionProvider"]
        )
        self._inputs = [item.name for item in self._session.get_inputs()]

    def run(self, text: str, pair: str | None = None) -> NDArray[np.float32]:
        encoding = self._tokenizer.encode(text[:_LONGEST_TEXT], pair and pair[:_LONGEST_TEXT])
        given = {"input_ids": encoding.ids, "token_type_ids": encoding.type_ids}
        inputs = {name: np.array([given[name]], dtype=np.int64) for name in self._inputs}
        return np.asarray(self._session.run(None, inputs)[0][0], dtype=np.float32)
