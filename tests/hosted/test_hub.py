"""The recipe in docs/hub.md, on a real JupyterHub with two students who have system accounts.

It needs root, to make the accounts, and npm, for the hub's proxy.
"""

import re
import secrets
import socket
import subprocess
from contextlib import ExitStack, contextmanager
from pathlib import Path

import pytest
from playwright.sync_api import expect

from course_tools.browser import offline_page
from course_tools.build import digests
from course_tools.deck import present, wait_for_kernel
from course_tools.files import notebook_bytes, read_notebook
from course_tools.lectures import ROOT
from course_tools.publish.wheel import wheel_name, write_wheel

pytestmark = [pytest.mark.slow, pytest.mark.hosted]

LECTURE = "04_logistic_regression.ipynb"
PASSWORD = secrets.token_hex(16)
LOCAL = """
c.JupyterHub.bind_url = "http://127.0.0.1:{}"
c.JupyterHub.hub_bind_url = "http://127.0.0.1:{}"
c.ConfigurableHTTPProxy.api_url = "http://127.0.0.1:{}"
c.ConfigurableHTTPProxy.command = ["node_modules/.bin/configurable-http-proxy"]
c.JupyterHub.authenticator_class = "dummy"
c.DummyAuthenticator.password = {password!r}
c.Authenticator.allow_all = False
c.Authenticator.allowed_users = {students!r}
"""


@pytest.fixture
def students(environment):
    """Their homes are open to all, as `useradd` leaves them on many systems."""
    homes = {}
    with ExitStack() as accounts:
        for letter in "ab":
            name = f"descent{letter}{secrets.token_hex(3)}"
            homes[name] = home = environment.folder / name
            environment.run("useradd", "--create-home", "--home-dir", home, name)
            accounts.callback(environment.run, "userdel", "--force", name)
            home.chmod(0o755)
        yield homes


@pytest.fixture
def hub(environment, students):
    """Its address. The students have the ipywidgets that VS Code needs, so that is tried too."""
    write_wheel(environment.folder)
    environment.install(f"./{wheel_name()}", "jupyterhub", "ipywidgets==8.1.8")
    environment.run("npm", "install", "--prefix", ".", "configurable-http-proxy@5")
    with ExitStack() as held:
        sockets = [held.enter_context(socket.create_server(("127.0.0.1", 0))) for _ in range(3)]
        ports = [each.getsockname()[1] for each in sockets]
    recipe = re.search(r"```python\n(.+?)```", (ROOT / "docs/hub.md").read_text("utf-8"), re.DOTALL)
    config = environment.folder / "jupyterhub_config.py"
    config.touch(mode=0o600)
    local = LOCAL.format(*ports, password=PASSWORD, students=set(students))
    config.write_text(local + recipe[1], encoding="utf-8")
    with environment.serving("jupyterhub", ready="JupyterHub is now running"):
        yield f"http://127.0.0.1:{ports[0]}"


@contextmanager
def signed_in(hub, name):
    with offline_page(1366, 768) as (page, _):
        page.context.set_default_timeout(300_000)
        page.on("dialog", lambda dialog: dialog.accept())
        page.goto(hub)
        page.fill("#username_input", name)
        page.fill("#password_input", PASSWORD)
        page.click("#login_submit")
        page.locator(".jp-DirListing-item", has_text=LECTURE).wait_for()
        yield page


def publish_a_correction(environment):
    """What installing a newer wheel does."""
    (path,) = environment.folder.glob(f"env/lib/*/*/course_material/notebooks/{LECTURE}")
    notebook = read_notebook(path)
    notebook.cells[0].source += "\n\nCORRECTED"
    notebook.metadata.descent.update(digests(notebook))
    path.unlink()  # it may be a link into uv's cache
    path.write_bytes(notebook_bytes(notebook))


def test_two_students_present_keep_their_answers_and_cannot_see_each_other(
    environment, students, hub
):
    (first, home), (second, other_home) = students.items()
    mine = home / "my-course" / LECTURE
    with signed_in(hub, first) as page:
        notebook = read_notebook(mine)
        exercise = next(c for c in notebook.cells if "exercise" in c.metadata.get("tags", []))
        exercise.source = f"# MY ANSWER\n{exercise.source}"
        mine.write_bytes(notebook_bytes(notebook))

        page.locator(".jp-DirListing-item", has_text=LECTURE).dblclick()
        wait_for_kernel(page)
        deck = present(page)
        deck.run()
        next(slide for slide in deck.slides() if deck.live_figures())
        assert deck.drag_changes_picture(deck.live_figures()[0], seconds=120)
        assert list(home.glob(".run/kernel-*-ipc-1")), "any user could listen to a TCP port"

        page.goto(f"{hub}/hub/home")
        page.click("#stop")
        expect(page.locator("#stop")).to_be_hidden()
        publish_a_correction(environment)
        page.click("#start")
        page.locator(".jp-DirListing-item", has_text=LECTURE).wait_for()
        assert all(words in mine.read_text("utf-8") for words in ("MY ANSWER", "CORRECTED"))

    with signed_in(hub, second) as page:
        theirs = other_home / "my-course" / LECTURE
        assert "MY ANSWER" not in theirs.read_text("utf-8")
        assert page.goto(f"{hub}/user/{second}/lab").ok
        assert page.goto(f"{hub}/user/{first}/lab").status in (403, 404)

    def can_read(path: Path):
        return subprocess.run(["test", "-r", path], user=second, group=second, extra_groups=[])

    assert can_read(theirs).returncode == 0
    assert can_read(mine).returncode == 1
