"""Whether an answer is one to this question, right or wrong.

Ragas has an LLM guess the question from the answer. No local model writes, so the reranker judges
the pair instead. It tells a question's own answer from another's far better than the embedder's cosine.
"""

from apps.answers.resolve.findings import logistic
from apps.language.inference.client import inference
from apps.search.query import Filters, understand
from apps.search.retrieval import candidates
from apps.tenants.actors import Actor

# A logistic fit, with equal weight on each side, of the demo questions' own answers against the
# answers to other demo questions. It belongs to the default reranker.
_SLOPE, _INTERCEPT = 1.5, 0.8
# About what the reranker can read beside a question. An answer that comes later is not the lead.
_LONGEST_READ = 600
# Rewording takes its words from the best few passages.
_PASSAGES = 10


def in_library_words(reader: Actor, question: str, answer: str = "") -> str:
    """The reranker does not know that 학폭 is 학교폭력, and would mark a right answer down."""
    return candidates(reader, understand(question), _PASSAGES, Filters()).question(answer)


def relevancy(question: str, answer: str, heading: str = "") -> float:
    """`heading` is that of its first source, which is shown with it and often names its subject."""
    shown = f"{heading}: {answer}" if heading else answer
    [logit] = inference().rerank(question, [shown[:_LONGEST_READ]])
    return logistic(_SLOPE * logit + _INTERCEPT)
