"""The course works from a wheel and from a git URL, in a clean environment far from here."""

import os
import shutil
import subprocess
import sys
import zipfile

import pytest

from course_tools.lectures import ROOT, find_lectures
from course_tools.version import source_version
from tests.tools.checkout import PACKAGES

pytestmark = pytest.mark.slow
UV = [sys.executable, "-m", "uv"]


def run(*command, cwd, env=None):
    done = subprocess.run(
        command, cwd=cwd, env=env, capture_output=True, encoding="utf-8", errors="replace"
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def commit(repository):
    run("git", "add", ".", cwd=repository)
    author = ("-c", "user.name=Test", "-c", "user.email=test@example.invalid")
    unsigned = ("-c", "commit.gpgsign=false")
    run("git", *author, *unsigned, "commit", "--allow-empty", "-m", "Test", cwd=repository)


@pytest.fixture
def repository(tmp_path):
    """A repository with one commit, of the files as they are now."""
    copy = tmp_path / "repository"
    for name in (*PACKAGES, "docs", "figures", "notebooks"):
        shutil.copytree(
            ROOT / name, copy / name, ignore=shutil.ignore_patterns(".*", "__pycache__")
        )
    for name in ("pyproject.toml", "LICENSE"):
        shutil.copy(ROOT / name, copy)
    run("git", "init", cwd=copy)
    commit(copy)
    return copy


@pytest.mark.parametrize("route", ["wheel", "git", "download"])
def test_installing_again_updates(repository, tmp_path, route):
    run(sys.executable, "-m", "venv", tmp_path / "env", cwd=tmp_path)
    (python,) = (tmp_path / "env").glob("*/python.exe" if sys.platform == "win32" else "bin/python")
    if route == "download":
        (repository / ".git").rename(tmp_path / "history")
    show = "import course_tools.version as v; print(v.__doc__, v.running_version())"
    shown = []
    for word in ("First", "Second"):
        module = repository / "course_tools/version.py"
        module.write_bytes(module.read_bytes().replace(b'"""', f'"""{word}'.encode(), 1))
        if route != "download":
            commit(repository)
        package = f"git+{repository.as_uri()}"
        if route != "git":
            run(*UV, "build", "--out-dir", tmp_path / word, cwd=repository)
            (package,) = (tmp_path / word).glob("*.whl")
        run(python, "-I", "-m", "pip", "install", "--no-deps", package, cwd=tmp_path)
        shown.append(run(python, "-I", "-c", show, cwd=tmp_path).split())
        assert shown[-1][0].startswith(word)
        assert shown[-1][-1] == source_version(repository)


def test_a_commit_that_changes_no_shipped_file_has_a_new_version_too(repository):
    before = source_version(repository)
    commit(repository)
    assert source_version(repository) != before


@pytest.mark.parametrize("route", ["wheel", "git"])
def test_install_init_and_run_a_lecture(repository, tmp_path, route):
    if route == "wheel":
        run(*UV, "build", "--out-dir", tmp_path / "dist", cwd=repository)
        (package,) = (tmp_path / "dist").glob("*.whl")
    else:
        package = f"git+{repository.as_uri()}"
    environment = tmp_path / "env"
    run(*UV, "venv", "--python", sys.executable, environment, cwd=tmp_path)
    install = ("pip", "install", "--python", environment, "-c", ROOT / "constraints.txt")
    run(*UV, *install, package, cwd=tmp_path)
    version = source_version(repository)
    repository.rename(tmp_path / "gone")

    scripts = environment / ("Scripts" if sys.platform == "win32" else "bin")
    env = os.environ | {"PATH": f"{scripts}{os.pathsep}{os.environ['PATH']}"}
    env |= {"PYTHONPATH": "", "LC_ALL": "C", "PYTHONCOERCECLOCALE": "0"}
    assert run(scripts / "course", "--version", cwd=tmp_path, env=env).split()[1] == version
    mine = tmp_path / "mon cours d'été"
    run(scripts / "course", "init", mine, cwd=tmp_path, env=env)
    assert len(list(mine.rglob("*.ipynb"))) == 2 * len(find_lectures())
    assert "PROBLEM" not in run(scripts / "course", "doctor", cwd=mine, env=env)
    lecture = mine / find_lectures(["04"])[0].notebook().name
    run(scripts / "jupyter", "execute", "--timeout=600", lecture, cwd=mine, env=env)
    if route == "wheel":
        run(*UV, *install, "hatchling", cwd=tmp_path)
        again = "from course_tools.publish import wheel; wheel.write_wheel('again')"
        run(scripts / "python", "-c", again, cwd=tmp_path, env=env)
        assert shipped(tmp_path / "again" / package.name) == shipped(package)


def shipped(wheel):
    """The checksum of each file, and the requirements."""
    with zipfile.ZipFile(wheel) as archive:
        files = {file.filename: file.CRC for file in archive.infolist()}
        about = archive.read(next(name for name in files if name.endswith("/METADATA")))
    needs = [line for line in about.splitlines() if line.startswith(b"Requires")]
    return {name: crc for name, crc in files.items() if ".dist-info/" not in name}, needs
