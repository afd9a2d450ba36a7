"""The site's front page. Its pictures and its checker message are the course's own output."""

import io
import re
from collections.abc import Mapping, Sequence
from typing import Any

import contourpy
import numpy as np
from markupsafe import Markup
from PIL import Image

from course_tools.lectures import Lecture, is_own_course
from course_tools.publish import downloads, edition
from course_tools.publish.assets import TEMPLATES
from course_tools.publish.cells import Renderer
from course_tools.settings import course_settings
from course_utils.exercises import EXERCISES
from course_utils.optimizers import Momentum, descend

ATTEMPTED_IN = "01_gradient_descent"
ATTEMPT = """def mse_gradient(theta, X, y):
    return X.T @ (X @ theta - y)
"""


def front_page(
    lectures: Sequence[Lecture], contents: Mapping[str, list[str]], interactive: bool
) -> dict[str, bytes]:
    """index.md and its pictures, by file name. `contents` has the sidebar's pages, by heading."""
    files, cards = {"_static/valley.svg": _valley().encode()}, []
    for lecture in lectures:
        cells = edition.read_cells(lecture)
        figures = [figure for cell in cells for figure in edition.figures_in(cell)]
        figure = max(figures, key=_colourfulness, default=None)
        if figure:
            files[f"_static/lectures/{lecture.name}.png"] = figure.png
        paragraphs = re.split(r"\n\s*\n", cells[0].source)
        opening = "".join(paragraphs[1:2]).partition("By the end")[0].replace("\n", " ")
        card = {"name": lecture.name, "title": edition.title_of(lecture, cells), "figure": figure}
        cards.append(card | {"opening": Renderer(lecture.notebook().parent, {}).markdown(opening)})

    first = lectures[0]
    course = course_settings(first.root)
    page = TEMPLATES.get_template("index.md").render(
        course=course,
        title=_literal(course.title),
        own=is_own_course(first.root),
        interactive=interactive,
        start=f"notebooks/{first.name}.html",
        notebook=f"{downloads.FOLDER}/{first.name}.ipynb",
        colab=downloads.colab_address(first),
        cards=cards,
        contents=contents,
        attempt=f'{ATTEMPT}\ncheck("mse_gradient", mse_gradient)',
        message=_feedback() if _may_show_attempt(lectures) else None,
    )
    return files | {"index.md": page.encode()}


def _literal(text: str) -> Markup:
    """The text with character references for all that Markdown could take as markup."""
    return Markup(re.sub(r"[^\w ]|_", lambda sign: f"&#{ord(sign[0])};", text))


def _may_show_attempt(lectures: Sequence[Lecture]) -> bool:
    """ATTEMPT and its message give away the solution of an exercise."""
    return any(
        each.name == ATTEMPTED_IN and course_settings(each.root).releases_solutions(each)
        for each in lectures
    )


def _feedback() -> Markup | None:
    """What the checker says of ATTEMPT, if the course still has that exercise."""
    if "mse_gradient" not in EXERCISES:
        return None
    answer: dict[str, Any] = {}
    exec(ATTEMPT, answer)
    return Markup(EXERCISES["mse_gradient"].mark(answer["mse_gradient"])._repr_html_())


def _colourfulness(figure: edition.Figure) -> float:
    """The mean saturation: high for boundaries and surfaces, which still read when small."""
    picture = Image.open(io.BytesIO(figure.png)).convert("RGB").reduce(8).convert("HSV")
    return float(np.sqrt(np.asarray(picture)[..., 1], dtype=float).mean())


def _valley() -> str:
    """The contours of a narrow valley, and momentum's path down it, as SVG."""
    lowest, curvature = np.array([2.4, 0.8]), np.array([[0.022, -0.06], [-0.06, 0.35]])
    grid = np.stack(np.meshgrid(np.linspace(-5, 4, 120), np.linspace(-3.5, 3.5, 90)), axis=-1)
    cost = np.sum((grid - lowest) @ curvature * (grid - lowest), axis=-1) / 2
    contours = contourpy.contour_generator(grid[..., 0], grid[..., 1], cost)
    lines = [line for level in np.linspace(0.06, 2.3, 20) ** 2 for line in contours.lines(level)]
    start = np.array([-2.9, -2.3])
    path = descend(lambda theta: curvature @ (theta - lowest), start, Momentum(0.8, 0.85), 70)
    return TEMPLATES.get_template("valley.svg").render(lines=lines, path=path)
