"""`course-hub`, which JupyterHub runs as each student in place of `jupyterhub-singleuser`."""

import argparse
import json
import os
import subprocess
import sys
from pathlib import Path

COPY = "my-course"
# The hub forbids all frames, and a deck is a frame in JupyterLab.
HEADERS = {"Content-Security-Policy": "frame-ancestors 'self'"}
OPTIONS = (
    f"--ServerApp.tornado_settings={json.dumps({'headers': HEADERS})}",
    "--KernelManager.transport=ipc",  # any user of the machine can listen to a kernel's TCP port
)


def main() -> None:
    """Bring the student's copy up to date, and become their server."""
    parser = argparse.ArgumentParser(description=__doc__, allow_abbrev=False)
    parser.add_argument("--from", dest="release", help="the course.zip of a course of your own")
    given, for_the_server = parser.parse_known_args()

    os.umask(0o077)
    # If this fails it says why in the log, and the student still gets to their work.
    init = [sys.executable, "-P", "-m", "course_tools", "init", str(Path.home() / COPY)]
    subprocess.run(init + ["--from", given.release] if given.release else init, check=False)

    os.environ["JUPYTER_RUNTIME_DIR"] = str(Path.home() / ".run")  # a socket's path must be short
    for threads in ("OMP_NUM_THREADS", "OPENBLAS_NUM_THREADS"):  # the class shares the cores
        os.environ.setdefault(threads, "1")
    server = [sys.executable, "-P", "-m", "jupyterhub.singleuser", *OPTIONS, *for_the_server]
    os.execv(sys.executable, server)
