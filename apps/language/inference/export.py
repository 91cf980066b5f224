"""Convert one model to ONNX. Only this step needs PyTorch. Usage: export.py ROLE DOWNLOADS"""

import json
import logging
import os
import shutil
import sys
import warnings
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import torch
from onnxruntime.quantization import QuantType, quantize_dynamic
from sentence_transformers import SentenceTransformer
from transformers import AutoModelForSequenceClassification, AutoTokenizer

from apps.language.inference.catalogue import LocalModel, ModelRole
from apps.language.inference.deberta import make_lean
from apps.language.inference.quantising import quantise_around_outliers
from apps.language.inference.word_tables import PREFIX

_LONGEST_INPUT = 512
# A rule, a menu, a table's row and some English, to show which channels run large.
_SAMPLE_PAIRS = (
    (
        "휴학은 학기 시작 30일 전까지 신청하여야 한다. 다만, 질병으로 인한 경우에는 그러하지 아니하다.",
        "휴학은 언제든지 신청할 수 있습니다.",
    ),
    ("3월 4일(화) 점심: 현미밥, 된장국, 제육볶음, 배추김치", "화요일 점심에는 된장국이 나와요."),
    ("과정: 중2 수학 | 수강료: 325,000원 | 횟수: 주 3회", "중2 수학 수강료는 280,000원입니다."),
    (
        "The library closes at 5 p.m. on weekdays, and stays shut on public holidays.",
        "Students may borrow three books for a week.",
    ),
)


class _Embedder(torch.nn.Module):
    """The whole sentence-transformers pipeline, so that each model keeps its own pooling."""

    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Any, token_type_ids: Any) -> Any:
        features = {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)}
        return self.model(features)["sentence_embedding"]


class _Classifier(torch.nn.Module):
    def __init__(self, model: Any) -> None:
        super().__init__()
        self.model = model

    def forward(self, input_ids: Any, token_type_ids: Any) -> Any:
        inputs = {"input_ids": input_ids, "attention_mask": torch.ones_like(input_ids)}
        if getattr(self.model.config, "type_vocab_size", 0) > 1:
            inputs["token_type_ids"] = token_type_ids
        return self.model(**inputs)[0]


class _CompactTable(torch.nn.Module):
    """A table of word vectors in int8, with a scale for each row. It is most of a multilingual model."""

    def __init__(self, weight: Any) -> None:
        super().__init__()
        scales = weight.abs().amax(dim=1, keepdim=True).clamp(min=1e-8) / 127
        self.register_buffer("scales", scales)
        self.register_buffer("rows", (weight / scales).round().to(torch.int8))

    def forward(self, input_ids: Any) -> Any:
        return self.rows[input_ids].float() * self.scales[input_ids]


def _load(model: LocalModel, downloads: Path) -> tuple[Any, Any, dict[str, Any]]:
    source, cache = model.source, str(downloads)
    # Safetensors only: the other weight formats can run code as they load.
    options = {"attn_implementation": "eager", "dtype": torch.float32, "use_safetensors": True}
    if model.role is ModelRole.EMBEDDING:
        embedder = SentenceTransformer(
            source, device="cpu", cache_folder=cache, revision=model.revision, model_kwargs=options
        )
        longest = min(embedder.max_seq_length, _LONGEST_INPUT)
        return (
            _Embedder(embedder),
            embedder.tokenizer,
            {"longest": longest, "prompts": embedder.prompts},
        )
    classifier = AutoModelForSequenceClassification.from_pretrained(
        source, cache_dir=cache, revision=model.revision, **options
    )
    facts = {"longest": _LONGEST_INPUT, "labels": list(classifier.config.id2label.values())}
    if model.role is ModelRole.ENTAILMENT:
        if "entailment" not in map(str.lower, classifier.config.id2label.values()):
            raise ValueError("An entailment model needs a label named entailment")
        classifier.set_input_embeddings(
            _CompactTable(classifier.get_input_embeddings().weight.data)
        )
        make_lean(classifier)
    tokenizer = AutoTokenizer.from_pretrained(source, cache_dir=cache, revision=model.revision)
    return _Classifier(classifier), tokenizer, facts


def _move_word_tables_out(path: Path) -> None:
    """Each table that the ids index becomes a file, and its rows an input."""
    model = onnx.load(path)
    graph = model.graph
    stored = {tensor.name: tensor for tensor in graph.initializer}
    lookups = [
        node
        for node in graph.node
        if node.op_type == "Gather" and node.input[0] in stored and node.input[1] == "input_ids"
    ]
    for number, node in enumerate(lookups):
        name, table = f"{PREFIX}{number}", stored[node.input[0]]
        np.save(path.with_name(name), onnx.numpy_helper.to_array(table))
        shape = [1, "tokens", *table.dims[1:]]
        graph.input.append(onnx.helper.make_tensor_value_info(name, table.data_type, shape))
        graph.initializer.remove(table)
        node.CopyFrom(onnx.helper.make_node("Identity", [name], list(node.output)))
    onnx.save(model, path)


def export(model: LocalModel, downloads: Path) -> None:
    module, tokenizer, facts = _load(model, downloads)
    draft = model.folder.with_name(f"{model.folder.name}.draft")
    shutil.rmtree(draft, ignore_errors=True)
    (draft / "full").mkdir(parents=True)
    full = draft / "full" / "model.onnx"
    sample = tokenizer("휴학은 학기 시작 전에 신청한다.", return_tensors="pt")["input_ids"]
    names = ["input_ids", "token_type_ids"]
    torch.onnx.export(
        module.eval(),
        (sample, torch.zeros_like(sample)),
        str(full),
        input_names=names,
        dynamic_axes={name: {1: "tokens"} for name in names},
        opset_version=17,
        dynamo=False,
    )
    if model.role is ModelRole.ENTAILMENT:
        options = {"return_tensors": "np", "return_token_type_ids": True}
        samples = [dict(tokenizer(*pair, **options)) for pair in _SAMPLE_PAIRS]
        quantise_around_outliers(full, draft / "model.onnx", samples)
    else:
        quantize_dynamic(
            full,
            draft / "model.onnx",
            weight_type=QuantType.QInt8,
            per_channel=True,
            reduce_range=True,
        )
    shutil.rmtree(full.parent)
    _move_word_tables_out(draft / "model.onnx")
    tokenizer.backend_tokenizer.save(str(draft / "tokenizer.json"))
    (draft / "facts.json").write_text(json.dumps(facts))
    draft.rename(model.folder)


if __name__ == "__main__":
    warnings.simplefilter("ignore")
    logging.disable(logging.WARNING)
    try:
        export(LocalModel.chosen(ModelRole(sys.argv[1]), os.environ), Path(sys.argv[2]))
    except Exception as error:
        sys.exit(f"    {type(error).__name__}: {error}")
