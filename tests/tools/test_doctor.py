"""`course doctor` passes a sound environment, and names each planted fault."""

import json
import sys
import venv
from importlib import metadata

import pytest

from course_tools import doctor
from course_tools.errors import CourseError


@pytest.fixture
def plant(tmp_path, monkeypatch):
    """plant(path, content) adds a file to Jupyter's data and configuration."""
    monkeypatch.setenv("JUPYTER_PATH", str(tmp_path))
    monkeypatch.setenv("JUPYTER_CONFIG_PATH", str(tmp_path))

    def write(path, content):
        (tmp_path / path).parent.mkdir(parents=True, exist_ok=True)
        (tmp_path / path).write_text(json.dumps(content), encoding="utf-8")

    return write


def diagnosis():
    said = []
    with pytest.raises(CourseError, match="checks failed"):
        doctor.doctor(said.append)
    return "\n".join(said)


def test_this_environment_is_sound():
    assert [problem for check in doctor.CHECKS.values() for problem in check()] == []


@pytest.mark.parametrize(("exists", "cause"), [(True, "not the course's"), (False, "not start")])
def test_a_kernel_from_another_environment(plant, tmp_path, exists, cause):
    if exists:
        venv.create(tmp_path / "other", symlinks=sys.platform != "win32")
    python = tmp_path / "other" / ("Scripts" if sys.platform == "win32" else "bin") / "python"
    plant("kernels/python3/kernel.json", {"argv": [str(python)], "display_name": "Other"})
    assert cause in diagnosis()


@pytest.mark.parametrize("path", ["course_utils.py", "course_utils/__init__.py"])
def test_a_second_copy_beside_the_notebooks(plant, tmp_path, monkeypatch, path):
    plant(path, "")
    monkeypatch.chdir(tmp_path)
    assert f"second course_utils at {tmp_path.resolve() / 'course_utils'}" in diagnosis()


def test_missing_and_unsuitable_packages(monkeypatch):
    monkeypatch.setattr(metadata, "requires", lambda name: ["absent-package", "numpy<1"])
    said = diagnosis()
    assert "absent-package is not installed" in said
    assert 'pip install "numpy<1"' in said


def test_missing_extensions(monkeypatch, tmp_path):
    monkeypatch.setattr("jupyter_core.paths.jupyter_path", lambda *parts: [str(tmp_path)])
    missing = "\n".join(doctor.extensions())
    for name in ("jupyterlab-rise", "jupyterlab-manager", "descent-slides"):
        assert f"{name} is missing" in missing


def test_disabled_extensions(plant):
    plant("labconfig/page_config.json", {"disabledExtensions": {"jupyterlab-rise": True}})
    off = {"ServerApp": {"jpserver_extensions": {"jupyterlab_rise": False}}}
    plant("jupyter_server_config.json", off)
    said = diagnosis()
    assert "jupyter labextension enable jupyterlab-rise" in said
    assert "jupyter server extension enable jupyterlab_rise" in said


def test_a_stale_extension(plant):
    package = {"name": "descent-slides", "version": "0", "jupyterlab": {"_build": {"load": "x"}}}
    plant("labextensions/descent-slides/package.json", package)
    plant("labextensions/descent-slides/src/entry.js", "old")
    assert "out of date" in diagnosis()


def test_widgets_that_are_too_old_for_jupyterlab(monkeypatch):
    monkeypatch.setattr(metadata, "version", lambda name: "7.7.1")
    assert 'pip install "ipywidgets>=8.1.8"' in "\n".join(doctor.extensions())
