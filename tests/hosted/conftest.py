"""Environments on Python 3.13 that any user can read, and the site's downloads."""

import os
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager, suppress
from pathlib import Path

import pytest
from playwright.sync_api import expect

from course_tools.execute import REPEATABLE

expect.set_options(timeout=120_000)


class Environment:
    """uv takes python3.13 from PATH, or downloads it."""

    def __init__(self, folder):
        self.folder, self.bin = folder, folder / "env/bin"
        self.variables = os.environ | REPEATABLE | {"PYTHONPATH": ""}
        self.variables["PATH"] = f"{self.bin}{os.pathsep}{os.environ['PATH']}"
        self.variables["UV_PYTHON_INSTALL_DIR"] = str(folder / "python")
        self.run(sys.executable, "-m", "uv", "venv", "--seed", "--python", "3.13", "env")

    def run(self, *command):
        done = subprocess.run(
            command, cwd=self.folder, env=self.variables, capture_output=True, timeout=1800
        )
        assert done.returncode == 0, (done.stdout + done.stderr).decode(errors="replace")
        return done.stdout.decode()

    def install(self, *packages):
        self.run(sys.executable, "-m", "uv", "pip", "install", "--python", "env", *packages)

    @contextmanager
    def serving(self, *command, ready):
        """Run a server, from when its log has the words `ready`. A failed test shows the log."""
        log = self.folder / "server.log"
        with log.open("wb") as out:
            server = subprocess.Popen(
                command, cwd=self.folder, env=self.variables, stdout=out, stderr=out
            )
        try:
            deadline = time.monotonic() + 600
            while ready.encode() not in log.read_bytes():
                assert server.poll() is None and time.monotonic() < deadline
                time.sleep(0.2)
            yield server
        finally:
            server.terminate()
            with suppress(subprocess.TimeoutExpired):
                server.wait(120)
            server.kill()
            server.wait()
            print(log.read_text("utf-8", errors="replace"))


@pytest.fixture(scope="module")
def environment():
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as folder:
        os.chmod(folder, 0o755)  # pytest's own folders are private
        yield Environment(Path(folder))
