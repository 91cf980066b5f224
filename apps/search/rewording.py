"""The question as the reranker should read it. That model knows neither slang nor legal words."""

import re
from dataclasses import dataclass

from apps.language.asking import is_framing
from apps.language.hangul import fitting
from apps.language.terms import is_word, squeezed
from apps.search.expansion import Expansion, Rewording
from apps.search.query import Query, asked_in

_MOST_TOLD = 4
_END_OF_WORD = re.compile(r"[\s,.?!]|$")


@dataclass(frozen=True)
class Rewriter:
    query: Query
    expansion: Expansion
    context: str = ""
    """The leading candidates, squeezed."""

    def beside(self, passage: str = "") -> str:
        """Each everyday word as this passage has it, or else as the leading candidates do.

        Of a story, which misleads that model, only the words that the passage has are kept.
        """
        text, own = self.query.text, squeezed(passage)
        edits = [(span.start, span, None) for span in self.query.story] + [
            (self._place(each)[0], None, each)
            for each in self.expansion.rewordings
            if not self.query.is_told(each.phrase.first)
        ]
        for _, told, rewording in sorted(edits, key=lambda edit: -edit[0]):
            if told:
                text = text[: told.start] + text[told.end :]
            elif rewording and (official := self._official(rewording, own)):
                text = self._put(text, rewording, official)
        text = asked_in(text)
        kept = [
            word for word in self._told(own or self.context) if squeezed(word) not in squeezed(text)
        ]
        return " ".join([*kept[-_MOST_TOLD:], text])

    def _told(self, passage: str) -> list[str]:
        """The story's nouns that the passage has, in its wording."""
        words = {
            place: [one.form]
            for place, one in enumerate(self.query.morphemes)
            if one.form in self.query.told
            and len(one.form) > 1
            and is_word(one.form)
            and one.form not in self.query.slight
        }
        for each in self.expansion.rewordings:
            if self.query.is_told(each.phrase.first):
                words.setdefault(each.phrase.first, []).extend(one.text for one in each.official)
        used = (
            next((word for word in words[place] if squeezed(word) in passage), "")
            for place in sorted(words)
        )
        return list(dict.fromkeys(filter(None, used)))

    def _official(self, rewording: Rewording, passage: str) -> str | None:
        start, end, is_noun = self._place(rewording)
        written = squeezed(self.query.text[start:end])
        if is_framing(written):
            return None
        # A verb has many senses, and a wrong one misleads, so only the passage itself may choose.
        for source in (passage, self.context) if is_noun or not passage else (passage,):
            if is_noun and len(written) > 1 and written in source:
                return None
            if used := [each.text for each in rewording.official if squeezed(each.text) in source]:
                rest = squeezed(self.query.ask).replace(written, " ")
                return None if any(squeezed(each) in rest for each in used) else used[0]
        return None

    def _place(self, rewording: Rewording) -> tuple[int, int, bool]:
        morphemes, phrase = self.query.morphemes, rewording.phrase
        first, last = morphemes[phrase.first], morphemes[phrase.last]
        return first.start, last.end, last.tag.startswith(("N", "XSN"))

    def _put(self, text: str, rewording: Rewording, official: str) -> str:
        """A noun is replaced. Any other word keeps its ending, with the official one after it."""
        start, end, is_noun = self._place(rewording)
        last = rewording.phrase.last
        if not is_noun:
            found = _END_OF_WORD.search(text, self.query.morphemes[last].start)
            end = found.start() if found else end
            return f"{text[:end]}({official}){text[end:]}"
        for following in self.query.morphemes[last + 1 : last + 2]:
            if following.tag.startswith("J") and text.startswith(following.form, end):
                official, end = official + fitting(official, following.form), following.end
        return text[:start] + official + text[end:]
