"""Compile the translation files, one for each area of the product, into Django's catalogue."""

import polib

from config.launcher.bootstrap import ROOT
from config.launcher.home import Home


def compile_catalogues(home: Home) -> None:
    for language in (ROOT / "locale").iterdir():
        catalogue = polib.POFile()
        catalogue.metadata = {"Content-Type": "text/plain; charset=UTF-8"}
        entries = {
            entry.msgid_with_context: entry
            for source in sorted(language.glob("*.po"))
            for entry in polib.pofile(str(source), encoding="utf-8")
        }
        catalogue.extend(entries.values())
        folder = home.folder(f"locale/{language.name}/LC_MESSAGES")
        catalogue.save_as_mofile(str(folder / "django.mo"))
