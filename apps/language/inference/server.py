"""The one process on a machine that holds the local models and Kiwi.

A request is split into single inputs on one priority queue, so a question overtakes an upload
after at most one input's time.
"""

import itertools
import json
import os
import queue
import socketserver
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any

import numpy as np

from apps.language.analyser import Analyser
from apps.language.inference.catalogue import LocalModel, ModelRole
from apps.language.inference.models import OnnxModel

Operation = Callable[[Any], Any]
_MOST_THREADS = 8


def load_operations() -> dict[str, Operation]:
    models = {role: OnnxModel(LocalModel.chosen(role, os.environ)) for role in ModelRole}
    embedder, analyser = models[ModelRole.EMBEDDING], Analyser()

    def embed(item: list[str]) -> list[float]:
        purpose, text = item
        vector = embedder.run((embedder.facts["prompts"].get(purpose) or "") + text)
        return list((vector / (np.linalg.norm(vector) or 1)).astype(float).round(5))

    def entail(pair: list[str]) -> list[float]:
        model = models[ModelRole.ENTAILMENT]
        logits = model.run(*pair)
        odds = np.exp(logits - logits.max())
        labels = [label.lower() for label in model.facts["labels"]]
        named = dict(zip(labels, (odds / odds.sum()).tolist(), strict=True))
        return [named["entailment"], named.get("contradiction", 0.0)]

    return {
        "model": lambda role: models[role].name,
        "terms": analyser.terms,
        "morphemes": lambda text: [
            (t.form, t.tag, t.start, t.end) for t in analyser.morphemes(text)
        ],
        "embed": embed,
        "entail": entail,
        "rerank": lambda pair: float(models[ModelRole.RERANKING].run(*pair)[-1]),
    }


class Scheduler:
    def __init__(self, threads: int) -> None:
        self._waiting: queue.PriorityQueue[tuple[int, int, Operation, Any, Future[Any]]] = (
            queue.PriorityQueue()
        )
        self._arrivals = itertools.count()
        for _ in range(threads):
            threading.Thread(target=self._work, daemon=True).start()

    def map(self, operation: Operation, items: list[Any], priority: int) -> list[Any]:
        futures: list[Future[Any]] = [Future() for _ in items]
        for item, future in zip(items, futures, strict=True):
            self._waiting.put((priority, next(self._arrivals), operation, item, future))
        return [future.result() for future in futures]

    def _work(self) -> None:
        while True:
            *_, operation, item, future = self._waiting.get()
            try:
                future.set_result(operation(item))
            except Exception as error:
                future.set_exception(error)


class Server(socketserver.ThreadingUnixStreamServer):
    daemon_threads = True
    request_queue_size = 256

    def __init__(self, path: Path) -> None:
        # Listen first: a request that comes during the start waits instead of failing.
        path.unlink(missing_ok=True)
        super().__init__(str(path), _Handler)
        self.operations = load_operations()
        cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count()
        self.scheduler = Scheduler(min(cores or 1, _MOST_THREADS))

    def answer(self, operation: str, items: list[Any], priority: int) -> list[Any]:
        if operation == "model":
            return [self.operations[operation](item) for item in items]
        return self.scheduler.map(self.operations[operation], items, priority)


class _Handler(socketserver.StreamRequestHandler):
    server: Server

    def handle(self) -> None:
        request = json.loads(self.rfile.readline())
        try:
            reply: dict[str, Any] = {"results": self.server.answer(**request)}
        except Exception as error:
            reply = {"error": type(error).__name__}
        self.wfile.write(json.dumps(reply).encode() + b"\n")


if __name__ == "__main__":
    Server(Path(os.environ["GYOJEONG_INFERENCE_SOCKET"])).serve_forever()
