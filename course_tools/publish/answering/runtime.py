"""Pyodide, NumPy, SymPy and the editor: fetched from their makers' packages, and then cached."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

import pooch

from course_tools.errors import CourseError

HERE = Path(__file__).parent
NODE, INSIDE = HERE / "node", HERE / "inside"
PLATFORM = ("--platform=pyemscripten_2026_0_wasm32", "--python-version=3.14")  # of that Pyodide
PYODIDE = ("pyodide.mjs", "pyodide.asm.mjs", "pyodide.asm.wasm", "pyodide-lock.json")
PATIENCE = 1800  # seconds; only a hang should reach it
NOTICE = """Pyodide is under the Mozilla Public License 2.0: https://github.com/pyodide/pyodide
It holds Python, under the PSF License: https://docs.python.org/3/license.html
The licences of NumPy, SymPy and mpmath are inside their zip files.
codemirror.js is made from packages with these licences:
"""


def runtime(report: Callable[[str], None]) -> Path:
    """The folder in the cache. Its name changes with its recipe, so no browser mixes two."""
    recipe = [*sorted(NODE.glob("*.*")), INSIDE / "precompile.py", Path(__file__)]
    digest = hashlib.sha256(b"".join(path.read_bytes() for path in recipe)).hexdigest()[:12]
    folder = Path(pooch.os_cache("descent-course")) / "browser" / f"runtime-{digest}"
    if not folder.is_dir():
        report(f"Fetching Python for the browser, into {folder}")
        folder.parent.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(dir=folder.parent) as scratch:
            made = _make(Path(scratch))
            with suppress(OSError):  # another build was quicker
                made.rename(folder)
    return folder


def run_python(runtime: Path, script: Path, archives: Sequence[Path], folder: Path) -> str:
    """What the script prints under Pyodide, run by Node.js in `folder`."""
    return _call(folder, "node", NODE / "run.mjs", runtime, script, *archives)


def _make(scratch: Path) -> Path:
    shutil.copytree(NODE, scratch, dirs_exist_ok=True, copy_function=shutil.copyfile)
    made, packages = scratch / "runtime", scratch / "node_modules"
    _call(scratch, "npm", "install", "--ignore-scripts", "--no-audit", "--no-fund")
    wheels = ("--only-binary=:all:", "--no-deps", *PLATFORM, "--requirement=wheels.txt")
    _call(scratch, sys.executable, "-m", "pip", "download", *wheels)
    bundle = ("--bundle", "--minify", "--format=esm", "--outdir=runtime")
    _call(scratch, "node", packages / "esbuild/bin/esbuild", "codemirror.js", *bundle)
    for name in PYODIDE:
        shutil.copyfile(packages / "pyodide" / name, made / name)
    run_python(packages / "pyodide", INSIDE / "precompile.py", [], scratch)
    licences = {path.read_text(encoding="utf-8") for path in packages.glob("**/LICENSE")}
    (made / "NOTICE.txt").write_text("\n".join([NOTICE, *sorted(licences)]), encoding="utf-8")
    return made


def _call(folder: Path, program: str, *arguments: str | Path) -> str:
    found = shutil.which(program)
    if found is None:
        raise CourseError(
            f"The interactive edition needs Node.js and npm, and `{program}` is not on PATH. "
            "Install Node.js 20 or later, or leave out --interactive."
        )
    command = [found, *map(str, arguments)]
    done = subprocess.run(
        command, cwd=folder, capture_output=True, encoding="utf-8", timeout=PATIENCE
    )
    if done.returncode:
        said = "\n".join(done.stderr.strip().splitlines()[-12:])
        raise CourseError(f"`{' '.join(command[:4])}` failed, for the interactive edition:\n{said}")
    return done.stdout
