"""Which declarations of a page's own style sheets reach which elements."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence
from typing import Any

import cssselect2
import tinycss2

from apps.files.markup import Element

Style = dict[str, str]


def cascade(
    root: Element, sheets: Sequence[str], properties: Collection[str]
) -> Iterator[tuple[Element, Style]]:
    """Each element that has a value for any of `properties`, with the values that win."""
    matcher = cssselect2.Matcher()
    has_rules = False
    names = {*" ".join(root.xpath("//@*[name() = 'class' or name() = 'id']")).split(), None}
    for rule in (rule for sheet in sheets for rule in _rules(tinycss2.parse_stylesheet(sheet))):
        if declared := _declared(rule.content, properties):
            try:
                selectors = cssselect2.compile_selector_list(rule.prelude)
            except cssselect2.SelectorError:
                continue  # A browser skips a rule that it does not understand, too.
            for selector in selectors:
                # A site's sheet is mostly about its other pages.
                if selector.class_name in names and selector.id in names:
                    matcher.add_selector(selector, declared)
                    has_rules = True
    found: dict[Element, list[dict[bool, Style]]] = defaultdict(list)
    if has_rules:
        for wrapper in cssselect2.ElementWrapper.from_html_root(root).iter_subtree():
            for _specificity, _order, pseudo, declared in matcher.match(wrapper):
                if not pseudo:
                    found[wrapper.etree_element].append(declared)
    inline: dict[str, dict[bool, Style]] = {}
    for element in root.xpath("//*[@style]"):
        if (text := element.get("style")) not in inline:
            inline[text] = _declared(text, properties)
        if inline[text]:
            found[element].append(inline[text])
    for element, weakest_first in found.items():
        style: Style = {}
        for is_important in (False, True):
            for declared in weakest_first:
                style |= declared.get(is_important, {})
        yield element, style


def _rules(nodes: list[Any]) -> Iterator[Any]:
    """Those for any screen. What a page hides on a phone or on paper is still there to be read."""
    for node in nodes:
        if node.type == "qualified-rule":
            yield node
        elif (
            node.type == "at-rule"
            and node.lower_at_keyword == "media"
            and tinycss2.serialize(node.prelude).strip().lower() in ("all", "screen")
        ):
            yield from _rules(tinycss2.parse_rule_list(node.content or []))


def _declared(source: Any, properties: Collection[str]) -> dict[bool, Style]:
    """By whether they are marked !important."""
    found: dict[bool, Style] = {}
    for each in tinycss2.parse_blocks_contents(source, skip_comments=True):
        if each.type == "declaration" and each.lower_name in properties:
            value = tinycss2.serialize(each.value).strip().lower()
            found.setdefault(each.important, {})[each.lower_name] = value
    return found
