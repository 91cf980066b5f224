"""The real inference process, except that a model runs each input only once.

A result depends on the input alone, and hundreds of tests read the same few rules.
"""

import functools
import hashlib
import inspect
import json
import os
import sqlite3
import threading
from pathlib import Path

import numpy as np
import onnxruntime

from apps.language.inference.models import OnnxModel
from apps.language.inference.server import Server

_RUNNER = (onnxruntime.__version__, inspect.getsource(inspect.getmodule(OnnxModel)))


class RememberingModel(OnnxModel):
    def __init__(self, model):
        self.name, self.facts = model.source, json.loads((model.folder / "facts.json").read_text())
        self._load, self._loading = functools.cache(lambda: OnnxModel(model)), threading.Lock()
        made = (model.folder / "model.onnx").stat().st_mtime
        name = f"{model.folder.name}-{_digest(made, _RUNNER)[:10]}.sqlite"
        folder = Path(os.environ["GYOJEONG_TEST_KEPT"])
        self._results = sqlite3.connect(
            folder / name, timeout=60, autocommit=True, check_same_thread=False
        )
        self._using_results = threading.Lock()
        self._sql("PRAGMA synchronous = OFF")
        self._sql("CREATE TABLE IF NOT EXISTS result (input TEXT PRIMARY KEY, output BLOB)")

    def _sql(self, statement, *values):
        with self._using_results:
            return self._results.execute(statement, values).fetchone()

    def run(self, text, pair=None):
        key = _digest(text, pair)
        if found := self._sql("SELECT output FROM result WHERE input = ?", key):
            return np.frombuffer(found[0], dtype=np.float32)
        with self._loading:
            model = self._load()
        output = model.run(text, pair)
        self._sql("INSERT OR IGNORE INTO result VALUES (?, ?)", key, output.tobytes())
        return output


def _digest(*parts):
    return hashlib.sha256(json.dumps(parts).encode()).hexdigest()


if __name__ == "__main__":
    Server(Path(os.environ["GYOJEONG_INFERENCE_SOCKET"]), RememberingModel).serve_forever()
