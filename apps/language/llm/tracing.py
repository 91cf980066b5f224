"""Keep LangChain and LangGraph from reporting to LangSmith, whatever the environment says."""

import os

import langsmith


def forbid_tracing() -> None:
    """Call it before running a graph, too: a trace would hold the whole question."""
    for name in [name for name in os.environ if name.startswith(("LANGSMITH_", "LANGCHAIN_"))]:
        os.environ.pop(name, None)
    langsmith.configure(enabled=False)
