"""Prompts as versioned files, and the one way that text gets into them.

A file is named `NAME.vN.md`. Above the line `=== user ===` stands the system prompt, which never
varies, so that the provider can cache it. Below it stands the user's turn, with `$name` wherever a
value goes. A value is data: it is inserted once, and cannot open or close a delimiter.
"""

import functools
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from string import Template

from apps.language.llm.messages import Image, Request
from apps.language.text import normalize

_USER_TURN = "\n=== user ===\n"
_BRACKETS = str.maketrans("〔〕【】〖〗⟦⟧", "[][][][]")
# Any [WORD START] or [WORD END], however it is spaced or cased, and chat templates' own tokens.
_DELIMITER = re.compile(
    r"\[[^\[\]]{0,40}?(?<![a-z])(?:start|end)(?![a-z])[^\[\]]{0,20}\]"
    r"|\[\W{0,9}context[^\[\]]{0,20}\]|context[\s_-]*(?:start|end)\b|<\|[^<>|]{1,40}\|>",
    re.IGNORECASE,
)


class Trusted(str):
    """Text that our own code put together, with `as_data` already applied to its parts."""


def as_data(text: str) -> str:
    """The text with everything that looks like a delimiter reduced to harmless words."""
    text = normalize(text)
    parts, position = [], 0
    for match in _DELIMITER.finditer(_folded(text)):
        words = re.findall(r"context|[^\W_]+", match[0].lower())
        parts += [text[position : match.start()], f"({'·'.join(words)})"]
        position = match.end()
    return "".join([*parts, text[position:]])


def _folded(text: str) -> str:
    """Look-alike characters as their plain forms, one for one so that offsets hold."""
    plain = (unicodedata.normalize("NFKC", character)[:1] for character in text)
    return "".join(plain).translate(_BRACKETS)


def fenced(text: str, name: str = "CONTEXT") -> Trusted:
    inside = text if isinstance(text, Trusted) else as_data(text)
    return Trusted(f"[{name} START]\n{inside}\n[{name} END]")


@dataclass(frozen=True)
class Prompt:
    version: str
    """Such as `draft.v1`. Store it with whatever the prompt produced."""
    system: str
    user: str

    def fill(self, *images: Image, **values: object) -> Request:
        safe = {
            name: value if isinstance(value, Trusted) else as_data(str(value))
            for name, value in values.items()
        }
        return Request(self.version, self.system, Template(self.user).substitute(safe), images)


@functools.cache
def load_prompt(beside: str, version: str) -> Prompt:
    """`load_prompt(__file__, "draft.v1")` reads `prompts/draft.v1.md` beside that module."""
    text = (Path(beside).parent / "prompts" / f"{version}.md").read_text(encoding="utf-8")
    system, user = text.split(_USER_TURN)
    return Prompt(version, system.strip(), user.strip())
