"""Build the private runtime, then hand over to the `gyojeong` command inside it.

This runs on the machine's own Python, so it uses the standard library alone. Each step leaves a
stamp when it ends: an interrupted set-up resumes, and a finished one touches no network.
"""

import contextlib
import fcntl
import hashlib
import os
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
# An installed wheel holds the same tree as a checkout, without the development files.
IS_CHECKOUT = (ROOT / "run").exists()
COMMAND = "./run" if IS_CHECKOUT else "gyojeong"
RATTLER = "py-rattler==0.30.0"
NETWORK_ADVICE = (
    "Check the network connection (set HTTPS_PROXY behind a proxy) and that the disk has 8 GB "
    "free, then run the same command again. It resumes where it stopped."
)
_PIP_INSTALL = ("-m", "pip", "install", "-q", "--no-warn-script-location")
_ALONE = ("--no-deps", "--ignore-installed")

# Debian and its kin, Red Hat and its kin, SUSE, Alpine.
_CERTIFICATE_STORES = (
    "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt",
    "/etc/ssl/ca-bundle.pem",
    "/etc/ssl/cert.pem",
)


def cache_folder() -> Path:
    """Where programs and models live. Root's is outside /root, so PostgreSQL's account reaches it."""
    if chosen := os.environ.get("GYOJEONG_CACHE"):
        return Path(chosen).expanduser().resolve()
    if os.geteuid() == 0:
        return Path("/var/cache/gyojeong")
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "gyojeong"


def _digest(*texts: str) -> str:
    lines = [line for text in texts for line in text.splitlines() if not line.startswith("#")]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:12]


def _run(title: str, command: Sequence[str | Path]) -> None:
    print(f"==> {title}", file=sys.stderr, flush=True)
    if subprocess.run(command, stdout=sys.stderr, env=_isolated(), check=False).returncode:
        sys.exit(f"\nSet-up stopped at: {title}.\n{NETWORK_ADVICE}")


def _isolated() -> dict[str, str]:
    foreign = {"PYTHONHOME", "PYTHONPATH", "VIRTUAL_ENV", "PIP_USER", "PIP_REQUIRE_VIRTUALENV"}
    # Each process that starts would otherwise compile all that it imports.
    foreign.add("PYTHONDONTWRITEBYTECODE")
    kept = {name: value for name, value in os.environ.items() if name not in foreign}
    return (
        _machines_certificates()
        | kept
        | {"PYTHONNOUSERSITE": "1", "PIP_ROOT_USER_ACTION": "ignore"}
    )


def _machines_certificates() -> dict[str, str]:
    """The runtime has a store of its own, as do requests and botocore. None holds a school's own CA."""
    store = next(filter(os.path.exists, _CERTIFICATE_STORES), None)
    return {"SSL_CERT_FILE": store, "REQUESTS_CA_BUNDLE": store} if store else {}


@contextlib.contextmanager
def _turn(lock: Path) -> Iterator[None]:
    previous_mask = os.umask(0o022)
    try:
        lock.parent.mkdir(parents=True, exist_ok=True)
        with lock.open("w") as file:
            fcntl.flock(file, fcntl.LOCK_EX)
            yield
    finally:
        os.umask(previous_mask)


def _installer_python() -> Path:
    """A tiny virtual environment that holds py-rattler."""
    folder = cache_folder() / "installer"
    python = folder / "bin" / "python"
    stamp = folder / f".{_digest(RATTLER)}"
    if stamp.exists() and python.exists():
        return python
    with _turn(cache_folder() / "setup.lock"):
        if not (stamp.exists() and python.exists()):
            shutil.rmtree(folder, ignore_errors=True)
            if subprocess.run([sys.executable, "-m", "venv", folder], check=False).returncode:
                sys.exit(
                    "This Python cannot make a virtual environment. Install python3-venv and retry."
                )
            _run("Fetching the installer", [python, *_PIP_INSTALL, "--no-cache-dir", RATTLER])
            stamp.touch()
    return python


def _step(title: str, stamp: Path, command: Callable[[Path], Sequence[str | Path]]) -> None:
    """Install into the stamp's folder. `command` is told where to keep its downloads until it ends."""
    if stamp.exists():
        return
    downloads = Path(f"{stamp.parent}.downloads")
    with _turn(Path(f"{stamp.parent}.lock")):
        if not stamp.exists():
            _run(title, command(downloads))
            shutil.rmtree(downloads, ignore_errors=True)
            stamp.touch()


def programs_prefix(name: str, recipe: Path) -> Path:
    return cache_folder() / f"{name}-{_digest(recipe.read_text())}"


def install_programs(name: str, recipe: Path, title: str) -> Path:
    """Install a conda-forge recipe unless it is there already, and return its prefix."""
    prefix, script = programs_prefix(name, recipe), Path(__file__).with_name("conda_install.py")
    _step(
        title,
        prefix / ".programs",
        lambda downloads: [_installer_python(), "-I", script, recipe, prefix, downloads],
    )
    return prefix


def install_packages(prefix: Path, requirements: Path, pins: Path | None = None) -> None:
    """`pins` has the versions of what these need in their turn. Without it, that is left out."""
    recipes = [requirements, pins] if pins else [requirements]
    options: list[str | Path] = ["-r", requirements, *(["-c", pins] if pins else _ALONE)]
    python = prefix / "bin" / "python"
    _step(
        f"Installing the Python packages in {requirements.name} (a minute or two, once)",
        prefix / f".{requirements.stem}-{_digest(*map(Path.read_text, recipes))}",
        lambda downloads: [python, *_PIP_INSTALL, "--cache-dir", downloads, *options],
    )


def build_runtime(requirements: Sequence[Path]) -> Path:
    """Return the runtime's prefix, first installing whatever it lacks."""
    title = "Installing Python, PostgreSQL, Valkey and OCR (about 450 MB, once)"
    prefix = install_programs("runtime", ROOT / "environment.yml", title)
    for path in requirements:
        install_packages(prefix, path, ROOT / "constraints.txt")
    return prefix


def main() -> None:
    arguments = sys.argv[1:]
    requirements = [ROOT / "requirements.txt"]
    if IS_CHECKOUT and arguments[:1] in (["test"], ["exec"]):
        requirements.append(ROOT / "requirements-dev.txt")
    try:
        prefix = build_runtime(requirements)
    except KeyboardInterrupt:
        sys.exit("\nSet-up was interrupted. Run the same command again to resume.")
    except PermissionError as error:
        sys.exit(f"Cannot write {error.filename}. Set GYOJEONG_CACHE to a folder of your own.")
    programs = prefix / "bin"
    environment = _isolated() | {
        "PATH": f"{programs}{os.pathsep}{os.environ.get('PATH', '')}",
        "PYTHONPATH": str(ROOT),
        # Otherwise a config.py in the folder where the command is typed would be taken for ours.
        "PYTHONSAFEPATH": "1",
        # numpy would start a thread with buffers for each core, which a file's memory limit counts.
        "OPENBLAS_NUM_THREADS": "1",
        # onnxruntime would keep an id of this machine, and report its use to Microsoft.
        "ORT_DISABLE_TELEMETRY": "1",
    }
    python = str(programs / "python")
    os.execve(python, [python, "-m", "config.launcher.cli", *arguments], environment)
