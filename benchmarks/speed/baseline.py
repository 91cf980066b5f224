"""LangChain's BM25 and vector ensemble with the same models in fp32, called in this process.

It reads lines of JSON and replies to each: first the libraries' texts, then a library's number and a question.
"""

import json
import os
import re
import sys
from collections.abc import Callable, Sequence

from huggingface_hub import snapshot_download
from kiwipiepy import Kiwi
from langchain_classic.retrievers import EnsembleRetriever
from langchain_community.retrievers import BM25Retriever
from langchain_core.embeddings import Embeddings
from langchain_core.vectorstores import InMemoryVectorStore
from langchain_text_splitters import RecursiveCharacterTextSplitter
from sentence_transformers import CrossEncoder, SentenceTransformer

from apps.language.inference.catalogue import LocalModel, ModelRole
from apps.language.llm.tracing import forbid_tracing
from benchmarks.school import Json

# The usual recipe: pieces of a fixed size, the first 20 reranked, and a floor on the best logit.
_PIECE, _RERANKED, _DECLINES_BELOW = 380, 20, -1.0


def _folder(role: ModelRole) -> str:
    model = LocalModel.chosen(role, os.environ)
    wanted = ["*.json", "*.safetensors", "*.model"]
    return snapshot_download(
        model.source, revision=model.revision, cache_dir=model.cache, allow_patterns=wanted
    )


class _Embedder(Embeddings):
    def __init__(self) -> None:
        self._model = SentenceTransformer(_folder(ModelRole.EMBEDDING), device="cpu")

    def embed_documents(self, texts: list[str]) -> list[list[float]]:
        return list(self._model.encode(texts).tolist())

    def embed_query(self, text: str) -> list[float]:
        return self.embed_documents([text])[0]


def _answerer(
    texts: Sequence[str], kiwi: Kiwi, embedder: _Embedder, reranker: CrossEncoder
) -> Callable[[str], Json]:
    splitter = RecursiveCharacterTextSplitter(chunk_size=_PIECE, chunk_overlap=0)
    pieces = [
        piece
        for text in texts
        for article in re.split(r"\n(?=#)", text)
        for piece in splitter.split_text(article)
    ]

    def morphemes(text: str) -> list[str]:
        return [token.form for token in kiwi.tokenize(text) if token.tag[0] in "NVS"]

    keywords = BM25Retriever.from_texts(pieces, preprocess_func=morphemes, k=_RERANKED)
    vectors = InMemoryVectorStore.from_texts(pieces, embedder)
    legs = [keywords, vectors.as_retriever(search_kwargs={"k": _RERANKED})]
    ensemble = EnsembleRetriever(retrievers=[*legs], weights=[0.5, 0.5])

    def answer(question: str) -> Json:
        found = [each.page_content for each in ensemble.invoke(question)[:_RERANKED]]
        pairs = [(question, piece) for piece in found]
        logit, best = max(
            zip(reranker.predict(pairs, activation_fn=lambda x: x), found, strict=True)
        )
        status = "answered" if logit >= _DECLINES_BELOW else "not_found"
        return {"status": status, "text": best, "citations": [{"source": "", "quote": best}]}

    return answer


def main() -> None:
    forbid_tracing()
    models = Kiwi(), _Embedder(), CrossEncoder(_folder(ModelRole.RERANKING), device="cpu")
    answerers = [_answerer(texts, *models) for texts in json.loads(sys.stdin.readline())]
    print(len(answerers), flush=True)
    for number, question in map(json.loads, sys.stdin):
        print(json.dumps(answerers[number](question)), flush=True)


if __name__ == "__main__":
    main()
