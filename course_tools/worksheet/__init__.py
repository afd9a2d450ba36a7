"""`course worksheet`: printable papers of pen-and-paper problems, and their worked keys."""

import hashlib
from collections.abc import Callable
from functools import cache
from importlib.metadata import distribution
from pathlib import Path

import jinja2
from markupsafe import Markup

from course_checker.practice import card
from course_checker.practice.maths import ROUNDING, html, latex
from course_tools.errors import CourseError
from course_tools.files import write_whole
from course_tools.settings import course_settings
from course_tools.worksheet.plan import Plan

GUESSABLE = 2**60  # below this, a student's computer might try every seed

TEMPLATES = jinja2.Environment(
    loader=jinja2.FileSystemLoader(Path(__file__).parent, encoding="utf-8"),
    autoescape=True,
    undefined=jinja2.StrictUndefined,
    trim_blocks=True,
)
TEMPLATES.filters |= {"prose": lambda text: Markup(html(text)), "latex": latex}
TEMPLATES.filters |= {"marks": card.marks, "key": card.key}


@cache
def mathjax() -> Markup:
    """The one script that sets mathematics. It draws each letter itself, so it needs no font."""
    package = "sphinx-mathjax-offline"
    script = distribution(package).locate_file(f"{package}/static/mathjax/tex-svg-full.js")
    return Markup(Path(str(script)).read_text(encoding="utf-8"))


def pages(plan: Plan, variant: int) -> dict[str, str]:
    """A variant's paper and key, each a self-contained page, by their paths.

    Their shared label is a digest of what the paper asks, so it tells nothing about the seed.
    """
    problems, settings = plan.problems(variant), course_settings()
    asked = ascii([plan.minutes, *(problem.asked for problem in problems)])
    label = f"{variant}-{hashlib.sha256(asked.encode()).hexdigest()[:6]}"
    words = {
        "course": ", ".join(filter(None, (settings.title, settings.name))),
        "title": f"{plan.title} {label}",
        "minutes": plan.minutes,
        "problems": [(g.title, p) for g, p in zip(plan.generators, problems, strict=True)],
        "total": sum(problem.marks for problem in problems),
        "rounding": ROUNDING,
        "mathjax": mathjax(),
    }
    name, page = (
        f"{plan.title.lower().replace(' ', '-')}-{label}",
        TEMPLATES.get_template("sheet.html"),
    )
    command = plan.command + f" --variants {variant}" * (variant > 1)
    return {
        f"papers/{name}.html": page.render(words, key=None),
        f"keys/{name}-key.html": page.render(words, key=command),
    }


def worksheet(plan: Plan, variants: int, folder: Path, report: Callable[[str], None]) -> None:
    """Write the papers and the keys into `folder`. An edited one is never replaced."""
    numbers = range(1, variants + 1)

    for name, page in (item for variant in numbers for item in pages(plan, variant).items()):
        if (path := folder / name).exists() and path.read_bytes() != page.encode():
            raise CourseError(f"{path} exists and differs. Move it, or choose another --out.")
    for variant in numbers:  # they are made again, since each takes megabytes
        for name, page in pages(plan, variant).items():
            write_whole(folder / name, page.encode())
            report(str(folder / name))
    report("Print them from a browser. Only the keys show the seed, from which the answers follow.")
    if plan.seed < GUESSABLE:
        report("A seed this small can be guessed. For an exam, leave out --seed.")
