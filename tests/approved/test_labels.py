"""Each label of each live figure is where it was approved."""

import pytest

from course_tools.enclosures import RECORDS
from course_tools.lectures import find_lectures
from course_tools.live_figures import live_figures, make_live
from course_utils.plots.scene import Scene, stage
from course_utils.widgets.controls import choice, slider
from course_utils.widgets.live import Live
from tests.approved.labels import labels
from tests.approved.records import record_path

FIGURES = live_figures()


def record_of(name):
    return record_path(name.split(".")[1], f"live_{name.partition(':')[2]}")


@pytest.mark.approved
@pytest.mark.parametrize("name", FIGURES)
@pytest.mark.sweep
def test_each_label_is_where_it_was_approved(name, approved):
    approved(record_of(name), list(labels(make_live(name))))


@pytest.mark.approved
@pytest.mark.parametrize("lecture", find_lectures(), ids=lambda lecture: lecture.name)
def test_no_record_outlives_its_figure(lecture, request):
    for path in set(lecture.folder.glob(f"{RECORDS}/live_*.txt")) - set(map(record_of, FIGURES)):
        assert request.config.getoption("--approve"), f"{path} has no figure; --approve removes it"
        path.unlink()


def example(sliders="ab", options="cd", lines="ef", axes="gh"):
    def scene():
        figure, ax = stage(size=(2, 2))
        for slope, label in enumerate(lines):
            ax.plot([0, slope], label=label)
        ax.set(xlabel=axes[0], ylabel=axes[1])
        ax.legend()
        return Scene(figure, [], lambda **settings: None)

    u, v = (slider(label, 0, 1, 0) for label in sliders)
    return Live(scene, u=u, v=v, w=choice("which", dict(zip(options, [1, 2], strict=True))))


def test_any_two_swapped_labels_change_the_record():
    record = list(labels(example()))
    assert list(labels(example())) == record
    for swap in ({"sliders": "ba"}, {"options": "dc"}, {"lines": "fe"}, {"axes": "hg"}):
        assert list(labels(example(**swap))) != record, swap
