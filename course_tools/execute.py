"""Run a notebook, and keep only outputs that are the same on every run and need no kernel."""

import asyncio
import atexit
import base64
import os
import re
import sys
import tempfile
from collections.abc import Mapping
from concurrent.futures import ThreadPoolExecutor, wait
from pathlib import Path

from nbclient import NotebookClient
from nbclient.exceptions import CellExecutionError, CellTimeoutError, DeadKernelError
from nbformat import NotebookNode
from traitlets.config import Config

from course_checker.course import VARIABLE
from course_tools.enclosures import write_files
from course_tools.errors import CourseError
from course_tools.lectures import ROOT
from course_tools.png import quantize
from course_tools.verdicts import wrong_solution

WIDGET_VIEW = "application/vnd.jupyter.widget-view+json"
CELL_TIMEOUT = 600  # seconds
LONGEST_SOCKET_PATH = 100  # bytes; macOS allows 103, and Jupyter adds a number
REPEATABLE = {
    "OMP_NUM_THREADS": "1",  # one thread adds floats in one order
    "OPENBLAS_NUM_THREADS": "1",
    "PYTHONHASHSEED": "0",
    "MPLBACKEND": "",  # so that the kernel chooses its own, which puts figures in the notebook
    "MATPLOTLIBRC": os.devnull,
    "TQDM_DISABLE": "1",  # progress bars show timings
    "FASHION_MNIST_DIR": "",  # a notebook is the same with and without the optional data
}

_LOCAL = re.compile(
    rf" at 0x[0-9a-fA-F]{{6,}}|sk-container-id|{re.escape(str(ROOT) + os.sep)}"
    rf"|{re.escape(sys.prefix + os.sep)}"
)
_COLOUR = re.compile(r"\x1b\[[0-9;]*m")


def kernel_sockets(folder: Path) -> dict[str, str]:
    """KernelManager settings for sockets in `folder`: kernels started together race for ports."""
    path = folder / "kernel"
    if sys.platform == "win32" or len(os.fsencode(path)) > LONGEST_SOCKET_PATH:
        return {}
    return {"transport": "ipc", "ip": str(path)}


def execute(
    notebook: NotebookNode,
    files: Mapping[str, bytes] | None = None,
    solutions: bool = False,
    course: Path | None = None,
) -> None:
    """Run it beside `files`. An error, a warning or a wrong solution raises CourseError."""
    metadata = notebook.metadata.copy()
    started: list[NotebookNode] = []
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        write_files(Path(folder), files or {})
        client = NotebookClient(
            notebook,
            config=Config(KernelManager=kernel_sockets(Path(folder))),
            timeout=CELL_TIMEOUT,
            startup_timeout=CELL_TIMEOUT,
            record_timing=False,
            store_widget_state=False,
            coalesce_streams=True,
            resources={"metadata": {"path": folder}},
            extra_arguments=["--HistoryManager.enabled=False", "--log-level=ERROR"],
            on_cell_execute=lambda cell, cell_index: started.append(cell),
        )
        places = {"IPYTHONDIR": str(Path(folder, ".ipython"))}
        if course:
            places[VARIABLE] = str(course.resolve())
        try:
            _run(client, os.environ | REPEATABLE | places)
        except CellExecutionError as error:
            trace = _COLOUR.sub("", "\n".join(started[-1].outputs[-1].get("traceback", [])))
            cause = f"raised {error.ename}: {error.evalue}\n{trace}"
            raise _failure(started[-1], cause) from error
        except CellTimeoutError as error:
            raise _failure(started[-1], f"ran for more than {CELL_TIMEOUT} s") from error
        except DeadKernelError as error:
            raise _failure(started[-1], "killed the kernel") from error
    notebook.metadata = metadata
    for cell in started:
        cell.outputs = [output for output in cell.outputs if not _needs_kernel(output)]
        for output in cell.outputs:
            _clean(cell, output)
        if solutions and (fault := wrong_solution(cell, cell.outputs)):
            raise _failure(cell, fault)


def _run(client: NotebookClient, environment: dict[str, str]) -> None:
    """Run on another thread, because on the main one nbclient takes Ctrl-C for itself."""
    with ThreadPoolExecutor(1) as pool:
        running = pool.submit(asyncio.run, client.async_execute(env=environment))
        try:
            running.result()
        except KeyboardInterrupt:
            client.log.disabled = True  # it would report the death of its kernel
            while wait([running], timeout=0.1).not_done:
                if kernel := getattr(client.km and client.km.provisioner, "process", None):
                    kernel.kill()
            atexit.unregister(client._cleanup_kernel)
            raise


def _needs_kernel(output: NotebookNode) -> bool:
    data = output.get("data", {})
    return WIDGET_VIEW in data and not {"image/png", "text/html"} & set(data)


def _clean(cell: NotebookNode, output: NotebookNode) -> None:
    if output.get("name") == "stderr":
        raise _failure(cell, f"wrote a warning: {output.text.strip()}")
    if output.output_type == "error":
        raise _failure(cell, f"showed {output.ename}: {output.evalue}")
    data = output.get("data", {})
    data.pop(WIDGET_VIEW, None)
    if "image/png" in data:
        alt = output.metadata.get("image/png", {}).get("alt")
        if not alt:
            raise _failure(cell, "drew a figure without alt text")
        png = quantize(base64.b64decode(data["image/png"]))
        data["image/png"] = base64.b64encode(png).decode("ascii")
        data["text/plain"] = alt
    for text in (output.get("text", ""), data.get("text/plain", ""), data.get("text/html", "")):
        if found := _LOCAL.search(text):
            raise _failure(
                cell,
                f"showed a path, an address or an estimator's diagram ({found[0].strip()}), "
                "which differs from run to run; assign the value or end the line with ;",
            )


def _failure(cell: NotebookNode, cause: str) -> CourseError:
    first_line = cell.source.strip().partition("\n")[0]
    return CourseError(f"the cell that begins `{first_line}` {cause}")
