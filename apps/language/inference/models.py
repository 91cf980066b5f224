"""Run a prepared model on one input.

One input at a time is as fast as a batch on a CPU, needs no padding, and keeps a quantised
model's result independent of whatever else was asked at the same moment.
"""

import json
from collections.abc import Mapping
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray

from apps.language.inference.catalogue import LocalModel, ModelRole
from apps.language.inference.tokenizing import load_tokenizer
from apps.language.inference.word_tables import PREFIX, WordTable

# Enough for any model's token limit; spares the tokeniser a whole pasted book.
_LONGEST_TEXT = 4000


def prompted(facts: Mapping[str, Any], purpose: str, text: str) -> str:
    """Some embedders were trained with a prefix for queries, and another for documents."""
    return f"{facts['prompts'].get(purpose) or ''}{text}"


class OnnxModel:
    def __init__(self, model: LocalModel) -> None:
        self.name = model.source
        self.facts: dict[str, Any] = json.loads((model.folder / "facts.json").read_text())
        self._tokenizer = load_tokenizer(model.folder / "tokenizer.json", self.facts["longest"])
        options = onnxruntime.SessionOptions()
        # The others are given many inputs at once, but a claim is often one long pair.
        options.intra_op_num_threads = 2 if model.role is ModelRole.ENTAILMENT else 1
        # A second thread that spun while it waited would take a core from other work.
        options.add_session_config_entry("session.intra_op.allow_spinning", "0")
        options.log_severity_level = 3
        # An arena would keep for ever what the longest inputs took.
        options.enable_cpu_mem_arena = False
        self._session = onnxruntime.InferenceSession(
            model.folder / "model.onnx",
            options,
            providers=["CPUExecutionProvider"],
            # On a CPU this fused operator is several times slower than its parts.
            disabled_optimizers=["SkipLayerNormFusion"],
        )
        self._inputs = [item.name for item in self._session.get_inputs()]
        self._tables = {
            name: WordTable(model.folder / f"{name}.npy")
            for name in self._inputs
            if name.startswith(PREFIX)
        }

    def run(self, text: str, pair: str | None = None) -> NDArray[np.float32]:
        encoding = self._tokenizer.encode(text[:_LONGEST_TEXT], pair and pair[:_LONGEST_TEXT])
        given = {
            "input_ids": np.array([encoding.ids], dtype=np.int64),
            "token_type_ids": np.array([encoding.type_ids], dtype=np.int64),
            **{name: table.rows(encoding.ids) for name, table in self._tables.items()},
        }
        inputs = {name: given[name] for name in self._inputs}
        return np.asarray(self._session.run(None, inputs)[0][0], dtype=np.float32)
