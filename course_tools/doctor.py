"""Find what is wrong with an installation. Each check yields its problems, with their cures."""

import shutil
import subprocess
import sys
import sysconfig
from collections.abc import Callable, Iterator
from importlib import metadata
from importlib.machinery import PathFinder
from pathlib import Path

from packaging.requirements import Requirement

from course_tools.errors import CourseError

PIP = f'"{sys.executable}" -m pip install'
REINSTALL = "install the course again, the way you first did"
TOOLS = Path(__file__).resolve().parent


def packages() -> Iterator[str]:
    for requirement in map(Requirement, metadata.requires("descent-course") or ()):
        if requirement.marker and not requirement.marker.evaluate({"extra": ""}):
            continue
        cure = f'Run: {PIP} "{requirement}"'
        try:
            version = metadata.version(requirement.name)
        except metadata.PackageNotFoundError:
            yield f"{requirement.name} is not installed. {cure}"
        else:
            if not requirement.specifier.contains(version, prereleases=True):
                yield f"{requirement.name} {version} does not suit the course. {cure}"


def kernel() -> Iterator[str]:
    from jupyter_client.kernelspec import NoSuchKernel
    from jupyter_client.manager import KernelManager

    manager = KernelManager(kernel_name="python3")
    try:
        python = manager.format_kernel_cmd()[0]
    except NoSuchKernel:
        yield f"Jupyter has no python3 kernel. Run: {PIP} --force-reinstall ipykernel"
        return
    assert manager.kernel_spec is not None
    cure = (
        f"Delete {manager.kernel_spec.resource_dir}, "
        f'then run: "{sys.executable}" -m ipykernel install --sys-prefix'
    )
    ask = [python, "-X", "utf8", "-c", "import sys; print(sys.prefix)"]
    try:
        answer = subprocess.run(ask, capture_output=True, encoding="utf-8", timeout=60, check=True)
    except (OSError, subprocess.SubprocessError):
        yield f"The python3 kernel runs {python}, which does not start. {cure}"
    else:
        if Path(answer.stdout.strip()).resolve() != Path(sys.prefix).resolve():
            yield f"The python3 kernel runs {python}, not the course's Python. {cure}"


def library() -> Iterator[str]:
    # A kernel also looks in its notebook's folder.
    for folder in dict.fromkeys(Path(entry).resolve() for entry in [".", *sys.path]):
        spec = PathFinder.find_spec("course_utils", [str(folder)])
        if spec and spec.origin and folder != TOOLS.parent:
            copy = Path(spec.origin).parent if spec.submodule_search_locations else spec.origin
            yield (
                f"There is a second course_utils at {copy}, which notebooks may import instead "
                f"of {TOOLS.parent / 'course_utils'}. Rename it, or work in another folder."
            )


def extensions() -> Iterator[str]:
    from jupyter_core.paths import jupyter_path
    from jupyterlab.commands import get_app_dir
    from jupyterlab_server.config import get_federated_extensions, get_page_config

    folders = jupyter_path("labextensions")
    found = get_federated_extensions(folders)
    settings = str(Path(get_app_dir(), "settings"))
    disabled = get_page_config(folders, settings).get("disabledExtensions", [])
    force = f"run: {PIP} --force-reinstall --no-deps"
    for name, purpose, cure in [
        ("jupyterlab-rise", "slides", f"{force} jupyterlab-rise==0.43.1"),
        ("@jupyter-widgets/jupyterlab-manager", "widgets", f"{force} jupyterlab-widgets"),
        ("descent-slides", "live figures on slides", REINSTALL),
    ]:
        if name not in found:
            yield f"The extension {name} is missing. For {purpose}, {cure}"
        elif name in disabled:
            yield f"{name} is disabled. For {purpose}, run: jupyter labextension enable {name}"
    if metadata.version("ipywidgets").startswith("7."):  # which suits Colab
        yield f'JupyterLab cannot show the widgets of ipywidgets 7. Run: {PIP} "ipywidgets>=8.1.8"'
    if "descent-slides" in found:
        installed = Path(found["descent-slides"]["ext_path"])
        if _contents(installed) != _contents(TOOLS / "jupyter/descent-slides"):
            yield f"The extension at {installed} is out of date: {REINSTALL}"


def _contents(folder: Path) -> dict[Path, bytes]:
    files = [*folder.glob("src/**/*.js"), *folder.glob("src/**/*.css")]
    return {path.relative_to(folder): path.read_bytes() for path in files}


def slide_server() -> Iterator[str]:
    from jupyter_core.paths import jupyter_config_path
    from jupyter_server.extension.config import ExtensionConfigManager

    manager = ExtensionConfigManager(read_config_path=jupyter_config_path())
    if not manager.get_jpserver_extensions().get("jupyterlab_rise"):
        yield "Jupyter does not serve slides. Run: jupyter server extension enable jupyterlab_rise"


CHECKS = {
    "packages": packages,
    "Jupyter's kernel": kernel,
    "one copy of course_utils": library,
    "JupyterLab's extensions": extensions,
    "RISE's server": slide_server,
}


def doctor(report: Callable[[str], None]) -> None:
    """Report on every check, and raise if any of them fails."""
    report(f"Python {sys.version.split()[0]} at {sys.executable}")
    failed = 0
    for title, check in CHECKS.items():
        try:
            problems = list(check())
        except ImportError as error:
            problems = [f"Could not be checked ({error}). Mend the packages first."]
        report(f"{'PROBLEM' if problems else 'ok':8}{title}")
        for problem in problems:
            report(f"{'':8}{problem}")
        failed += bool(problems)
    jupyter = shutil.which("jupyter")
    if jupyter and not Path(jupyter).resolve().parent.samefile(sysconfig.get_path("scripts")):
        report(
            f"{'note':8}In this shell, `jupyter` is {jupyter}, from another environment. "
            f'Start the course with: "{sys.executable}" -m jupyterlab'
        )
    if failed:
        raise CourseError(f"{failed} of {len(CHECKS)} checks failed.")
