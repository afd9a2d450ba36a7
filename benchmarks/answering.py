"""Time the verdicts on a built interactive site, and count the bytes that a student downloads."""

import argparse
import gzip
import statistics
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any

from playwright.sync_api import Locator, Page

from course_checker.cells import cell_of
from course_tools.browser import offline_page

LECTURE = "08_training_in_practice"
# The click and the verdict are both timed in the page, so that no polling is counted.
TIMED = """box => new Promise(resolve => {
    const start = performance.now();
    box.querySelector(".answering-main").click();
    new MutationObserver(() => resolve(performance.now() - start))
        .observe(box, {attributeFilter: ["aria-busy"]});
})"""


@contextmanager
def served(folder: Path) -> Iterator[tuple[str, list[Path]]]:
    """The site's origin, and the files that it has sent. As on Pages, it is in a sub-path: any."""
    sent: list[Path] = []

    class Handler(SimpleHTTPRequestHandler):
        def translate_path(self, path: str) -> str:
            self.directory = str(folder)
            file = super().translate_path("/" + path[1:].partition("/")[2])
            sent.append(Path(file))
            return file

        def log_message(self, *arguments: Any) -> None:
            pass

    class Server(ThreadingHTTPServer):
        request_queue_size = 100

        def handle_error(self, *arguments: Any) -> None:
            """A browser hangs up when it leaves a page."""

    with Server(("127.0.0.1", 0), Handler) as server:
        threading.Thread(target=server.serve_forever).start()
        try:
            yield f"http://127.0.0.1:{server.server_port}", sent
        finally:
            server.shutdown()


def exercise(page: Page, name: str) -> Locator:
    """Scroll to it, and wait until it can be answered."""
    box = page.locator(f'.answering[data-exercise="{name}"]')
    box.wait_for(state="attached")
    page.locator("html[data-ready]").wait_for(state="attached")
    box.evaluate("box => box.scrollIntoView({behavior: 'instant', block: 'center'})")
    box.locator(":scope > *").first.wait_for()
    return box


def write_in(box: Locator, code: str) -> None:
    box.locator(".cm-content").focus()
    box.page.keyboard.press("ControlOrMeta+a")
    paste = """(editor, code) => {
        const event = new Event("paste", {bubbles: true, cancelable: true});
        editor.dispatchEvent(Object.assign(event, {clipboardData: {getData: () => code}}));
    }"""
    box.locator(".cm-content").evaluate(paste, code)


def measure(site: Path, firefox: bool) -> None:
    with served(site) as (origin, sent), offline_page(firefox=firefox) as (page, _):

        def row(step: str, times: list[float]) -> None:
            files = [path.read_bytes() for path in set(sent) if path.is_file()]
            plain, packed = sum(map(len, files)), sum(len(gzip.compress(f, 6)) for f in files)
            took = f"{statistics.median(times):.0f}" if times else ""
            print(f"| {step} | {took} | {plain / 1e6:.2f} | {packed / 1e6:.2f} |", flush=True)
            sent.clear()

        def timed(name: str, code: str, verdict: str, repeats: int = 1) -> list[float]:
            write_in(box := exercise(page, name), code)
            times = [box.evaluate(TIMED) for _ in range(repeats)]
            said = box.get_by_role("status").inner_text()
            assert verdict in said, said
            return times

        def right(name: str, repeats: int = 1) -> list[float]:
            return timed(name, cell_of(name).solved, "✓ Right", repeats)

        page.goto(f"{origin}/course/notebooks/{LECTURE}.html")
        page.get_by_role("button", name="Download with my answers").first.wait_for()
        sent[:] = [path for path in sent if "answering" in path.relative_to(site).parts]
        row("Open the page (added to the plain edition)", [])
        exercise(page, "dead_share")
        row("Scroll to an exercise", [])
        time.sleep(2)  # a student reads the exercise, and the page settles
        row("First verdict", right("dead_share"))
        row("Later: right code", right("warm_cosine", 5))
        wrong = cell_of("he_weights").solved.replace("2 / n_in", "1 / n_in")
        row("Later: a known mistake", timed("he_weights", wrong, "Not yet right", 5))
        row("Later: a number", right("variance_by_hand", 5))
        row("Later: a task with targets", right("init_from_data", 5))
        row("First derivation", right("leaky_uniform_limit"))
        row("Later: a derivation", right("weights_with_a_mean", 5))


def main() -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.answering", description=__doc__)
    parser.add_argument("site", type=Path, help="made by `course site 8 --interactive`")
    parser.add_argument("--firefox", action="store_true", help="and not Chromium")
    arguments = parser.parse_args()
    print("| Step | Milliseconds | MB | MB with gzip |\n|---|---|---|---|")
    measure(arguments.site.resolve(), arguments.firefox)


if __name__ == "__main__":
    main()
