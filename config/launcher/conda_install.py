"""Install an environment.yml into a prefix. Runs in the installer's environment, with py-rattler.

Usage: conda_install.py RECIPE PREFIX PACKAGE_CACHE
"""

import asyncio
import os
import re
import sys
from pathlib import Path

import rattler


async def install(recipe: Path, prefix: Path, packages: Path) -> None:
    specs = re.findall(r"^\s+- (\S+)", recipe.read_text().split("dependencies:")[1], re.MULTILINE)
    records = await rattler.solve(
        ["conda-forge"],
        specs,
        gateway=rattler.Gateway(cache_dir=packages / "index"),
        virtual_packages=rattler.VirtualPackage.detect(),
    )
    print(f"    {len(records)} packages", flush=True)
    await rattler.install(records, prefix, cache_dir=packages, show_progress=True)


if __name__ == "__main__":
    try:
        asyncio.run(install(*map(Path, sys.argv[1:])))
    except Exception as error:
        sys.exit(f"    {error}")
    sys.stdout.flush()
    # rattler's threads can crash the interpreter's own shutdown after a finished install.
    os._exit(0)
