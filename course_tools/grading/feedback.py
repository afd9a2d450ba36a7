"""One short page for a student: the points for each exercise, and why any were lost."""

from jinja2 import Environment
from markupsafe import Markup
from nbgrader.api import SubmittedAssignment

from course_checker.result import Status, prose
from course_tools.files import read_notebook
from course_tools.grading.classroom import Classroom
from course_tools.grading.export import final_score
from course_tools.grading.mistakes import LONGEST_ADVICE, verdicts
from course_tools.grading.strays import role

# With no blank line, so that Markdown too takes it as one piece of HTML.
_PAGE = Environment(autoescape=True, trim_blocks=True).from_string("""\
<div class="tex2jax_ignore mathjax_ignore"
 style="font:16px/1.45 system-ui,sans-serif;max-width:46em;margin:1em auto;overflow-wrap:anywhere">
<h1 style="font-size:1.4em">{{ assignment }}</h1>
<p>{{ student }}: <strong>{{ "%g of %g" % (score, most) }}</strong>
{% if penalty %}after a penalty of {{ "%g" % penalty }} for lateness{% endif %}</p>
{% for name, points, status, notes in rows %}
<p style="border-left:5px solid {{ status.color if status else '#888' }};padding:2px 12px">
<strong>{{ name }}</strong>: {{ points }}{% if status %}. {{ status.heading }}{% endif %}
{% for note in notes %}<br>{{ note }}{% endfor %}
</p>
{% endfor %}
</div>""")
HEAD = (
    '<!doctype html><html lang="en"><meta charset="utf-8"><title>Feedback</title>'
    '<meta name="viewport" content="width=device-width, initial-scale=1">\n'
)


def feedback(room: Classroom, work: SubmittedAssignment, student: str) -> str:
    """The body of the page. It shows no solution, and no hidden test's code."""
    rows = []
    for notebook in work.notebooks:
        path = (
            room.path(room.course.autograded_directory, work.student.id) / f"{notebook.name}.ipynb"
        )
        if not path.exists():
            continue
        graded = read_notebook(path)
        found = verdicts(graded)
        grades = {grade.name: grade for grade in notebook.grades}
        comments = {comment.name: comment.manual_comment for comment in notebook.comments}
        for name in (role(cell).get("grade_id") for cell in graded.cells):
            if not (grade := grades.get(name)):
                continue
            said = [comments.get(name), comments.get(f"{name}-answer")]
            status = None
            if name in found and grade.manual_score is None:
                verdict, mistake, advice = found[name]
                status = Status.__members__.get(verdict)
                if status not in (Status.RIGHT, Status.BLANK):
                    said.insert(0, advice[:LONGEST_ADVICE] or mistake)
            notes = [Markup(prose(" ".join(text.split()))) for text in said if text]
            if grade.max_score or grade.score or notes:
                rows.append((name, f"{grade.score:g} of {grade.max_score:g}", status, notes))
    return _PAGE.render(
        assignment=room.assignment,
        student=student,
        score=final_score(work),
        most=work.max_score,
        penalty=work.late_submission_penalty,
        rows=rows,
    )
