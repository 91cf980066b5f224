"""Find the interface's messages. `./run exec python -m tests.support.messages` lists the untranslated."""

import ast
import re

import polib
from django.utils.translation.template import templatize

from config.launcher.bootstrap import ROOT

_MARKERS = {"_", "gettext", "gettext_lazy", "gettext_noop"}
_IN_TEMPLATE = re.compile(r"""(?:gettext|_)\((u?'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*")\)""")


def used():
    """Each message, and a file that uses it."""
    found = {}
    for path in sorted([*ROOT.glob("apps/**/*.py"), *ROOT.glob("config/**/*.py")]):
        for node in ast.walk(ast.parse(path.read_text())):
            match node:
                case ast.Call(ast.Name(name), [ast.Constant(str(text))]) if name in _MARKERS:
                    found[text] = path.relative_to(ROOT)
    for path in sorted(ROOT.glob("templates/**/*.*")):
        for literal in _IN_TEMPLATE.findall(templatize(path.read_text())):
            found[ast.literal_eval(literal)] = path.relative_to(ROOT)
    return found


def translated():
    return {
        entry.msgid: entry.msgstr
        for path in sorted(ROOT.glob("locale/en/*.po"))
        for entry in polib.pofile(str(path), encoding="utf-8")
        if entry.msgstr
    }


if __name__ == "__main__":
    known = translated()
    for message, path in used().items():
        if message not in known:
            print(f"# {path}\n{polib.POEntry(msgid=message).__unicode__(0)}")
